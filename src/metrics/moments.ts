/** The mean and variance of a row's value over independent draws: rows, or units. */
import type { Records } from "../measure/records.js";
import type { RowFunction } from "./row-values.js";

/** Row numbers, with each unit's rows together. */
export type RowList = Int32Array;

/** Kahan's summation. A certificate states means to 10⁻¹², which a plain sum of millions of values would miss. */
export class Sum {
  total = 0;
  private lost = 0;

  add(value: number): void {
    const corrected = value - this.lost;
    const next = this.total + corrected;
    this.lost = next - this.total - corrected;
    this.total = next;
  }
}

export interface Moments {
  /** Rows, or units with a row that meets the condition. */
  count: number;
  copies: number;
  sum: number;
  mean: number;
  variance: number;
}

/** A unit's value is its mean over its rows that meet `given`. */
export function momentsOf({ units, copies }: Records, rows: RowList, value: RowFunction, given?: RowFunction): Moments {
  const sum = new Sum();
  const squares = new Sum();
  let count = 0;
  let copied = 0;
  let unitSum = 0;
  let unitRows = 0;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at]!;
    if (!given || given(row) === 1) {
      unitSum += value(row);
      unitRows++;
    }
    if (unitRows === 0 || (units && at + 1 < rows.length && units[rows[at + 1]!] === units[row])) continue;
    const drawn = unitSum / unitRows;
    sum.add(drawn);
    squares.add(drawn * drawn);
    count++;
    copied += copies ? copies[row]! : 1;
    unitSum = 0;
    unitRows = 0;
  }
  const mean = count === 0 ? 0 : sum.total / count;
  const variance = count === 0 ? 0 : Math.max(0, squares.total / count - mean * mean);
  return { count, copies: copied, sum: sum.total, mean, variance };
}

/** Calls `visit` with the start and end of each unit's stretch of the list. With no units, each row is its own. */
export function forEachUnit({ units }: Records, rows: RowList, visit: (start: number, end: number) => void): void {
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    while (units && end < rows.length && units[rows[end]!] === units[rows[start]!]) end++;
    visit(start, end);
  }
}

const PLACES = 12;

const trimmed = (decimal: string): string => decimal.replace(/\.?0+$/, "").replace(/^-0$/, "0");

/** To the nearest 10⁻¹². */
export const nearestDecimal = (value: number): string => trimmed(value.toFixed(PLACES));

/** Up to the next 10⁻¹², and at most 1. The slack keeps an exact 0.25 from becoming 0.250000000001. */
export const decimalAbove = (value: number): string =>
  nearestDecimal(Math.min(1, Math.ceil(value * 10 ** PLACES - 1e-3) / 10 ** PLACES));

/** A measured figure of any size, to 12 significant digits. */
export const figure = (value: number): string => String(Number(value.toPrecision(PLACES)));
