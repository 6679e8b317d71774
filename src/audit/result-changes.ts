/** What changed in the results of two test sets, metric by metric. */

import { METRICS, metricNameOf } from "../../checker/kernel/index.js";
import { goalWords, type ResultSummary, resultName, showEstimate, showInterval } from "../../checker/verdict/index.js";

export interface ResultChange {
  what: string;
  old: string | null;
  new: string | null;
  worse: boolean;
}

const STANDING = { failed: 0, undecided: 1, met: 2 };

const nameOf = (result: ResultSummary): string =>
  `${resultName(result)}${result.status ? `, ${goalWords(result)}` : ""}`;

const shown = (result: ResultSummary | undefined): string | null =>
  result
    ? `${showEstimate(result, result)} ${showInterval(result, result)}${result.status ? `, ${result.status}` : ""}`
    : null;

/** The end that is guaranteed, signed so that more is better. It is 0 where neither way is. */
function guaranteeOf(result: ResultSummary): number {
  const { across, atLeast, atMost, lower, upper } = result;
  const ofSpread = across === "gap" ? "lower" : across === "ratio" ? "higher" : undefined;
  const ofGoal =
    (atLeast === undefined) === (atMost === undefined) ? undefined : atLeast === undefined ? "lower" : "higher";
  const better = ofGoal ?? ofSpread ?? METRICS[metricNameOf(result)].better;
  return better === "higher" ? (lower ?? -Infinity) : better === "lower" ? -(upper ?? Infinity) : 0;
}

/** A goal that is gone is worse. A margin over the champion is not compared, since the champion moves on. */
function isWorse(old: ResultSummary | undefined, now: ResultSummary | undefined): boolean {
  if (!old || !now) return old?.status !== undefined;
  if (old.status && STANDING[now.status!] < STANDING[old.status]) return true;
  return !old.versus && guaranteeOf(now) < guaranteeOf(old);
}

export function resultChanges(old: readonly ResultSummary[] = [], now: readonly ResultSummary[] = []): ResultChange[] {
  const byName = (results: readonly ResultSummary[]): Map<string, ResultSummary> =>
    new Map(results.map((result) => [nameOf(result), result]));
  const before = byName(old);
  const after = byName(now);
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((what) => ({
      what,
      old: shown(before.get(what)),
      new: shown(after.get(what)),
      worse: isWorse(before.get(what), after.get(what)),
    }))
    .filter((change) => change.worse || change.old !== change.new);
}
