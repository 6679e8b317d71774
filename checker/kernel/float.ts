/**
 * Which way binary64 arithmetic rounded (Dekker 1971, "A floating-point technique for extending the available
 * precision"). Each function gives a number with the sign of the exact result less the rounded one.
 */

export function sumError(a: number, b: number): number {
  return Math.abs(a) < Math.abs(b) ? sumError(b, a) : b - (a + b - a);
}

/** The leading 26 bits of x. The rest fit in 26 too, so a product of two such halves is exact. */
function head(x: number): number {
  const spread = x * (2 ** 27 + 1);
  return spread - (spread - x);
}

/** The square of this power of two brings x within 2^±474, where no product of halves overflows or underflows. */
const scaleOf = (x: number): number => (Math.abs(x) > 2 ** 300 ? 2 ** -300 : Math.abs(x) < 2 ** -300 ? 2 ** 300 : 1);

/** Of a·b − c, for finite a and b, and a c that is a·b but for rounding. */
export function productError(a: number, b: number, c: number): number {
  const [s, t] = [scaleOf(a), scaleOf(b)];
  return scaledProductError(a * s * s, b * t * t, c * (s * t) * (s * t));
}

function scaledProductError(a: number, b: number, c: number): number {
  // Rounding keeps order, so a rounded product that isn't c lies on the same side of c as the exact one.
  if (a * b !== c) return a * b - c;
  const [x, y] = [head(a), head(b)];
  return x * y - c + x * (b - y) + (a - x) * y + (a - x) * (b - y);
}

const value = new Float64Array(1);
const encoding = new BigInt64Array(value.buffer);

/** The neighbour above x, or below. Consecutive magnitudes have consecutive encodings, up to infinity. */
export function neighbour(x: number, up: boolean): number {
  if (x === 0) return up ? Number.MIN_VALUE : -Number.MIN_VALUE;
  value[0] = x;
  encoding[0]! += x > 0 === up ? 1n : -1n;
  return value[0];
}
