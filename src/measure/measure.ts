/** Runs every row, and counts. */
import { type Phrase, phrase, type Watch } from "../../checker/base/index.js";
import type { Evidence, StatedTask } from "../../checker/format/index.js";
import { refuse, stopIfAborted } from "../base/errors.js";
import { grouped, quoted } from "../base/wording.js";
import type { Batch, Texts, Wanted } from "../data/types.js";
import { type Shape, sizeOf } from "../program/shape.js";
import { demandOneShape } from "../runtime/batching.js";
import { RowFault } from "../runtime/rows.js";
import type { Input } from "../runtime/types.js";
import { duplicatesIn, Fingerprints } from "./fingerprints.js";
import { InputFiller } from "./inputs.js";
import type { Confusion, Judge } from "./judge.js";
import { nameOfData } from "./names.js";
import { type Count, type PartCount, Parts } from "./parts.js";
import type { DataPlan } from "./plan.js";
import { modelScorer, predictionScorer } from "./scorers.js";
import { smallBatches } from "./slices.js";
import { type Judging, judgeFor } from "./task.js";

export interface Measurement extends Count {
  plan: DataPlan;
  task: StatedTask;
  runtime: Evidence["runtime"];
  parts: PartCount[];
  baseline: number;
  confusion?: Confusion;
  duplicates: number;
  /** Of every row, sorted. */
  fingerprints: Float64Array;
  /** How many rows of predictions were run again. */
  rerun?: number;
  /** The first rows as the model took them, for a second opinion. */
  first: { inputs: readonly Input[]; rows: number };
  notes: Phrase[];
}

export const isZeroOne = (task: StatedTask): boolean => task.kind !== "regression" && task.positions === 1;

/** The features, then the label, the parts' columns, and any id. */
function wantedOf({ data, run, label, by, predictions }: DataPlan, isRegression: boolean): Wanted[] {
  const isNumeric = isRegression || sizeOf(data.columns[label]!.shape ?? []) > 1;
  const texts = [...by, ...(predictions?.ids?.slice(0, 1) ?? [])].map((index): Wanted => ({ index, kind: "texts" }));
  return [...(run?.features.wanted ?? []), { index: label, kind: isNumeric ? "numbers" : "texts" }, ...texts];
}

export function locating<T>(batch: Batch, work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => {
    if (!(error instanceof RowFault)) throw error;
    const place = `${batch.placeOf(error.row)}${error.column === undefined ? "" : `, column ${quoted(error.column)}`}`;
    return refuse("unreadable", phrase`${place}: ${error.fault}.`, place);
  });
}

async function countRows(plan: DataPlan, judging: Judging, { onProgress, signal }: Watch): Promise<Measurement> {
  const { data, run, label, by, reading, classes } = plan;
  const wanted = wantedOf(plan, judging.kind === "regression");
  const labelAt = run?.features.wanted.length ?? 0;
  const filler =
    run &&
    new InputFiller(
      run.features,
      wanted.map(({ index }) => data.columns[index]!.name),
      reading.missing === undefined ? undefined : Number(reading.missing),
    );
  const scorer = plan.predictions
    ? await predictionScorer(plan)
    : await modelScorer(run!.session, judging.shuffles === true);
  const [parts, fingerprints] = [new Parts(by.map((index) => data.columns[index]!.name)), new Fingerprints()];
  const notes: Phrase[] = [...(run?.features.notes ?? [])];
  const whole: Count = { examples: 0, total: 0 };
  let begun: { judge: Judge; shape: Shape; first: Measurement["first"] } | undefined;

  async function count(batch: Batch): Promise<void> {
    const { rows, columns } = batch;
    const inputs = filler?.inputsOf(columns, rows) ?? [];
    const scores = await scorer.scoresOf(inputs, batch);
    const { shape } = scores;
    begun ??= {
      judge: judgeFor(judging, { reading, column: data.columns[label]!, classes, notes }, shape),
      shape,
      first: { inputs, rows },
    };
    demandOneShape(begun, scores);
    const { judge } = begun;
    const labels = judge.labelsOf(columns[labelAt]!);
    const losses = judge.lossesOf(scores.values, labels, rows, scores.answers);
    // A class is one part, however its label is spelled.
    const partsBy = (index: number, place: number): Pick<Texts, "codes" | "values"> =>
      index === label && judge.classes
        ? { codes: labels as Int32Array, values: judge.classes }
        : (columns[labelAt + 1 + place] as Texts);
    parts.add(by.map(partsBy), losses);
    if (run) fingerprints.add(inputs, labels, rows);
    whole.examples += rows;
    for (let row = 0; row < rows; row++) whole.total += losses[row]!;
  }

  try {
    for await (const batch of smallBatches(data.batches(wanted), run?.features.form.kind)) {
      stopIfAborted(signal);
      await locating(batch, () => count(batch));
      onProgress?.({
        done: Math.min(batch.share, 0.999),
        total: 1,
        activity: `${grouped(whole.examples)} rows of ${nameOfData(data)}`,
      });
    }
    if (!begun) refuse("unreadable", `${nameOfData(data)} has no rows.`, data.files[0]!.name);
    const [{ rerun, notes: scored }, judged] = [await scorer.finish(), begun.judge.finish()];
    const sorted = fingerprints.sorted();
    notes.push(...data.notes, ...(filler?.notes ?? []), ...scored, ...judged.notes);
    const { judge, first } = begun;
    return {
      ...whole,
      ...judged,
      plan,
      task: judge.task,
      runtime: scorer.runtime,
      parts: parts.counts(),
      duplicates: duplicatesIn(sorted),
      fingerprints: sorted,
      rerun,
      first,
      notes,
    };
  } finally {
    onProgress?.({ done: 1, total: 1, activity: "" });
    await scorer.close();
  }
}

/** The caller closes the plan's session. An audit, which isn't cautious, also takes the rows in an order of its own. */
export async function measure(plan: DataPlan, judging: Judging, watch: Watch): Promise<Measurement> {
  const measured = await countRows(plan, judging, watch);
  return plan.run?.session.hasRetracted?.() && !plan.predictions ? countRows(plan, judging, watch) : measured;
}
