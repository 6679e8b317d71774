/** Shows that a Pfaffian chain is triangular and total, and finds its degrees and range. */
import type { Chain, Link, Polynomial } from "../../../checker/format/index.js";
import type { Fraction } from "../../../checker/kernel/index.js";
import { fraction, isLess, parseRational } from "../../base/fraction.js";
import { quoted } from "../../base/wording.js";
import * as ranges from "./range.js";
import { encloseRational, POSITIVES, type Range, REALS } from "./range.js";
import { end } from "./rounding.js";

export interface ChainFacts {
  range: Range;
  /** The degree of the result. */
  degree: number;
  /** The largest degree of a link's equation. */
  alpha: number;
  fault?: string;
}

interface Factor {
  range: Range;
  /** The degree of its derivative; undefined for a named real. */
  slope?: number;
}

type Factors = Map<string, Factor>;

class ChainFault extends Error {}

function factorOf(name: string, factors: Factors): Factor {
  const factor = factors.get(name);
  if (!factor) throw new ChainFault(`the chain is not triangular: ${quoted(name)} is not u, a real or an earlier link`);
  return factor;
}

const slopesOf = ([, ...names]: readonly string[], factors: Factors): number[] =>
  names.flatMap((name) => factorOf(name, factors).slope ?? []);

const degreeOf = (polynomial: Polynomial, factors: Factors): number =>
  Math.max(0, ...polynomial.map((term) => slopesOf(term, factors).length));

function rangeOf(polynomial: Polynomial, factors: Factors): Range {
  const termRange = ([coefficient, ...names]: readonly string[]): Range =>
    [...new Set(names)]
      .map((name) => ranges.power(factorOf(name, factors).range, names.filter((other) => other === name).length))
      .reduce(ranges.multiply, encloseRational(coefficient!));
  return polynomial.map(termRange).reduce(ranges.add, ranges.exactly(0));
}

function isRoot(coefficients: readonly string[], x: Fraction): boolean {
  const horner = (sum: Fraction, c: Fraction): Fraction => ({
    numerator: sum.numerator * x.numerator * c.denominator + c.numerator * sum.denominator * x.denominator,
    denominator: sum.denominator * x.denominator * c.denominator,
  });
  return coefficients.map(parseRational).reduceRight(horner, fraction(0n)).numerator === 0n;
}

function initialEnds(initial: string, chain: Chain): [Fraction, Fraction] {
  const real = chain.reals.find(({ name }) => name === initial);
  return [parseRational(real?.low ?? initial), parseRational(real?.high ?? initial)];
}

function proveLink(link: Link, chain: Chain, factors: Factors): Required<Factor> {
  const notTotal = (why: string): ChainFault => new ChainFault(`link ${quoted(link.name)} is not total: ${why}`);
  if (link.form === "reciprocal") {
    const divisor = rangeOf(link.a, factors);
    if (!ranges.isPositive(divisor)) throw notTotal(`its divisor's range ${ranges.showRange(divisor)} is not positive`);
    const terms = link.a.map((term) => slopesOf(term, factors));
    const derivative = Math.max(0, ...terms.flatMap((slopes) => slopes.map((slope) => slopes.length - 1 + slope)));
    return { range: ranges.reciprocal(divisor), slope: derivative + 2 };
  }
  const [least, greatest] = initialEnds(link.initial, chain);
  if (link.form === "linear") {
    const slope = Math.max(degreeOf(link.a, factors), link.b.length > 0 ? degreeOf(link.b, factors) + 1 : 0);
    return { range: link.a.length === 0 && least.numerator > 0n ? POSITIVES : REALS, slope };
  }
  const [low, high] = link.between;
  const stray = link.between.find((root) => !isRoot(link.p, parseRational(root)));
  if (stray !== undefined) throw notTotal(`${stray} is not a root of p, so nothing keeps it from blowing up`);
  if (!isLess(parseRational(low), least) || !isLess(greatest, parseRational(high))) {
    throw notTotal(`its value at 0 is not strictly between ${low} and ${high}`);
  }
  const range = { low: end(encloseRational(low).low.at, true), high: end(encloseRational(high).high.at, true) };
  return { range, slope: degreeOf(link.a, factors) + link.p.length - 1 };
}

export function proveChain(chain: Chain, argument: Range): ChainFacts {
  const factors: Factors = new Map([["u", { range: REALS, slope: 0 }]]);
  for (const { name, low, high } of chain.reals) {
    factors.set(name, { range: ranges.hull(encloseRational(low), encloseRational(high)) });
  }
  try {
    for (const link of chain.links) factors.set(link.name, proveLink(link, chain, factors));
    factors.set("u", { range: argument, slope: 0 });
    const alpha = Math.max(...chain.links.map((link) => factors.get(link.name)!.slope!));
    return { range: rangeOf(chain.result, factors), degree: degreeOf(chain.result, factors), alpha };
  } catch (error) {
    if (error instanceof ChainFault) return { range: REALS, degree: 1, alpha: 1, fault: error.message };
    throw error;
  }
}
