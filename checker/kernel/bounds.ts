/** From the count to the claims (docs/reference/theory.md, sections 5 and 6). */

import { refuse } from "../base/rejection.js";
import type { Stages } from "../format/types.js";
import type { Analysis, Fraction } from "./analysis.js";
import { divergenceHolds } from "./divergence.js";
import { bitLength, floorRoot, fraction, inverse, isLess, ONE, parseRational, plus, times, ZERO } from "./exact.js";
import { lnGrowth } from "./growth.js";
import { type Logarithms, logarithms } from "./logarithm.js";

export function parseProbability(text: string): Fraction {
  const value = parseRational(text);
  if (!isLess(ZERO, value) || !isLess(value, ONE)) refuse(`${text} is not strictly between 0 and 1`);
  return value;
}

/** Precise enough to tell m examples from m − 1. */
export function logarithmsFor(m: bigint): Logarithms {
  if (m < 1n) refuse("the number of examples must be at least 1");
  return logarithms(bitLength(m));
}

/** At least √(x/(2m)), for x in the fixed point of `logs`. */
function deviation(x: bigint, m: bigint, { one }: Logarithms): Fraction {
  return fraction(floorRoot((x * one * one * one) / (2n * m)) + 1n, one * one);
}

/** At least ln(1/η), where η is δ divided by each of the divisors. */
export function surprise(divisors: readonly bigint[], delta: string, logs: Logarithms): bigint {
  return divisors.reduce(
    (sum, divisor) => sum + logs.above(divisor),
    logs.aboveRatio(inverse(parseProbability(delta))),
  );
}

/** At least ln(sides/δ), once δ is divided for the trees. */
const confidence = ({ deltaDivisors }: Analysis, sides: bigint, delta: string, logs: Logarithms): bigint =>
  surprise([sides, ...deltaDivisors], delta, logs);

/** At least H(m). */
export function growth({ tally }: Analysis, m: bigint, stages: Stages): Fraction {
  const logs = logarithmsFor(m);
  return fraction(lnGrowth(tally, m, stages, logs), logs.below(2n));
}

/** At least the gap between mean and expected loss, over all real weights. */
export function realGap(analysis: Analysis, m: bigint, stages: Stages, delta: string): Fraction {
  const logs = logarithmsFor(m);
  const capacity = times(fraction(32n, 31n), deviation(lnGrowth(analysis.tally, 32n * m, stages, logs), m, logs));
  return plus(capacity, deviation(confidence(analysis, 2n, delta, logs), m, logs));
}

/** The same for the model as stored. */
export function storedGap(analysis: Analysis, m: bigint, delta: string): Fraction {
  const logs = logarithmsFor(m);
  return deviation(analysis.bits * logs.above(2n) + confidence(analysis, 2n, delta, logs), m, logs);
}

/** Whether a mean `loss` on m held-out examples proves `bound`. */
export function holdoutHolds(analysis: Analysis, m: bigint, loss: string, bound: string, delta: string): boolean {
  const logs = logarithmsFor(m);
  return divergenceHolds(m, parseRational(loss), parseRational(bound), confidence(analysis, 1n, delta, logs), logs);
}
