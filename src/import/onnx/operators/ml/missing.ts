/** Missing values, which ai.onnx.ml gives as NaN. */
import { not } from "../../../../layers/arithmetic.js";
import type { Node } from "../../../../program/node.js";
import type { Tensor } from "../../../../program/tensor.js";
import type { Call } from "../../call.js";

/**
 * The mask of missing values in `x`, which is the node's first input, or what that was scaled from. A graph input has a
 * mask of its own. Any other is [not |x| + 1 > 0], which only NaN meets. No count depends on a mask's values.
 */
export function missingIn(node: Call, x: Tensor): Tensor {
  return node.missing(0)?.reshape(x.shape) ?? not(x.abs().add(1).step());
}

const imputations = new WeakSet<Node>();

/** The premises of the result are the mask, the filling and x. */
export function imputed(node: Call, x: Tensor, filling: Tensor): Tensor {
  const result = missingIn(node, x).select(filling, x);
  imputations.add(result.node);
  return result;
}

export const isImputation = (node: Node): boolean => imputations.has(node);
