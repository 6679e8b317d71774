/** The binomial tail, rounded outward (docs/reference/guarantees.md, "The tail in the checker"). */
import type { Fraction } from "../analysis.js";
import { closed, expEnd } from "../ends.js";
import { fraction, isLess, ONE } from "../exact.js";
import type { Logarithms } from "../logarithm.js";

const TWO_PI_BELOW = fraction(628318530717958647692528676655n, 10n ** 29n);
const TWO_PI_ABOVE = fraction(TWO_PI_BELOW.numerator + 1n, TWO_PI_BELOW.denominator);

/** Below this, a factorial is multiplied out. */
const STIRLING_FROM = 64n;

/** At most and at least ln 2π, at each precision. */
const lnTwoPi = new Map<Logarithms, readonly [low: bigint, high: bigint]>();

/**
 * At least ln n! if `isHigh`, and else at most. It is n·ln n − n + ½·ln(2πn) + 1/(12n) − 1/(360n³) + θ/(1260n⁵) with
 * 0 < θ < 1, as Stirling's series alternates about its sum. Each end moves 4 units outward for the divisions.
 */
function lnFactorial(n: bigint, isHigh: boolean, logs: Logarithms): bigint {
  if (n < STIRLING_FROM) {
    let product = 1n;
    for (let factor = 2n; factor <= n; factor++) product *= factor;
    return isHigh ? logs.above(product) : logs.below(product);
  }
  if (!lnTwoPi.has(logs)) lnTwoPi.set(logs, [logs.belowRatio(TWO_PI_BELOW), logs.aboveRatio(TWO_PI_ABOVE)]);
  const [low, high] = lnTwoPi.get(logs)!;
  const { one } = logs;
  const rest = one / (12n * n) - one / (360n * n ** 3n) - n * one;
  if (!isHigh) return ((2n * n + 1n) * logs.below(n) + low) / 2n + rest - 4n;
  return ((2n * n + 1n) * logs.above(n) + high) / 2n + one / (1260n * n ** 5n) + rest + 4n;
}

/** At least ln P(Binomial(m, u) = k), for 0 < u < 1. */
function lnProbability(m: bigint, k: bigint, { numerator, denominator }: Fraction, logs: Logarithms): bigint {
  const lnChoose = lnFactorial(m, true, logs) - lnFactorial(k, false, logs) - lnFactorial(m - k, false, logs);
  return (
    lnChoose + k * logs.above(numerator) + (m - k) * logs.above(denominator - numerator) - m * logs.below(denominator)
  );
}

/** Terms are summed this many at a time, between looks at whether the answer is already plain. */
const STRIDE = 256;

/**
 * The terms are positive, and each takes at most five roundings of 2⁻⁵³ of itself. This is the share that is allowed for
 * each. A term that underflows is far less than that share of the first.
 */
const ROUNDING = 2 ** -50;

/**
 * Whether k/m ≤ u ≤ 1, and u is 1 or has ln P(Binomial(m, u) ≤ k) ≤ −`needed`, which is in the fixed point of `logs`.
 * m is below 2^53. `spend` is told of the terms that are summed.
 */
export function tailHolds(
  m: bigint,
  k: bigint,
  u: Fraction,
  needed: bigint,
  logs: Logarithms,
  spend: (terms: number) => void,
): boolean {
  if (isLess(u, fraction(k, m)) || isLess(ONE, u) || u.numerator === 0n) return false;
  if (!isLess(u, ONE)) return true;
  // The tail is P(= k) times a sum whose first term is 1, and whose term for j − 1 is j·odds/(m − j + 1) times that for j.
  const { one } = logs;
  const room = -needed - lnProbability(m, k, u, logs);
  if (k === 0n) return room >= 0n;
  // This estimate only says when to stop. Nothing is accepted but by `fits`.
  const mostSum = expEnd(closed(Number(room) / Number(one)), false).value;
  const fits = (sum: number): boolean => logs.aboveRatio(fraction(BigInt(sum * 2 ** 52), 1n << 52n)) <= room;
  const odds = Number(((u.denominator - u.numerator) * one) / u.numerator + 1n) / Number(one);
  const draws = Number(m);
  const errors = Number(k);
  for (let j = errors, term = 1, sum = 1; sum <= mostSum; ) {
    // The ratios only fall, so once one is below 1, a geometric series bounds all that is left.
    const ratio = ((j * odds) / (draws - j + 1)) * (1 + ROUNDING);
    const total = (sum + (term * ratio) / (1 - ratio)) * (1 + (errors - j + 2) * ROUNDING);
    if (j === 0 || (ratio < 1 && total <= mostSum)) return fits(total);
    const terms = Math.min(j, STRIDE);
    spend(terms);
    for (let count = 0; count < terms; count++, j--) {
      term *= (j * odds) / (draws - j + 1);
      sum += term;
    }
  }
  return false;
}
