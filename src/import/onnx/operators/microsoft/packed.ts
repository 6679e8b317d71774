/** Weights of a few bits, quantised in blocks and packed into bytes. Each byte counts as one parameter of 8 bits. */
import { wrapIndex } from "../../../../layers/indexing.js";
import { linear } from "../../../../layers/linear.js";
import { dequantise, perBlock, unpacked } from "../../../../layers/quantisation.js";
import { axisOf } from "../../../../program/shape.js";
import type { Tensor } from "../../../../program/tensor.js";
import type { Call } from "../../call.js";
import type { OperatorTable } from "../../table.js";
import type { Term } from "../../term.js";

function bitsOf(node: Call): number {
  const bits = node.int("bits", 4);
  return [2, 4, 8].includes(bits) ? bits : node.unsupported(`weights of ${bits} bits are not read`);
}

/** The codes of an input, `length` to a row. Bytes are unpacked, and other types hold one code each. */
function codesOf(node: Call, input: number, rows: Tensor, length: number): Tensor {
  return (node.type(input) === "uint8" ? unpacked(rows, bitsOf(node)) : rows).slice(-1, 0, length);
}

function matMulNBits(node: Call): Tensor {
  node.ignore("accuracy_level");
  if (node.has(4) || node.flag("weight_prepacked")) node.unsupported("reordered weights are not read");
  const [width, units, block] = [node.int("K"), node.int("N"), node.int("block_size")];
  const rowsAt = (input: number): Tensor => node.weight(input).reshape([units, -1]);
  const spread = (values: Tensor): Tensor => perBlock(values, 1, block, width);
  const scales = rowsAt(2);
  const zero = node.has(3) ? spread(codesOf(node, 3, rowsAt(3), scales.dim(1))) : 2 ** (bitsOf(node) - 1);
  const weight = dequantise(codesOf(node, 1, rowsAt(1), width), { scale: spread(scales), zero });
  return linear(node.tensor(0), weight, node.optional(5, "weight"));
}

function gatherBlockQuantized(node: Call): Term {
  const shape = node.shape(0);
  const [axis, bits, isPacked] = [axisOf(shape, node.int("gather_axis", 0)), bitsOf(node), node.type(0) === "uint8"];
  if (axis === shape.length - 1 || axisOf(shape, node.int("quantize_axis", 1)) !== shape.length - 1) {
    node.unsupported("only rows that are quantised along the last axis are read");
  }
  const index = wrapIndex(node.index(1), shape[axis]!);
  const rowsAt = (input: number): Tensor => node.weight(input).gather(index, axis);
  const width = shape.at(-1)! * (isPacked ? 8 / bits : 1);
  const spread = (values: Tensor): Tensor => perBlock(values, -1, node.int("block_size", 128), width);
  const scales = rowsAt(2);
  const middle = isPacked ? 2 ** (bits - 1) : 0;
  const zero = node.has(3) ? spread(codesOf(node, 3, rowsAt(3), scales.dim(-1))) : middle;
  return node.typed(dequantise(codesOf(node, 0, rowsAt(0), width), { scale: spread(scales), zero }), node.type(2));
}

export const packed: OperatorTable = { MatMulNBits: matMulNBits, GatherBlockQuantized: gatherBlockQuantized };
