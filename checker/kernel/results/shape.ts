/** Builds each metric's quantities from the table in rules/metrics.json. */
import { Rejection, usage } from "../../base/rejection.js";
import type { Champion, Grouping, Leaf, LeafName, Metric, Plan, TestSet } from "../../format/types.js";
import type { Fraction } from "../analysis.js";
import { fraction, minus, ONE, parseInteger, parseRational, times } from "../exact.js";
import { limits } from "../limits.js";
import { acrossOf, classOf, columnKey, definitionOf, type Formula, labelKey, usesChampion } from "./metrics.js";
import { checkMetrics, isScaled, rangeOf } from "./plan.js";
import { type ClosureRule, leafKey, leavesOf, type Quantity, stepsIn } from "./quantity.js";

/** All that the shape of a derivation depends on. */
export interface ResultSetting {
  plan: Plan;
  delta: string;
  test: Pick<TestSet, "tries" | "units" | "classes" | "groupings" | "notFinite"> & {
    champion?: Partial<Champion>;
  };
}

/** A group that takes part in a result. One that the plan lists has no `rows` if it is absent or too small. */
export interface GroupShape {
  values: readonly string[];
  rows?: string;
  units?: string;
  quantity: Quantity;
}

/** It has no `quantity` where a score that it needs was not finite. */
export interface ResultShape {
  metric: Metric;
  class?: number;
  quantity?: Quantity;
  groups?: readonly GroupShape[];
}

/** What the leaves of one quantity have in common. */
type Scope = Pick<LeafName, "class" | "of" | "group">;

const step = (rule: ClosureRule, ...of: Quantity[]): Quantity => ({ rule, of });

/** Each end of each interval fails with at most this probability. */
export const etaOf = ({ delta, test }: ResultSetting): Fraction =>
  times(parseRational(delta), fraction(1n, 2n * parseInteger(test.tries)));

function leafName({ value, given }: Extract<Formula, { leaf: string }>, metric: Metric, scope: Scope): LeafName {
  const { k, absolute, relative, grade } = metric;
  const fields = Object.entries({ value, given, ...scope, k, absolute, relative, grade });
  return Object.fromEntries(fields.filter(([, field]) => field !== undefined)) as unknown as LeafName;
}

function build(formula: Formula, metric: Metric, scope: Scope, setting: ResultSetting): Quantity {
  const { plan, test } = setting;
  if ("eachClass" in formula) {
    if (!test.classes?.length) throw usage("metrics", `The metric ${metric.metric} needs one class for each row.`);
    const of = test.classes.map((_, place) => build(formula.eachClass, metric, { ...scope, class: place }, setting));
    return { rule: "average", of };
  }
  if ("leaf" in formula) {
    const name = leafName(formula, metric, scope);
    if (!plan.weight) return { rule: formula.leaf === "rate" && test.units ? "mean" : formula.leaf, name };
    const weighted = (side: LeafName["weighted"]): Quantity => ({ rule: "mean", name: { ...name, weighted: side } });
    return step("share", weighted("value"), weighted("complement"));
  }
  const of = formula.of.map((each) => build(each, metric, scope, setting));
  if (formula.rule === "times") {
    const prevalence = parseRational(metric.prevalence!);
    return { rule: "times", of, factor: formula.factor === "prevalence" ? prevalence : minus(ONE, prevalence) };
  }
  if (formula.rule !== "scale") return { rule: formula.rule, of };
  if (plan.scale !== undefined) {
    const inner = scope.of === "difference" ? [step("signed", ...of)] : of;
    return { rule: "scale", of: inner, factor: parseRational(plan.scale) };
  }
  const { weighted: _, ...name } = leavesOf(of[0]!)[0]!.name;
  return { rule: "unbounded", name };
}

/** The metric on all the rows or one group's, less the champion's if it says so. */
function quantityOf(metric: Metric, scope: Scope, setting: ResultSetting): Quantity {
  const { formula, withPrevalence, versus, needs } = definitionOf(metric);
  const chosen = metric.prevalence === undefined ? formula : withPrevalence!;
  const whose = (of: LeafName["of"]): Quantity => build(chosen, metric, { ...scope, of }, setting);
  if (!metric.versus) return whose(undefined);
  const { plan, test } = setting;
  if (versus === "paired" && !test.units && !plan.weight) return step("paired", whose("wins"), whose("differs"));
  const ranksUnits = versus === "leaf" && needs.includes("scores") && test.units;
  if (versus === "apart" || ranksUnits) return step("difference", whose(undefined), whose("champion"));
  return isScaled(metric) ? whose("difference") : step("signed", whose("difference"));
}

