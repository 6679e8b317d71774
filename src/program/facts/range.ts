/** Interval arithmetic, as in docs/reference/format.md. Every result contains the checker's. */
import { parseRational, toNumber } from "../../base/fraction.js";
import { integerBounds, isReal } from "../element-type.js";
import {
  addEnds,
  type Direction,
  type End,
  end,
  integerEnd,
  invertEnd,
  looseEnd,
  multiplyEnds,
  rootEnd,
} from "./rounding.js";

export interface Range {
  readonly low: End;
  readonly high: End;
}

export const between = (low: number, high: number): Range => ({ low: end(low), high: end(high) });
export const exactly = (value: number): Range => between(value, value);
export const integers = (low: bigint, high: bigint): Range => ({ low: integerEnd(low, -1), high: integerEnd(high, 1) });

export const REALS: Range = between(-Infinity, Infinity);
export const POSITIVES: Range = { low: end(0, true), high: end(Infinity) };

export const rangeOfType = (type: string): Range => (isReal(type) ? REALS : integers(...integerBounds(type)));

export const isPositive = ({ low }: Range): boolean => low.at > 0 || (low.at === 0 && low.open);
export const isNonNegative = ({ low }: Range): boolean => low.at >= 0;
export const isNegative = (range: Range): boolean => isPositive(negate(range));
export const isBounded = ({ low, high }: Range): boolean => Number.isFinite(low.at) && Number.isFinite(high.at);
export const isWithin = (range: Range, low: number, high: number): boolean =>
  range.low.at >= low && range.high.at <= high;

export const showEnd = (at: number): string => String(at).replace("Infinity", "inf");
export const parseEnd = (text: string): number => Number(text.replace("inf", "Infinity"));

export function showRange({ low, high }: Range): string {
  return `${low.open ? "(" : "["}${showEnd(low.at)}, ${showEnd(high.at)}${high.open ? ")" : "]"}`;
}

export function parseRange(text: string): Range {
  const [low, high] = text.slice(1, -1).split(", ").map(parseEnd);
  return { low: end(low!, text.startsWith("(")), high: end(high!, text.endsWith(")")) };
}

/** The end that reaches further in `direction`. */
function outer(a: End, b: End, direction: Direction): End {
  if (a.at === b.at) return a.open ? b : a;
  return a.at > b.at === direction > 0 ? a : b;
}

const inner = (a: End, b: End, direction: Direction): End => (outer(a, b, direction) === a ? b : a);

export const hull = (a: Range, b: Range): Range => ({ low: outer(a.low, b.low, -1), high: outer(a.high, b.high, 1) });
export const meet = (a: Range, b: Range): Range => ({ low: inner(a.low, b.low, -1), high: inner(a.high, b.high, 1) });
export const max = (a: Range, b: Range): Range => ({ low: inner(a.low, b.low, -1), high: outer(a.high, b.high, 1) });
export const min = (a: Range, b: Range): Range => negate(max(negate(a), negate(b)));

export function negate({ low, high }: Range): Range {
  return { low: end(-high.at, high.open), high: end(-low.at, low.open) };
}

export function abs(range: Range): Range {
  return meet(max(range, negate(range)), between(0, Infinity));
}

export function add(a: Range, b: Range): Range {
  return { low: addEnds(a.low, b.low, -1), high: addEnds(a.high, b.high, 1) };
}

export function multiply(a: Range, b: Range): Range {
  const extreme = (direction: Direction): End => {
    const edge = (x: End): End =>
      outer(multiplyEnds(x, b.low, direction), multiplyEnds(x, b.high, direction), direction);
    return outer(edge(a.low), edge(a.high), direction);
  };
  return { low: extreme(-1), high: extreme(1) };
}

/** The sum of `count` values in the range. */
export const times = (count: bigint, range: Range): Range => multiply(integers(count, count), range);

function powerEnd(base: End, exponent: number, direction: Direction): End {
  const sign = base.at < 0 ? -1 : 1;
  const magnitude = end(Math.abs(base.at), base.open);
  let result = magnitude;
  for (let done = 1; done < exponent; done++) result = multiplyEnds(result, magnitude, (direction * sign) as Direction);
  return end(sign * result.at, result.open);
}

export function power(range: Range, exponent: number): Range {
  if (exponent === 0) return exactly(1);
  const { low, high } = exponent % 2 === 0 ? abs(range) : range;
  return { low: powerEnd(low, exponent, -1), high: powerEnd(high, exponent, 1) };
}

export function positive(range: Range): Range {
  if (isPositive(range)) return range;
  return range.high.at <= 0 ? exactly(1) : hull(meet(range, POSITIVES), exactly(1));
}

export const floor = ({ low, high }: Range): Range => between(Math.floor(low.at), Math.floor(high.at));
export const reciprocal = ({ low, high }: Range): Range => ({ low: invertEnd(high, -1), high: invertEnd(low, 1) });
export const sqrt = ({ low, high }: Range): Range => ({ low: rootEnd(low, -1), high: rootEnd(high, 1) });

const EXP_LIMIT = 700;

export function exp({ low, high }: Range): Range {
  const raise = ({ at, open }: End, direction: Direction): End => {
    if (at === 0) return end(1, open);
    if (at * direction > EXP_LIMIT) return direction > 0 ? POSITIVES.high : POSITIVES.low;
    return looseEnd(Math.exp(Math.max(-EXP_LIMIT, Math.min(at, EXP_LIMIT))), direction);
  };
  return { low: raise(low, -1), high: raise(high, 1) };
}

export function log({ low, high }: Range): Range {
  const lower = ({ at, open }: End, direction: Direction): End =>
    at === 1 ? end(0, open) : looseEnd(Math.log(at), direction);
  return { low: lower(low, -1), high: lower(high, 1) };
}

/** The narrowest range with binary64 ends that is known to hold a *rational*. */
export function encloseRational(text: string): Range {
  const exact = parseRational(text);
  const value = toNumber(exact);
  const scaled = value * 2 ** 32;
  const isExact = Number.isInteger(scaled) && BigInt(scaled) * exact.denominator === exact.numerator << 32n;
  return isExact ? between(value, value) : { low: looseEnd(value, -1), high: looseEnd(value, 1) };
}
