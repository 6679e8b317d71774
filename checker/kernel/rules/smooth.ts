/** Analytic steps. Each coordinate is lifted to a variable y with one equation (docs/reference/theory.md, section 3). */

import { refuse } from "../../base/rejection.js";
import type { Op } from "../../format/types.js";
import { expEnd, logEnd, rootEnd } from "../ends.js";
import { parseInteger } from "../exact.js";
import { derive, type Facts, type Lift, type Premises, type Rule } from "../facts.js";
import { between, demandPositive, increasing, invert, type Range, show } from "../range.js";
import { ALGEBRAIC, AN, EXP, type Structure } from "../structure.js";

export function lifted(op: Op, premises: Premises, range: Range, adds: Structure, lift: Lift, degree = 1n): Facts {
  return derive(op, premises, { shape: premises[0].shape, range, degree, adds, cost: { kind: "smooth", lift } });
}

/** y·u = 1 */
const RECIPROCAL: Lift = { chain: 0n, alpha: 0n, guards: 1n, excess: 1n };
/** y²·u = 1 */
const RSQRT: Lift = { chain: 0n, alpha: 0n, guards: 1n, excess: 2n };
/** y = u, with the chain eʸ */
const EXPONENTIAL: Lift = { chain: 1n, alpha: 1n, guards: 0n, excess: 0n };
/** eʸ = u */
const LOGARITHM: Lift = { chain: 1n, alpha: 1n, guards: 1n, excess: 0n };
/** 2k·atan y = u, with the chain 1/(1 + y²), atan y, and the guards kπ ± u */
const SINE: Lift = { chain: 2n, alpha: 3n, guards: 2n, excess: 0n };

function positiveArgument([u]: Premises): Range {
  demandPositive(u.range, "the argument");
  return u.range;
}

export const reciprocal: Rule<"reciprocal"> = ({ op }, premises) =>
  lifted(op, premises, invert(positiveArgument(premises)), ALGEBRAIC, RECIPROCAL);

export const rsqrt: Rule<"rsqrt"> = ({ op }, premises) =>
  lifted(op, premises, invert(increasing(positiveArgument(premises), rootEnd)), ALGEBRAIC, RSQRT);

export const exp: Rule<"exp"> = ({ op }, premises) =>
  lifted(op, premises, increasing(premises[0].range, expEnd), EXP, EXPONENTIAL);

export const log: Rule<"log"> = ({ op }, premises) =>
  lifted(op, premises, increasing(positiveArgument(premises), logEnd), EXP, LOGARITHM);

/** The k with |u| ≤ 3k < kπ. */
function halfTurns(stated: string | undefined, u: Range): bigint {
  const k = parseInteger(stated ?? "0");
  if (k < 1n) refuse("it must name a k ≥ 1, unless its argument is finite");
  // JavaScript compares a bigint with a number exactly.
  if (u.low.value < -3n * k || u.high.value > 3n * k) {
    refuse(`the argument must be bounded by 3k = ${3n * k}, and its range is ${show(u)}`);
  }
  return k;
}

export const sinusoid: Rule<"sin" | "cos"> = ({ op, k }, premises) => {
  const [u] = premises;
  return lifted(op, premises, between(-1, 1), AN, SINE, u.finite ? 0n : halfTurns(k, u.range) + 1n);
};
