/** From rows to the evidence that a certificate holds. */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { type Phrase, phrase } from "../../checker/base/index.js";
import { type Evidence, inputLimits, type StatedTask, type Subject } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import { grouped } from "../base/wording.js";
import type { Hashing } from "../certificate/subjects.js";
import { adviceOnTraining } from "../claims/advice.js";
import { wantedOf } from "../claims/claims.js";
import { describe } from "../claims/describe/index.js";
import { type DataSubjects, testSetOf, trainingSetOf } from "../claims/guarantees.js";
import { overlapOf } from "../measure/fingerprints.js";
import { isZeroOne, type Measurement, measure } from "../measure/measure.js";
import { nameOfData } from "../measure/names.js";
import { type DataPlan, fitsProgram } from "../measure/plan.js";
import { readingOf } from "../measure/reading.js";
import type { Judging } from "../measure/task.js";
import type { AnyCertifyOptions } from "../options/calls.js";
import { EVIDENCE, EVIDENCE_ONLY, option } from "../options/table.js";
import type { Derived } from "./derive.js";
import type { Origin } from "./import.js";
import { referenceFiles } from "./reference.js";
import type { Rows, RowsRequest } from "./rows.js";
import { type Stage, stage } from "./stage.js";

type Name = keyof typeof EVIDENCE | keyof typeof EVIDENCE_ONLY;

/** The test set and then the training set, of those that are given. Undefined if neither is. */
export function rowsRequestOf(options: AnyCertifyOptions, origin: Origin): RowsRequest | undefined {
  const { test, train, label, by, predictions } = options;
  const demand = (name: Name, holds: boolean, needs: Phrase): void => {
    if (options[name] !== undefined && options[name] !== false && !holds)
      refuse("usage", phrase`${option(name)} needs ${needs}.`, option(name));
  };
  const either = phrase`${option("test")} or ${option("train")}`;
  for (const name of Object.keys({ ...EVIDENCE, ...EVIDENCE_ONLY }) as Name[])
    demand(name, (test ?? train) !== undefined, either);
  demand("reference", train !== undefined, option("train"));
  demand("tries", test !== undefined, option("test"));
  demand("predictions", test === undefined || train === undefined, phrase`just one of ${either}`);
  const sets = [test, train].flatMap((path) => (path === undefined ? [] : [{ path, label, predictions }]));
  if (sets.length === 0) return undefined;
  const reading = readingOf({ ...options, dims: origin.options.dims });
  return { ...options, reading, sets: [{ ...sets[0]!, by }, ...sets.slice(1)] };
}

export interface Gathering {
  rows: Rows;
  judging: Judging;
  /** The model's, which are the subjects. */
  files: readonly Source[];
  reference: readonly Source[];
  derived?: Derived;
  hashing: Hashing;
  options: AnyCertifyOptions;
}

export interface Gathered {
  evidence: Evidence;
  task: StatedTask;
  notes: Phrase[];
}

export const dataFilesOf = ({ data, predictions }: DataPlan): Source[] => [
  ...data.files,
  ...(predictions?.source.files ?? []),
];

/** Fails before the long work if a certificate couldn't list the data. Gives the reference's files. */
export function prepare({ plans }: Rows, { reference }: AnyCertifyOptions): Source[] {
  const crowded = plans.find(({ data }) => data.files.length > inputLimits.subjects);
  if (crowded) {
    refuse(
      "limit",
      `${nameOfData(crowded.data)} are over ${grouped(inputLimits.subjects)} files, more than a certificate lists. Pack them into Parquet files.`,
    );
  }
  return referenceFiles(reference);
}

function demandFit(measured: Measurement, derived: Derived | undefined): void {
  if (!derived || isZeroOne(measured.task) === (derived.analysis.dimensionKind !== "pseudo")) return;
  const message = phrase`One example of the certificate's program is not one row of the data. Leave a batch dimension out of ${option("dims")}.`;
  refuse("usage", message, option("dims"));
}

async function assemble(
  { rows, files, reference, derived, hashing, options }: Gathering,
  all: readonly Measurement[],
): Promise<Gathered> {
  const [tested, trained] = options.test === undefined ? [undefined, all[0]] : all;
  const confidence = { delta: wantedOf(options).delta, reading: rows.reading };
  const subjectsOf = async ({ plan: { data, predictions } }: Measurement): Promise<DataSubjects> => ({
    data: await hashing.subjects(data.files),
    predictions: predictions && (await hashing.subjects(predictions.source.files)),
  });
  const evidence: Evidence = { runtime: all[0]!.runtime, reading: rows.reading };
  const notes = all.flatMap((measured) => measured.notes);
  if (tested) {
    const overlap = trained && overlapOf(tested.fingerprints, trained.fingerprints);
    evidence.test = testSetOf(tested, await subjectsOf(tested), confidence, BigInt(options.tries ?? 1), overlap);
  }
  if (trained) {
    const listed: Subject[] = await hashing.subjects(reference);
    const description = { reference: listed, ...(await describe(files, reference, options)) };
    const proved = derived && { ...derived, fitsProgram: fitsProgram(trained.plan, derived.predicate.import) };
    evidence.train = trainingSetOf(trained, await subjectsOf(trained), confidence, description, proved);
    notes.push(...adviceOnTraining(evidence.train, confidence, derived?.analysis, rows.runner.isBooster === true));
  }
  return { evidence, task: all[0]!.task, notes };
}

export function gather(gathering: Gathering): Stage<Gathered> {
  const { rows, judging, derived, options } = gathering;
  const measured = (plan: DataPlan): Stage<Measurement> =>
    pipe(
      stage(options, () => measure(plan, judging, options)),
      TE.tap((measurement) => stage(options, () => demandFit(measurement, derived))),
    );
  return pipe(
    TE.traverseSeqArray(measured)(rows.plans),
    TE.flatMap((all) => stage(options, () => assemble(gathering, all))),
  );
}
