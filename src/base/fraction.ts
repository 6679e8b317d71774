/** Exact rational numbers, in lowest terms with a positive denominator. */
import type { Fraction } from "../../checker/engine.js";
import { parseRational } from "../derive/rational.js";

export const magnitude = (n: bigint): bigint => (n < 0n ? -n : n);

function gcd(a: bigint, b: bigint): bigint {
  return b === 0n ? magnitude(a) : gcd(b, a % b);
}

export function fraction(numerator: bigint, denominator = 1n): Fraction {
  const common = gcd(numerator, denominator) * (denominator < 0n ? -1n : 1n);
  return { numerator: numerator / common, denominator: denominator / common };
}

export const plus = (a: Fraction, b: Fraction): Fraction =>
  fraction(a.numerator * b.denominator + b.numerator * a.denominator, a.denominator * b.denominator);
export const times = (a: Fraction, b: Fraction): Fraction =>
  fraction(a.numerator * b.numerator, a.denominator * b.denominator);
export const inverse = ({ numerator, denominator }: Fraction): Fraction => fraction(denominator, numerator);

/** As a *rational* of docs/format.md. */
export const showFraction = ({ numerator, denominator }: Fraction): string =>
  denominator === 1n ? `${numerator}` : `${numerator}/${denominator}`;

const DECIMAL = /^(\d{0,80})\.?(\d{0,80})(?:e([+-]?\d{1,2}))?$/i;

/** The exact value of an unsigned decimal such as `.5` or `1E-3`; undefined if it is too long for a certificate. */
export function decimalOf(text: string): Fraction | undefined {
  const [matched, whole, part, exponent = "0"] = DECIMAL.exec(text) ?? [];
  if (matched === undefined) return undefined;
  const { numerator, denominator } = parseRational(`0${whole}.${part}0e${exponent}`);
  return fraction(numerator, denominator);
}
