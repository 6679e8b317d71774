/** Which subgroups may be shown, and which is the worst. */
import { plural } from "../base/numbers.js";
import { clipped, isolated } from "../base/printable.js";
import { SMALLEST_GROUP } from "../kernel/evidence/sample.js";
import { definitionOf, sameColumn } from "../kernel/results/metrics.js";
import type { PartSummary, ResultSummary, TestSummary } from "../verdict/types.js";
import { measureName, nameOf, showEstimate, showInterval, worseSide, worstFirst } from "../verdict/wording.js";
import { type Judged, measured, showBound } from "./loss.js";
import { goalsIn, kindOfGroups, sizeOf } from "./results.js";
import { quoted } from "./rows.js";

/**
 * Worst first. The figures of fewer than 10 rows could tell of a person, so those are left out, whether they are pooled
 * or named, as version 2 named them. The label's own classes are never hidden.
 */
export function shownParts({ loss }: Judged, { parts, label }: TestSummary): PartSummary[] {
  const isClass = ({ by, value }: PartSummary): boolean =>
    loss === "zero-one" && value !== null && label !== null && sameColumn(by, label);
  return parts
    .filter((part) => BigInt(part.units ?? part.examples) >= SMALLEST_GROUP || isClass(part))
    .sort((a, b) => b.loss - a.loss || b.bound - a.bound);
}

export function partName({ by, value }: PartSummary): string {
  const column = isolated(clipped(by));
  return value === null ? `${column}, the small subgroups together` : `${column} = ${quoted(value)}`;
}

/** An unmet goal's metric comes first, then any goal's. Of all the columns that it is taken by, the worst counts. */
function worstByResults({ results = [] }: TestSummary): string | undefined {
  const worstIn = (result: ResultSummary) => worstFirst(result).find(({ estimate }) => estimate !== null);
  const grouped = results.filter((result) => worstIn(result) && (result.status || definitionOf(result).better));
  const goals = goalsIn(grouped);
  const first = goals.find(({ status }) => status !== "met") ?? goals[0] ?? grouped[0];
  if (!first) return undefined;
  const side = worseSide(first);
  const sign = side === "highest" ? -1 : 1;
  const [worst] = grouped
    .filter((result) => measureName(result) === measureName(first) && worseSide(result) === side)
    .map((result) => ({ result, group: worstIn(result)! }))
    .sort((a, b) => sign * (a.group.estimate! - b.group.estimate!));
  const { result, group } = worst!;
  const name = result.by!.map((column, place) => `${nameOf(column)} = ${nameOf(group.group[place]!)}`).join(", ");
  const kind = kindOfGroups(result);
  const hasInterval = group.lower !== null || group.upper !== null;
  const figures = `${showEstimate(kind, group)}${hasInterval ? ` ${showInterval(kind, group)}` : ""}`;
  return `The ${side} ${measureName(result)} is for ${name}: ${figures}. That subgroup has ${sizeOf(group)}.`;
}

function worstByParts(judged: Judged, test: TestSummary): string | undefined {
  const part = shownParts(judged, test).find(({ by, value }) => value !== null && !sameColumn(by, test.label ?? ""));
  const what = judged.loss === "zero-one" ? "error rate" : "mean loss";
  return (
    part &&
    `The highest ${what} is for ${partName(part)}: ${measured(judged, part)}, guaranteed at most ${showBound(judged, part.bound)}.`
  );
}

export function worstSubgroup(judged: Judged, test: TestSummary): string[] {
  const worst = worstByResults(test) ?? worstByParts(judged, test);
  return worst ? [`Worst subgroup. ${worst}`] : [];
}

export const hiddenNote = (rows: bigint): string =>
  `Not shown: ${plural(String(rows), "row")} in subgroups of fewer than ${SMALLEST_GROUP}, whose figures could tell of a person.`;
