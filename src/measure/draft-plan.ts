/** A first plan, from the model's own description and the data's columns. It has no goals: those are the user's to set. */
import type { PlanFile, PlanFileMetric } from "../../checker/format/index.js";
import { metricFileOf } from "../../checker/plan/index.js";
import { Refusal } from "../base/errors.js";
import type { ColumnInfo, Dataset, Texts } from "../data/types.js";
import { defaultMetrics } from "../plan/defaults.js";
import { sizeOf } from "../program/shape.js";
import type { Runner } from "../runtime/types.js";
import { placesAmong } from "./class-names.js";
import { chooseFeatures } from "./features.js";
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

function idColumns(data: Dataset, label: number, runner: Runner | undefined): number[] {
  const features = new Set(runner?.slots.map(({ name }) => name && findColumn(data, name)));
  return data.columns.flatMap(({ name, shape }, index) =>
    isIdentifier(name) && !shape && index !== label && !features.has(index) ? [index] : [],
  );
}

/** The column of ids with the fewest distinct values in the first rows, since it is the coarsest. */
async function unitOf(data: Dataset, ids: readonly number[]): Promise<{ name: string; repeats: boolean } | undefined> {
  if (ids.length === 0) return undefined;
  for await (const { columns, rows } of data.batches(ids.map((index) => ({ index, kind: "texts" })))) {
    const distinct = (columns as Texts[]).map(
      ({ codes, values }) => new Set(Array.from(codes, (code) => values[code])).size,
    );
    const fewest = Math.min(...distinct);
    return { name: data.columns[ids[distinct.indexOf(fewest)]!]!.name, repeats: fewest < rows };
  }
}

/** A subgroup's column is no feature unless it is named, so where the model takes it by its place, all are listed. */
async function featuresOf(
  data: Dataset,
  runner: Runner | undefined,
  label: number,
  ids: readonly number[],
): Promise<string[] | undefined> {
  if (!runner || runner.namesFeatures || runner.takesTexts || runner.slots.some(({ size }) => !size)) return undefined;
  try {
    const { wanted } = await chooseFeatures(data, runner, { reading: {}, label, aside: ids });
    const names = wanted.map(({ index }) => data.columns[index]!.name);
    return names.some((name) => USUAL_SUBGROUPS.test(name)) ? names : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** The labels that the data holds, unless the model is taken to predict a number. */
async function classesIn(data: Dataset, label: number, runner: Runner | undefined): Promise<string[] | undefined> {
  const isRegression = runner?.task === "regression";
  const found = isRegression && runner.link !== "sigmoid" ? undefined : await labelsIn(data, label);
  if (!found || isRegression) return found?.length === 2 ? found : undefined;
  const areManyNumbers = found.length > MOST_CLASSES && !found.some((text) => Number.isNaN(Number(text)));
  return areManyNumbers && !runner?.task && !runner?.classes ? undefined : found;
}

/** Whether the labels are the model's own classes, so that the plan need not list them. */
function areKnown(found: readonly string[], { classNames }: ColumnInfo, own: readonly string[]): boolean {
  if (found.length < 2) return true;
  if (own.length === 0) return spellingOf(found[0]!) === "0" && found.every((text) => /^\d+$/.test(spellingOf(text)));
  return [found, classNames ?? found].some((names) => !placesAmong(names, own).includes(-1));
}

async function draftForLog(data: Dataset): Promise<PlanFileMetric[]> {
  const metrics: PlanFileMetric[] = [];
  for (const index of data.log!.grades) {
    const isPassOrFail = (await labelsIn(data, index)) !== undefined;
    metrics.push({ metric: isPassOrFail ? "pass-rate" : "mean-grade", grade: data.columns[index]!.name });
  }
  return withSubgroups(data, undefined, metrics, metrics[0]);
}

export async function draftPlan(
  data: Dataset,
  runner: Runner | undefined,
  given: { label?: string; encoding?: string },
): Promise<PlanFile> {
  const head = { tamecert: "plan/1", description: GOALS, encoding: given.encoding } as const;
  if (data.log) return { ...head, metrics: await draftForLog(data) };
  const label = labelColumn(data, given.label, runner?.namesFeatures ? runner.slots.map(({ name }) => name) : []);
  const column = data.columns[label]!;
  const ids = idColumns(data, label, runner);
  const unit = await unitOf(data, ids);
  const columns = { label: column.name, unit: unit?.name, features: await featuresOf(data, runner, label, ids) };
  if (sizeOf(column.shape ?? []) > 1) return { ...head, ...columns };
  const found = await classesIn(data, label, runner);
  if (!found) {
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
  // A model that doesn't name the labels was most likely fitted to them in sorted order, as scikit-learn encodes them.
  const own = runner?.classes ?? [];
  const isKnown = areKnown(found, column, own);
  const classes = isKnown && own.length > 0 ? own : found;
  // AUC has no interval where a unit has rows of both classes.
  const hasScores = !runner?.givesOnlyAnswers && !unit?.repeats;
  const metrics = defaultMetrics({}, { answers: "class", classes, hasScores }).map(metricFileOf);
  const checks = [
    ...(isKnown ? [] : [`Check that "classes" is in the order of the model's scores.`]),
    ...(classes.length === 2 ? [`Recall and precision are about the class in "positive".`] : []),
  ];
  return {
    ...head,
    description: [GOALS, ...checks].join(" "),
    ...columns,
    ...(!isKnown && { classes }),
    ...(classes.length === 2 && { positive: classes[1] }),
    metrics: withSubgroups(data, label, metrics, metrics[classes.length === 2 ? 1 : 0]),
  };
}
