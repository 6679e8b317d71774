/** Exact integers and rationals. Fractions are not reduced. */
import type { Fraction } from "./analysis.js";
import { limit } from "./limits.js";

export const fraction = (numerator: bigint, denominator = 1n): Fraction => ({ numerator, denominator });
export const ZERO = fraction(0n);
export const ONE = fraction(1n);

export const negative = (a: Fraction): Fraction => fraction(-a.numerator, a.denominator);
export const plus = (a: Fraction, b: Fraction): Fraction =>
  fraction(a.numerator * b.denominator + b.numerator * a.denominator, a.denominator * b.denominator);
export const minus = (a: Fraction, b: Fraction): Fraction => plus(a, negative(b));
export const times = (a: Fraction, b: Fraction): Fraction =>
  fraction(a.numerator * b.numerator, a.denominator * b.denominator);
/** 1/a, for a > 0. */
export const inverse = (a: Fraction): Fraction => fraction(a.denominator, a.numerator);
export const isLess = (a: Fraction, b: Fraction): boolean => a.numerator * b.denominator < b.numerator * a.denominator;

export const greater = (a: Fraction, b: Fraction): Fraction => (isLess(a, b) ? b : a);
export const lesser = (a: Fraction, b: Fraction): Fraction => (isLess(b, a) ? b : a);

export const larger = (a: bigint, b: bigint): bigint => (a > b ? a : b);
export const smaller = (a: bigint, b: bigint): bigint => (a < b ? a : b);

/** A long number is cut down by shifts, which cost far less than writing it out. */
const LONG = 1n << 512n;

/** The binary digits of n ≥ 0; none for 0. */
export function bitLength(n: bigint): number {
  if (n > LONG)
    for (const leap of [65536n, 4096n, 512n]) if (n >> leap > 0n) return Number(leap) + bitLength(n >> leap);
  const hex = n.toString(16);
  return 4 * (hex.length - 1) + 32 - Math.clz32(Number.parseInt(hex[0]!, 16));
}

/** ⌈lg n⌉, for n ≥ 1. */
export const ceilLg = (n: bigint): bigint => BigInt(bitLength(n - 1n));

/** ⌊√n⌋, for n ≥ 0. Newton's iteration falls to it from above. */
export function floorRoot(n: bigint): bigint {
  let root = 1n << BigInt((bitLength(n) + 1) >> 1);
  while (root * root > n) root = (root + n / root) >> 1n;
  return root;
}

/** A *count* or an *integer*. */
export function parseInteger(text: string): bigint {
  limit("numberLength", text.length);
  return BigInt(text);
}

/** A *decimal* or a *rational*. */
export function parseRational(text: string): Fraction {
  limit("numberLength", text.length);
  const [top, bottom] = text.split("/");
  if (bottom !== undefined) return fraction(BigInt(top!), BigInt(bottom));
  const [digits, exponent = "0"] = text.split("e");
  limit("decimalExponent", Math.abs(Number(exponent)));
  const [whole, places = ""] = digits!.split(".");
  const shift = BigInt(exponent) - BigInt(places.length);
  return fraction(BigInt(whole + places) * 10n ** larger(shift, 0n), 10n ** larger(-shift, 0n));
}
