/** Puts f′ = polynomial into one of the two forms that are known to be total (docs/reference/format.md, "Smooth steps"). */

import type { Link } from "../../../checker/format/index.js";
import { type Fraction, limits } from "../../../checker/kernel/index.js";
import { fraction, inverse, isLess, magnitude, plus, showFraction, times } from "../../base/fraction.js";
import { indices } from "../../program/shape.js";
import { monomialOf, type Terms, written } from "./polynomial.js";

export interface Initial {
  /** A rational, or a real's name. */
  text: string;
  low: Fraction;
  high: Fraction;
}

/** The coefficients of f⁰, f¹, …, each a polynomial in all else. */
function byPowerOf(name: string, terms: Terms): Terms[] {
  const powerOf = ({ factors }: Terms[number]): number => factors.filter((factor) => factor === name).length;
  return indices(Math.max(1, ...terms.map(powerOf)) + 1).map((power) =>
    terms
      .filter((term) => powerOf(term) === power)
      .map((term) => ({ ...term, factors: term.factors.filter((factor) => factor !== name) })),
  );
}

/** The r with u = r·a. */
function ratioOf(u: Terms, a: Terms): Fraction | undefined {
  if (u.length === 0) return fraction(0n);
  const own = new Map(u.map((term) => [monomialOf(term), term.coefficient]));
  const ratios = a.map((term) => times(own.get(monomialOf(term)) ?? fraction(0n), inverse(term.coefficient)));
  const agree = new Set(ratios.map(showFraction)).size === 1 && ratios[0]!.numerator !== 0n;
  return agree && u.length === a.length ? ratios[0] : undefined;
}

const MOST_TRIAL = 100_000n;
const MOST_DIVISORS = 128;

/** All of them, unless n is large. A root that is missed can only lead to a refusal. */
function divisorsOf(n: bigint): bigint[] {
  const found: bigint[] = [];
  for (let d = 1n; d * d <= n && d <= MOST_TRIAL && found.length < MOST_DIVISORS; d++) {
    if (n % d === 0n) found.push(d, n / d);
  }
  return found;
}

/** Of a monic p, in rising order, by the rational root theorem. */
function rationalRoots(p: readonly Fraction[]): Fraction[] {
  const scale = p.reduce((common, c) => common * times(c, fraction(common)).denominator, 1n);
  const lowest = times(p.find((c) => c.numerator !== 0n)!, fraction(scale)).numerator;
  const denominators = divisorsOf(scale);
  const candidates = divisorsOf(magnitude(lowest)).flatMap((n) =>
    denominators.flatMap((d) => [fraction(n, d), fraction(-n, d)]),
  );
  const isRoot = (x: Fraction): boolean => p.reduceRight((sum, c) => plus(times(sum, x), c)).numerator === 0n;
  return [fraction(0n), ...candidates].filter(isRoot).sort((a, b) => (isLess(a, b) ? -1 : 1));
}

/** The link with this derivative, or why it can't be shown total. */
export function totalLink(name: string, derivative: Terms, initial: Initial): Link | string {
  const parts = byPowerOf(name, derivative);
  if (parts.length === 2) {
    return { name, form: "linear", a: written(parts[0]!), b: written(parts[1]!), initial: initial.text };
  }
  if (parts.length > limits.trapLength) return `its degree in ${name} passes ${limits.trapLength - 1}`;
  const a = parts.at(-1)!;
  const p = parts.map((part) => ratioOf(part, a));
  if (!p.every((ratio) => ratio !== undefined)) {
    return `its derivative is neither linear in ${name} nor a product A·p(${name}) with p rational`;
  }
  const roots = rationalRoots(p);
  const low = roots.findLast((root) => isLess(root, initial.low));
  const high = roots.find((root) => isLess(initial.high, root));
  if (!low || !high) {
    return `its derivative is not linear in ${name}, and no two rational roots of it enclose ${name}(0), so ${name} may blow up as tan does`;
  }
  const between = [showFraction(low), showFraction(high)] as const;
  return { name, form: "trapped", a: written(a), p: p.map(showFraction), between, initial: initial.text };
}
