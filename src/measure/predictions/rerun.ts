/** Compares predictions with the model's own outputs on a few rows, by what the difference would do to the loss. */
import { type Mention, phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import type { Batch, NumberArray } from "../../data/types.js";
import { relativeDifference, rowOf } from "../../runtime/rows.js";
import type { Scores } from "../../runtime/types.js";
import type { Outputs, TaskRules } from "../task-rules.js";

export interface Rerun {
  /** The batch's rows that were run again, and what the model gave for them. */
  rows: readonly number[];
  own: Scores;
  /** `given` and `labels` are for the whole batch. */
  given: Outputs;
  labels: NumberArray | undefined;
  /** A row's scores on the scale that the file has them on, where a logit that is far out says nothing. */
  asSaved(scores: NumberArray): NumberArray;
  rules: TaskRules;
  batch: Batch;
  option: Mention;
}

/** A GPU's arithmetic may move a score by this share of its size, so long as no answer changes. */
const SAME_SCORES = 0.02;
/** A regression's predictions may move its mean error by this share of it, beyond the rounding of single precision. */
const SAME_ERRORS = 0.01;
const ROUNDING = 1e-6;

const sliceOf = <T extends NumberArray>(values: T, rows: number, row: number): T =>
  values.subarray((row * values.length) / rows, ((row + 1) * values.length) / rows) as T;

/** The row that moved the most, if together they moved enough to matter beside the errors. */
function movedNumber({ rows, own, given, labels, batch }: Rerun): number {
  let allowed = 0;
  const moves = rows.map((row, place) => {
    const theirs = sliceOf(given.values!, batch.rows, row);
    const truth = labels && sliceOf(labels, batch.rows, row);
    let moved = 0;
    for (const [at, value] of rowOf(own, place).entries()) {
      if (!Number.isFinite(value)) continue;
      moved += Math.abs(value - theirs[at]!);
      allowed += ROUNDING * Math.abs(value) + SAME_ERRORS * Math.abs(value - (truth?.[at % truth.length] ?? value));
    }
    return moved;
  });
  return moves.reduce((sum, moved) => sum + moved, 0) > allowed ? moves.indexOf(Math.max(...moves)) : -1;
}

function changedAnswer({ rows, own, given, rules, batch }: Rerun): number {
  return rows.findIndex((row, place) => {
    const ours = rules.answersOf!({
      shape: own.shape,
      values: rowOf(own, place),
      answers: own.answers && sliceOf(own.answers, rows.length, place),
    });
    const theirs = rules.answersOf!({
      shape: given.shape,
      values: given.values && sliceOf(given.values, batch.rows, row),
      answers: given.answers && sliceOf(given.answers, batch.rows, row),
    });
    return !ours.isNearTie && ours.answers.some((answer, position) => answer !== theirs.answers[position]);
  });
}

export function demandSameEffect(rerun: Rerun): void {
  const { rows, own, given, asSaved, rules, batch, option } = rerun;
  const ours = (place: number): NumberArray => asSaved(rowOf(own, place));
  const theirs = (place: number): NumberArray =>
    asSaved(sliceOf(given.values ?? given.answers!, batch.rows, rows[place]!));
  const isFar = (_: number, place: number): boolean => relativeDifference(ours(place), theirs(place)) > SAME_SCORES;
  const far = given.values ? rows.findIndex(isFar) : -1;
  const place = far >= 0 ? far : rules.answersOf ? changedAnswer(rerun) : movedNumber(rerun);
  if (place < 0) return;
  const shown = (values: NumberArray): string =>
    `[${Array.from(values.subarray(0, 6), (value) => Number(value.toPrecision(7))).join(", ")}]`;
  const has = given.values ? shown(theirs(place)) : `the answer "${rules.classes?.[theirs(place)[0]!]}"`;
  const label = own.answers && far < 0 ? ` with the label "${rules.classes?.[own.answers[place]!]}"` : "";
  const message = phrase`${batch.placeOf(rows[place]!)}: the model gives ${shown(ours(place))}${label}, and ${option} has ${has}. They must be this model's own outputs, all of them, as it gives them and in its precision, and match the rows by an id or by their order. A label of its own goes in a column named "prediction".`;
  refuse("recount", message, option);
}
