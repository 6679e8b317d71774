/** Settles what each column of a set of data is for, and how a model will score its rows, before any long work. */
import { type Mention, phrase } from "../../checker/base/index.js";
import type { Plan, Predicate, Reading } from "../../checker/format/index.js";
import { Refusal, refuse } from "../base/errors.js";
import { quoted } from "../base/wording.js";
import type { Dataset } from "../data/types.js";
import { option } from "../options/table.js";
import { gradesIn, needsOf, subgroupColumnsOf } from "../plan/needs.js";
import type { Runner, Session } from "../runtime/types.js";
import { chooseFeatures, type Features } from "./features.js";
import { demandColumn, findColumn, labelColumn } from "./names.js";
import { type Layout, layoutOf } from "./predictions/layout.js";
import { isIdentifier, isPersonalIdentifier } from "./units.js";

/** Where one model's outputs on a set come from. */
export interface Predictor {
  /** Absent for a model that is never opened. */
  runner?: Runner;
  /** As it was given, with any column that was set aside added to `drop`. */
  reading: Reading;
  /** The names that the model, or its predictions, give the classes. */
  classes?: readonly string[];
  /** Absent too if the scores come from elsewhere, and the data doesn't hold the model's inputs. */
  run?: { features: Features; session: Session };
  predictions?: Layout;
}

export const givesScores = ({ runner, predictions }: Predictor): boolean =>
  !runner?.givesOnlyAnswers && (!predictions || predictions.scores.length > 0);

/** Columns are given by their places. */
export interface Columns {
  data: Dataset;
  label?: number;
  /** The plan's unit, or a log's. */
  unit?: number;
  /** With no unit, the columns that are named like identifiers. */
  identifiers: readonly number[];
  weight?: number;
  /** By the plan's names for them. */
  subgroups: ReadonlyMap<string, number>;
  /** The names of the grades that are needed. */
  grades: readonly string[];
  /** Whether any metric needs the model's outputs, and not only grades. */
  isScored: boolean;
}

export interface ExampleSet extends Columns {
  model: Predictor;
}

function singleColumn(data: Dataset, name: string, given: Mention): number {
  const index = demandColumn(data, name, given);
  const { kind, shape = [] } = data.columns[index]!;
  if (kind === "images" || shape.some((length) => length > 1))
    refuse("usage", phrase`${given} needs a column with one value a row, and ${quoted(name)} is none.`, given);
  return index;
}

function labelIn(data: Dataset, plan: Plan, runner: Runner | undefined, isNeeded: boolean): number | undefined {
  try {
    return labelColumn(data, plan.label, runner?.namesFeatures ? runner.slots.map(({ name }) => name) : []);
  } catch (error) {
    if (isNeeded || plan.label !== undefined || !(error instanceof Refusal)) throw error;
    return undefined;
  }
}

/** Whether the rows hold all that is measured, so that no model need be opened. */
export function isGradedAlone(plan: Plan, data: Dataset, predictions?: Dataset): boolean {
  if ((data.log ?? predictions?.log) !== undefined) return true;
  return plan.metrics?.every((metric) => needsOf(metric).includes("grade")) ?? false;
}

export interface SetRequest {
  data: Dataset;
  predictions?: Dataset;
  plan: Plan;
  /** A training set has no metrics, and need not have the columns of their subgroups. */
  isTraining?: boolean;
  /** Version 2 gave identifiers no meaning. */
  isVersion2?: boolean;
}

