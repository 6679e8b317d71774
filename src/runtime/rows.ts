/** Some of a batch's rows. */
import { asOption, type Phrase, spell } from "../../checker/base/index.js";
import { sizeOf } from "../program/shape.js";
import type { Input, Scores } from "./types.js";

/** A fault of one row of a batch. Whoever knows where that row stands reports it. */
export class RowFault extends Error {
  constructor(
    readonly row: number,
    readonly fault: Phrase,
    readonly column?: string,
  ) {
    super(spell(fault, asOption));
  }
}

export function pickRows(input: Input, rows: readonly number[]): Input {
  if (input.kind === "images") return { ...input, values: rows.map((row) => input.values[row]!) };
  const { width } = input;
  if (input.kind === "strings") {
    return { ...input, values: rows.flatMap((row) => input.values.slice(row * width, (row + 1) * width)) };
  }
  const values = new Float64Array(rows.length * width);
  for (const [place, row] of rows.entries())
    values.set(input.values.subarray(row * width, (row + 1) * width), place * width);
  return { ...input, values };
}

export function rowOf({ shape, values }: Scores, row: number): Scores["values"] {
  const width = sizeOf(shape);
  return values.subarray(row * width, (row + 1) * width);
}

/** The largest difference, as a share of the largest magnitude or of 1. It is infinite if only one side is NaN. */
export function relativeDifference(a: ArrayLike<number>, b: ArrayLike<number>): number {
  if (a.length !== b.length) return Infinity;
  let [difference, scale] = [0, 1];
  for (let index = 0; index < a.length; index++) {
    const [x, y] = [a[index]!, b[index]!];
    if (Number.isFinite(x)) scale = Math.max(scale, Math.abs(x));
    if (!Object.is(x, y)) difference = Math.max(difference, Math.abs(x - y));
  }
  return Number.isNaN(difference) ? Infinity : difference / scale;
}
