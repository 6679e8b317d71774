/** A plan with numbers for its literals, as a file has it. */
import type { Metric, Plan, PlanFile } from "../format/types.js";

function withNumbers<T extends object>(record: T, fields: readonly (keyof T)[]): object {
  const given = Object.entries(record).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    given.map(([key, value]) => [key, fields.includes(key as keyof T) ? Number(value) : value]),
  );
}

export const metricFileOf = (metric: Metric): Metric<number> =>
  withNumbers(metric, ["prevalence", "absolute", "relative", "atLeast", "atMost"]) as Metric<number>;

export function planFileOf({ weight, bands, metrics, ...rest }: Plan): PlanFile {
  const cuts = Object.entries(bands ?? {}).map(([column, points]) => [column, points.map(Number)]);
  return {
    tamecert: "plan/1",
    ...withNumbers(rest, ["missing", "threshold", "championThreshold", "scale", "delta"]),
    ...(weight && { weight: { column: weight.column, max: Number(weight.max) } }),
    ...(bands && { bands: Object.fromEntries(cuts) }),
    ...(metrics && { metrics: metrics.map(metricFileOf) }),
  };
}
