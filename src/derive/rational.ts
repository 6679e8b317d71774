import type { Fraction } from "../../checker/engine.js";
import { between, type Range } from "../program/facts/range.js";
import { looseEnd } from "../program/facts/rounding.js";

const DECIMAL = /^(-?\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/;

/** Reads a `rational` of docs/format.md: a decimal, or `p/q`. */
export function parseRational(text: string): Fraction {
  const decimal = DECIMAL.exec(text);
  if (!decimal) {
    const [numerator, denominator] = text.split("/").map(BigInt);
    return { numerator: numerator!, denominator: denominator! };
  }
  const [, whole, fraction = "", exponent = "0"] = decimal;
  const shift = BigInt(exponent) - BigInt(fraction.length);
  const digits = BigInt(whole + fraction);
  return shift < 0n
    ? { numerator: digits, denominator: 10n ** -shift }
    : { numerator: digits * 10n ** shift, denominator: 1n };
}

export const whole = (numerator: bigint): Fraction => ({ numerator, denominator: 1n });

export const isLess = (a: Fraction, b: Fraction): boolean => a.numerator * b.denominator < b.numerator * a.denominator;

/** Close to the nearest binary64 number, however long the numerator and denominator are. */
export function toNumber({ numerator, denominator }: Fraction): number {
  const shift = Math.max(0, 25 + String(denominator).length - String(numerator).length);
  return Number(`${(numerator * 10n ** BigInt(shift)) / denominator}e-${shift}`);
}

export function encloseRational(text: string): Range {
  const exact = parseRational(text);
  const value = toNumber(exact);
  const scaled = value * 2 ** 32;
  const isExact = Number.isInteger(scaled) && BigInt(scaled) * exact.denominator === exact.numerator << 32n;
  return isExact ? between(value, value) : { low: looseEnd(value, -1), high: looseEnd(value, 1) };
}
