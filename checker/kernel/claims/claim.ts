/** What the checks of the claims share. */
import { located, refuse } from "../../base/rejection.js";
import type { Claims, Stages } from "../../format/types.js";
import type { Analysis, Fraction } from "../analysis.js";
import { isLess, parseRational } from "../exact.js";

/** Throws a `Rejection` unless the claim follows from the replay. An optional claim is checked only if it is made. */
export type Check<Name extends keyof Claims> = (claim: Required<Claims>[Name], analysis: Analysis, all: Claims) => void;

export function demandEqual(stated: string, replayed: string | bigint): void {
  if (stated !== `${replayed}`) refuse(`it is ${stated}, and replay gives ${replayed}`);
}

export function demandGap(gap: Fraction, most: string, m: string): void {
  if (isLess(parseRational(most), gap)) refuse(`the gap at ${m} examples is not shown to be at most ${most}`);
}

/** A claim over the reals may be null, and then claims nothing. */
export function isMade(value: string | null, stages: Stages): value is string {
  if (value === null && stages.length > 0) refuse("a null claim must have no stages");
  return value !== null;
}

/** Names the claim, or the field of one, in a rejection. */
export const inClaim = (path: string, check: () => void): void => located(`claims.${path}`, `the claim ${path}`, check);
