/** The 0–1 loss, averaged over an example's positions. */
import { type Phrase, phrase } from "../../checker/base/index.js";
import type { StatedTask } from "../../checker/format/index.js";
import { grouped } from "../base/wording.js";
import type { Column, NumberArray } from "../data/types.js";
import { option } from "../options/table.js";
import { indices } from "../program/shape.js";
import { type Confusion, type Judge, MARGIN } from "./judge.js";
import type { ClassLabels } from "./labels.js";
import { numericLabels } from "./labels.js";

export interface Scoring {
  task: Exclude<StatedTask, { kind: "regression" }>;
  /** A row's scores are [outer, count, inner], with the classes along the middle. A binary task has a count of 1. */
  count: number;
  inner: number;
  /** If set, the answer is class 1 where the last score is above it. */
  threshold: number | undefined;
  /** Whether a near tie counts as wrong. */
  isCautious: boolean;
  labels: ClassLabels;
  column: string;
}

const MOST_CONFUSED = 1024;
const MOST_SPELT = 40;

/** An order of the classes that the rows fit better, found greedily, with the rows that it would get right. */
function bestOrder({ classes, counts }: Confusion): { order: string[]; right: number } {
  const cells = counts.flatMap((row, truth) =>
    row.flatMap((count, answer) => (count > 0 ? [{ truth, answer, count }] : [])),
  );
  const [truths, unused] = [new Map<number, number>(), new Set(classes.keys())];
  let right = 0;
  for (const { truth, answer, count } of cells.sort((a, b) => b.count - a.count)) {
    if (truths.has(answer) || !unused.delete(truth)) continue;
    truths.set(answer, truth);
    right += count;
  }
  const rest = [...unused];
  return { order: classes.map((_, answer) => classes[truths.get(answer) ?? rest.shift()!]!), right };
}

export class Classification implements Judge {
  readonly task: Scoring["task"];
  readonly classes?: readonly string[];
  private readonly classCount: number;
  /** How often each class is the label, at each position. */
  private readonly frequencies: Float64Array;
  private readonly confused?: Float64Array;
  private rows = 0;
  private nearTies = 0;
  private undecided = 0;

  constructor(private readonly scoring: Scoring) {
    const { task, count, labels } = scoring;
    this.task = task;
    this.classCount = Math.max(count, 2);
    this.frequencies = new Float64Array(task.positions * this.classCount);
    if (task.positions > 1) return;
    this.classes = labels.classes;
    if (this.classCount <= MOST_CONFUSED) this.confused = new Float64Array(this.classCount ** 2);
  }

  labelsOf(column: Column): NumberArray {
    if (column.kind === "numbers") return numericLabels(column, this.scoring.column, this.classCount);
    return this.scoring.labels.placesOf(column as Extract<Column, { kind: "texts" }>);
  }

  lossesOf(scores: Float32Array | Float64Array, labels: NumberArray, rows: number, answers?: Int32Array): Float64Array {
    const { count, inner } = this.scoring;
    const { positions } = this.task;
    const losses = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      let wrong = 0;
      for (let position = 0; position < positions; position++) {
        const truth = labels[row * positions + position]!;
        const start = (row * positions + position - (position % inner)) * count + (position % inner);
        const answer = answers?.[row * positions + position] ?? this.answerAt(scores, start, truth);
        if (answer !== truth) wrong++;
        this.frequencies[position * this.classCount + truth]!++;
        if (this.confused) this.confused[truth * this.classCount + answer]!++;
      }
      losses[row] = wrong / positions;
    }
    this.rows += rows;
    return losses;
  }

  finish(): ReturnType<Judge["finish"]> {
    const { classCount, frequencies, confused, rows, classes } = this;
    const { positions } = this.task;
    const commonest = indices(positions).map((position) =>
      frequencies.subarray(position * classCount, (position + 1) * classCount).reduce((a, b) => Math.max(a, b)),
    );
    const baseline = 1 - commonest.reduce((sum, count) => sum + count, 0) / (rows * positions);
    const notes: Phrase[] =
      this.undecided > 0
        ? [
            `The model's scores were NaN ${grouped(this.undecided)} times, each of which counts as wrong. Are values missing?`,
          ]
        : [];
    if (!confused) return { baseline, notes };
    const counts = indices(classCount).map((truth) =>
      Array.from(confused.subarray(truth * classCount, (truth + 1) * classCount)),
    );
    const confusion = { classes: classes!, counts, nearTies: this.nearTies + this.undecided };
    const errors = rows - counts.reduce((sum, row, truth) => sum + row[truth]!, 0);
    const { order, right } = bestOrder(confusion);
    if (this.undecided < errors / 2 && rows - right < 0.6 * errors && errors - (rows - right) > 0.05 * rows) {
      const shown = order.length > MOST_SPELT ? [...order.slice(0, MOST_SPELT), "…"] : order;
      notes.push(
        phrase`Warning: the classes may be in another order. With ${option("classes", shown.join(","))}, only ${grouped(rows - right)} of these rows would be wrong, not ${grouped(errors)}.`,
      );
    }
    return { baseline, confusion, notes };
  }

  /** The class that is answered. Where the truth doesn't win clearly enough, that is its strongest rival. */
  private answerAt(scores: Float32Array | Float64Array, start: number, truth: number): number {
    const { count, inner, threshold, isCautious } = this.scoring;
    let rival = truth === 0 ? 1 : 0;
    let own = scores[start + (count - 1) * inner]!;
    let lead = truth === 1 ? own - threshold! : threshold! - own;
    let isClose = false;
    if (threshold === undefined) {
      own = scores[start + truth * inner]!;
      let [best, next] = [-Infinity, -Infinity];
      for (let other = 0; other < count; other++) {
        const score = scores[start + other * inner]!;
        if (other === truth) continue;
        next = Math.max(next, Math.min(best, score));
        if (score > best) rival = other;
        best = Math.max(best, score);
      }
      lead = own === best ? 0 : own - best;
      isClose = lead <= 0 && best - next <= 2 * MARGIN * Math.max(1, Math.abs(best));
    }
    const margin = MARGIN * Math.max(1, Math.abs(own));
    if (Number.isNaN(lead)) this.undecided++;
    else if (isClose || Math.abs(lead) <= 2 * margin) this.nearTies++;
    const wins = isCautious ? lead > margin : lead > 0 || (lead === 0 && truth < rival);
    return wins ? truth : rival;
  }
}
