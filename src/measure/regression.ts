/** The standard losses, as rules/gates.json defines them: each along the last axis, over the scale, and clipped to 1. */
import type { Answer } from "../../checker/format/index.js";
import type { Column, NumberArray, Numbers } from "../data/types.js";
import { indices } from "../program/shape.js";
import { absoluteBaseline, squaredBaseline } from "./baseline.js";
import { Growing } from "./growing.js";
import { numericLabels } from "./labels.js";
import type { Outcomes } from "./records.js";
import { type Outputs, type ScoredTask, sigmoid, type TaskRules, type Totals } from "./task-rules.js";

/** Of the `length` scores from `at` on, and the labels from `labelAt` on. */
type Loss = (
  scores: ArrayLike<number>,
  at: number,
  labels: ArrayLike<number>,
  labelAt: number,
  length: number,
  scale: number,
) => number;

const meanOf =
  (each: (error: number) => number): Loss =>
  (scores, at, labels, labelAt, length, scale) => {
    let sum = 0;
    for (let index = 0; index < length; index++) sum += each((scores[at + index]! - labels[labelAt + index]!) / scale);
    return sum / length;
  };

const overSoftmax =
  (each: (label: number, logShare: number) => number): Loss =>
  (scores, at, labels, labelAt, length, scale) => {
    const own = indices(length).map((index) => scores[at + index]!);
    const most = own.reduce((a, b) => Math.max(a, b));
    const logTotal = most + Math.log(own.reduce((sum, score) => sum + Math.exp(score - most), 0));
    return own.reduce((sum, score, index) => sum + each(labels[labelAt + index]!, score - logTotal), 0) / scale;
  };

export const LOSSES: Readonly<Record<string, Loss>> = {
  squared: meanOf((error) => error * error),
  absolute: meanOf(Math.abs),
  "cross-entropy": overSoftmax((label, logShare) => (label === 0 ? 0 : -label * logShare)),
  kl: overSoftmax((label, logShare) => (label > 0 ? label * (Math.log(label) - logShare) : 0)),
};

/** Rounds of leaving out the labels whose loss is clipped, and taking the mean again. */
const TRIMMINGS = 8;

export interface RegressionSetup {
  task: Extract<ScoredTask, { kind: "regression" }>;
  answer: Answer;
  /** A row has `width` outputs, whose last axis has this `length`. */
  width: number;
  length: number;
  /** Set where two outputs are the ends of an interval for one label. Such rows have no loss. */
  isInterval: boolean;
  column: string;
}

export class Regression implements TaskRules {
  readonly task: RegressionSetup["task"];
  readonly answer: Answer;
  readonly answers: TaskRules["answers"];
  private readonly labels = new Growing<Float64Array>(Float64Array);
  private readonly errors = { count: 0, absolute: 0, squared: 0, over: 0 };
  private readonly loss: Loss;
  private readonly scale: number;

  constructor(private readonly setup: RegressionSetup) {
    this.task = setup.task;
    this.answer = setup.answer;
    this.answers = setup.isInterval ? "interval" : setup.width === 1 ? "number" : "several";
    this.loss = LOSSES[setup.task.loss]!;
    this.scale = Number(setup.task.scale);
  }

  labelsOf(column: Column): NumberArray {
    return numericLabels(column as Numbers, this.setup.column);
  }

  outcomesOf({ values: given }: Outputs, labels: NumberArray | undefined, rows: number): Outcomes {
    const { width, isInterval } = this.setup;
    const values = new Float64Array(given!);
    const isNotFinite = new Int8Array(rows);
    for (let at = 0; at < values.length; at++) {
      if (!Number.isFinite(values[at])) isNotFinite[Math.floor(at / width)] = 1;
      if (this.answer.link) values[at] = sigmoid(values[at]!);
    }
    if (isInterval) {
      const ends = (offset: number): Float64Array => new Float64Array(rows).map((_, row) => values[2 * row + offset]!);
      return { values: ends(0), otherEnds: ends(1), isNotFinite };
    }
    return {
      values: width === 1 ? values : undefined,
      losses: labels && this.tally(values, labels, rows),
      isNotFinite,
    };
  }

  totals(): Totals {
    const { count, absolute, squared, over } = this.errors;
    if (count === 0) return { scale: "unscaled" };
    const labels = this.labels.take();
    const exact = { squared: squaredBaseline, absolute: absoluteBaseline }[this.task.loss];
    const hasResiduals = exact !== undefined && Number.isFinite(squared);
    return {
      baseline: this.setup.width === 1 && exact ? exact(labels.sort(), this.scale) : this.searchedBaseline(labels),
      residuals: hasResiduals ? { mae: absolute / count, rmse: Math.sqrt(squared / count), over } : undefined,
      scale: "unscaled",
    };
  }

  /** Sums the errors as they are, and gives each row's loss, which is capped. */
  private tally(values: Float64Array, labels: NumberArray, rows: number): Float64Array {
    const { errors, scale } = this;
    const { width } = this.setup;
    const losses = new Float64Array(rows);
    this.labels.append(new Float64Array(labels));
    for (let row = 0; row < rows; row++) {
      let worst = 0;
      for (let at = row * width; at < (row + 1) * width; at++) {
        const error = Math.abs(values[at]! - labels[at]!);
        errors.absolute += error;
        errors.squared += error * error;
        worst = Math.max(worst, error);
      }
      if (worst > scale) errors.over++;
      losses[row] = this.lossAt(values, row * width, labels, row * width);
    }
    errors.count += values.length;
    return losses;
  }

  private lossAt(scores: ArrayLike<number>, at: number, labels: ArrayLike<number>, labelAt: number): number {
    const { width, length } = this.setup;
    let sum = 0;
    for (let start = 0; start < width; start += length) {
      const loss = this.loss(scores, at + start, labels, labelAt + start, length, this.scale);
      sum += Number.isNaN(loss) ? 1 : Math.min(1, Math.max(0, loss));
    }
    return (sum * length) / width;
  }

  /** With several labels a row, the best of the median and of some trimmed means stands in for the best constant. */
  private searchedBaseline(labels: Float64Array): number {
    const { width } = this.setup;
    const rows = indices(labels.length / width);
    const isShare = this.task.loss === "cross-entropy" || this.task.loss === "kl";
    const lossesOf = (centre: readonly number[]): number[] => {
      const answer = isShare ? centre.map(Math.log) : centre;
      return rows.map((row) => this.lossAt(answer, 0, labels, row * width));
    };
    const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
    const columnOf = (some: readonly number[], index: number): number[] =>
      some.map((row) => labels[row * width + index]!);
    const medians = indices(width).map((index) => columnOf(rows, index).sort((a, b) => a - b)[rows.length >> 1]!);
    let least = 1;
    for (let centre of [medians, indices(width).map((index) => mean(columnOf(rows, index)))]) {
      for (let round = 0; round < TRIMMINGS; round++) {
        const losses = lossesOf(centre);
        least = Math.min(least, mean(losses));
        const near = rows.filter((row) => losses[row]! < 1);
        if (near.length === 0) break;
        centre = indices(width).map((index) => mean(columnOf(near, index)));
      }
    }
    return least;
  }
}
