/** Weights of a few bits, quantised in blocks and packed into bytes. Each code counts as one parameter. */
import { wrapIndex } from "../../../../layers/indexing.js";
import { linear } from "../../../../layers/linear.js";
import { dequantise, perBlock, unpacked } from "../../../../layers/quantisation.js";
import { axisOf, sizeOf } from "../../../../program/shape.js";
import type { Tensor } from "../../../../program/tensor.js";
import type { Call } from "../../call.js";
import type { OperatorTable } from "../../table.js";
import type { Term } from "../../term.js";

function bitsOf(node: Call): number {
  const bits = node.int("bits", 4);
  return [2, 4, 8].includes(bits) ? bits : node.unsupported(`weights of ${bits} bits are not read`);
}

/** An input's codes, along its last axis. Bytes are unpacked, and other types hold one code each. */
function codesOf(node: Call, input: number, bits = bitsOf(node)): Tensor {
  if (node.type(input) !== "uint8" || (bits !== 2 && bits !== 4)) return node.weight(input);
  return node.packedWeight(input, bits) ?? unpacked(node.weight(input), bits);
}

function matMulNBits(node: Call): Tensor {
  node.ignore("accuracy_level");
  if (node.has(4) || node.flag("weight_prepacked")) node.unsupported("reordered weights are not read");
  const [width, units, block] = [node.int("K"), node.int("N"), node.int("block_size")];
  const rowsAt = (input: number, length: number): Tensor =>
    codesOf(node, input).reshape([units, -1]).slice(1, 0, length);
  const spread = (values: Tensor): Tensor => perBlock(values, 1, block, width);
  const scales = node.weight(2).reshape([units, -1]);
  const zero = node.has(3) ? spread(rowsAt(3, scales.dim(1))) : 2 ** (bitsOf(node) - 1);
  const weight = dequantise(rowsAt(1, width), { scale: spread(scales), zero });
  return linear(node.tensor(0), weight, node.optional(5, "weight"));
}

function gatherBlockQuantized(node: Call): Term {
  const shape = node.shape(0);
  const [axis, bits, isPacked] = [axisOf(shape, node.int("gather_axis", 0)), bitsOf(node), node.type(0) === "uint8"];
  if (axis === shape.length - 1 || axisOf(shape, node.int("quantize_axis", 1)) !== shape.length - 1) {
    node.unsupported("only rows that are quantised along the last axis are read");
  }
  const index = wrapIndex(node.index(1), shape[axis]!);
  const rowsAt = (input: number, length: number): Tensor =>
    codesOf(node, input).gather(index, axis).slice(-1, 0, length);
  const width = shape.at(-1)! * (isPacked ? 8 / bits : 1);
  const spread = (values: Tensor): Tensor => perBlock(values, -1, node.int("block_size", 128), width);
  const scales = node.weight(2).gather(index, axis);
  const middle = isPacked ? 2 ** (bits - 1) : 0;
  const zero = node.has(3) ? spread(rowsAt(3, scales.dim(-1))) : middle;
  return node.typed(dequantise(rowsAt(0, width), { scale: spread(scales), zero }), node.type(2));
}

const FP4_MAGNITUDES = [0, 1 / 192, 2 / 3, 1, 1 / 3, 1 / 2, 1 / 6, 1 / 4];
const NF4_BELOW = [1, 0.6961928, 0.52507305, 0.39491749, 0.28444138, 0.18477343, 0.091050036];
const NF4_ABOVE = [0.0795803, 0.1609302, 0.2461123, 0.33791524, 0.44070983, 0.562617, 0.72295684, 1];
const negated = (values: readonly number[]): number[] => values.map((value) => 0 - value);

/** What each of the sixteen codes stands for, by `quant_type`: FP4 and NF4. */
const CODEBOOKS = [
  [...FP4_MAGNITUDES, ...negated(FP4_MAGNITUDES)],
  [...negated(NF4_BELOW), 0, ...NF4_ABOVE],
];

/** bitsandbytes packs the whole weight as one row, with the high half of each byte first. */
function matMulBnb4(node: Call): Tensor {
  node.ignore("training_mode");
  const codebook = CODEBOOKS[node.int("quant_type")] ?? node.unsupported("only FP4 and NF4 weights are read");
  if (!node.flag("transB", true)) node.unsupported("a weight that is not transposed is not read");
  const shape = [node.int("N"), node.int("K")];
  const pairs = codesOf(node, 1, 4).reshape([-1, 2]).slice(1, 1, 2, -1);
  const values = node.builder
    .constant(codebook.map(Math.fround))
    .gather(pairs.reshape([-1]).slice(0, 0, sizeOf(shape)));
  const scales = perBlock(node.weight(2).reshape([-1]), 0, node.int("block_size"), values.size);
  return linear(node.tensor(0), values.mul(scales).reshape(shape));
}

export const packed: OperatorTable = {
  MatMulNBits: matMulNBits,
  MatMulBnb4: matMulBnb4,
  GatherBlockQuantized: gatherBlockQuantized,
};
