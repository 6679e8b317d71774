import type { Fraction } from "../kernel/analysis.js";
import { isLess } from "../kernel/exact.js";

/** A decimal as a certificate or a person spells it, exactly. */
export function parseDecimal(text: string): Fraction | undefined {
  const [, whole = "", part = "", exponent = "0"] = /^(\d*)(?:\.(\d+))?(?:e([+-]?0*\d{1,4}))?$/i.exec(text) ?? [];
  if (whole + part === "") return undefined;
  const shift = Number(exponent) - part.length;
  const power = (n: number): bigint => 10n ** BigInt(Math.max(n, 0));
  return { numerator: BigInt(whole + part) * power(shift), denominator: power(-shift) };
}

/** Of two decimals that are known to parse. */
export const exceeds = (a: string, b: string): boolean => isLess(parseDecimal(b)!, parseDecimal(a)!);

/** A decimal that is known to parse, as the kernel reads numbers. */
export function exactly(text: string): string {
  const { numerator, denominator } = parseDecimal(text)!;
  return `${numerator}/${denominator}`;
}
