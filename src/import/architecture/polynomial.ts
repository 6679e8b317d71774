/** Polynomials with exact rational coefficients, multiplied out. */

import type { Polynomial } from "../../../checker/format/index.js";
import type { Fraction } from "../../../checker/kernel/index.js";
import { limits } from "../../../checker/kernel/index.js";
import { decimalOf, fraction, inverse, plus, showFraction, times } from "../../base/fraction.js";
import type { Place } from "./place.js";
import { type Operator, parse, type Syntax } from "./syntax.js";

export interface Term {
  /** Never 0. */
  coefficient: Fraction;
  /** Sorted, and repeated for a power. */
  factors: readonly string[];
}

/** No two terms have the same factors. */
export type Terms = readonly Term[];

const MOST_TERMS = 256;
const MOST_DEGREE = 64;
const MOST_PRODUCTS = 100_000;

export const monomialOf = ({ factors }: Term): string => factors.join("*");
export const written = (terms: Terms): Polynomial => terms.map((t) => [showFraction(t.coefficient), ...t.factors]);

/** The value of a polynomial that names nothing. */
export function constantOf(terms: Terms): Fraction | undefined {
  return terms.some((term) => term.factors.length > 0) ? undefined : (terms[0]?.coefficient ?? fraction(0n));
}

class Expander {
  private products = 0;

  constructor(
    private readonly place: Place,
    private readonly resolve: (name: string) => string,
    private readonly advice?: string,
  ) {}

  expand(syntax: Syntax<never>): Terms {
    switch (syntax.is) {
      case "number":
        return this.constant(decimalOf(syntax.text) ?? this.tooLarge());
      case "name":
        return [{ coefficient: fraction(1n), factors: [this.resolve(syntax.name)] }];
      case "negation":
        return this.negated(this.expand(syntax.of));
      case "power":
        return this.raised(this.expand(syntax.base), constantOf(this.expand(syntax.exponent)));
      case "series":
        return syntax.rest.reduce((u, [sign, v]) => this.combined(u, sign, this.expand(v)), this.expand(syntax.first));
      case "call":
        return syntax.call;
    }
  }

  private combined(u: Terms, operator: Operator, v: Terms): Terms {
    if (operator === "*") return this.product(u, v);
    if (operator !== "/") return this.collected([...u, ...(operator === "-" ? this.negated(v) : v)]);
    const divisor = constantOf(v);
    if (divisor?.numerator) return this.product(u, this.constant(inverse(divisor)));
    return this.place.fail(
      `may divide only by a number other than 0. ${this.advice ?? 'For 1/a, add a link with "reciprocal".'}`,
    );
  }

  private raised(base: Terms, exponent?: Fraction): Terms {
    if (exponent?.denominator !== 1n || exponent.numerator < 0n || exponent.numerator > MOST_DEGREE) {
      this.place.fail(`may have only whole exponents from 0 to ${MOST_DEGREE}.`);
    }
    const copies = Array.from({ length: Number(exponent.numerator) }, () => base);
    return copies.reduce((u, v) => this.product(u, v), this.constant(fraction(1n)));
  }

  private constant(coefficient: Fraction): Terms {
    return this.collected([{ coefficient, factors: [] }]);
  }

  private negated(u: Terms): Terms {
    return this.product(u, this.constant(fraction(-1n)));
  }

  private product(u: Terms, v: Terms): Terms {
    this.products += u.length * v.length;
    if (this.products > MOST_PRODUCTS) this.tooLarge();
    const multiplied = (a: Term, b: Term): Term => ({
      coefficient: times(a.coefficient, b.coefficient),
      factors: [...a.factors, ...b.factors].sort(),
    });
    return this.collected(u.flatMap((a) => v.map((b) => multiplied(a, b))));
  }

  private collected(terms: Terms): Terms {
    const sums = new Map<string, Term>();
    for (const term of terms) {
      const coefficient = plus(term.coefficient, sums.get(monomialOf(term))?.coefficient ?? fraction(0n));
      const isLong = term.factors.length > MOST_DEGREE || showFraction(coefficient).length > limits.numberLength / 2;
      if (sums.set(monomialOf(term), { ...term, coefficient }).size > MOST_TERMS || isLong) this.tooLarge();
    }
    return [...sums.values()].filter((term) => term.coefficient.numerator !== 0n);
  }

  private tooLarge(): never {
    const most = `${MOST_TERMS} terms, degree ${MOST_DEGREE} and ${limits.numberLength / 2} digits in a coefficient`;
    return this.place.fail(`is too large when multiplied out. The limits are ${most}.`, "limit");
  }
}

/** `resolve` gives each name's spelling in the certificate, or refuses it. `advice` replaces that for a chain, on what is no polynomial. */
export function readPolynomial(
  text: string | number,
  place: Place,
  resolve: (name: string) => string,
  advice?: string,
): Terms {
  const noCalls = (name: string): never =>
    place.fail(`must be a polynomial, so it can't call ${name}(…). ${advice ?? "Make that function an earlier link."}`);
  return new Expander(place, resolve, advice).expand(parse(String(text), place, noCalls));
}
