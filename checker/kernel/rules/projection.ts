/** Steps that pick, rearrange or join coordinates, and compute nothing. */

import { refuse } from "../../base/rejection.js";
import type { Op, Shape } from "../../format/types.js";
import { demandFinite, derive, type Facts, highestDegree, type Premises, type Rule } from "../facts.js";
import { hull } from "../range.js";
import * as shapes from "../shape.js";
import { checkShape, lengthAlong, replaceAxis, sameShape, showShape, sizeOf } from "../shape.js";

const rearranged = (op: Op, premises: Premises, shape: Shape): Facts =>
  derive(op, premises, { shape, range: premises[0].range, degree: premises[0].degree });

export const reshape: Rule<"reshape"> = ({ op, shape }, premises) => {
  const from = premises[0].shape;
  if (sizeOf(checkShape(shape)) !== sizeOf(from)) refuse(`${showShape(from)} and ${showShape(shape)} differ in size`);
  return rearranged(op, premises, shape);
};

export const transpose: Rule<"transpose"> = ({ op, axes }, premises) => {
  const from = premises[0].shape;
  if (axes.length !== from.length || !from.every((_, axis) => axes.includes(axis))) {
    refuse(`axes must be a permutation of the ${from.length} axes`);
  }
  const shape = axes.map((axis) => from[axis]!);
  return rearranged(op, premises, shape);
};

export const slice: Rule<"slice"> = ({ op, start, stride, shape }, premises) => {
  const from = premises[0].shape;
  if ([start, stride, shape].some((list) => list.length !== from.length)) {
    refuse("start, stride and shape must have an entry for each axis");
  }
  from.forEach((length, axis) => {
    if (stride[axis] === 0) refuse("no stride may be 0");
    // A product too large to be exact is out of bounds however it rounds.
    const ends = [start[axis]!, start[axis]! + (shape[axis]! - 1) * stride[axis]!];
    if (ends.some((index) => index < 0 || index >= length)) refuse(`an index is out of bounds on axis ${axis}`);
  });
  return rearranged(op, premises, shape);
};

export const broadcast: Rule<"broadcast"> = ({ op, shape }, premises) => {
  const from = premises[0].shape;
  if (!sameShape(shapes.broadcast(from, checkShape(shape)), shape)) {
    refuse(`${showShape(from)} doesn't broadcast to ${showShape(shape)}`);
  }
  return rearranged(op, premises, shape);
};

export const windows: Rule<"windows"> = ({ op, axis, length, stride, dilation }, premises) => {
  if (Math.min(length, stride, dilation) < 1) refuse("length, stride and dilation must be at least 1");
  const from = premises[0].shape;
  const room = BigInt(lengthAlong(from, axis) - 1) - BigInt(dilation) * BigInt(length - 1);
  if (room < 0n) refuse("a window is longer than the axis");
  const count = Number(room / BigInt(stride)) + 1;
  return rearranged(op, premises, [...replaceAxis(from, axis, [count]), length]);
};

export const gather: Rule<"gather"> = ({ op, axis }, premises) => {
  const [table, index] = premises;
  demandFinite(index, "the index");
  return rearranged(op, premises, replaceAxis(table.shape, axis, index.shape));
};

export const concatenate: Rule<"concatenate"> = ({ op, axis }, premises) => {
  const first = premises[0].shape;
  const others = replaceAxis(first, axis, []);
  let length = 0;
  for (const { shape } of premises) {
    if (!sameShape(replaceAxis(shape, axis, []), others)) {
      refuse(`${showShape(first)} and ${showShape(shape)} differ on another axis than ${axis}`);
    }
    length += lengthAlong(shape, axis);
  }
  const range = premises.map((premise) => premise.range).reduce(hull);
  return derive(op, premises, { shape: replaceAxis(first, axis, [length]), range, degree: highestDegree(premises) });
};
