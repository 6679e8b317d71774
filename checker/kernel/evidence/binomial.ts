/** The binomial tail, rounded outward (docs/guarantees.md, "The tail in the checker"). */
import type { Fraction } from "../analysis.js";
import { fraction, isLess, minus, ONE } from "../exact.js";
import type { Logarithms } from "../logarithm.js";

const TWO_PI_BELOW = fraction(628318530717958647692528676655n, 10n ** 29n);
const TWO_PI_ABOVE = fraction(TWO_PI_BELOW.numerator + 1n, TWO_PI_BELOW.denominator);

/** Below this, a factorial is multiplied out. */
const STIRLING_FROM = 64n;

/**
 * ln n! lies between these. It is n·ln n − n + ½·ln(2πn) + 1/(12n) − 1/(360n³) + θ/(1260n⁵) with 0 < θ < 1, as
 * Stirling's series alternates about its sum. Each end moves 4 units outward for the divisions.
 */
function lnFactorial(n: bigint, logs: Logarithms): [low: bigint, high: bigint] {
  if (n < STIRLING_FROM) {
    let product = 1n;
    for (let factor = 2n; factor <= n; factor++) product *= factor;
    return [logs.below(product), logs.above(product)];
  }
  const { one } = logs;
  const rest = one / (12n * n) - one / (360n * n ** 3n) - n * one;
  const low = ((2n * n + 1n) * logs.below(n) + logs.belowRatio(TWO_PI_BELOW)) / 2n;
  const high = ((2n * n + 1n) * logs.above(n) + logs.aboveRatio(TWO_PI_ABOVE)) / 2n + one / (1260n * n ** 5n);
  return [low + rest - 4n, high + rest + 4n];
}

/** At least ln P(Binomial(m, u) = k), for 0 < u < 1. */
function lnProbability(m: bigint, k: bigint, u: Fraction, logs: Logarithms): bigint {
  const lnChoose = lnFactorial(m, logs)[1] - lnFactorial(k, logs)[0] - lnFactorial(m - k, logs)[0];
  return lnChoose + k * logs.aboveRatio(u) + (m - k) * logs.aboveRatio(minus(ONE, u));
}

/** Terms are summed this many at a time, between looks at whether the answer is already plain. */
const STRIDE = 256;

/**
 * Whether k/m ≤ u ≤ 1, and u is 1 or has ln P(Binomial(m, u) ≤ k) ≤ −`needed`, which is in the fixed point of `logs`.
 * `spend` is told of the terms that are summed.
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
  const fits = (sum: bigint): boolean => logs.aboveRatio(fraction(sum, one)) <= room;
  const odds = ((u.denominator - u.numerator) * one) / u.numerator + 1n;
  let [sum, term, j] = [one, one, k];
  while (fits(sum)) {
    // The ratios only fall, so once one is below 1, a geometric series bounds all that is left.
    const [over, under] = [j * odds, (m - j + 1n) * one];
    if (j === 0n || (over < under && fits(sum + (term * over) / (under - over) + 1n))) return true;
    const terms = j < STRIDE ? Number(j) : STRIDE;
    spend(terms);
    for (let count = 0; count < terms; count++, j--) {
      term = ((term * j * odds) >> logs.bits) / (m - j + 1n) + 1n;
      sum += term;
    }
  }
  return false;
}
