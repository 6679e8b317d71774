/** A first plan, from the model's own description and the data's columns. It has no goals: those are the user's to set. */
import type { PlanFile, PlanFileMetric } from "../../checker/format/index.js";
import { metricFileOf } from "../../checker/plan/index.js";
import type { Dataset } from "../data/types.js";
import { defaultMetrics } from "../plan/defaults.js";
import { sizeOf } from "../program/shape.js";
import type { Runner } from "../runtime/types.js";
import { spellingOf } from "./labels.js";
import { findColumn, labelColumn } from "./names.js";
import { labelsIn } from "./predictions/layout.js";
import { isIdentifier } from "./units.js";

const USUAL_SUBGROUPS =
  /^(sex|gender|race|ethnicity|age[_ ]?(band|group)|region|country|site|language|topic|subject|category)$/i;
const MOST_CLASSES = 100;
const GOALS = 'Give a metric a goal with "atLeast" or "atMost", before any row is scored.';

function withSubgroups(
  { columns }: Dataset,
  label: number | undefined,
  metrics: readonly PlanFileMetric[],
  leading: PlanFileMetric | undefined,
): PlanFileMetric[] {
  const names = columns
    .filter(({ name }, index) => index !== label && USUAL_SUBGROUPS.test(name))
    .map(({ name }) => name);
  return [...metrics, ...(leading ? names.map((name) => ({ ...leading, by: [name] })) : [])];
}

/** The column of ids with the fewest distinct values in the first rows, since it is the coarsest. */
async function unitOf(data: Dataset, label: number, runner: Runner | undefined): Promise<string | undefined> {
  const features = new Set(runner?.slots.map(({ name }) => name && findColumn(data, name)));
  const ids = data.columns.flatMap(({ name, shape }, index) =>
    isIdentifier(name) && !shape && index !== label && !features.has(index) ? [index] : [],
  );
  if (ids.length === 0) return undefined;
  for await (const { columns } of data.batches(ids.map((index) => ({ index, kind: "texts" })))) {
    const distinct = columns.map(({ values }) => values.length);
    return data.columns[ids[distinct.indexOf(Math.min(...distinct))]!]!.name;
  }
}

export async function draftPlan(
  data: Dataset,
  runner: Runner | undefined,
  given: { label?: string; encoding?: string },
): Promise<PlanFile> {
  const head = { tamecert: "plan/1", description: GOALS, encoding: given.encoding } as const;
  if (data.log) {
    const metrics: PlanFileMetric[] = [];
    for (const index of data.log.grades)
      metrics.push({
        metric: (await labelsIn(data, index)) ? "pass-rate" : "mean-grade",
        grade: data.columns[index]!.name,
      });
    return { ...head, metrics: withSubgroups(data, undefined, metrics, metrics[0]) };
  }
  const label = labelColumn(data, given.label, runner?.namesFeatures ? runner.slots.map(({ name }) => name) : []);
  const column = data.columns[label]!;
  const columns = { label: column.name, unit: await unitOf(data, label, runner) };
  if (sizeOf(column.shape ?? []) > 1) return { ...head, ...columns };
  const found = runner?.task === "regression" ? undefined : await labelsIn(data, label);
  const isRegression =
    !found ||
    (!runner?.task && !runner?.classes && found.length > MOST_CLASSES && found.every((text) => +text === Number(text)));
  if (isRegression) {
    const description = `${GOALS} MAE and RMSE get an interval only with a "scale": the largest error that you think possible.`;
    const metrics: PlanFileMetric[] = [{ metric: "mae" }, { metric: "rmse" }, { metric: "within", relative: 0.1 }];
    return {
      ...head,
      description,
      task: "regression",
      ...columns,
      metrics: withSubgroups(data, label, metrics, metrics[2]),
    };
  }
  // A model that numbers its classes was most likely fitted to the labels in sorted order, as scikit-learn encodes them.
  const own = runner?.classes ?? [];
  const isKnown = found.every(
    (text) => /^\d+$/.test(spellingOf(text)) || own.some((name) => spellingOf(name) === spellingOf(text)),
  );
  const classes = isKnown && own.length > 0 ? own : found;
  const metrics = defaultMetrics({}, { answers: "class", classes, hasScores: !runner?.givesOnlyAnswers }).map(
    metricFileOf,
  );
  return {
    ...head,
    ...(!isKnown && { description: `${GOALS} Check that "classes" is in the order of the model's scores.` }),
    ...columns,
    ...(!isKnown && { classes }),
    ...(classes.length === 2 && { positive: classes[1] }),
    metrics: withSubgroups(data, label, metrics, metrics[classes.length === 2 ? 1 : 0]),
  };
}
