/** onnxruntime's fusions of ordinary layers. */
import { equal, rsqrt } from "../../../../layers/arithmetic.js";
import { matmul } from "../../../../layers/linear.js";
import { moveAxis, squeeze, transposed } from "../../../../layers/shaping.js";
import type { Operand, Tensor } from "../../../../program/tensor.js";
import type { Call } from "../../call.js";
import type { OperatorTable } from "../../table.js";
import type { Term } from "../../term.js";
import type { DataType } from "../../types.js";
import { conv } from "../convolution.js";
import { normalised } from "../dense.js";
import { namedActivations } from "../named-activations.js";
import { gridSampled } from "../sampling.js";

export const biasAt = (node: Call, input: number): Operand => node.optional(input, "weight") ?? 0;

const epsilonOf = (node: Call): number => node.float("epsilon", Math.fround(1e-12));

function activated(node: Call, u: Tensor, alphas: readonly Operand[], betas: readonly Operand[]): Tensor {
  const name = node.string("activation", "");
  return name === "" ? u : namedActivations(node, [name], alphas, betas)[0]!(u);
}

/** One side of a product. `transBatch` moves its first axis to stand just before its last. */
export function oriented(node: Call, side: "A" | "B", matrix: Tensor): Tensor {
  const batched = node.flag(`transBatch${side}`) ? moveAxis(matrix, 0, -2) : matrix;
  return node.flag(`trans${side}`) && matrix.rank > 1 ? transposed(batched) : batched;
}

const productOf = (node: Call): Tensor =>
  matmul(oriented(node, "A", node.weight(0)), oriented(node, "B", node.weight(1)));

/** The optimiser folds any stored scalar into `alpha`, a learned one too, so it counts. It writes 1 where there was none. */
function foldedFactor(node: Call, usual: number): Operand {
  const alpha = node.peekFloat("alpha", usual);
  return node.hasAttribute("alpha") && alpha !== 1 ? node.attributeWeight("alpha", []) : alpha;
}

const fusedMatMul = (node: Call): Tensor => productOf(node).mul(foldedFactor(node, 1));

function fusedGemm(node: Call): Tensor {
  const beta = node.coefficient("beta", 1);
  const sum = productOf(node)
    .mul(node.coefficient("alpha", 1))
    .add(node.optional(2, "weight")?.mul(beta) ?? 0);
  return activated(node, sum, node.coefficients("activation_alpha"), node.coefficients("activation_beta"));
}

function fusedConv(node: Call): Tensor {
  const settings = node.coefficients("activation_params");
  return activated(node, conv(node).add(node.optional(3, "tensor") ?? 0), settings.slice(0, 1), settings.slice(1));
}

/** The two statistics, outputs 1 and 2, serve only training and are not given. */
function skipNorm(node: Call, gate: string, shift: Operand, bias: Operand): (Tensor | undefined)[] {
  const sum = node.tensor(0).add(node.tensor(1)).add(bias);
  return [sum.gate(gate, epsilonOf(node)).mul(node.weight(2)).add(shift), undefined, undefined, sum];
}

/** `weightAt` gives the three tables, the scale and the bias, which are inputs 2 to 6. */
export function embedded(node: Call, weightAt: (input: number) => Tensor, type: DataType, positions?: Tensor): Term[] {
  node.ignore("mask_index_type");
  const tokens = node.index(0);
  const sum = weightAt(2)
    .gather(tokens)
    .add(weightAt(3).gather(positions ?? node.builder.iota(tokens.dim(-1))))
    .add(node.has(1) ? weightAt(4).gather(node.index(1)) : 0);
  const lengths = node.has(7)
    ? squeeze(equal(node.mask(7), 1).sum(-1), -1)
    : node.builder.lift(0).broadcast([tokens.dim(0)]);
  const y = sum.gate("layer-norm", epsilonOf(node)).mul(weightAt(5)).add(weightAt(6));
  return [node.typed(y, type), node.typed(lengths, "int32"), node.typed(sum, type)];
}

export const fused: OperatorTable = {
  Gelu: (node) => node.tensor(0).gate("gelu"),
  BiasGelu: (node) => node.tensor(0).add(node.weight(1)).gate("gelu"),
  FastGelu: (node) => node.tensor(0).add(biasAt(node, 1)).gate("gelu-tanh"),
  QuickGelu: (node) => node.tensor(0).gate("swish", foldedFactor(node, Math.fround(1.702))),
  FusedMatMul: fusedMatMul,
  TransposeMatMul: fusedMatMul,
  FusedGemm: fusedGemm,
  FusedConv: fusedConv,
  GridSample: gridSampled,
  SkipLayerNormalization: (node) => skipNorm(node, "layer-norm", biasAt(node, 3), biasAt(node, 4)),
  SkipSimplifiedLayerNormalization: (node) => skipNorm(node, "rms-norm", 0, biasAt(node, 3)),
  EmbedLayerNormalization: (node) =>
    embedded(node, (input) => node.weight(input), node.type(2), node.optional(8, "index")),
};

/** onnxruntime writes this one in the standard domain. */
export const simplified: OperatorTable = {
  SimplifiedLayerNormalization(node) {
    const { result, axes, epsilon } = normalised(node, "rms-norm");
    const squares = node.tensor(0).pow(2);
    return [result, rsqrt(squares.mean(...axes).add(epsilon))];
  },
};
