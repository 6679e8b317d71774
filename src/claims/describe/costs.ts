/** The checker's costs in floating point, quick enough to search with. What is stated is always the checker's own sum. */

export const POOL_HEADER_BITS = 10;

/** ⌊lg n⌋ + 1, for n ≥ 1. */
const digitsOf = (n: number): number => (n < 2 ** 32 ? 32 - Math.clz32(n) : 32 + digitsOf(Math.floor(n / 2 ** 32)));

export const ceilLg = (n: number): number => (n <= 1 ? 0 : digitsOf(n - 1));

export const elias = (n: number): number => digitsOf(n) + 2 * (digitsOf(digitsOf(n)) - 1);

const SMALL_FACTORIALS = [0];
for (let n = 1; n < 256; n++) SMALL_FACTORIALS.push(SMALL_FACTORIALS[n - 1]! + Math.log2(n));

/** lg n!, by Stirling's series. */
export const lgFactorial = (n: number): number =>
  SMALL_FACTORIALS[n] ?? (n * Math.log(n) - n + Math.log(2 * Math.PI * n) / 2 + 1 / (12 * n)) / Math.LN2;

function lgChoose(all: number, some: number): number {
  // Far below `all`, the difference of two factorials would lose its digits.
  if (all > 2 ** 36) return some * Math.log2(all - some / 2) - lgFactorial(some);
  return lgFactorial(all) - lgFactorial(some) - lgFactorial(all - some);
}

/** Of n elements with d distinct values of v bits, where `repeats` is the sum of lg nᵢ! over those values. */
export const tallyBits = (n: number, d: number, v: number, repeats: number): number =>
  POOL_HEADER_BITS + elias(d) + lgChoose(2 ** v, d) + lgChoose(n - 1, d - 1) + lgFactorial(n) - repeats;

export const plainBits = (n: number, v: number): number => POOL_HEADER_BITS + n * v;
