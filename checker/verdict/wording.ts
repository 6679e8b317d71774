/** A result in words, for a verdict's tables and for a rejection alike. */
import { showCount } from "../base/numbers.js";
import { printable } from "../base/printable.js";
import type { Metric, MetricName } from "../format/types.js";
import { acrossOf, metricNameOf } from "../kernel/results/metrics.js";
import { isScaled } from "../kernel/results/plan.js";
import type { Figures, GroupSummary, ResultSummary } from "./types.js";

const LONGEST_NAME = 32;

/** A signer's name for something. It goes in quotes unless it is one plain word, so that it never reads as ours. */
export function nameOf(name: string): string {
  const short = printable(name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 3)}...` : name);
  return /^[\w.<>=+-]+$/.test(short) ? short : `"${short.replaceAll('"', '\\"')}"`;
}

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

type Kind = Pick<Metric, "metric" | "across" | "versus">;

const isShare = (result: Kind): boolean =>
  result.across !== "ratio" && !isScaled(result) && !NOT_SHARES.includes(metricNameOf(result));

const withoutNoise = (value: number): number => Number(value.toPrecision(12));

/** Shares in percent and their differences in points, to a tenth or to two figures; errors to four figures. */
function showFigure(result: Kind, value: number, round: (value: number) => number): string {
  const shown = isShare(result) ? 100 * value : value;
  const magnitude = shown === 0 ? 0 : Math.floor(Math.log10(Math.abs(shown)));
  const wanted = isScaled(result) ? 3 - magnitude : Math.max(isShare(result) ? 1 : 3, Math.min(6, 1 - magnitude));
  const places = Math.min(40, Math.max(0, wanted));
  const rounded = round(withoutNoise(shown * 10 ** places)) / 10 ** places;
  const isDifference = result.versus !== undefined && result.across !== "gap";
  const isPercent = isShare(result) && !result.versus && result.across !== "gap";
  return `${isDifference && rounded > 0 ? "+" : ""}${rounded.toFixed(places)}${isPercent ? "%" : ""}`;
}

export const showEstimate = (result: Kind, { estimate }: Figures): string =>
  estimate === null ? "none" : showFigure(result, estimate, Math.round);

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

/** What was measured, such as "recall (class 1) in every sex". */
export function resultName(result: ResultSummary): string {
  const measured = `${metricWords(result)}${result.versus ? " against the champion" : ""}`;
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

/** The groups from the one that the result is taken at. One with no estimate comes first, since it could be anything. */
export function worstFirst(result: ResultSummary): GroupSummary[] {
  const sign = acrossIn(result) === "greatest" ? -1 : 1;
  const rank = ({ estimate }: GroupSummary): number => (estimate === null ? -Number.MAX_VALUE : sign * estimate);
  return (result.groups ?? []).toSorted((a, b) => rank(a) - rank(b));
}

/** Which group decides a result, and what would settle it. */
export function remarksOn(result: ResultSummary): string[] {
  const [worst] = worstFirst(result);
  const side = acrossIn(result) === "greatest" ? "highest" : "lowest";
  const remarks = [
    worst && `${worst.estimate === null ? "no figure" : side} for ${groupName(worst)}`,
    result.groups?.length === 0 && "no group is large enough",
    result.moreRows && `about ${showCount(BigInt(result.moreRows).toString())} more rows would settle it`,
  ];
  return remarks.filter((remark) => typeof remark === "string");
}
