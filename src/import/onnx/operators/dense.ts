import { rsqrt } from "../../../layers/arithmetic.js";
import { matmul } from "../../../layers/linear.js";
import { onTrailingAxes, transposed } from "../../../layers/shaping.js";
import { axisOf, indices } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { OperatorTable, Result } from "../table.js";
import { wrapped } from "./elementwise.js";

function gemm(node: Call): Tensor {
  node.ignore("broadcast");
  const oriented = (u: Tensor, flag: string): Tensor => (node.flag(flag) && u.rank > 1 ? transposed(u) : u);
  // Caffe2 and the files converted from it pass an image as it is, and mean it flattened.
  const given = node.weight(0);
  const a = node.isBefore(7) && given.rank > 2 ? given.reshape([given.dim(0), -1]) : given;
  const product = matmul(oriented(a, "transA"), oriented(node.weight(1), "transB")).mul(node.coefficient("alpha", 1));
  const beta = node.coefficient("beta", 1);
  return wrapped(node.has(2) ? product.add(node.weight(2).mul(beta)).reshape(product.shape) : product, node.type(0));
}

export function normalised(
  node: Call,
  gate: "layer-norm" | "rms-norm",
): { result: Tensor; axes: number[]; epsilon: number } {
  node.ignore("stash_type");
  const [x, epsilon] = [node.tensor(0), node.float("epsilon", Math.fround(1e-5))];
  const first = axisOf(x.shape, node.int("axis", -1));
  const result = onTrailingAxes(x, first, (line) => line.gate(gate, epsilon)).mul(node.weight(1));
  return { result, axes: indices(x.rank).slice(first), epsilon };
}

function layerNormalization(node: Call): Result[] {
  const { result, axes, epsilon } = normalised(node, "layer-norm");
  const y = result.add(node.optional(2, "weight") ?? 0);
  if (!node.wants(1) && !node.wants(2)) return [y];
  const x = node.tensor(0);
  const mean = x.mean(...axes);
  return [
    y,
    mean,
    rsqrt(
      x
        .sub(mean)
        .pow(2)
        .mean(...axes)
        .add(epsilon),
    ),
  ];
}

export const dense: OperatorTable = {
  MatMul: (node) => wrapped(matmul(node.weight(0), node.weight(1)), node.type(0)),
  Gemm: gemm,
  LayerNormalization: layerNormalization,
  RMSNormalization: (node) => node.typed(normalised(node, "rms-norm").result, node.type(1)),
};
