/** Measures a model on data, as `certify` would, and signs nothing. */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { type Phrase, phrase } from "../../checker/base/index.js";
import type { Subject } from "../../checker/format/index.js";
import { type Summary, summariseTest, type TestSummary } from "../../checker/verdict/index.js";
import { rejected } from "../base/errors.js";
import type { Source } from "../base/source.js";
import type { EvaluateOptions } from "../options/calls.js";
import { option } from "../options/table.js";
import { type Gathered, gather } from "./evidence.js";
import { localise } from "./hub.js";
import type { GivenModel } from "./import.js";
import { planned } from "./planned.js";
import { demandDropped, setupOf, withSets } from "./sets.js";
import { type Stage, stage } from "./stage.js";
import { unopenedFiles } from "./unopened.js";

export interface Evaluated
  extends Pick<
    Summary,
    "task" | "output" | "loss" | "scale" | "delta" | "runtime" | "reading" | "answer" | "renamed" | "plan" | "unopened"
  > {
  test: TestSummary;
  notes: readonly Phrase[];
}

/** Nothing is signed, so nothing need be hashed. */
const unhashed = async (files: readonly Source[]): Promise<Subject[]> =>
  files.map(({ name, size }) => ({ name, digest: { sha256: "" }, annotations: { size: String(size) } }));

function summarise({ evidence, task, notes }: Gathered): Evaluated {
  const { runtime, reading, answer, renamed, plan } = evidence;
  const delta = plan.delta ?? "0.05";
  const loss =
    task.kind === "regression"
      ? { loss: task.loss, scale: task.scale }
      : { loss: task.kind === "graded" ? null : "zero-one" };
  const test = summariseTest(evidence, delta, { keyid: null, met: [] });
  return { task: task.kind, output: task.output, ...loss, delta, runtime, reading, answer, renamed, plan, test, notes };
}

function evaluateLocal(model: GivenModel, given: EvaluateOptions): Stage<Evaluated> {
  if (given.data === undefined)
    return TE.left(rejected("usage", phrase`Give the labelled rows with ${option("data")}.`, option("data")));
  const opens = given.evidenceOnly ? "never" : "if it runs";
  return pipe(
    stage(given, () => planned(model, given)),
    TE.flatMap(({ plan, options, origin }) =>
      withSets({ ...options, origin, plan, choice: options, test: given.data, opens, opensChampion: opens }, (sets) =>
        stage(options, async () => {
          demandDropped(sets, plan);
          // A slip in the model's path must not pass for a model that can't be run.
          if (!sets.runner) unopenedFiles(origin.model);
          const setup = setupOf(origin.model, sets.runner, { ...options, task: sets.kind });
          const { signal, onProgress } = options;
          const evaluated = summarise(await gather({ plan, sets, setup, subjectsOf: unhashed, signal, onProgress }));
          return sets.runner ? evaluated : { ...evaluated, unopened: true as const };
        }),
      ),
    ),
  );
}

export const evaluate = (given: GivenModel, options: EvaluateOptions): Stage<Evaluated> =>
  pipe(
    localise(given, options),
    TE.bind("evaluated", (local) => evaluateLocal(local.model, local.options)),
    TE.map(({ notes, evaluated }) => ({ ...evaluated, notes: [...notes, ...evaluated.notes] })),
  );
