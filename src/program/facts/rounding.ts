/** Directed binary64 arithmetic on the ends of ranges, by error-free transformations. */

export interface End {
  readonly at: number;
  readonly open: boolean;
}

/** −1 rounds down, and 1 up. */
export type Direction = -1 | 1;

export const end = (at: number, open = false): End => ({ at: at === 0 ? 0 : at, open: open || !Number.isFinite(at) });

const float = new Float64Array(1);
const floatBits = new BigInt64Array(float.buffer);

function next(value: number, direction: Direction): number {
  if (value === 0) return direction * Number.MIN_VALUE;
  if (value === direction * Infinity) return value;
  float[0] = value;
  floatBits[0]! += Math.sign(value) === direction ? 1n : -1n;
  return float[0];
}

/** `error` has the sign of exact − nearest, or is NaN where that is unknown. */
function rounded(nearest: number, error: number, direction: Direction, open: boolean): End {
  if (error === 0) return end(nearest, open);
  return end(error * direction < 0 ? nearest : next(nearest, direction), true);
}

/** A product or quotient that underflows keeps its sign. */
const signed = (result: End, sign: number): End => (result.at * sign < 0 ? end(0, true) : result);

function halves(value: number): [number, number] {
  const scaled = 134217729 * value;
  const high = scaled - (scaled - value);
  return [high, value - high];
}

const isModerate = (value: number): boolean => Math.abs(value) > 1e-140 && Math.abs(value) < 1e140;

/** a·b − fl(a·b), by Dekker's method, which fails near overflow and underflow. */
function productError(a: number, b: number): number {
  if (Math.abs(a) === 1 || Math.abs(b) === 1) return 0;
  if (!isModerate(a) || !isModerate(b)) return NaN;
  const [[aHigh, aLow], [bHigh, bLow]] = [halves(a), halves(b)];
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

export function addEnds(a: End, b: End, direction: Direction): End {
  const sum = a.at + b.at;
  if (!Number.isFinite(a.at) || !Number.isFinite(b.at)) return end(sum);
  const part = sum - a.at;
  return rounded(sum, a.at - (sum - part) + (b.at - part), direction, a.open || b.open);
}

export function multiplyEnds(a: End, b: End, direction: Direction): End {
  if (a.at === 0 || b.at === 0) return end(0, ![a, b].some((factor) => factor.at === 0 && !factor.open));
  if (!Number.isFinite(a.at) || !Number.isFinite(b.at)) return end(a.at * b.at);
  const product = rounded(a.at * b.at, productError(a.at, b.at), direction, a.open || b.open);
  return signed(product, Math.sign(a.at) * Math.sign(b.at));
}

/** 1/a, for a ≥ 0. */
export function invertEnd(a: End, direction: Direction): End {
  const inverse = 1 / a.at;
  if (a.at === 0 || a.at === Infinity) return end(inverse, true);
  return rounded(inverse, 1 - inverse * a.at - productError(inverse, a.at), direction, a.open);
}

/** √a, for a ≥ 0. */
export function rootEnd(a: End, direction: Direction): End {
  const root = Math.sqrt(a.at);
  if (a.at === 0 || a.at === Infinity) return a;
  return rounded(root, a.at - root * root - productError(root, root), direction, a.open);
}

export function integerEnd(value: bigint, direction: Direction): End {
  const nearest = Number(value);
  return rounded(nearest, Number.isFinite(nearest) ? Number(value - BigInt(nearest)) : NaN, direction, false);
}

/** For a value known only to about 15 digits. The margin is far wider than the checker's, and the result is short. */
export function looseEnd(value: number, direction: Direction): End {
  if (!Number.isFinite(value)) return end(next(value, direction), true);
  return end(Number((value + direction * (Math.abs(value) * 1e-7 + Number.MIN_VALUE)).toPrecision(9)), true);
}
