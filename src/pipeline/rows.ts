/** Opens a model to be run and its data to be read, and closes both whatever happens. */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import type { Watch } from "../../checker/base/index.js";
import type { Reading } from "../../checker/format/index.js";
import { openData } from "../data/index.js";
import { loadModel, NO_OPTIONS } from "../import/index.js";
import { demandColumn, findColumn } from "../measure/names.js";
import { type DataPlan, planData } from "../measure/plan.js";
import type { Judging } from "../measure/task.js";
import { givenKind, planTask, type TaskChoice } from "../model/task.js";
import { option } from "../options/table.js";
import { openRunner } from "../runtime/index.js";
import type { Runner, RunOptions } from "../runtime/types.js";
import type { Origin } from "./import.js";
import { attempt, type Stage, stage } from "./stage.js";
import { withTrials } from "./trials.js";

export interface RowsRequest extends Watch, Pick<RunOptions, "python" | "runtime"> {
  reading: Reading;
  /** Each is planned with the reading that the ones before it came to. */
  sets: readonly { path: string; label?: string; by?: readonly string[]; predictions?: string }[];
}

export interface Rows {
  runner: Runner;
  /** One for each set. */
  plans: DataPlan[];
  /** With any column that was set aside. */
  reading: Reading;
}

async function planAll(runner: Runner, request: RowsRequest, plans: DataPlan[]): Promise<Rows> {
  let { reading } = request;
  for (const { path, predictions, ...set } of request.sets) {
    const [data, scores] = [
      await openData(path, reading),
      predictions === undefined ? undefined : await openData(predictions, reading),
    ];
    plans.push(await planData(runner, { ...set, data, reading, predictions: scores }));
    reading = plans.at(-1)!.reading;
  }
  return { runner, plans, reading };
}

/** A column that is dropped need not be in every set, but one that is in none is a slip. */
export function demandDropped({ plans }: Rows, drop: readonly string[] = []): void {
  for (const name of drop) {
    if (plans.every(({ data }) => findColumn(data, name) === undefined))
      demandColumn(plans[0]!.data, name, option("drop"));
  }
}

export function withRows<T>({ model, options }: Origin, request: RowsRequest, use: (rows: Rows) => Stage<T>): Stage<T> {
  const {
    reading: { output, dims },
    python,
    runtime,
  } = request;
  return TE.bracket(
    TE.right([] as DataPlan[]),
    (plans) =>
      pipe(
        stage(request, () =>
          openRunner(model, { base: options.base, name: options.name, output, dims, python, runtime }),
        ),
        TE.flatMap((runner) => stage(request, () => planAll(runner, request, plans))),
        TE.flatMap(use),
      ),
    (plans) =>
      stage({}, async () => {
        for (const { run } of plans) await run?.session.close();
      }),
  );
}

/** Whether a score is a probability shows only in its range, which takes an import. */
function thresholdOf({ model }: Origin, { threshold, output }: Runner): number {
  if (threshold.isCertain) return threshold.value;
  const planned = attempt(
    () =>
      planTask(
        withTrials({ options: NO_OPTIONS }, (trial) => loadModel(model, trial)),
        { task: "binary", output },
      ).task,
  );
  return planned._tag === "Right" && planned.right.kind === "binary"
    ? Number(planned.right.threshold)
    : threshold.value;
}

export function judgingOf(origin: Origin, runner: Runner, choice: TaskChoice, isCautious: boolean): Judging {
  const { classAxis, loss, scale } = choice;
  const threshold = (): number => thresholdOf(origin, runner);
  return {
    output: runner.output,
    kind: givenKind(choice) ?? runner.task,
    classAxis,
    loss,
    scale,
    threshold,
    isCautious,
  };
}
