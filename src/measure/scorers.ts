/** Where a batch's scores come from: the model, or a file of predictions. */
import { randomInt } from "node:crypto";
import { type Phrase, phrase } from "../../checker/base/index.js";
import type { Evidence } from "../../checker/format/index.js";
import { Refusal, refuse } from "../base/errors.js";
import type { Batch, Texts } from "../data/types.js";
import { option } from "../options/table.js";
import { indices, sizeOf } from "../program/shape.js";
import { pickRows, RowFault, relativeDifference, rowOf } from "../runtime/rows.js";
import type { Input, Scores, Session } from "../runtime/types.js";
import type { DataPlan } from "./plan.js";
import { Predictions } from "./predictions.js";

export interface Scorer {
  runtime: Evidence["runtime"];
  /** The batch's last column is the id, where predictions are matched by one. */
  scoresOf(inputs: readonly Input[], batch: Batch): Promise<Scores>;
  /** Called after the last row. `rerun` counts the rows of predictions that were run again here. */
  finish(): Promise<{ rerun?: number; notes: Phrase[] }>;
  close(): Promise<void>;
}

async function scoreRows(session: Session, inputs: readonly Input[], rows: readonly number[]): Promise<Scores> {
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
async function scoreShuffled(session: Session, inputs: readonly Input[], rows: number): Promise<Scores> {
  const order = indices(rows);
  for (let last = rows - 1; last > 0; last--) {
    const other = randomInt(last + 1);
    [order[last], order[other]] = [order[other]!, order[last]!];
  }
  const scores = await scoreRows(session, inputs, order);
  const values = new Float64Array(scores.values.length);
  for (const [place, row] of order.entries()) values.set(rowOf(scores, place), row * sizeOf(scores.shape));
  const answers = scores.answers?.map((_, row) => scores.answers![order.indexOf(row)]!);
  return { shape: scores.shape, values, answers };
}

export async function modelScorer(session: Session, shuffles: boolean): Promise<Scorer> {
  return {
    runtime: await session.start(),
    scoresOf: (inputs, { rows }) => (shuffles ? scoreShuffled(session, inputs, rows) : session.score(inputs, rows)),
    finish: async () => ({ notes: [] }),
    close: async () => {},
  };
}

/** A GPU's arithmetic may differ by this much. An audit, which runs the model itself, allows only the signer's margin. */
const SAME_ELSEWHERE = 0.02;
const RERUN = { first: 32, later: 2, inAll: 256 };

export async function predictionScorer({ data, predictions, run, reading, classes }: DataPlan): Promise<Scorer> {
  const { source, ids } = predictions!;
  const given = new Predictions(data, source, ids?.[1], reading.classes ?? classes);
  let whyNot = "the data doesn't hold the model's inputs";
  const session = await run?.session.start().then(
    () => run.session,
    (error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      whyNot = "the model can't be run on this machine";
    },
  );
  let [rerun, shape] = [0, undefined as Scores["shape"] | undefined];

  async function compare(inputs: readonly Input[], batch: Batch, scores: Scores): Promise<void> {
    const count = Math.min(rerun === 0 ? RERUN.first : RERUN.later, batch.rows);
    const rows = indices(count).map((index) => Math.floor(((index + 0.5) * batch.rows) / count));
    const own = await scoreRows(session!, inputs, rows);
    for (const [place, row] of rows.entries()) {
      if (relativeDifference(rowOf(own, place), rowOf(scores, row)) <= SAME_ELSEWHERE) continue;
      const [here, there] = [rowOf(own, place), rowOf(scores, row)].map((values) =>
        Array.from(values.subarray(0, 6), (value) => Number(value.toPrecision(4))).join(", "),
      );
      const message = phrase`${batch.placeOf(row)}: the model gives [${here!}], and ${option("predictions")} has [${there!}]. They must be this model's own scores, all of them and as it gives them, and match the rows by an id or by their order.`;
      refuse("recount", message, option("predictions"));
    }
    [rerun, shape] = [rerun + count, own.shape];
  }

  return {
    runtime: { name: "predictions", version: "" },
    async scoresOf(inputs, batch) {
      const scores = await given.scoresOf(batch.rows, ids && (batch.columns.at(-1) as Texts));
      if (session && rerun < RERUN.inAll) await compare(inputs, batch, scores);
      return { ...scores, shape: shape ?? scores.shape };
    },
    async finish() {
      await given.demandAllTaken();
      const matched = ids ? `by "${source.columns[ids[1]]!.name}"` : "by their order, as the files share no id";
      return {
        rerun,
        notes: [
          `The predictions were matched to the rows ${matched}.`,
          ...(session ? [] : [`No row was run again, since ${whyNot}.`]),
        ],
      };
    },
    close: () => given.close(),
  };
}
