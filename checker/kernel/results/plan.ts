/** What a plan must satisfy on its own, whether it comes from a file or a certificate. */
import { usage } from "../../base/rejection.js";
import type { Metric, Plan } from "../../format/types.js";
import { limits } from "../limits.js";
import { columnKey, definitionOf, labelKey, type MetricOption } from "./metrics.js";

const OPTIONS: readonly MetricOption[] = ["class", "k", "prevalence", "absolute", "relative", "grade"];

/** So that every bound in the label's units is a number of modest length. */
const LARGEST_SCALE = 1e30;

/** A grade's name is part of each of its leaves' names. */
const LONGEST_GRADE = 1024;

function demand(holds: boolean, path: string, fault: string): void {
  if (!holds) throw usage(path, `${path} ${fault}.`);
}

function demandNumber(
  value: string | number | undefined,
  path: string,
  what: string,
  holds: (x: number) => boolean,
): void {
  demand(value === undefined || holds(Number(value)), path, `must be ${what}, and is ${value}`);
}

function demandDistinct(keys: readonly string[], path: string): void {
  demand(new Set(keys).size === keys.length, path, "has an entry twice");
}

const isProbability = (x: number): boolean => x > 0 && x < 1;

function checkOptions(metric: Metric, path: string): void {
  const { options, versus } = definitionOf(metric);
  for (const option of OPTIONS)
    demand(
      metric[option] === undefined || options.includes(option),
      `${path}.${option}`,
      `is no option of ${metric.metric}`,
    );
  for (const needed of [["k"], ["grade"], ["absolute", "relative"]] as const) {
    const given = needed.filter((option) => metric[option] !== undefined);
    const words = needed.map((option) => `"${option}"`).join(" or ");
    demand(!options.includes(needed[0]) || given.length > 0, path, `is ${metric.metric}, which needs ${words}`);
    demand(given.length < 2, path, `takes ${words}, not both`);
  }
  demand(
    (metric.grade ?? "").length <= LONGEST_GRADE,
    `${path}.grade`,
    `passes the limit of ${LONGEST_GRADE} characters`,
  );
  demandNumber(metric.k, `${path}.k`, "at least 1", (k) => k >= 1);
  demandNumber(metric.prevalence, `${path}.prevalence`, "strictly between 0 and 1", isProbability);
  demandNumber(metric.absolute, `${path}.absolute`, "at least 0", (x) => x >= 0);
  demandNumber(metric.relative, `${path}.relative`, "at least 0", (x) => x >= 0);
  demand(!metric.versus || versus !== null, `${path}.versus`, `is no option of ${metric.metric}`);
}

function checkGroups({ by, groups, across, versus, atLeast, atMost }: Metric, path: string): void {
  if (!by) {
    demand(!groups && !across, path, 'needs "by" for its "groups" or "across"');
    return;
  }
  demand(by.length > 0, `${path}.by`, "must name a column");
  demandDistinct(by.map(columnKey), `${path}.by`);
  demand(
    !versus || across !== "ratio",
    `${path}.across`,
    'can\'t be "ratio" for differences from the champion. Use "gap"',
  );
  const hasBothGoals = atLeast !== undefined && atMost !== undefined;
  demand(!hasBothGoals || across !== undefined, path, 'has two goals, so "across" must say which group they are for');
  if (!groups) return;
  demand(
    groups.length > 0 && groups.length <= limits.groups,
    `${path}.groups`,
    `must list from 1 to ${limits.groups} groups`,
  );
  for (const [index, values] of groups.entries())
    demand(values.length === by.length, `${path}.groups[${index}]`, 'must have one value for each column of "by"');
  demandDistinct(
    groups.map((values) => JSON.stringify(values.map(labelKey))),
    `${path}.groups`,
  );
}

/** The least and greatest that a result can be, where the metric itself lies between 0 and `top`. */
export function rangeOf({ versus, across }: Pick<Metric, "versus" | "across">, top: number): [number, number] {
  if (across === "ratio") return [0, 1];
  if (across === "gap") return [0, versus ? 2 * top : top];
  return [versus ? -top : 0, top];
}

/** Whether it is in the label's units. */
export function isScaled(metric: Pick<Metric, "metric">): boolean {
  const { formula } = definitionOf(metric);
  return "rule" in formula && formula.rule === "scale";
}

function checkGoals(metric: Metric, path: string): void {
  const [low, high] = rangeOf(metric, isScaled(metric) ? Number.POSITIVE_INFINITY : 1);
  const range = Number.isFinite(high) ? `${low} to ${high}. Write a share as 0.7, not 70` : `${low} and above`;
  for (const goal of ["atLeast", "atMost"] as const) {
    const value = Number(metric[goal] ?? 0);
    demand(
      low <= value && value <= high,
      `${path}.${goal}`,
      `is ${value}, which is outside the metric's range, ${range}`,
    );
  }
  demand(!(Number(metric.atLeast) > Number(metric.atMost)), `${path}.atLeast`, 'is above "atMost"');
}

/** Throws a `usage` rejection that names the field. */
export function checkMetrics(metrics: readonly Metric[], { weight }: Plan): void {
  demand(metrics.length <= limits.metrics, "metrics", `passes the limit of ${limits.metrics} metrics`);
  for (const [index, metric] of metrics.entries()) {
    const path = `metrics[${index}]`;
    checkOptions(metric, path);
    checkGroups(metric, path);
    checkGoals(metric, path);
    demand(!weight || !definitionOf(metric).refusesWeights, path, `is ${metric.metric}, which takes no "weight"`);
  }
}

export function checkPlan(plan: Plan): void {
  demandNumber(plan.delta, "delta", "strictly between 0 and 1", isProbability);
  demandNumber(plan.tries, "tries", "at least 1", (tries) => tries >= 1);
  demandNumber(plan.scale, "scale", "between 1e-30 and 1e30", (x) => x >= 1 / LARGEST_SCALE && x <= LARGEST_SCALE);
  demandNumber(plan.weight?.max, "weight.max", "above 0", (max) => max > 0);
  for (const [name, length] of Object.entries(plan.dims ?? {}))
    demandNumber(length, `dims.${name}`, "at least 1", (x) => x >= 1);
  for (const [column, cuts] of Object.entries(plan.bands ?? {})) {
    const rises = cuts.every((cut, index) => index === 0 || Number(cuts[index - 1]) < Number(cut));
    demand(cuts.length > 0 && rises, `bands.${column}`, "must list one or more cut points, each above the last");
  }
  checkMetrics(plan.metrics ?? [], plan);
}
