/** Where a batch's outputs come from: the model, or a file of predictions. */
import { randomInt } from "node:crypto";
import type { Phrase } from "../../checker/base/index.js";
import type { Evidence } from "../../checker/format/index.js";
import type { Batch, NumberArray, Texts } from "../data/types.js";
import { indices, sizeOf } from "../program/shape.js";
import { pickRows, RowFault, rowOf } from "../runtime/rows.js";
import type { Input, Scores, Session } from "../runtime/types.js";
import type { Outputs, TaskRules } from "./task-rules.js";

/** A batch, with what was made of its columns. */
export interface Rows {
  batch: Batch;
  inputs: readonly Input[];
  /** Where predictions are matched by an id. */
  ids?: Texts;
  /** A column that the predictions have a copy of. */
  copy?: Texts;
}

export interface Scorer {
  /** Absent where no model was run for the outputs. */
  runtime?: Evidence["runtime"];
  outputsOf(rows: Rows): Promise<Outputs>;
  /** Refuses outputs that can't be the model's own, once it is known what they are taken to mean. */
  confirm?(rows: Rows, outputs: Outputs, rules: TaskRules, labels: NumberArray | undefined): Promise<void>;
  /** Called after the last row. `rerun` counts the rows of predictions that were run again here. */
  finish(): Promise<{ rerun?: number; notes: Phrase[] }>;
  close(): Promise<void>;
}

/** `count` of the rows, each at most once, in a random order. */
export function randomRows(rows: number, count = rows): number[] {
  const order = indices(rows);
  for (let place = 0; place < count; place++) {
    const other = randomInt(place, rows);
    [order[place], order[other]] = [order[other]!, order[place]!];
  }
  return order.slice(0, count);
}

export async function scoreRows(session: Session, inputs: readonly Input[], rows: readonly number[]): Promise<Scores> {
  try {
    return await session.score(
      inputs.map((input) => pickRows(input, rows)),
      rows.length,
    );
  } catch (error) {
    throw error instanceof RowFault ? new RowFault(rows[error.row]!, error.fault, error.column) : error;
  }
}

/** A model that leans on the order of its rows, or on their neighbours, then gives another count. */
async function scoreShuffled(session: Session, { inputs, batch: { rows } }: Rows): Promise<Scores> {
  const order = randomRows(rows);
  const scores = await scoreRows(session, inputs, order);
  const values = new Float64Array(scores.values.length);
  const answers = scores.answers?.slice();
  const each = (answers?.length ?? 0) / rows;
  for (const [place, row] of order.entries()) {
    values.set(rowOf(scores, place), row * sizeOf(scores.shape));
    answers?.set(scores.answers!.subarray(place * each, (place + 1) * each), row * each);
  }
  return { shape: scores.shape, values, answers };
}

export async function modelScorer(session: Session, shuffles: boolean): Promise<Scorer> {
  return {
    runtime: await session.start(),
    outputsOf: (rows) => (shuffles ? scoreShuffled(session, rows) : session.score(rows.inputs, rows.batch.rows)),
    finish: async () => ({ notes: [] }),
    close: async () => {},
  };
}
