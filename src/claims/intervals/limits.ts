/** Upper confidence limits in floating point. They only guide the search: the kernel has the last word. */
import type { Fraction, Observed } from "../../../checker/kernel/index.js";

export function toNumber({ numerator, denominator }: Fraction): number {
  const quotient = Number(numerator) / Number(denominator);
  if (Number.isFinite(Number(numerator)) && Number.isFinite(Number(denominator))) return quotient;
  return Number((numerator << 256n) / denominator) / 2 ** 256;
}

/** What Stirling's formula leaves out of ln n!, for n ≥ 1. */
function stirlingError(n: number): number {
  if (n >= 16) return (1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * n * n)) / (n * n)) / (n * n)) / n;
  let factorial = 1;
  for (let factor = 2; factor <= n; factor++) factorial *= factor;
  return Math.log(factorial) - (n * Math.log(n) - n + Math.log(2 * Math.PI * n) / 2);
}

/** kl(p ‖ q), in a form that stays precise where q is near p. */
const divergence = (p: number, q: number): number =>
  (p > 0 ? -p * Math.log1p((q - p) / p) : 0) - (1 - p) * Math.log1p((p - q) / (1 - p));

/** ln P(Binomial(n, u) ≤ k), for 0 < k < n and u ≥ k/n. */
function lnTail(n: number, k: number, u: number): number {
  const correction = stirlingError(n) - stirlingError(k) - stirlingError(n - k);
  const lnLast = correction - Math.log((2 * Math.PI * k * (n - k)) / n) / 2 - n * divergence(k / n, u);
  const odds = (1 - u) / u;
  let sum = 1;
  for (let j = k, term = 1; j > 0 && term > 1e-14 * sum; j--) {
    term *= (j * odds) / (n - j + 1);
    sum += term;
  }
  return lnLast + Math.log(sum);
}

/** Where a rising function reaches `target`, between `low` and `high`. */
function solve(rising: (x: number) => number, target: number, low: number, high: number): number {
  while (high - low > 1e-10 * Math.min(high, 1 - low) + 2e-16 * high) {
    const middle = (low + high) / 2;
    if (middle === low || middle === high) break;
    if (rising(middle) >= target) high = middle;
    else low = middle;
  }
  return high;
}

/** The least q ≥ p with n·kl(p ‖ q) ≥ nats. Pinsker's inequality says how far to look. */
const divergenceLimit = (n: number, p: number, nats: number): number =>
  solve((q) => n * divergence(p, q), nats, p, Math.min(1, p + Math.sqrt(nats / (2 * n))));

/** The Clopper–Pearson limit, which is never above Chernoff's. */
function rateLimit(n: number, k: number, nats: number): number {
  if (k === n) return 1;
  if (k === 0) return -Math.expm1(-nats / n);
  return solve((u) => -lnTail(n, k, u), nats, k / n, divergenceLimit(n, k / n, nats));
}

export function upperLimit(observed: Observed, eta: Fraction): number {
  const nats = lnInverse(eta);
  const size = Number(observed.size);
  if ("ones" in observed) {
    const { count, ones } = observed;
    const plain = rateLimit(Number(count), Number(ones), nats);
    if (observed.size === count) return plain;
    return Math.max(plain, rateLimit(size, Number((ones * observed.size + count - 1n) / count), nats));
  }
  const { mean, extraNats = 0n, cases = 1n } = observed;
  const room = toNumber({ numerator: mean.denominator - mean.numerator, denominator: mean.denominator });
  if (room <= 0) return 1;
  const variance = toNumber(observed.variance);
  const spread = variance + room * room;
  const q = divergenceLimit(size, variance / spread, nats + Number(extraNats) + Math.log(Number(cases)));
  return 1 - ((1 - q) * spread) / room;
}

/** ln(1/η), however small η is. */
function lnInverse({ numerator, denominator }: Fraction): number {
  const ln = (n: bigint): number => Math.log(Number(`0.${n}`)) + String(n).length * Math.LN10;
  return ln(denominator) - ln(numerator);
}
