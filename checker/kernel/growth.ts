/**
 * H(m), the bound on lg Π(m) (docs/reference/theory.md, sections 3 and 4). It is summed here as H(m)·ln 2, in natural logarithms,
 * so that e needs no rounding. Every logarithm is rounded the way that makes H larger.
 */

import { refuse } from "../base/rejection.js";
import type { Stages } from "../format/types.js";
import type { Tally } from "./analysis.js";
import { larger, smaller } from "./exact.js";
import type { Logarithms } from "./logarithm.js";
import { cutStages, type Stage } from "./tally.js";

/** A function of ln m. Whatever doesn't depend on m is worked out once, since a search tries many. */
type Curve = (lnM: bigint) => bigint;

function stageCurve({ s, t, W, a, q, g, alpha, beta }: Stage, logs: Logarithms, ln2: bigint): Curve {
  const waysOverW = t * ln2 - logs.below(W);

  /** constant + W·ln(e·M/W), with M = max(W, m·2^t·count) */
  const curve = (constant: bigint, count: bigint): Curve => {
    const offset = waysOverW + logs.above(count);
    return (lnM) => constant + W * (logs.one + larger(0n, lnM + offset));
  };

  const lnBeta = logs.above(beta);
  const n = W * (1n + a);
  const r = W * q;
  const lnB =
    ((r * (r - 1n)) / 2n + 1n) * ln2 +
    lnBeta +
    (n - 1n) * logs.above(alpha + 2n * beta - 1n) +
    (r === 0n ? 0n : r * logs.above((2n * n - 1n) * alpha + 2n * n * (beta - 1n) + 2n));
  const cells = curve(lnB, 2n * s + g);
  if (a > 0n) return cells;
  const polynomial = curve(ln2 + W * (ln2 + lnBeta), s);
  return (lnM) => smaller(polynomial(lnM), cells(lnM));
}

function prepare(tally: Tally, cuts: Stages, logs: Logarithms): (m: bigint) => bigint {
  // A counted test has a degree above 0, so a stage that has one has W > 0.
  const stages = cutStages(tally, cuts).filter((stage) => stage.s > 0n);
  const ln2 = logs.above(2n);
  const curves = stages.map((stage) => stageCurve(stage, logs, ln2));
  let fixed = 0n;
  for (const [values, count] of tally.choices) fixed += count * logs.above(values);
  for (const { shapeBits } of tally.forests) fixed += shapeBits * ln2;
  return (m) => {
    const lnM = logs.above(m);
    let sum = fixed;
    for (const curve of curves) sum += curve(lnM);
    for (const { splits, sides, numeric, subsets } of tally.forests) {
      sum += splits * logs.above(sides * (numeric * (m + 1n) + subsets));
    }
    return sum;
  };
}

/** A search asks for many m at the same stages. */
const latest = new WeakMap<Tally, Map<Logarithms, { key: string; at: (m: bigint) => bigint }>>();

/** At least H(m)·ln 2, in the fixed point of `logs`, for m ≥ 1. */
export function lnGrowth(tally: Tally, m: bigint, cuts: Stages, logs: Logarithms): bigint {
  if (!tally.hasNumber) refuse("a step of unknown degree is upstream of the loss, so there is no number");
  const prepared = latest.get(tally) ?? new Map();
  latest.set(tally, prepared);
  const key = cuts.join();
  if (prepared.get(logs)?.key !== key) prepared.set(logs, { key, at: prepare(tally, cuts, logs) });
  return prepared.get(logs)!.at(m);
}
