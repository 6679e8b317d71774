import { refuse } from "../base/rejection.js";
import type { Shape } from "../format/types.js";
import { limit } from "./limits.js";

export const showShape = (shape: Shape): string => `[${shape.join(", ")}]`;

export const sizeOf = (shape: Shape): bigint => shape.reduce((size, length) => size * BigInt(length), 1n);

export const sameShape = (a: Shape, b: Shape): boolean =>
  a.length === b.length && a.every((length, axis) => length === b[axis]);

export function checkShape(shape: Shape): Shape {
  limit("rank", shape.length);
  let size = 1;
  for (const length of shape) {
    if (length < 1 || !Number.isSafeInteger(length)) refuse(`${showShape(shape)} has a dimension outside 1 … 2^53 − 1`);
    size *= length;
  }
  limit("tensorSize", size);
  return shape;
}

/** The axis, counted from 0. */
export function axisOf(shape: Shape, axis: number): number {
  if (axis < -shape.length || axis >= shape.length) refuse(`${showShape(shape)} has no axis ${axis}`);
  return axis < 0 ? axis + shape.length : axis;
}

export const lengthAlong = (shape: Shape, axis: number): number => shape[axisOf(shape, axis)]!;

/** The shape with other axes in the place of one. */
export const replaceAxis = (shape: Shape, axis: number, lengths: Shape): Shape =>
  shape.toSpliced(axisOf(shape, axis), 1, ...lengths);

/** NumPy's rule: align the last axes, and stretch lengths of 1. */
export function broadcast(a: Shape, b: Shape): Shape {
  if (sameShape(a, b)) return a;
  if (a.length < b.length) return broadcast(b, a);
  return a.map((length, axis) => {
    const other = b[axis - (a.length - b.length)] ?? 1;
    if (length !== other && length !== 1 && other !== 1) refuse(`${showShape(a)} and ${showShape(b)} don't broadcast`);
    return Math.max(length, other);
  });
}
