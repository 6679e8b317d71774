/** Exact rational numbers with a positive denominator. Arithmetic gives them in lowest terms. */
import type { Fraction } from "../../checker/kernel/index.js";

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

/** The exact value of a finite binary64 number. */
export function fractionOf(value: number): Fraction {
  let scaled = value;
  let denominator = 1n;
  for (; !Number.isInteger(scaled); scaled *= 2) denominator *= 2n;
  return { numerator: BigInt(scaled), denominator };
}

/** As a *rational* of docs/reference/format.md. */
export const showFraction = ({ numerator, denominator }: Fraction): string =>
  denominator === 1n ? `${numerator}` : `${numerator}/${denominator}`;

const UNSIGNED = /^(\d{0,80})\.?(\d{0,80})(?:e([+-]?\d{1,2}))?$/i;

/** The exact value of an unsigned decimal such as `.5` or `1E-3`; undefined if it is too long for a certificate. */
export function decimalOf(text: string): Fraction | undefined {
  const [matched, whole, part, exponent = "0"] = UNSIGNED.exec(text) ?? [];
  if (matched === undefined) return undefined;
  const { numerator, denominator } = parseRational(`0${whole}.${part}0e${exponent}`);
  return fraction(numerator, denominator);
}

const DECIMAL = /^(-?\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/;

/** Reads a `rational` of docs/reference/format.md: a decimal, or `p/q`. */
export function parseRational(text: string): Fraction {
  const decimal = DECIMAL.exec(text);
  if (!decimal) {
    const [numerator, denominator] = text.split("/").map(BigInt);
    return { numerator: numerator!, denominator: denominator! };
  }
  const [, whole, places = "", exponent = "0"] = decimal;
  const shift = BigInt(exponent) - BigInt(places.length);
  const digits = BigInt(whole + places);
  return shift < 0n
    ? { numerator: digits, denominator: 10n ** -shift }
    : { numerator: digits * 10n ** shift, denominator: 1n };
}

export const isLess = (a: Fraction, b: Fraction): boolean => a.numerator * b.denominator < b.numerator * a.denominator;

/** Close to the nearest binary64 number, however long the numerator and denominator are. */
export function toNumber({ numerator, denominator }: Fraction): number {
  const shift = Math.max(0, 25 + String(denominator).length - String(numerator).length);
  return Number(`${(numerator * 10n ** BigInt(shift)) / denominator}e-${shift}`);
}
