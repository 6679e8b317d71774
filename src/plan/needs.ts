/** What a plan asks of the data and the model. */
import type { Metric, Plan, Reading } from "../../checker/format/index.js";
import { METRICS, type MetricDefinition, metricNameOf } from "../../checker/kernel/index.js";

export const definitionOf = (metric: Metric): MetricDefinition => METRICS[metricNameOf(metric)];

export const needsOf = (metric: Metric): MetricDefinition["needs"] => definitionOf(metric).needs;

export const gradesIn = (metrics: readonly Metric[]): string[] => [
  ...new Set(metrics.flatMap(({ grade }) => grade ?? [])),
];

export const subgroupColumnsOf = ({ by = [], metrics = [] }: Plan): string[] => [
  ...new Set([...by, ...metrics.flatMap((metric) => metric.by ?? [])]),
];

/** A model's shape alone can't tell a regression from a classifier, but a plan that asks for its MAE does. */
export const asksForRegression = ({ metrics = [] }: Plan): boolean =>
  metrics.some((metric) => definitionOf(metric).tasks.every((task) => task === "regression"));

export const asksForClassifier = ({ metrics = [], threshold, classes, positive }: Plan): boolean =>
  (threshold ?? classes ?? positive) !== undefined ||
  metrics.some((metric) => !definitionOf(metric).tasks.includes("regression"));

/** Only what was given, since a guarantee from training data pays for every byte of it. */
export function readingOf({ output, threshold, classes, features, drop, dims, encoding, missing }: Plan): Reading {
  const fields = Object.entries({ output, threshold, classes, features, drop, dims, encoding, missing });
  const isGiven = (value: unknown): boolean =>
    typeof value === "string" || (value !== undefined && Object.keys(value as object).length > 0);
  return Object.fromEntries(fields.filter(([, value]) => isGiven(value)));
}
