/** The bound on an expected loss from a mean of losses in [0, 1] (Hoeffding 1963, Theorem 1). */
import type { Fraction } from "./analysis.js";
import { fraction, inverse, isLess, minus, ONE, plus, times, ZERO } from "./exact.js";
import type { Logarithms } from "./logarithm.js";

/** At most p·ln(p/q), for q > 0, in the fixed point of `logs`. */
function entropyTerm(p: Fraction, q: Fraction, logs: Logarithms): Fraction {
  return p.numerator === 0n ? ZERO : times(p, fraction(logs.belowRatio(times(p, inverse(q)))));
}

/** Whether p ≤ q ≤ 1, and q is 1 or has m·kl(p ‖ q) ≥ `needed`, which is in the fixed point of `logs`. */
export function divergenceHolds(m: bigint, p: Fraction, q: Fraction, needed: bigint, logs: Logarithms): boolean {
  if (isLess(q, p) || isLess(ONE, q)) return false;
  if (!isLess(q, ONE)) return true;
  const kl = plus(entropyTerm(p, q, logs), entropyTerm(minus(ONE, p), minus(ONE, q), logs));
  return !isLess(kl, fraction(needed, m));
}
