/** Reading and writing at computed indices. Every index is finite, so none of this costs a test. */

import type { Builder } from "../program/builder.js";
import { isNonNegative } from "../program/facts/range.js";
import { axisOf, type Shape, sizeOf, stridesOf } from "../program/shape.js";
import type { Operand, Tensor } from "../program/tensor.js";
import { clip, equal, greater, less, not } from "./arithmetic.js";
import { moveAxis, onAxis, unsqueeze } from "./shaping.js";

/** 0, 1, … along one axis, shaped to broadcast against `shape`. */
export function positionsOn(builder: Builder, shape: Shape, axis: number): Tensor {
  const at = axisOf(shape, axis);
  return builder.iota(shape[at]!).reshape(shape.map((length, other) => (other === at ? length : 1)));
}

/** A negative index counts from the end. */
export function wrapIndex(index: Tensor, length: number): Tensor {
  return isNonNegative(index.range) ? index : less(index, 0).select(index.add(length), index);
}

export const flipped = (u: Tensor, axis: number): Tensor =>
  u.dim(axis) === 1 ? u : u.slice(axis, u.dim(axis) - 1, u.dim(axis), -1);

/** For each entry of `index`, the row-major place in `shape` that has its coordinates, but on `axis` its value. */
export function flatIndex(shape: Shape, index: Tensor, axis: number): Tensor {
  const [at, strides] = [axisOf(shape, axis), stridesOf(shape)];
  return strides.reduce(
    (flat, stride, other) =>
      other === at || index.shape[other] === 1
        ? flat
        : flat.add(positionsOn(index.builder, index.shape, other).mul(stride)),
    index.mul(strides[at]!),
  );
}

/** torch.gather: the result has the index's shape. */
export const gatherElements = (u: Tensor, index: Tensor, axis: number): Tensor =>
  u.reshape([-1]).gather(flatIndex(u.shape, index, axis));

/** The indices of the k greatest entries along an axis, greatest first, with ties to the lower index. */
export function topIndices(u: Tensor, k: number, axis = -1): Tensor {
  if (k === 1) return u.argmax(axis);
  const order = (line: Tensor): Tensor => {
    const positions = positionsOn(u.builder, line.shape, -1).broadcast(line.shape);
    const inverse = positions.scatterAdd(flatIndex(line.shape, line.ranks(-1), -1), line.size);
    return clip(inverse.reshape(line.shape).slice(-1, 0, k), 0, line.dim(-1) - 1);
  };
  return onAxis(u, axis, order);
}

/** Adds an axis of `depth` entries, which is 1 at the index and 0 elsewhere. */
export function oneHot(index: Tensor, depth: number, axis = -1): Tensor {
  return moveAxis(equal(unsqueeze(index, -1), index.builder.iota(depth)), -1, axis);
}

/** 1 where no later entry along the axis holds the same index. */
export function isLastOfEqual(index: Tensor, axis: number): Tensor {
  const among = (line: Tensor): Tensor => {
    const positions = line.builder.iota(line.dim(-1));
    const isRepeat = equal(unsqueeze(line, -1), unsqueeze(line, -2)).mul(greater(positions, unsqueeze(positions, 1)));
    return not(isRepeat.reduceMax(-1)).reshape(line.shape);
  };
  return onAxis(index, axis, among);
}

/** Sums the rows of `updates` into `length` rows. An index of `length` itself drops its row. */
export function sumInto(updates: Tensor, index: Tensor, length: number): Tensor {
  return updates.scatterAdd(index, length + 1).slice(0, 0, length);
}

/** Replaces rows of `rows` by those of `updates`, where `wins` is 1. At most one of them may win each row. */
export function overwriteRows(rows: Tensor, index: Tensor, updates: Tensor, wins: Operand = 1): Tensor {
  const { builder } = rows;
  const [length, count] = [rows.dim(0), sizeOf(index.shape)];
  const winner = sumInto(builder.iota(count).add(1).reshape(index.shape).mul(wins), index, length);
  const source = winner.select(winner.add(length - 1), builder.iota(length));
  return builder.concatenate([rows, updates.reshape(rows.shape.with(0, count))], 0).gather(source);
}