function columnsOf({ data, predictions, plan, isTraining, isVersion2 }: SetRequest, runner?: Runner): Columns {
  const isScored = isTraining || !isGradedAlone(plan, data, predictions);
  const needsLabel = isTraining || (plan.metrics?.some((metric) => needsOf(metric).includes("label")) ?? true);
  const label = isScored ? labelIn(data, plan, runner, needsLabel) : undefined;
  const isThere = (name: string): boolean => !isTraining || findColumn(data, name) !== undefined;
  const inPlan = (name: string): Mention => option(plan.by?.includes(name) ? "by" : "plan");
  const subgroups = new Map(
    subgroupColumnsOf(plan)
      .filter(isThere)
      .map((name) => [name, singleColumn(data, name, inPlan(name))]),
  );
  if (!isTraining) for (const name of Object.keys(plan.bands ?? {})) singleColumn(data, name, option("plan"));
  const { column } = plan.weight ?? {};
  const weight = column !== undefined && isThere(column) ? singleColumn(data, column, option("plan")) : undefined;
  const unit = plan.unit === undefined ? data.log?.unit : singleColumn(data, plan.unit, option("unit"));
  if (unit !== undefined && unit === label)
    refuse("usage", phrase`${option("unit")} names the label. Name the column that tells cases apart.`, option("unit"));
  const taken = new Set([label, weight, ...(plan.drop ?? []).map((name) => findColumn(data, name))]);
  const identifiers = data.columns.flatMap(({ name, kind, shape = [] }, index) =>
    !isVersion2 && isIdentifier(name) && !taken.has(index) && kind !== "images" && shape.length === 0 ? [index] : [],
  );
  const log = predictions?.log ? predictions : data;
  const grades = plan.metrics ? gradesIn(plan.metrics) : (log.log?.grades.map((at) => log.columns[at]!.name) ?? []);
  return { data, label, unit, identifiers, weight, subgroups, grades: isTraining ? [] : grades, isScored };
}

/** The columns that say something about a row, and are no features unless the model or `features` names them. */
function metadataOf({ data, unit, identifiers, weight, subgroups, grades }: Columns): number[] {
  const graded = grades.map((name) => findColumn(data, name));
  return [...subgroups.values(), ...identifiers, unit, weight, ...graded].filter((index) => index !== undefined);
}

export interface PredictorRequest {
  runner?: Runner;
  reading: Reading;
  predictions?: Dataset;
  isRegression: boolean;
  /** The classes that an earlier count, or another model, has settled. */
  classes?: readonly string[];
  /** The option that gave the predictions. */
  given: Mention;
}

export async function openPredictor(columns: Columns, request: PredictorRequest): Promise<Predictor> {
  const { data, label = -1 } = columns;
  const { runner, reading } = request;
  const layOut = async (classes: Predictor["classes"]): Promise<Layout | undefined> =>
    request.predictions && layoutOf(columns, request.predictions, { ...request, classes: reading.classes ?? classes });
  const predictions = await layOut(runner?.classes ?? request.classes);
  const unrun = { runner, reading, classes: runner?.classes ?? predictions?.classes, predictions };
  if (!runner) return unrun;
  const aside = metadataOf(columns);
  if (predictions?.ids) aside.push(predictions.ids[0]);
  try {
    const features = await chooseFeatures(data, runner, { reading, label, aside });
    const session = await runner.open(features.form);
    const drop = [...(reading.drop ?? []), ...features.setAside.map((index) => data.columns[index]!.name)];
    return {
      runner,
      reading: drop.length > 0 ? { ...reading, drop } : reading,
      classes: runner.classes ?? session.classes ?? predictions?.classes,
      run: { features, session },
      // Files that only a session reads may name the classes, which puts the predictions' columns in order.
      predictions: session.classes && !runner.classes ? await layOut(session.classes) : predictions,
    };
  } catch (error) {
    // Data with only labels and ids still serves to count predictions.
    const holdsNoInputs = data.columns.every((_, index) => index === label || aside.includes(index));
    if (predictions && holdsNoInputs && error instanceof Refusal) return unrun;
    throw error;
  }
}

export async function openExampleSet(
  request: SetRequest,
  predictor: Omit<PredictorRequest, "predictions" | "given">,
): Promise<ExampleSet> {
  const { data, predictions, plan } = request;
  const columns = columnsOf(request, predictor.runner);
  const model = await openPredictor(columns, { ...predictor, predictions, given: option("predictions") });
  // What the user or the model treats as a feature or a subgroup is a category. But to look at each patient doesn't make
  // their rows independent.
  const named = (plan.features ?? []).map((name) => findColumn(data, name));
  const categories = new Set([
    ...(model.run?.features.wanted.map(({ index }) => index) ?? named),
    ...[...columns.subgroups.values()].filter((index) => !isPersonalIdentifier(data.columns[index]!.name)),
  ]);
  const identifiers = columns.unit === undefined ? columns.identifiers.filter((index) => !categories.has(index)) : [];
  return { ...columns, identifiers, model };
}

/** Whether every row has the shape that the program was derived for. The `real` route holds for that shape alone. */
export function fitsProgram({ run }: Predictor, { options: { dims } }: Predicate["import"]): boolean {
  return (
    run?.session.hasOneShape === true &&
    Object.entries(run.session.dims).every(([name, length]) => dims[name] === length)
  );
}
