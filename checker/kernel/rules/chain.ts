/** A polynomial in a Pfaffian chain whose links are each shown to exist on all the reals. */

import { refuse } from "../../base/rejection.js";
import type { Chain, Link, Polynomial } from "../../format/types.js";
import type { Fraction } from "../analysis.js";
import { isLess, parseRational, plus, times, ZERO } from "../exact.js";
import type { Rule } from "../facts.js";
import { limit } from "../limits.js";
import { add, demandPositive, enclose, invert, multiply, POSITIVE, point, power, type Range, REALS } from "../range.js";
import { PFAFF } from "../structure.js";
import { lifted } from "./smooth.js";

type Enclosure = readonly [low: Fraction, high: Fraction];

/** A real has its enclosure. The argument and the links have instead the degree of their derivative. */
type Factor = { range: Range } & ({ real: Enclosure; slope?: never } | { real?: never; slope: number });

/** The names declared so far. A link sees only those before it, which makes the chain triangular. */
type Names = Map<string, Factor>;

const greatest = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b), 0);

const lookUp = (names: Names, name: string): Factor =>
  names.get(name) ?? refuse(`"${name}" is not u, a real or an earlier link`);

function declare(names: Names, name: string, factor: Factor): void {
  if (names.has(name)) refuse(`the name "${name}" is used twice`);
  names.set(name, factor);
}

/** The slopes of a term's factors other than reals. There are as many as its degree. */
const slopes = (term: readonly string[], names: Names): number[] =>
  term.slice(1).flatMap((name) => lookUp(names, name).slope ?? []);

const degreeOf = (polynomial: Polynomial, names: Names): number =>
  greatest(polynomial.map((term) => slopes(term, names).length));

function termRange([coefficient, ...factors]: readonly string[], names: Names): Range {
  const exponents = new Map<string, number>();
  for (const name of factors) exponents.set(name, (exponents.get(name) ?? 0) + 1);
  const value = parseRational(coefficient!);
  let range = enclose(value, value);
  for (const [name, exponent] of exponents) range = multiply(range, power(lookUp(names, name).range, exponent));
  return range;
}

const rangeOf = (polynomial: Polynomial, names: Names): Range =>
  polynomial.reduce((range, term) => add(range, termRange(term, names)), point(0));

/** The decoder can't tell a rational from a name, so this is the one syntax that the kernel checks. */
const RATIONAL = /^-?(0|[1-9]\d*)(\/[1-9]\d*|(\.\d+)?(e[+-]?\d+)?)$/;

function initialValue(initial: string, names: Names): Enclosure {
  if (RATIONAL.test(initial)) return [parseRational(initial), parseRational(initial)];
  return names.get(initial)?.real ?? refuse(`the initial value "${initial}" is neither a rational nor a real`);
}

/** f′ = a + b·f has a solution on all the reals. With a = 0 it is f(0)·exp ∫b, and keeps its sign. */
function linear({ a, b, initial }: Link & { form: "linear" }, names: Names): Factor {
  const [least] = initialValue(initial, names);
  return {
    range: a.length === 0 && isLess(ZERO, least) ? POSITIVE : REALS,
    slope: Math.max(degreeOf(a, names), b.length === 0 ? 0 : degreeOf(b, names) + 1),
  };
}

/** f′ = a·p(f) has a constant solution at each root of p. Solutions don't cross, so one between two roots stays there. */
function trapped({ a, p, between, initial }: Link & { form: "trapped" }, names: Names): Factor {
  if (p.length === 0) refuse("p must have a coefficient");
  limit("trapLength", p.length);
  const coefficients = p.map(parseRational);
  const [low, high] = between.map((text) => {
    const root = parseRational(text);
    const value = coefficients.reduceRight((higher, coefficient) => plus(times(higher, root), coefficient));
    return value.numerator === 0n ? root : refuse(`${text} is not a root of p`);
  }) as [Fraction, Fraction];
  const [least, most] = initialValue(initial, names);
  if (!isLess(low, least) || !isLess(most, high)) refuse("the initial value must lie strictly between the two roots");
  return { range: enclose(low, high, true), slope: degreeOf(a, names) + p.length - 1 };
}

/** f = 1/a has f′ = −a′·f², and the product rule swaps one factor of a term for that factor's derivative. */
function reciprocal({ a }: Link, names: Names): Factor {
  const range = rangeOf(a, names);
  demandPositive(range, "a reciprocal link's a");
  const derivatives = a.map((term) => slopes(term, names)).map((own) => own.length - 1 + greatest(own));
  return { range: invert(range), slope: 2 + greatest(derivatives) };
}

function solve(link: Link, names: Names): Factor {
  if (link.form === "linear") return linear(link, names);
  return link.form === "trapped" ? trapped(link, names) : reciprocal(link, names);
}

function declareAll({ reals, links }: Chain): Names {
  const names: Names = new Map([["u", { range: REALS, slope: 0 }]]);
  for (const { name, low, high } of reals) {
    if (RATIONAL.test(name)) refuse(`the name of the real "${name}" is a number`);
    const real = [parseRational(low), parseRational(high)] as const;
    if (isLess(real[1], real[0])) refuse(`the real "${name}" has low above high`);
    declare(names, name, { range: enclose(...real), real });
  }
  if (links.length === 0) refuse("a chain must have a link");
  for (const link of links) declare(names, link.name, solve(link, names));
  return names;
}

export const chain: Rule<"chain"> = (step, premises) => {
  const names = declareAll(step);
  const alpha = greatest(step.links.map((link) => names.get(link.name)!.slope!));
  const lift = { chain: BigInt(step.links.length), alpha: BigInt(alpha), guards: 0n, excess: 0n };
  // The links hold for every real u. Only the result sees the premise's range.
  names.set("u", { range: premises[0].range, slope: 0 });
  const degree = Math.max(1, degreeOf(step.result, names));
  return lifted(step.op, premises, rangeOf(step.result, names), PFAFF, lift, BigInt(degree));
};
