/** The table of metrics in rules/, and what a plan's metric means by it. */
import table from "../../../rules/metrics.json" with { type: "json" };
import { suggestion } from "../../base/nearest.js";
import { usage } from "../../base/rejection.js";
import type { Across, Metric, MetricAlias, MetricName, Plan, RowEvent, RowValue } from "../../format/types.js";
import type { ClosureRule } from "./quantity.js";

export type MetricOption = "class" | "k" | "prevalence" | "absolute" | "relative" | "grade";

export type Formula =
  | { leaf: "rate" | "mean" | "ranking" | "calibration"; value: RowValue; given?: RowEvent }
  | { rule: ClosureRule; factor?: "prevalence" | "1 - prevalence"; of: readonly Formula[] }
  | { eachClass: Formula };

export interface MetricDefinition {
  meaning: string;
  alias?: MetricAlias;
  better: "higher" | "lower" | null;
  tasks: readonly ("binary" | "multiclass" | "regression" | "graded")[];
  needs: readonly ("label" | "answer" | "scores" | "probability" | "grade" | "champion")[];
  options: readonly MetricOption[];
  /** How it is compared with the champion's: row by row as a rate, as one leaf of differences, or each on its own. */
  versus: "paired" | "leaf" | "apart" | null;
  formula: Formula;
  withPrevalence?: Formula;
  refusesWeights?: boolean;
  /** Whether a score that is not finite is just a wrong answer. */
  countsNotFinite?: boolean;
}

export const METRICS = table as Readonly<Record<MetricName, MetricDefinition>>;

const NAMES = new Map(
  Object.entries(METRICS).flatMap(([name, { alias }]) => [[name, name] as const, [alias ?? name, name] as const]),
);
export const METRIC_WORDS: readonly string[] = [...NAMES.keys()];

type Named = Pick<Metric, "metric">;

export const metricNameOf = (metric: Named | Named["metric"]): MetricName =>
  NAMES.get(typeof metric === "string" ? metric : metric.metric) as MetricName;

export const definitionOf = (metric: Named): MetricDefinition => METRICS[metricNameOf(metric)];

export const hasGoal = ({ atLeast, atMost }: Metric<unknown>): boolean => atLeast !== undefined || atMost !== undefined;

export const usesChampion = (metric: Metric<unknown>): boolean =>
  metric.versus !== undefined || definitionOf(metric).needs.includes("champion");

/** By default, the worst group. */
export function acrossOf(metric: Metric<unknown>): Across {
  const isHighWorse = hasGoal(metric) ? metric.atMost !== undefined : definitionOf(metric).better === "lower";
  return metric.across ?? (isHighWorse ? "greatest" : "least");
}

/** One spelling for the ways in which libraries write a label: "1", "1.0" and "True" all give "1". */
export function labelKey(label: string): string {
  if (/^(true|false)$/i.test(label)) return label.length === 4 ? "1" : "0";
  // Past 15 digits, two numbers could round to one.
  return /^[+-]?\d{1,15}(\.\d{0,15})?$/.test(label) ? String(Number(label)) : label;
}

export const sameLabel = (a: string, b: string): boolean => labelKey(a) === labelKey(b);

/** The engine refuses data in which two columns differ only so. */
export const columnKey = (column: string): string => column.trim().toLowerCase();
export const sameColumn = (a: string, b: string): boolean => columnKey(a) === columnKey(b);

function placeOf(label: string, classes: readonly string[]): number {
  return classes.includes(label) ? classes.indexOf(label) : classes.findIndex((each) => sameLabel(each, label));
}

/** The place in `classes` of the class that a metric is about, if it is about one. */
export function classOf(metric: Metric, plan: Plan, classes: readonly string[] = []): number | undefined {
  if (!definitionOf(metric).options.includes("class")) return undefined;
  if (classes.length < 2) throw usage("metrics", `The metric ${metric.metric} needs one class for each row.`);
  const named = metric.class ?? plan.positive;
  if (named !== undefined) {
    const place = placeOf(named, classes);
    if (place >= 0) return place;
    const field = metric.class === undefined ? "positive" : "class";
    throw usage(field, `The plan's "${field}" is "${named}", which is no class. ${suggestion(named, classes)}`);
  }
  const wayOut = `Name it with "class" in the metric, or "positive" in the plan. ${suggestion("", classes)}`;
  if (classes.length > 2) throw usage("class", `The metric ${metric.metric} is about one class. ${wayOut}`);
  if (plan.classes) return 1;
  const one = placeOf("1", classes);
  if (one >= 0) return one;
  if (hasGoal(metric)) throw usage("positive", `A goal for ${metric.metric} must say which class it is for. ${wayOut}`);
  return 1;
}
