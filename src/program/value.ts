import { createHash } from "node:crypto";
import { refuse } from "../base/errors.js";
import { type Shape, showShape, sizeOf } from "./shape.js";

/** A tensor's numbers, in row-major order. Never changed once made. */
export interface Value {
  readonly shape: Shape;
  readonly data: Float64Array;
}

const MOST_SCALARS = 2 ** 28;

export function allocate(shape: Shape): Float64Array {
  if (sizeOf(shape) <= MOST_SCALARS) return new Float64Array(sizeOf(shape));
  return refuse(
    "unsupported",
    `A tensor of shape ${showShape(shape)} is too large to evaluate. Try smaller dimensions.`,
  );
}

/** A stored tensor's contents, read only when asked for. */
export interface TensorData {
  values(): Float64Array;
  /** The least and greatest value; NaN if any value is. */
  extremes(): [number, number];
  /** The hex SHA-256 of the stored bytes. */
  digest(): string;
}

export function extremesOf(parts: Iterable<ArrayLike<number>>): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const values of parts) {
    for (let index = 0; index < values.length; index++) {
      low = Math.min(low, values[index]!);
      high = Math.max(high, values[index]!);
    }
  }
  return [low, high];
}

/** Numbers that have no bytes of their own in a file. Their digest is of their little-endian binary64 form. */
export function dataOf(source: ArrayLike<number> | (() => Float64Array)): TensorData {
  const values = typeof source === "function" ? source : (): Float64Array => Float64Array.from(source);
  return {
    values,
    extremes: () => extremesOf([values()]),
    digest: () => createHash("sha256").update(values()).digest("hex"),
  };
}

/** The leaf that each tree reaches, numbered through all the trees. */
export type Router = (features: Float64Array, missing?: Float64Array) => ArrayLike<number>;
