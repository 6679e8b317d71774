/** Compiles a gate that is written as a power series to the series of docs/reference/format-v3.md. */
import type { Series } from "../../../checker/format/index.js";
import { type Fraction, limits } from "../../../checker/kernel/index.js";
import { fraction, showFraction, times } from "../../base/fraction.js";
import { quoted } from "../../base/wording.js";
import { exact, numberAt } from "./chain.js";
import { defaulted, required, type Values } from "./fields.js";
import { whole } from "./kinds.js";
import type { Place } from "./place.js";
import { readPolynomial } from "./polynomial.js";

export const seriesFields = {
  centre: defaulted(exact, 0, "The series is the sum of a(n)·(x − centre)ⁿ. A number or a fraction."),
  first: defaulted(whole(0, limits.firstIndex), 0, "The first index n."),
  stride: defaulted(whole(1, limits.seriesStride), 1, "The step from each index to the next."),
  initial: defaulted(exact, 1, "a(first): a number or a fraction, other than 0."),
  numerator: required(exact, "P, a polynomial in n, where a(n + stride)/a(n) = P(n)/Q(n)."),
  denominator: required(exact, "Q, a polynomial in n."),
};

/** From the constant one. */
function coefficientsAt(value: string | number, place: Place): Fraction[] {
  const index = (name: string): string =>
    name === "n" ? name : place.fail(`names ${quoted(name)}, and may name only the index "n".`);
  const terms = readPolynomial(value, place, index, "Write P and Q apart, as the numerator and the denominator.");
  if (terms.length === 0) place.fail("must not be 0.");
  const length = 1 + Math.max(...terms.map(({ factors }) => factors.length));
  if (length > limits.ratioLength) place.fail(`may have degree ${limits.ratioLength - 1} at most.`, "limit");
  return Array.from(
    { length },
    (_, power) => terms.find(({ factors }) => factors.length === power)?.coefficient ?? fraction(0n),
  );
}

export function compileSeries(written: Values<typeof seriesFields>, place: Place): Series {
  const initial = numberAt(written.initial, place.at("initial"));
  if (initial.numerator === 0n)
    place.at("initial").fail('must not be 0. Set "first" to the first index that has a term.');
  const p = coefficientsAt(written.numerator, place.at("numerator"));
  const q = coefficientsAt(written.denominator, place.at("denominator"));
  // A certificate's coefficients are integers, so both are multiplied by the least common denominator.
  const common = [...p, ...q].reduce((scale, c) => times(scale, fraction(times(scale, c).denominator)), fraction(1n));
  const integer = (coefficient: Fraction): string => {
    const digits = showFraction(times(common, coefficient));
    if (digits.length <= limits.numberLength) return digits;
    return place.fail(
      `has a coefficient of more than ${limits.numberLength} digits, once fractions are cleared.`,
      "limit",
    );
  };
  return {
    centre: showFraction(numberAt(written.centre, place.at("centre"))),
    first: written.first,
    stride: written.stride,
    initial: showFraction(initial),
    p: p.map(integer),
    q: q.map(integer),
  };
}
