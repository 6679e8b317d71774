/** Interval arithmetic with open and closed ends (docs/reference/format.md, "Range arithmetic"). */

import { refuse } from "../base/rejection.js";
import type { Fraction } from "./analysis.js";
import {
  addEnds,
  closed,
  type End,
  integerEnd,
  invertEnd,
  multiplyEnds,
  negateEnd,
  open,
  raiseEnd,
  round,
} from "./ends.js";

/** Never empty, and an infinite end is open. */
export interface Range {
  readonly low: End;
  readonly high: End;
}

export const between = (low: number, high: number): Range => ({ low: closed(low), high: closed(high) });
export const point = (value: number): Range => between(value, value);
export const REALS: Range = { low: open(-Infinity), high: open(Infinity) };
export const POSITIVE: Range = { low: open(0), high: open(Infinity) };
export const NON_NEGATIVE: Range = { low: closed(0), high: open(Infinity) };

export const enclose = (low: Fraction, high: Fraction, isOpen = false): Range => ({
  low: round(low, false, isOpen),
  high: round(high, true, isOpen),
});
export const integers = (low: bigint, high: bigint): Range => ({
  low: integerEnd(low, false),
  high: integerEnd(high, true),
});

const parseEnd = (text: string, isOpen: boolean): End => ({
  value: Number(text.replace("inf", "Infinity")),
  open: isOpen,
});

export function parseRange(text: string): Range {
  const [first, second] = text.slice(1, -1).split(",");
  const low = parseEnd(first!, text.startsWith("("));
  const high = parseEnd(second!, text.endsWith(")"));
  const range = { low, high };
  if (!isWithin(range, REALS)) refuse(`the range ${text} is closed at an infinite end`);
  const isPoint = low.value === high.value && !low.open && !high.open;
  if (!(low.value < high.value || isPoint)) refuse(`the range ${text} is empty`);
  return range;
}

export const show = ({ low, high }: Range): string =>
  `${low.open ? "(" : "["}${low.value}, ${high.value}${high.open ? ")" : "]"}`.replaceAll("Infinity", "inf");

/** Whether the lower end a lets in all that the lower end b does. */
const startsBy = (a: End, b: End): boolean => (a.value === b.value ? b.open || !a.open : a.value < b.value);
/** Whether the upper end a lets in all that the upper end b does. */
const reaches = (a: End, b: End): boolean => (a.value === b.value ? b.open || !a.open : a.value > b.value);
const lowest = (a: End, b: End): End => (startsBy(a, b) ? a : b);
const highest = (a: End, b: End): End => (reaches(a, b) ? a : b);

export const isWithin = (inner: Range, outer: Range): boolean =>
  startsBy(outer.low, inner.low) && reaches(outer.high, inner.high);

export const hull = (u: Range, v: Range): Range => ({ low: lowest(u.low, v.low), high: highest(u.high, v.high) });

export const negate = (u: Range): Range => ({ low: negateEnd(u.high), high: negateEnd(u.low) });

export const add = (u: Range, v: Range): Range => ({
  low: addEnds(u.low, v.low, false),
  high: addEnds(u.high, v.high, true),
});

const isAll = (u: Range): boolean => u.low.value === -Infinity && u.high.value === Infinity;
const isZero = (u: Range): boolean => u.low.value === 0 && u.high.value === 0;

const corner = (u: Range, v: Range, pick: typeof lowest, up: boolean): End =>
  pick(
    pick(multiplyEnds(u.low, v.low, up), multiplyEnds(u.low, v.high, up)),
    pick(multiplyEnds(u.high, v.low, up), multiplyEnds(u.high, v.high, up)),
  );

export function multiply(u: Range, v: Range): Range {
  if ((isAll(u) && !isZero(v)) || (isAll(v) && !isZero(u))) return REALS;
  return { low: corner(u, v, lowest, false), high: corner(u, v, highest, true) };
}

/** n·U, which holds any sum of n values from U. */
export const repeat = (n: bigint, u: Range): Range => multiply(integers(n, n), u);

/** The image under an increasing function, given by what it does to an end. */
export const increasing = (u: Range, map: (end: End, up: boolean) => End): Range => ({
  low: map(u.low, false),
  high: map(u.high, true),
});

export function abs(u: Range): Range {
  if (u.low.value >= 0) return u;
  if (u.high.value <= 0) return negate(u);
  return { low: closed(0), high: highest(negateEnd(u.low), u.high) };
}

export function power(u: Range, n: number): Range {
  if (n === 0) return point(1);
  return increasing(n % 2 === 0 ? abs(u) : u, (end, up) => raiseEnd(end, n, up));
}

/** For U within (0, ∞). */
export const invert = (u: Range): Range => ({ low: invertEnd(u.high, false), high: invertEnd(u.low, true) });

export const max = (u: Range, v: Range): Range => ({
  low: startsBy(u.low, v.low) ? v.low : u.low,
  high: highest(u.high, v.high),
});

export const min = (u: Range, v: Range): Range => negate(max(negate(u), negate(v)));

export function demandPositive(range: Range, what: string): void {
  if (!isWithin(range, POSITIVE)) refuse(`${what} must be positive, and its range is ${show(range)}`);
}
