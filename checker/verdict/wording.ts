/** A result in words, for a verdict's tables and for a rejection alike. */
import { plural, showCount } from "../base/numbers.js";
import { quoted } from "../base/printable.js";
import type { Metric, MetricName } from "../format/types.js";
import { acrossOf, definitionOf, metricNameOf } from "../kernel/results/metrics.js";
import { isScaled } from "../kernel/results/plan.js";
import type { Figures, GroupSummary, ResultSummary } from "./types.js";

/** A signer's name for something. It goes in quotes unless it is one plain word, so that it never reads as ours. */
export const nameOf = (name: string): string => (/^[\w.<>=+-]{1,32}$/.test(name) ? name : quoted(name));

export const groupName = ({ group }: GroupSummary): string => group.map(nameOf).join(", ");

const WORDS: Partial<Record<MetricName, string>> = {
  npv: "NPV",
  f1: "F1",
  "macro-f1": "macro F1",
  auc: "AUC",
  brier: "Brier score",
  mae: "MAE",
  rmse: "RMSE",
  "false-positive-rate": "false-positive rate",
};

const NOT_SHARES: readonly MetricName[] = ["f1", "macro-f1", "auc", "brier", "calibration-error", "mean-grade"];

export type Kind = Pick<Metric<number>, "metric" | "across" | "versus" | "atLeast" | "atMost">;

const isShare = (result: Kind): boolean =>
  result.across !== "ratio" && !isScaled(result) && !NOT_SHARES.includes(metricNameOf(result));

const withoutNoise = (value: number): number => Number(value.toPrecision(12));

const magnitudeOf = (value: number): number => Number(value.toExponential().split("e")[1]);

/** Enough to tell a figure from 0, from the top of its range, and from its goal. */
function placesFor(result: Kind, value: number): number {
  const unit = isShare(result) ? 100 : 1;
  const ofGoals = [result.atLeast ?? 0, result.atMost ?? 0].map(
    (limit) => (unit * limit).toFixed(6).replace(/^.*\.|0+$/g, "").length,
  );
  if (isScaled(result)) return Math.min(40, Math.max(3 - magnitudeOf(value), ...ofGoals));
  const fromEdge = unit * Math.min(Math.abs(value), withoutNoise(1 - Math.abs(value)) || 1);
  return Math.max(isShare(result) ? 1 : 3, Math.min(6, 1 - magnitudeOf(fromEdge)), ...ofGoals);
}

/** Shares in percent and their differences in points, to a tenth or to two figures; errors to four figures. */
export function showFigure(result: Kind, value: number, round: (value: number) => number = Math.round): string {
  const shown = isShare(result) ? 100 * value : value;
  const places = placesFor(result, value);
  const rounded = round(withoutNoise(shown * 10 ** places)) / 10 ** places;
  const isDifference = result.versus !== undefined && result.across !== "gap";
  const isPercent = isShare(result) && !result.versus && result.across !== "gap";
  return `${isDifference && rounded > 0 ? "+" : ""}${rounded.toFixed(places)}${isPercent ? "%" : ""}`;
}

export const showEstimate = (result: Kind, { estimate }: Figures): string =>
  estimate === null ? "none" : showFigure(result, estimate);

/** Rounded outward. */
export function showInterval(result: Kind, { lower, upper }: Figures): string {
  if (lower === null && upper === null) return "no interval";
  const low = lower === null ? "no limit" : showFigure(result, lower, Math.floor);
  return `[${low}, ${upper === null ? "no limit" : showFigure(result, upper, Math.ceil)}]`;
}

function metricWords(result: ResultSummary): string {
  const { metric, k, absolute, relative, prevalence, grade } = result;
  if (k !== undefined) return `top-${k} accuracy`;
  if (absolute !== undefined) return `share within ${absolute} of the label`;
  if (relative !== undefined) return `share within ${withoutNoise(100 * relative)}% of the label`;
  return [
    WORDS[metric as MetricName] ?? metric.replace("-", " "),
    ...(result.class === undefined ? [] : [`(class ${nameOf(result.class)})`]),
    ...(grade === undefined ? [] : [`(${nameOf(grade)})`]),
    ...(prevalence === undefined ? [] : [`at ${withoutNoise(100 * prevalence)}% prevalence`]),
  ].join(" ");
}

/** The groups of a summary are its figures, and not the plan's list. */
export const acrossIn = ({ groups: _, ...metric }: ResultSummary): ReturnType<typeof acrossOf> => acrossOf(metric);

export const measureName = (result: ResultSummary): string =>
  `${metricWords(result)}${result.versus ? " against the champion" : ""}`;

/** What was measured, such as "recall (class 1) in every sex". */
export function resultName(result: ResultSummary): string {
  const measured = measureName(result);
  if (!result.by) return measured;
  const columns = result.by.map(nameOf).join(" and ");
  const across = acrossIn(result);
  if (across === "gap" || across === "ratio") return `${across} of ${measured} by ${columns}`;
  const isEvery = across === "least" ? result.atMost === undefined : result.atLeast === undefined;
  if (result.status && isEvery) return `${measured} in every ${columns}`;
  return `${across === "least" ? "lowest" : "highest"} ${measured} by ${columns}`;
}

export function goalWords(result: ResultSummary): string {
  const show = (limit: number): string => {
    if (!isShare(result)) return String(limit);
    const isPoints = result.versus !== undefined || result.across === "gap";
    return `${withoutNoise(100 * limit)}${isPoints ? " points" : "%"}`;
  };
  const { atLeast, atMost } = result;
  const limits = [
    atLeast !== undefined && `at least ${show(atLeast)}`,
    atMost !== undefined && `at most ${show(atMost)}`,
  ];
  return limits.filter(Boolean).join(" and ");
}

/** At which end a result's worst subgroup lies. */
export function worseSide(result: ResultSummary): "lowest" | "highest" {
  const across = acrossIn(result);
  const isSpread = across === "gap" || across === "ratio";
  return (isSpread ? definitionOf(result).better === "lower" : across === "greatest") ? "highest" : "lowest";
}

/** Those with no estimate come last. */
export function worstFirst(result: ResultSummary): GroupSummary[] {
  const sign = worseSide(result) === "highest" ? -1 : 1;
  const rank = ({ estimate }: GroupSummary): number => (estimate === null ? Number.MAX_VALUE : sign * estimate);
  return (result.groups ?? []).toSorted((a, b) => rank(a) - rank(b));
}

function decidingGroups(result: ResultSummary): string | undefined {
  const groups = worstFirst(result);
  const [worst] = groups;
  const last = groups.at(-1);
  if (!worst || !last) return result.groups && "no subgroup is large enough";
  // A subgroup with no estimate could be anything.
  if (last.estimate === null) return `no figure for ${groupName(last)}`;
  const side = worseSide(result);
  const isSpread = (result.across === "gap" || result.across === "ratio") && last !== worst;
  const other = isSpread ? `, ${side === "lowest" ? "highest" : "lowest"} for ${groupName(last)}` : "";
  return `${side} for ${groupName(worst)}${other}`;
}

/** Which subgroup decides a result, what would settle it, and whom it doesn't cover. */
export function remarksOn(result: ResultSummary): string[] {
  const { moreRows, rowsLeftOut = "0" } = result;
  const remarks = [
    decidingGroups(result),
    moreRows && `about ${showCount(BigInt(moreRows).toString())} more rows would settle it`,
    rowsLeftOut !== "0" && `it doesn't cover ${plural(rowsLeftOut, "row")} of other subgroups`,
  ];
  return remarks.filter((remark) => typeof remark === "string");
}
