/** The theorems for a plan's results. Coq builds each formula from its metric's name, and works out the shares of δ. */
import type { Derivation, Interval, Metric, Result, TestSet } from "../../../../checker/format/index.js";
import { metricNameOf, type ResultSetting, sameColumn, shapesOf } from "../../../../checker/kernel/index.js";
import { summariseResults } from "../../../../checker/verdict/index.js";
import { groupAt, type OptionNumbers } from "./counts.js";
import { decimal, indented, list, natural, optional, record, word } from "./terms.js";

type Shape = ReturnType<typeof shapesOf>[number];

const stepOf = ({ rule, bound, premises }: Derivation): string =>
  `Step ${word("Rule", rule)} ${optional(bound, decimal)} ${list(premises.map(stepOf))}`;

function intervalTheorem(name: string, quantity: string, { lower, upper }: Interval): string {
  const ends = `${optional(lower.bound, decimal)} ${optional(upper.bound, decimal)}`;
  const steps = indented(`(${stepOf(lower)})\n(${stepOf(upper)})`);
  const proof = indented(`refine (interval_by _ _ _\n${steps} _).\nby_computation.`);
  return `Theorem ${name} : interval_follows test stated (${quantity}) ${ends}.\nProof.\n${proof}\nQed.`;
}

/** Where each group that takes part is in the certificate. */
function placesOf({ metric: { by = [] }, groups }: Shape, { groupings }: TestSet): string[] | undefined {
  if (!groups) return undefined;
  const grouping = groupings.findIndex(
    (each) => each.by.length === by.length && each.by.every((column, place) => sameColumn(column, by[place]!)),
  );
  const named = new Map(groupings[grouping]!.groups.map(({ values }, place) => [JSON.stringify(values), place]));
  return groups.map(({ values }, listed) => {
    const place = named.get(JSON.stringify(values));
    return place === undefined ? `(Absent ${listed})` : groupAt(grouping, place);
  });
}

const requestOf = (metric: Metric, place: number | undefined, groups: string[] | undefined, options: number): string =>
  record({
    metric: word("Metric", metricNameOf(metric)),
    class: optional(place, natural),
    options: String(options),
    prevalence: optional(metric.prevalence, decimal),
    versus: metric.versus !== undefined,
    groups: optional(groups, list),
    across: optional(metric.across, (across) => word("Across", across)),
    at_least: optional(metric.atLeast, decimal),
    at_most: optional(metric.atMost, decimal),
  });

/** Each is about `results[index]` in the certificate. */
export function resultTheorems(setting: ResultSetting & { test: TestSet }, numberOf: OptionNumbers): string[] {
  const { plan, delta, test } = setting;
  if (test.results.length === 0) return [];
  const metrics = test.results.map(({ metric }) => metric);
  const shapes = shapesOf(metrics, setting);
  const summaries = summariseResults(test, plan, delta);

  return test.results.flatMap(({ metric, interval, groups = [] }: Result, index) => {
    if (!interval) return [`(* results[${index}] has no figures, since a score was not finite. *)`];
    const places = placesOf(shapes[index]!, test);
    const request = `metric_${index}`;
    const result = `result_${index}`;
    const { status } = summaries[index]!;
    const goal =
      status === "met"
        ? `Theorem goal_${index} : goals_met test stated ${request}.\nProof. apply (goals_by ${result}). by_computation. Qed.`
        : `(* The goal of results[${index}] is not met, so it has no theorem. *)`;
    return [
      `(* results[${index}] *)\nDefinition ${request} : request := ${requestOf(metric, shapes[index]!.class, places, numberOf(metric))}.`,
      intervalTheorem(result, `overall test ${request}`, interval),
      ...(places ?? []).map((place, group) =>
        intervalTheorem(`${result}_group_${group}`, `in_group test ${request} ${place}`, groups[group]!),
      ),
      ...(status ? [goal] : []),
    ];
  });
}
