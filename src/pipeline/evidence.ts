/** From opened sets to the evidence that a certificate holds, and that `evaluate` shows. */
import { type Phrase, phrase, type Watch } from "../../checker/base/index.js";
import { type Evidence, inputLimits, type Plan, type StatedTask, type Subject } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import { grouped } from "../base/wording.js";
import { adviceOnTraining } from "../claims/advice.js";
import { describe } from "../claims/describe/index.js";
import { demandNoLeak, demandOtherFiles, sharedRows } from "../claims/leaks.js";
import { type DataSubjects, notesOn } from "../claims/sample.js";
import { testSetOf } from "../claims/test-set.js";
import { trainingSetOf } from "../claims/training-set.js";
import { type ExampleSet, fitsProgram } from "../measure/example-set.js";
import { type Measurement, measure } from "../measure/measure.js";
import { nameOfData } from "../measure/names.js";
import type { TaskSetup } from "../measure/task.js";
import { isZeroOne } from "../measure/task-rules.js";
import { option } from "../options/table.js";
import type { Derived } from "./derive.js";
import { type Sets, setsIn } from "./sets.js";

export interface Gathering extends Watch {
  plan: Plan;
  sets: Sets;
  setup: TaskSetup;
  subjectsOf(files: readonly Source[]): Promise<Subject[]>;
  /** The model's files and the reference's, which a training set's guarantee describes. */
  files?: readonly Source[];
  reference?: readonly Source[];
  derived?: Derived;
  /** How many models are being compared on this test set in one call. */
  models?: number;
}

export interface Gathered {
  evidence: Evidence;
  task: StatedTask;
  notes: Phrase[];
}

export const dataFilesOf = ({ data, model }: ExampleSet): Source[] => [
  ...data.files,
  ...(model.predictions?.source.files ?? []),
];

export const championFilesOf = ({ champion }: Sets): Source[] => [
  ...(champion?.files ?? []),
  ...(champion?.predictor.predictions?.source.files ?? []),
];

/** Fails before the long work if a certificate couldn't list the data. */
export function demandListable(sets: Sets): void {
  const crowded = setsIn(sets).find(({ data }) => data.files.length > inputLimits.subjects);
  if (!crowded) return;
  const most = grouped(inputLimits.subjects);
  refuse(
    "limit",
    `${nameOfData(crowded.data)} are over ${most} files, more than a certificate lists. Pack them into Parquet files.`,
  );
}

function demandFit({ model: { rules } }: Measurement, derived: Derived | undefined): void {
  if (!derived || !rules || isZeroOne(rules.task) === (derived.analysis.dimensionKind !== "pseudo")) return;
  const message = phrase`One example of the certificate's program is not one row of the data. Leave a batch dimension out of ${option("dims")}.`;
  refuse("usage", message, option("dims"));
}

export function renamedIn(sets: Sets): Pick<Evidence, "renamed"> {
  const renamed = setsIn(sets).flatMap(({ model }) => model.run?.features.renamed ?? []);
  const distinct = [...new Map(renamed.map((each) => [each.feature, each])).values()];
  return distinct.length > 0 ? { renamed: distinct } : {};
}

export async function gather(gathering: Gathering): Promise<Gathered> {
  const { plan, sets, setup, subjectsOf, derived, files = [], reference = [], models = 1 } = gathering;
  const { champion, reading } = sets;
  const delta = plan.delta ?? "0.05";
  const keepsIdentities = sets.test !== undefined && sets.train !== undefined;
  const measured = async (
    set: ExampleSet | undefined,
    question: Partial<Parameters<typeof measure>[1]>,
  ): Promise<Measurement | undefined> => {
    const measurement = set && (await measure(set, { plan, setup, keepsIdentities, ...question }, gathering));
    if (measurement) demandFit(measurement, derived);
    return measurement;
  };
  if (sets.test && sets.train)
    demandOtherFiles(await subjectsOf(sets.test.data.files), await subjectsOf(sets.train.data.files));
  const tested = await measured(sets.test, { metrics: plan.metrics, champion });
  const trained = await measured(sets.train, { metrics: [], setup: { ...setup, hasMargin: true } });
  if (tested && trained) demandNoLeak(tested, trained);

  const digestsOf = async (data: readonly Source[], { predictions }: ExampleSet["model"]): Promise<DataSubjects> => ({
    data: await subjectsOf(data),
    predictions: predictions && (await subjectsOf(predictions.source.files)),
  });
  const { runtime, answer, rules } = (tested ?? trained)!.model;
  const evidence: Evidence = { ...(runtime && { runtime }), plan, reading, answer, ...renamedIn(sets) };
  const notes = [...(sets.runner?.notes ?? []), ...[tested, trained].flatMap((each) => (each ? notesOn(each) : []))];
  if (tested) {
    const ofChampion = champion && (await digestsOf(champion.files, champion.predictor));
    evidence.test = testSetOf(tested, {
      plan,
      delta,
      tries: BigInt(Math.max(plan.tries ?? 1, models)),
      files: await digestsOf(tested.set.data.files, tested.set.model),
      champion: ofChampion && { files: ofChampion.data, predictions: ofChampion.predictions },
      overlap: trained && sharedRows(tested, trained),
      notes: plan.metrics ? undefined : notes,
    });
  }
  if (trained) {
    const { data, model } = trained.set;
    const description = { reference: await subjectsOf(reference), ...(await describe(files, reference, gathering)) };
    const proved = derived && { ...derived, fitsProgram: fitsProgram(model, derived.predicate.import) };
    evidence.train = trainingSetOf(
      trained,
      await digestsOf(data.files, model),
      { delta, reading },
      description,
      proved,
    );
    notes.push(
      ...adviceOnTraining(evidence.train, { delta, reading }, derived?.analysis, sets.runner?.isBooster === true),
    );
  }
  return { evidence, task: rules?.task ?? { kind: "graded", output: "grades" }, notes };
}
