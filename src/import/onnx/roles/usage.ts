/** What each value of a graph is for, from the nodes that read it. */
import type { GraphNode } from "../proto/model.js";
import { isElementwise, isProduct, isReduction, isSine, oneOf, onlyMoves, readsValues } from "../traits.js";

/** `steering` decides only shapes, positions and masks. An `angle` may also go into a sine. A `value` is anything else. */
export type Usage = "steering" | "angle" | "value";

const RISING: readonly Usage[] = ["steering", "angle", "value"];

export const joined = (a: Usage | undefined, b: Usage): Usage => (a && RISING.indexOf(a) > RISING.indexOf(b) ? a : b);

/** Inputs that are a shape, an index or a condition, beside all but the first of an operator that only moves. */
const STEERING_INPUTS = new Map<string, readonly number[]>([
  ["Where", [0]],
  ["If", [0]],
  ["NonZero", [0]],
  ["ConstantOfShape", [0]],
  ["Range", [0, 1, 2]],
  ["OneHot", [0, 1]],
  ["Compress", [1]],
  ["ScatterElements", [1]],
  ["ScatterND", [1]],
  ["TensorScatter", [2]],
  ["Attention", [3]],
  ["RotaryEmbedding", [3]],
]);

const isIndexArithmetic = oneOf("CumSum Trilu Pad");

/** An Add is not among these: weights that a bias follows are a layer, even if positions are its input. */
const scalesAngle = oneOf("Mul Div Neg Cast CastLike");

export function usageOfInput(node: GraphNode, index: number, ofOutputs: Usage): Usage {
  const steers = node.domain === "" && STEERING_INPUTS.get(node.op)?.includes(index);
  if (steers || !readsValues(node, index) || (onlyMoves(node) && index > 0 && node.op !== "Concat")) return "steering";
  if (isSine(node)) return "angle";
  if (ofOutputs === "value" || onlyMoves(node) || scalesAngle(node)) return ofOutputs;
  const passes = isElementwise(node) || isReduction(node) || isIndexArithmetic(node);
  return passes || (ofOutputs === "angle" && isProduct(node)) ? "steering" : "value";
}
