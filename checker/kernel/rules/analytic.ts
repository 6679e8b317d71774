/** Restricted analytic functions, proved from a power series or declared (docs/reference/theory.md, section 2). */

import { refuse } from "../../base/rejection.js";
import type { Op, Step } from "../../format/types.js";
import type { Fraction } from "../analysis.js";
import { addEnds, closed, type End, exactly, multiplyEnds, negateEnd, raiseEnd, round } from "../ends.js";
import { fraction, greater, inverse, isLess, minus, ONE, parseInteger, parseRational, times, ZERO } from "../exact.js";
import { commonShape, derive, type Facts, highestDegree, type Premises, type Rule } from "../facts.js";
import { limit } from "../limits.js";
import { add, between, enclose, isWithin, negate, parseRange, type Range, REALS, show } from "../range.js";
import { AN } from "../structure.js";

/** No bound on zeros is known for such a function, so the degree is unknown once a real parameter moves an argument. */
function restricted(op: Op, premises: Premises, range: Range): Facts {
  const facts = derive(op, premises, { shape: commonShape(premises), range, degree: 1n, adds: AN });
  return { ...facts, unknownDegree: highestDegree(premises) > 0n };
}

/** A polynomial's coefficients, from the constant one. The last is not 0. */
type Coefficients = readonly bigint[];

const magnitude = (n: bigint): bigint => (n < 0n ? -n : n);
const sizeAbove = (top: bigint, bottom: bigint): End => round(fraction(magnitude(top), magnitude(bottom)), true, false);

function coefficientsOf(written: readonly string[], name: string): Coefficients {
  limit("ratioLength", written.length);
  const coefficients = written.map(parseInteger);
  if ((coefficients.at(-1) ?? 0n) === 0n) refuse(`${name} must end with a coefficient other than 0`);
  return coefficients;
}

const valueAt = (polynomial: Coefficients, n: bigint): bigint =>
  polynomial.reduceRight((higher, coefficient) => higher * n + coefficient);

/** The coefficients in t of the polynomial at n + t, by repeated division. */
function shifted(polynomial: Coefficients, n: bigint): Coefficients {
  const result = [...polynomial];
  for (let done = 0; done < result.length; done++) {
    for (let j = result.length - 2; j >= done; j--) result[j]! += n * result[j + 1]!;
  }
  return result;
}

/** For a series that doesn't end, radius^stride is the limit of |Q/P|. `stretch` is reach^stride. */
function demandInsideRadius(p: Coefficients, q: Coefficients, stretch: Fraction): void {
  if (p.length > q.length) refuse("P has a higher degree than Q, and the terms don't end, so the radius is 0");
  if (p.length < q.length) return;
  if (!isLess(stretch, fraction(magnitude(q.at(-1)!), magnitude(p.at(-1)!)))) {
    refuse("reach must be strictly inside the radius of convergence");
  }
}

/**
 * A ρ < 1 with stretch·|P| ≤ ρ·|Q|, and Q not 0, at every index from n on. It is shown for each coefficient in t at
 * n + t, where those of Q must share a sign, so it holds for all t ≥ 0.
 */
function tailRatio(p: Coefficients, q: Coefficients, stretch: Fraction, n: bigint): Fraction {
  const sign = q.at(-1)! / magnitude(q.at(-1)!);
  const tops = shifted(p, n);
  let worst = ZERO;
  for (const [j, bottom] of shifted(q, n).entries()) {
    if (sign * bottom <= 0n) refuse(`Q is not shown to have no zero from the index ${n} on`);
    worst = greater(worst, fraction(magnitude(tops[j] ?? 0n), sign * bottom));
  }
  const ratio = times(worst, stretch);
  return isLess(ratio, ONE) ? ratio : refuse(`the terms are not shown to fall geometrically from the index ${n} on`);
}

/** At least the sum of |a(n)|·reachⁿ over the indices n ≥ 1. */
function majorant(step: Step<"series">, initial: Fraction): End {
  const p = coefficientsOf(step.p, "p");
  const q = coefficientsOf(step.q, "q");
  const reach = closed(Number(step.reach));
  const stride = BigInt(step.stride);
  const stretchAbove = raiseEnd(reach, step.stride, true);
  let term = sizeAbove(initial.numerator, initial.denominator);
  for (let factors = 0; factors < step.first; factors++) term = multiplyEnds(term, reach, true);
  let sum = closed(0);
  let n = BigInt(step.first);
  for (let count = 0; count < step.terms; count++, n += stride) {
    if (n > 0n) sum = addEnds(sum, term, true);
    const top = valueAt(p, n);
    const bottom = valueAt(q, n);
    if (bottom === 0n) refuse(`Q is 0 at the index ${n}`);
    // The series ends here. It is a polynomial, and uses no later index.
    if (top === 0n) return sum;
    term = multiplyEnds(term, multiplyEnds(sizeAbove(top, bottom), stretchAbove, true), true);
  }
  const { numerator, denominator } = exactly(reach.value);
  const stretch = fraction(numerator ** stride, denominator ** stride);
  demandInsideRadius(p, q, stretch);
  const geometric = round(inverse(minus(ONE, tailRatio(p, q, stretch, n))), true, false);
  return addEnds(sum, multiplyEnds(term, geometric, true), true);
}

export const series: Rule<"series"> = (step, premises) => {
  if (step.first < 0 || step.stride < 1 || step.terms < 1) refuse("first must be at least 0, and stride and terms 1");
  limit("firstIndex", step.first);
  limit("seriesStride", step.stride);
  limit("seriesTerms", step.terms);
  const centre = parseRational(step.centre);
  const reach = Number(step.reach);
  const { range } = premises[0];
  // Even a finite argument must lie where the series converges.
  if (!isWithin(add(range, negate(enclose(centre, centre))), between(-reach, reach))) {
    refuse(`the argument must be within ${step.reach} of ${step.centre}, and its range is ${show(range)}`);
  }
  const initial = parseRational(step.initial);
  if (initial.numerator === 0n) refuse("the initial coefficient must not be 0");
  const constant = step.first === 0 ? initial : ZERO;
  const rest = majorant(step, initial);
  return restricted(step.op, premises, add(enclose(constant, constant), { low: negateEnd(rest), high: rest }));
};

/** That the function is analytic around the box is a condition. It is then bounded there, but by no known number. */
export const analytic: Rule<"analytic"> = ({ op, domain }, premises) => {
  if (domain.length !== premises.length) refuse("the domain must have a range for each premise");
  for (const [index, { range }] of premises.entries()) {
    const side = parseRange(domain[index]!);
    if (side.low.open || side.high.open) refuse(`the domain must be closed and bounded, and has ${show(side)}`);
    if (!isWithin(range, side))
      refuse(`argument ${index + 1} must lie in ${show(side)}, and its range is ${show(range)}`);
  }
  return restricted(op, premises, REALS);
};
