import canonicalize from "canonicalize";
import type { Metric, Plan } from "../format/types.js";
import { acrossOf, labelKey, metricNameOf } from "../kernel/results/metrics.js";

const keyOf = (label: string | undefined): string | undefined => label && labelKey(label);

const explicitMetric = (metric: Metric): Metric => ({
  ...metric,
  metric: metricNameOf(metric),
  class: keyOf(metric.class),
  groups: metric.groups?.map((values) => values.map(labelKey)),
  across: metric.by && acrossOf(metric),
});

/** With each default that no model can change written out, and one spelling for each label. */
const explicit = ({ metrics: _, ...plan }: Plan): Plan => ({
  ...plan,
  classes: plan.classes?.map(labelKey),
  positive: keyOf(plan.positive),
  drop: plan.drop?.toSorted() ?? [],
  dims: plan.dims ?? {},
  encoding: (plan.encoding ?? "utf-8").toLowerCase().replace("utf8", "utf-8"),
  delta: plan.delta ?? "0.05",
  tries: plan.tries ?? 1,
  by: plan.by?.toSorted() ?? [],
  bands: plan.bands ?? {},
  championThreshold: plan.championThreshold === plan.threshold ? undefined : plan.championThreshold,
});

function differingField<T extends object>(a: T, b: T): string | undefined {
  const fields = Object.keys({ ...a, ...b }) as (keyof T & string)[];
  return fields.find((field) => canonicalize(a[field]) !== canonicalize(b[field]));
}

/** The path of the first field that differs, such as `threshold` or `metrics[2].atLeast`. */
export function planDifference(a: Plan, b: Plan): string | undefined {
  const field = differingField(explicit(a), explicit(b));
  if (field) return field;
  const ours = a.metrics ?? [];
  const theirs = b.metrics ?? [];
  if (ours.length !== theirs.length) return "metrics";
  for (const [index, metric] of ours.entries()) {
    const option = differingField(explicitMetric(metric), explicitMetric(theirs[index]!));
    if (option) return `metrics[${index}].${option}`;
  }
  return undefined;
}
