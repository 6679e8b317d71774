/** From the count to the claims (docs/theory.md, sections 5 and 6). */

import { refuse } from "../base/rejection.js";
import type { Analysis, Fraction } from "./analysis.js";
import {
  bitLength,
  floorRoot,
  fraction,
  inverse,
  isLess,
  minus,
  ONE,
  parseRational,
  plus,
  times,
  ZERO,
} from "./exact.js";
import type { Growth } from "./growth.js";
import { type Logarithms, logarithms } from "./logarithm.js";

export type Bounds = Pick<Analysis, "growth" | "realGap" | "storedGap" | "holdoutHolds">;

export function parseProbability(text: string): Fraction {
  const value = parseRational(text);
  if (!isLess(ZERO, value) || !isLess(value, ONE)) refuse(`${text} is not strictly between 0 and 1`);
  return value;
}

/** Precise enough to tell m examples from m − 1. */
function logarithmsFor(m: bigint): Logarithms {
  if (m < 1n) refuse("the number of examples must be at least 1");
  return logarithms(bitLength(m));
}

/** At least √(x/(2m)), for x in the fixed point of `logs`. */
function deviation(x: bigint, m: bigint, { one }: Logarithms): Fraction {
  return fraction(floorRoot((x * one * one * one) / (2n * m)) + 1n, one * one);
}

/** At most p·ln(p/q), for q > 0, in the fixed point of `logs`. */
function entropyTerm(p: Fraction, q: Fraction, logs: Logarithms): Fraction {
  return p.numerator === 0n ? ZERO : times(p, fraction(logs.belowRatio(times(p, inverse(q)))));
}

export function boundsOf(growth: Growth, bits: bigint, deltaDivisors: readonly bigint[]): Bounds {
  /** At least ln(sides/δ), once δ is divided for the trees. */
  const confidence = (sides: bigint, delta: string, logs: Logarithms): bigint =>
    deltaDivisors.reduce(
      (sum, divisor) => sum + logs.above(divisor),
      logs.aboveRatio(times(fraction(sides), inverse(parseProbability(delta)))),
    );

  return {
    growth(m, stages) {
      const logs = logarithmsFor(m);
      return fraction(growth(m, stages, logs), logs.below(2n));
    },

    realGap(m, stages, delta) {
      const logs = logarithmsFor(m);
      const capacity = times(fraction(32n, 31n), deviation(growth(32n * m, stages, logs), m, logs));
      return plus(capacity, deviation(confidence(2n, delta, logs), m, logs));
    },

    storedGap(m, delta) {
      const logs = logarithmsFor(m);
      return deviation(bits * logs.above(2n) + confidence(2n, delta, logs), m, logs);
    },

    holdoutHolds(m, loss, bound, delta) {
      const logs = logarithmsFor(m);
      const needed = fraction(confidence(1n, delta, logs), m);
      const [p, q] = [parseRational(loss), parseRational(bound)];
      if (isLess(q, p) || isLess(ONE, q)) return false;
      if (!isLess(q, ONE)) return true;
      const kl = plus(entropyTerm(p, q, logs), entropyTerm(minus(ONE, p), minus(ONE, q), logs));
      return !isLess(kl, needed);
    },
  };
}
