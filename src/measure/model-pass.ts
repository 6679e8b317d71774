/** One pass over a set's rows for one model: its inputs, its outputs, and what is kept of them. */
import type { Phrase, Watch } from "../../checker/base/index.js";
import type { Answer, Caution, Evidence, Metric } from "../../checker/format/index.js";
import { stopIfAborted } from "../base/errors.js";
import { grouped } from "../base/wording.js";
import type { Batch, NumberArray, Texts, Wanted } from "../data/types.js";
import { sizeOf } from "../program/shape.js";
import { demandOneShape } from "../runtime/batching.js";
import { type Columns, givesScores, type Predictor } from "./example-set.js";
import { GradeReader } from "./grades.js";
import { GrowingTable } from "./growing.js";
import { InputFiller } from "./inputs.js";
import { nameOfData } from "./names.js";
import { predictionScorer } from "./predictions/scorer.js";
import type { Outcomes } from "./records.js";
import { locating } from "./row-faults.js";
import { modelScorer, type Rows, type Scorer } from "./scorers.js";
import { Selection } from "./selection.js";
import { smallBatches } from "./slices.js";
import { rulesFor, type TaskSetup } from "./task.js";
import type { Kept, Outputs, TaskRules, Totals } from "./task-rules.js";

export interface Pass {
  columns: Columns;
  predictor: Predictor;
  setup: TaskSetup;
  /** The plan's own, which say how grades are checked. */
  metrics: readonly Metric[];
  /** Called once the task is known, before the second batch. It may refuse. */
  keptFor(rules: TaskRules, hasScores: boolean): Kept;
  /** Reads more columns in the same pass. */
  listen?(selection: Selection): (rows: Rows, labels?: NumberArray, outputs?: Outputs) => void;
  isChampion?: boolean;
  /** An audit takes the rows in an order of its own, and runs no model where it is given predictions. */
  isAudit?: boolean;
}

export interface PassResult {
  rows: number;
  outcomes: Outcomes;
  /** Absent where the rows hold only grades. */
  rules?: TaskRules;
  totals?: Totals;
  answer: Answer;
  runtime?: Evidence["runtime"];
  rerun?: number;
  /** Set if the predictions are a log whose answers were sampled, so that another run gives others. */
  isSampled?: boolean;
  cautions: Caution[];
  notes: Phrase[];
}

export function labelWanted({ data, label }: Columns, { kind }: TaskSetup): Wanted {
  const isNumeric = kind === "regression" || sizeOf(data.columns[label!]!.shape ?? []) > 1;
  return { index: label!, kind: isNumeric ? "numbers" : "texts" };
}

export function fillerFor({ data }: Columns, { run, reading: { missing } }: Predictor): InputFiller {
  const names = run!.features.wanted.map(({ index }) => data.columns[index]!.name);
  return new InputFiller(run!.features, names, missing === undefined ? undefined : Number(missing));
}

function scorerFor({ columns, predictor, setup, isAudit = false }: Pass): Promise<Scorer> {
  return predictor.predictions
    ? predictionScorer(columns, predictor, setup, !isAudit)
    : modelScorer(predictor.run!.session, isAudit);
}

async function passOnce(pass: Pass, { onProgress, signal }: Watch): Promise<PassResult> {
  const { columns, predictor, setup } = pass;
  const { data, label } = columns;
  const { run, runner, predictions } = predictor;
  const selection = new Selection([...(run?.features.wanted ?? [])]);
  const labelAt = label === undefined ? undefined : selection.add(labelWanted(columns, setup));
  const idAt = predictions?.ids && selection.add({ index: predictions.ids[0], kind: "texts" });
  const copyAt = predictions?.copy && selection.add({ index: predictions.copy[0], kind: "texts" });
  const grades = new GradeReader(columns, predictions, pass.metrics, selection, pass.isChampion === true);
  const listener = pass.listen?.(selection);
  const filler = run && fillerFor(columns, predictor);
  const scorer = columns.isScored ? await scorerFor(pass) : undefined;
  const table = new GrowingTable<Outcomes>();
  const notes: Phrase[] = [...(run?.features.notes ?? [])];
  let begun: { rules: TaskRules; kept: Kept; shape: Outputs["shape"] } | undefined;
  let count = 0;

  async function record(batch: Batch): Promise<void> {
    const inputs = filler?.inputsOf(batch.columns, batch.rows) ?? [];
    const textsAt = (place = -1): Texts | undefined => batch.columns[place] as Texts | undefined;
    const rows: Rows = { batch, inputs, ids: textsAt(idAt), copy: textsAt(copyAt) };
    table.append(await grades.gradesOf(batch, rows.ids));
    if (!scorer) return listener?.(rows);
    const outputs = await scorer.outputsOf(rows);
    if (!begun) {
      const rules = rulesFor(
        setup,
        predictor,
        data.columns[label ?? -1],
        { first: outputs, rows: batch.rows },
        pass.isChampion ? [] : notes,
      );
      begun = { rules, kept: pass.keptFor(rules, givesScores(predictor)), shape: outputs.shape };
    }
    demandOneShape(begun, outputs);
    const labels = labelAt === undefined ? undefined : begun.rules.labelsOf(batch.columns[labelAt]!);
    await scorer.confirm?.(rows, outputs, begun.rules, labels);
    table.append(begun.rules.outcomesOf(outputs, labels, batch.rows, begun.kept));
    listener?.(rows, labels, outputs);
  }

  try {
    for await (const batch of smallBatches(data.batches(selection.wanted), run?.features.form.kind)) {
      stopIfAborted(signal);
      await locating(batch, () => record(batch));
      count += batch.rows;
      const activity = `${grouped(count)} rows of ${nameOfData(data)}`;
      onProgress?.({ done: Math.min(batch.share, 0.999), total: 1, activity });
    }
    await grades.finish();
    const scored = await scorer?.finish();
    // What a session met on the few rows that were run again says nothing of the rest.
    const ofSession = (run?.session.takeCautions?.() ?? []).filter(() => !predictions);
    return {
      rows: count,
      outcomes: table.take(),
      rules: begun?.rules,
      totals: begun?.rules.totals(),
      answer: begun?.rules.answer ?? { from: "grades" },
      runtime: scorer?.runtime,
      rerun: predictions && (scored?.rerun ?? 0),
      isSampled: predictions?.source.log?.isSampled,
      cautions: [...(runner?.cautions ?? []), ...(filler?.cautions ?? []), ...ofSession],
      notes: [...notes, ...(pass.isChampion ? [] : data.notes), ...(scored?.notes ?? [])],
    };
  } finally {
    onProgress?.({ done: 1, total: 1, activity: "" });
    await scorer?.close();
    await grades.close();
  }
}

/** The caller closes the session. If scores turn out to depend on their batch, all rows are run again, alone. */
export async function passOver(pass: Pass, watch: Watch): Promise<PassResult> {
  const { run, predictions } = pass.predictor;
  const passed = await passOnce(pass, watch);
  return run?.session.hasRetracted?.() && !predictions ? passOnce(pass, watch) : passed;
}
