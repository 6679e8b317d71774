/** Grids of values, and what each value costs. */
import { type Form, median } from "./algebra.js";

/** Steps are 2^k or 1.5·2^k, so their small multiples end in the same long run of zero bits, which a pool doesn't pay for. */
export const stepAt = (rung: number): number => 2 ** Math.floor(rung / 2) * (rung % 2 === 0 ? 1 : 1.5);

export const rungNear = (step: number): number => Math.round(2 * Math.log2(step));

/** An input that is far larger than the rest needs a finer grid. Each is a power of two, from the inputs' mean squares. */
export function finenessOf(forms: readonly Form[]): Float64Array {
  const squares = forms[0]!.diagonal.map((_, index) => forms.reduce((sum, { diagonal }) => sum + diagonal[index]!, 0));
  const usual = median(squares.filter((square) => square > 0)) || 1;
  return Float64Array.from(squares, (square) =>
    square > 64 * usual ? 2 ** -Math.floor(Math.log2(square / usual) / 2 - 1) : 1,
  );
}

/** About what a pool pays for one more distinct value. */
export const NEW_VALUE_BITS = 10;

/** The bits of each multiple of the step. */
export type Rates = (multiple: number) => number;

export function countsOf(rows: readonly ArrayLike<number>[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const row of rows)
    for (let index = 0; index < row.length; index++) counts.set(row[index]!, (counts.get(row[index]!) ?? 0) + 1);
  return counts;
}

/** As a pool of these multiples would charge. */
export function ratesOf(rows: readonly ArrayLike<number>[]): Rates {
  const total = rows.reduce((sum, { length }) => sum + length, 0);
  const rates = new Map(
    [...countsOf(rows)].map(([value, count]) => [value, Math.log2(total / count) + NEW_VALUE_BITS / count]),
  );
  const unseen = Math.log2(total + 1) + NEW_VALUE_BITS;
  return (multiple) => rates.get(multiple) ?? unseen;
}

export function bitsOfRows(rows: readonly ArrayLike<number>[]): number {
  const total = rows.reduce((sum, { length }) => sum + length, 0);
  return [...countsOf(rows).values()].reduce(
    (bits, count) => bits + count * Math.log2(total / count) + NEW_VALUE_BITS,
    0,
  );
}

/** Never −0, which would be a value of its own. */
export const nearest = (value: number): number => Math.round(value) + 0;

export const multiplesOf = (row: Float64Array, step: number, fineness: Float64Array): Float64Array =>
  row.map((value, index) => nearest(value / step / fineness[index]!) * fineness[index]!);
