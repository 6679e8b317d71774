import type { Shape } from "../../checker/format/index.js";
import { Refusal } from "../base/errors.js";

export type { Shape };

/** Steps that don't fit together. Importers may catch it to say which node of the file is at fault. */
export class ShapeError extends Refusal {
  constructor(message: string, at = "") {
    super([{ code: "unreadable", message, at }]);
  }
}

export const sizeOf = (shape: Shape): number => shape.reduce((size, length) => size * length, 1);
export const exactSizeOf = (shape: Shape): bigint => shape.reduce((size, length) => size * BigInt(length), 1n);
export const showShape = (shape: Shape): string => `[${shape.join(", ")}]`;
export const sameShape = (a: Shape, b: Shape): boolean => a.length === b.length && a.every((n, axis) => n === b[axis]);

/** 0, 1, …, length − 1. */
export const indices = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** The axis counted from the front. */
export function axisOf(shape: Shape, axis: number): number {
  if (!Number.isInteger(axis) || axis < -shape.length || axis >= shape.length) {
    throw new ShapeError(`shape ${showShape(shape)} has no axis ${axis}`);
  }
  return axis < 0 ? axis + shape.length : axis;
}

export function broadcastShapes(...shapes: readonly Shape[]): Shape {
  const rank = Math.max(0, ...shapes.map((shape) => shape.length));
  return indices(rank).map((axis) => {
    const lengths = shapes.map((shape) => shape[axis - rank + shape.length] ?? 1);
    const length = lengths.find((n) => n !== 1) ?? 1;
    if (lengths.some((n) => n !== 1 && n !== length)) {
      throw new ShapeError(`shapes ${shapes.map(showShape).join(" and ")} don't broadcast`);
    }
    return length;
  });
}

export function stridesOf(shape: Shape): number[] {
  return shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
}
