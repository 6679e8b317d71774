/** Whether a model's outputs allow a plan's metrics, and what must be kept of its scores for them. */
import { phrase } from "../../checker/base/index.js";
import type { Metric, Plan } from "../../checker/format/index.js";
import { classOf, sameLabel } from "../../checker/kernel/index.js";
import { refuse } from "../base/errors.js";
import { listed, quoted } from "../base/wording.js";
import { option } from "../options/table.js";
import { definitionOf, needsOf } from "../plan/needs.js";
import type { ModelRecords } from "./records.js";
import type { Kept, TaskRules } from "./task-rules.js";

type Whose = "model" | "champion";

const readsScores = (metric: Metric): boolean =>
  needsOf(metric).some((need) => need === "scores" || need === "probability");

export function demandMeasurable(
  metrics: readonly Metric[],
  { task, answers }: TaskRules,
  hasScores: boolean,
  whose: Whose,
): void {
  for (const metric of metrics) {
    if (needsOf(metric).includes("grade")) continue;
    const { tasks } = definitionOf(metric);
    const wrong = (why: Parameters<typeof refuse>[1]): never =>
      refuse("usage", phrase`The metric ${metric.metric} ${why}.`, option("plan"));
    if (!tasks.includes(task.kind))
      wrong(
        phrase`is for a ${listed(tasks).replace(" and ", " or ")} task, and the ${whose}'s is ${task.kind}. ${option("task")} changes that`,
      );
    if (answers === "several")
      wrong(
        `needs one answer a row, and the ${whose} gives several. Leave "metrics" out to bound their mean loss, or grade each row and use mean-grade`,
      );
    if (metric.metric === "coverage" && answers !== "interval")
      wrong(`needs two outputs for one label, and the ${whose} gives one`);
    if (metric.metric !== "coverage" && answers === "interval")
      wrong(`needs one number a row, and the ${whose} gives an interval. Use coverage`);
    if (readsScores(metric) && !hasScores) wrong(`needs scores, and there are only the ${whose}'s answers`);
  }
}

export function demandProbabilities(metrics: readonly Metric[], { scale }: ModelRecords, whose: Whose): void {
  const metric = metrics.find((each) => needsOf(each).includes("probability"));
  if (!metric || scale !== "unscaled") return;
  const message = phrase`The metric ${metric.metric} needs probabilities, and not all of the ${whose}'s scores lie between 0 and 1. Export it with its softmax or sigmoid, or choose another ${option("output")}.`;
  refuse("usage", message, option("plan"));
}

/** Someone who names the first class as the positive one may think that the threshold is on that one's score. */
export function notesOnThreshold({ threshold, positive }: Plan, classes: readonly string[] = []): string[] {
  if (threshold === undefined || positive === undefined || !sameLabel(positive, classes[0] ?? "")) return [];
  const mirrored = Number((1 - Number(threshold)).toPrecision(12));
  return [
    `The threshold is on the score of ${quoted(classes[1]!)}, the second class, and not on that of ${quoted(positive)}. For a probability of ${quoted(positive)} from ${threshold} up, give ${mirrored}.`,
  ];
}

/** `places` maps the test set's classes to this model's. */
export function keptFor(
  metrics: readonly Metric[],
  plan: Plan,
  classes?: readonly string[],
  places?: readonly number[],
): Kept {
  // Each metric's class is looked up, so that a misspelt one fails before the long work.
  const about = metrics.map((metric) => classOf(metric, plan, classes));
  const scored = about.filter((place, index): place is number => place !== undefined && readsScores(metrics[index]!));
  return {
    classes: [...new Set(scored.map((place) => places?.[place] ?? place))],
    ranks: metrics.some(({ k }) => k !== undefined),
  };
}
