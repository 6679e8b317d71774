/** Measures a model on data, as `certify` would, and signs nothing. */

import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { phrase } from "../../checker/base/index.js";
import { summariseTest } from "../../checker/verdict/index.js";
import { rejected } from "../base/errors.js";
import { wantedOf } from "../claims/claims.js";
import { testSetOf } from "../claims/guarantees.js";
import type { Evaluated } from "../measure/evaluated.js";
import { type Measurement, measure } from "../measure/measure.js";
import { readingOf } from "../measure/reading.js";
import type { EvaluateOptions } from "../options/calls.js";
import { option } from "../options/table.js";
import { localise } from "./hub.js";
import { type GivenModel, originOf } from "./import.js";
import { demandDropped, judgingOf, type Rows, withRows } from "./rows.js";
import { type Stage, stage } from "./stage.js";

function summarise(measured: Measurement, { runner, reading }: Rows, options: EvaluateOptions): Evaluated {
  const { task, plan, runtime, rerun } = measured;
  const { delta } = wantedOf(options);
  const test = testSetOf(measured, { data: [] }, { delta, reading }, BigInt(options.tries ?? 1));
  const { checked, predictions, ...summary } = summariseTest(test, { keyid: null, met: [] });
  const namesOf = ({ files }: typeof plan.data): { name: string }[] => files.map(({ name }) => ({ name }));
  return {
    task: task.kind,
    output: task.output,
    ...(task.kind === "regression" ? { lossName: task.loss, scale: task.scale } : { lossName: "zero-one" }),
    delta,
    ...summary,
    data: namesOf(plan.data),
    ...(plan.predictions && { predictions: { data: namesOf(plan.predictions.source), rerun: String(rerun) } }),
    runtime,
    reading,
    notes: [...runner.notes, ...measured.notes],
  };
}

function evaluateLocal(model: GivenModel, options: EvaluateOptions): Stage<Evaluated> {
  const { data, label, by, predictions } = options;
  if (data === undefined)
    return TE.left(rejected("usage", phrase`Give the labelled rows with ${option("data")}.`, option("data")));
  const origin = originOf(model, options);
  const reading = readingOf({ ...options, dims: origin.options.dims });
  return withRows(origin, { ...options, reading, sets: [{ path: data, label, by, predictions }] }, (rows) =>
    pipe(
      stage(options, () => demandDropped(rows, options.drop)),
      TE.flatMap(() =>
        stage(options, () => measure(rows.plans[0]!, judgingOf(origin, rows.runner, options, false), options)),
      ),
      TE.flatMap((measured) => stage(options, () => summarise(measured, rows, options))),
    ),
  );
}

export const evaluate = (given: GivenModel, options: EvaluateOptions): Stage<Evaluated> =>
  pipe(
    localise(given, options),
    TE.bind("evaluated", (local) => evaluateLocal(local.model, local.options)),
    TE.map(({ notes, evaluated }) => ({ ...evaluated, notes: [...notes, ...evaluated.notes] })),
  );