function wholeRange(metric: Metric, across: Metric["across"], { scale }: Plan): Quantity {
  const isInLabelUnits = isScaled(metric) && across !== "ratio";
  if (isInLabelUnits && scale === undefined) return { rule: "range", lower: null, upper: null };
  const [low, high] = rangeOf({ versus: metric.versus, across }, 1);
  const unit = isInLabelUnits ? parseRational(scale!) : ONE;
  return { rule: "range", lower: times(fraction(BigInt(low)), unit), upper: times(fraction(BigInt(high)), unit) };
}

function acrossGroups(metric: Metric, of: readonly Quantity[], plan: Plan): Quantity {
  const across = acrossOf(metric);
  const compares = across === "gap" || across === "ratio";
  if (of.length < (compares ? 2 : 1)) return wholeRange(metric, across, plan);
  if (!compares) return { rule: across, of };
  const least: Quantity = { rule: "least", of };
  const greatest: Quantity = { rule: "greatest", of };
  return across === "gap" ? step("positive-part", step("difference", greatest, least)) : step("ratio", least, greatest);
}

export const groupingKey = (by: readonly string[]): string => JSON.stringify(by.map(columnKey));

/** A group with its place, if the test set names it. */
type Placed = Omit<GroupShape, "quantity"> & Pick<Scope, "group">;

const exactKey = (values: readonly string[]): string => JSON.stringify(values);
const looseKey = (values: readonly string[]): string => JSON.stringify(values.map(labelKey));

/** Gives the groups that take part in a metric: all of the grouping's, or those that it lists. */
function groupPicker({ by, groups }: Grouping, grouping: number): (listed: Metric["groups"]) => Placed[] {
  if (groups.length > limits.groups) {
    const fault = `There are ${groups.length} groups by ${by.join(" and ")}, which passes the limit of ${limits.groups}.`;
    throw new Rejection("limit", `${fault} Use fewer columns, or "bands" for a numeric one.`, "by");
  }
  const named = groups.map((each, place): Placed => ({ ...each, group: [grouping, place] }));
  const exact = new Map(named.map((each) => [exactKey(each.values), each]));
  const alike = new Map(named.toReversed().map((each) => [looseKey(each.values), each]));
  return (listed) =>
    listed?.map((values) => exact.get(exactKey(values)) ?? alike.get(looseKey(values)) ?? { values }) ?? named;
}

/** One for each metric. Throws a `usage` rejection for one that can't be measured in this setting. */
export function shapesOf(metrics: readonly Metric[], setting: ResultSetting): ResultShape[] {
  const { plan, test } = setting;
  checkMetrics(metrics, plan);
  const pickers = new Map(test.groupings.map((each, place) => [groupingKey(each.by), groupPicker(each, place)]));
  let steps = 0;
  /** Counts as the trees grow, so that none grows far past the limit. Each has two ends. */
  const counted = (quantity: Quantity): Quantity => {
    steps += 2 * stepsIn(quantity);
    if (steps <= limits.derivationSteps) return quantity;
    const fault = `The plan's intervals take more than the limit of ${limits.derivationSteps} steps to derive.`;
    throw new Rejection(
      "limit",
      `${fault} Ask for fewer metrics or groups, above all for averages over many classes.`,
      "metrics",
    );
  };
  return metrics.map((metric) => {
    if (usesChampion(metric) && !test.champion)
      throw usage("champion", `The plan compares ${metric.metric} with a champion, and there is none.`);
    const place = classOf(metric, plan, test.classes);
    const notFinite = test.notFinite ?? (usesChampion(metric) ? test.champion!.notFinite : undefined);
    if (notFinite && !definitionOf(metric).countsNotFinite) return { metric, class: place };
    if (!metric.by) return { metric, class: place, quantity: counted(quantityOf(metric, { class: place }, setting)) };
    const pick = pickers.get(groupingKey(metric.by));
    if (!pick) throw usage("groupings", `The test set has no groups by ${metric.by.join(" and ")}.`);
    const groups = pick(metric.groups).map(({ group, ...named }) => ({
      ...named,
      quantity: counted(
        group ? quantityOf(metric, { class: place, group }, setting) : wholeRange(metric, undefined, plan),
      ),
    }));
    const quantity = counted(
      acrossGroups(
        metric,
        groups.map((group) => group.quantity),
        plan,
      ),
    );
    return { metric, class: place, quantity, groups };
  });
}

/** Each leaf that the shapes use, once. A group takes no part in a gap or a ratio alone, but still has its interval. */
export function leavesIn(shapes: readonly ResultShape[]): { name: LeafName; kind: Leaf["kind"] }[] {
  const quantities = shapes.flatMap(({ quantity, groups }) => groups?.map((group) => group.quantity) ?? quantity ?? []);
  const byKey = new Map(quantities.flatMap(leavesOf).map(({ name, rule }) => [leafKey(name), { name, kind: rule }]));
  return [...byKey.values()];
}

export const leavesNeeded = (metrics: readonly Metric[], setting: ResultSetting): ReturnType<typeof leavesIn> =>
  leavesIn(shapesOf(metrics, setting));
