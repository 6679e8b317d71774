/** Opens the model, any champion and the sets of data, and closes them whatever happens. */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { type Mention, type Phrase, phrase, type Watch } from "../../checker/base/index.js";
import type { Plan, Reading, Task } from "../../checker/format/index.js";
import { Refusal, refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import { openData } from "../data/index.js";
import type { Dataset } from "../data/types.js";
import { loadModel, NO_OPTIONS } from "../import/index.js";
import {
  type ExampleSet,
  givesScores,
  isGradedAlone,
  openExampleSet,
  openPredictor,
  type Predictor,
} from "../measure/example-set.js";
import type { Question } from "../measure/measure.js";
import { demandColumn, findColumn } from "../measure/names.js";
import type { TaskSetup } from "../measure/task.js";
import { givenKind, planTask, type TaskChoice } from "../model/task.js";
import { option } from "../options/table.js";
import { asksForClassifier, asksForRegression, readingOf } from "../plan/needs.js";
import { openRunner } from "../runtime/index.js";
import type { Runner, RunOptions, Session } from "../runtime/types.js";
import type { Origin } from "./import.js";
import { attempt, type Stage, stage } from "./stage.js";
import { withTrials } from "./trials.js";
import { unopenedFiles } from "./unopened.js";

/** Whether a model whose predictions are given is opened too, to run some rows again. */
export type Opening = "always" | "if it runs" | "never";

export interface SetsRequest extends Watch, Pick<RunOptions, "python" | "runtime"> {
  origin: Origin;
  plan: Plan;
  /** By default, the plan's. */
  reading?: Reading;
  choice: TaskChoice;
  test?: string;
  train?: string;
  /** For whichever set is given. */
  predictions?: string;
  champion?: string;
  championPredictions?: string;
  opens?: Opening;
  opensChampion?: Opening;
  /** The classes' names, for predictions that don't give them. */
  knownClasses?: readonly string[];
  isVersion2?: boolean;
}

export interface Sets {
  /** Absent where the model is not run. */
  runner?: Runner;
  test?: ExampleSet;
  train?: ExampleSet;
  champion?: NonNullable<Question["champion"]> & { files: readonly Source[] };
  /** With any column that was set aside. */
  reading: Reading;
  /** As the user, the plan or the model's files state it. */
  kind?: Task["kind"];
}

export const setsIn = ({ test, train }: Sets): ExampleSet[] => [test, train].filter((set) => set !== undefined);

/** The runner's own files, then those that preparing its inputs reads. */
export function filesRunBy(
  runner: Runner | undefined,
  predictors: readonly Predictor[],
  first: readonly Source[] = [],
): Source[] {
  const all = [...first, ...(runner?.files ?? []), ...predictors.flatMap(({ run }) => run?.session.files ?? [])];
  return [...new Map(all.toReversed().map((file) => [file.name, file])).values()].sort(
    (a, b) => all.indexOf(a) - all.indexOf(b),
  );
}

function runnerFor(open: () => Runner, hasPredictions: boolean, opening: Opening = "always"): Runner | undefined {
  if (hasPredictions && opening === "never") return undefined;
  try {
    return open();
  } catch (error) {
    const hasNoRuntime = error instanceof Refusal && ["unsupported", "unreadable"].includes(error.problems[0]!.code);
    if (hasPredictions && opening === "if it runs" && hasNoRuntime) return undefined;
    throw error;
  }
}

/** Whether a score is a probability shows only in its range, which takes an import. */
function thresholdOf(model: Origin["model"], { threshold, output }: Runner): number {
  if (threshold.isCertain) return threshold.value;
  const imported = (): ReturnType<typeof loadModel> =>
    withTrials({ options: NO_OPTIONS }, (trial) => loadModel(model, trial));
  const planned = attempt(() => planTask(imported(), { task: "binary", output }).task);
  return planned._tag === "Right" && planned.right.kind === "binary"
    ? Number(planned.right.threshold)
    : threshold.value;
}

export function setupOf(model: Origin["model"], runner: Runner | undefined, choice: TaskChoice): TaskSetup {
  const { classAxis, loss, scale } = choice;
  return {
    kind: givenKind(choice) ?? runner?.task,
    classAxis,
    loss,
    scale,
    threshold: () => thresholdOf(model, runner!),
  };
}

/** One logit with a sigmoid is a regression only as long as nothing asks for classes. */
function kindOf({ choice, plan }: SetsRequest, runner: Runner | undefined): Sets["kind"] {
  if (givenKind(choice)) return givenKind(choice);
  if (asksForRegression(plan)) return "regression";
  return runner?.link === "sigmoid" && asksForClassifier(plan) ? "binary" : runner?.task;
}

async function openChampion(
  request: SetsRequest,
  test: ExampleSet,
  isRegression: boolean,
  predictions?: Dataset,
): Promise<Sets["champion"]> {
  const { champion: path, plan, python, runtime } = request;
  const { features, drop, dims, encoding, missing } = plan;
  const open = (): Runner => openRunner(path!, { dims, python, runtime });
  const runner = test.isScored
    ? runnerFor(open, predictions !== undefined, request.opensChampion ?? "if it runs")
    : undefined;
  // The plan's columns are in the model's order, and a champion that names its own needs none.
  const columns = runner?.namesFeatures ? {} : { features, drop };
  const reading = readingOf({
    ...columns,
    dims,
    encoding,
    missing,
    threshold: plan.championThreshold ?? plan.threshold,
  });
  const classes = plan.classes ?? test.model.classes;
  const given = option("championPredictions");
  const predictor = await openPredictor(test, { runner, reading, predictions, isRegression, classes, given });
  // The model's threshold serves the champion's scores, and its answers need none.
  if (!givesScores(predictor) && plan.championThreshold === undefined) delete predictor.reading.threshold;
  const files = runner ? filesRunBy(runner, [predictor]) : unopenedFiles(path!);
  return { predictor, setup: setupOf(path!, runner, {}), files };
}

/** Where the rows hold only grades no model runs, so nothing may ask for its answers. */
function demandOnlyGrades({ plan, train, opens }: SetsRequest): void {
  const metric = plan.metrics?.find(({ grade }) => grade === undefined);
  const wrong = (what: Phrase, at: Mention): never =>
    refuse(
      "usage",
      phrase`${what} needs a model's answers on labelled rows, and these rows hold grades. Leave it out, and measure them with pass-rate or mean-grade.`,
      at,
    );
  if (metric) wrong(`The metric ${metric.metric}`, option("plan"));
  // Beside a proof, the output and the loss are that one's.
  const ofProof = opens === "never" ? (["output", "loss", "scale"] as const) : [];
  const idle = train === undefined ? (["threshold", "task", ...ofProof] as const).find((name) => plan[name]) : "train";
  if (idle) wrong(phrase`${option(idle)}`, option(idle));
}

async function openSets(request: SetsRequest, sessions: Session[]): Promise<Sets> {
  const { origin, plan, python, runtime, isVersion2 } = request;
  if (request.championPredictions !== undefined && request.champion === undefined) {
    const message = phrase`${option("championPredictions")} needs ${option("champion")}, whose files the results are bound to.`;
    refuse("usage", message, option("champion"));
  }
  const opened = (path?: string): Promise<Dataset> | undefined =>
    path === undefined ? undefined : openData(path, plan);
  const data = { test: await opened(request.test), train: await opened(request.train) };
  const predictions = await opened(request.predictions);
  const isGraded = data.test !== undefined && isGradedAlone(plan, data.test, predictions);
  if (isGraded) demandOnlyGrades(request);
  const { base, name } = origin.options;
  const open = (): Runner =>
    openRunner(origin.model, { base, name, output: plan.output, dims: plan.dims, python, runtime });
  const runner = isGraded ? undefined : runnerFor(open, predictions !== undefined, request.opens);
  const kind = kindOf(request, runner);
  const isRegression = kind === "regression";
  const sets: Sets = { runner, kind, reading: request.reading ?? readingOf(plan) };
  for (const role of ["test", "train"] as const) {
    if (!data[role]) continue;
    // Each is read as the one before it came to be.
    const set = await openExampleSet(
      { data: data[role], predictions, plan, isTraining: role === "train", isVersion2 },
      { runner, reading: sets.reading, isRegression, classes: request.knownClasses },
    );
    if (set.model.run) sessions.push(set.model.run.session);
    sets[role] = set;
    sets.reading = set.model.reading;
  }
  if (request.champion === undefined || !sets.test) return sets;
  sets.champion = await openChampion(request, sets.test, isRegression, await opened(request.championPredictions));
  if (sets.champion!.predictor.run) sessions.push(sets.champion!.predictor.run.session);
  return sets;
}

/** A column that is dropped need not be in every set, but one that is in none is a slip. */
export function demandDropped(sets: Sets, { drop = [] }: Plan): void {
  const all = setsIn(sets);
  for (const name of drop)
    if (all.every(({ data }) => findColumn(data, name) === undefined)) demandColumn(all[0]!.data, name, option("drop"));
}

export function withSets<T>(request: SetsRequest, use: (sets: Sets) => Stage<T>): Stage<T> {
  return TE.bracket(
    TE.right([] as Session[]),
    (sessions) =>
      pipe(
        stage(request, () => openSets(request, sessions)),
        TE.flatMap(use),
      ),
    (sessions) =>
      stage({}, async () => {
        for (const session of sessions) await session.close();
      }),
  );
}
