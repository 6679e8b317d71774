/** One end of a range, rounded outward to binary64 (docs/reference/format.md, "Range arithmetic"). */
import type { Fraction } from "./analysis.js";
import { bitLength, fraction, inverse, negative } from "./exact.js";
import { neighbour, productError, sumError } from "./float.js";
import { expBounds, logarithms } from "./logarithm.js";

export interface End {
  readonly value: number;
  readonly open: boolean;
}

/** True to round up, for an upper end. */
type Up = boolean;

export const closed = (value: number): End => ({ value, open: false });
export const open = (value: number): End => ({ value, open: true });
export const negateEnd = (end: End): End => ({ value: -end.value, open: end.open });

const view = new DataView(new ArrayBuffer(8));
const HIDDEN_BIT = 1n << 52n;
const INFINITE_BITS = 2047n << 52n;

/** A binary64 number that is not negative is significand·2^exponent. */
export function exactly(value: number): Fraction {
  view.setFloat64(0, value);
  const bits = view.getBigUint64(0);
  const above = bits < HIDDEN_BIT ? 0n : (bits >> 52n) - 1n;
  return scaled(fraction(bits - (above << 52n)), above - 1074n);
}

const scaled = (x: Fraction, exponent: bigint): Fraction =>
  exponent < 0n ? fraction(x.numerator, x.denominator << -exponent) : fraction(x.numerator << exponent, x.denominator);

/** The nearest binary64 number on one side of x. It is open if it `wasOpen`, or is not x. */
export function round(x: Fraction, up: Up, wasOpen: boolean): End {
  if (x.numerator === 0n) return { value: 0, open: wasOpen };
  if (x.numerator < 0n) return negateEnd(round(negative(x), !up, wasOpen));
  // The exponent that leaves a significand of 53 bits, or fewer below the normal numbers.
  let exponent = BigInt(Math.max(bitLength(x.numerator) - bitLength(x.denominator) - 53, -1074));
  let units = scaled(x, -exponent);
  if (units.numerator >= units.denominator << 53n) units = scaled(x, -++exponent);
  const moved = units.numerator % units.denominator !== 0n;
  // Consecutive positive numbers have consecutive encodings, so a carry passes into the exponent.
  const bits = ((exponent + 1074n) << 52n) + units.numerator / units.denominator + (up && moved ? 1n : 0n);
  if (bits >= INFINITE_BITS) return open(up ? Infinity : Number.MAX_VALUE);
  view.setBigUint64(0, bits);
  return { value: view.getFloat64(0), open: wasOpen || moved };
}

/** As `round`, from the nearest number and the sign of what that leaves out. */
function outward(nearest: number, error: number, up: Up, wasOpen: boolean): End {
  if (error === 0) return { value: nearest, open: wasOpen };
  return open(error > 0 === up ? neighbour(nearest, up) : nearest);
}

/** JavaScript compares a bigint with a number exactly. */
export function integerEnd(n: bigint, up: Up): End {
  const nearest = Number(n);
  return outward(nearest, Number(n > nearest) - Number(n < nearest), up, false);
}

const isInfinite = (end: End): boolean => !Number.isFinite(end.value);

/** The two are both lower ends, or both upper. */
export function addEnds(a: End, b: End, up: Up): End {
  if (isInfinite(a)) return a;
  if (isInfinite(b)) return b;
  return outward(a.value + b.value, sumError(a.value, b.value), up, a.open || b.open);
}

const isClosedZero = (end: End): boolean => end.value === 0 && !end.open;

export function multiplyEnds(a: End, b: End, up: Up): End {
  if (a.value === 0 || b.value === 0) return isClosedZero(a) || isClosedZero(b) ? closed(0) : open(0);
  if (isInfinite(a) || isInfinite(b)) return open(a.value * b.value);
  const product = a.value * b.value;
  return outward(product, productError(a.value, b.value, product), up, a.open || b.open);
}

/** For n ≥ 1, which is odd if the end is negative. */
export function raiseEnd(end: End, n: number, up: Up): End {
  if (end.value < 0) return negateEnd(raiseEnd(negateEnd(end), n, !up));
  let power = end;
  for (let factors = 1; factors < n; factors++) power = multiplyEnds(power, end, up);
  return power;
}

/** For an end of a range within (0, ∞), as are those of `rootEnd` and `logEnd`. */
export function invertEnd(end: End, up: Up): End {
  if (end.value === 0) return open(Infinity);
  if (isInfinite(end)) return open(0);
  const quotient = 1 / end.value;
  return outward(quotient, quotient === Infinity ? -1 : -productError(quotient, end.value, 1), up, end.open);
}

/** Like + and ×, a square root is rounded to the nearest number (IEEE 754, and ECMA-262's Math.sqrt). */
export function rootEnd(end: End, up: Up): End {
  if (isInfinite(end)) return end;
  const root = Math.sqrt(end.value);
  return outward(root, -productError(root, root, end.value), up, end.open);
}

export function logEnd(end: End, up: Up): End {
  if (end.value === 0) return open(-Infinity);
  if (isInfinite(end)) return end;
  if (end.value === 1) return { value: 0, open: end.open };
  const logs = logarithms(64);
  const x = exactly(end.value);
  return round(fraction(up ? logs.aboveRatio(x) : logs.belowRatio(x), logs.one), up, true);
}

export function expEnd(end: End, up: Up): End {
  const x = end.value;
  if (x === 0) return { value: 1, open: end.open };
  if (up && x > 700) return open(Infinity);
  if (!up && x < -700) return open(0);
  const [low, high] = expBounds(exactly(Math.min(Math.abs(x), 700)));
  if (x < 0) return round(inverse(up ? low : high), up, true);
  return round(up ? high : low, up, true);
}
