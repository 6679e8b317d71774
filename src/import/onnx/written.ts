/**
 * Tells numbers that someone wrote from those that training left, by their digits. It is only ever a reason to count more:
 * a role may hold a number fixed, but not one that looks trained.
 */
import type { DataType } from "./types.js";

type Form = readonly [from: (value: number) => number, back: (short: number) => number];

const inverse = (x: number): number => 1 / x;
const square = (x: number): number => x * x;

/** c, 1/c, √c, 1/√c, cπ, π/c, 1/(cπ), log c and 1/log c. */
const FORMS: readonly Form[] = [
  [Number, Number],
  [inverse, inverse],
  [square, Math.sqrt],
  [(v) => v ** -2, (c) => c ** -0.5],
  [(v) => v / Math.PI, (c) => c * Math.PI],
  [(v) => Math.PI / v, (c) => Math.PI / c],
  [(v) => 1 / (v * Math.PI), (c) => 1 / (c * Math.PI)],
  [Math.exp, Math.log],
  [(v) => Math.exp(1 / v), (c) => 1 / Math.log(c)],
];

const MOST_WHOLE = 2 ** 13;
const MOST_SHORT = 1e6;
const MOST_DISTINCT = 3;

/** Three digits, or a whole number such as a layer's width. The cap matters: logarithms of larger ones lie too densely. */
function shortened(x: number): number {
  return x >= 1000 && x <= MOST_WHOLE ? Math.round(x) : Math.min(Number(x.toPrecision(3)), MOST_SHORT);
}

const isHalfWhole = (value: number): boolean => Number.isInteger(2 * value) || !Number.isFinite(value);

/** A narrower type has too few digits to tell by, so all its numbers pass. */
export function isWritten(value: number, type: DataType): boolean {
  const size = Math.abs(value);
  if (isHalfWhole(size) || Number.isInteger(Math.log2(size)) || (type !== "float32" && type !== "float64")) return true;
  return FORMS.some(([from, back]) => Math.abs(back(shortened(from(size))) - size) <= 2 ** -22 * size);
}

/** Whole and half-whole numbers, with at most a few other written ones. */
export function isWrittenTable(values: Float64Array, type: DataType): boolean {
  const others = [...new Set(values.filter((value) => !isHalfWhole(value)))];
  return others.length <= MOST_DISTINCT && others.every((value) => isWritten(value, type));
}

/** Rescaling for a long context changes a ladder's ends, but leaves a stretch with one ratio. */
const hasEvenRatio = (rungs: readonly number[]): boolean =>
  rungs.some((rung, at) => at >= 2 && Math.abs((rung * rungs[at - 2]!) / rungs[at - 1]! ** 2 - 1) <= 2 ** -19);

/** Frequencies that fall or rise, from a written one such as 1 or by a fixed ratio. A table may repeat them. */
export function isLadder(values: Iterable<number>, type: DataType): boolean {
  const rungs = [...new Set(Array.from(values, Math.abs))];
  const runs = (direction: number): boolean =>
    rungs.every((rung, at) => at === 0 || direction * (rung - rungs[at - 1]!) > 0);
  const hasWrittenEnd = [rungs[0]!, rungs.at(-1)!].some((end) => isWritten(end, type));
  return (runs(1) || runs(-1)) && (hasWrittenEnd || hasEvenRatio(rungs));
}
