/** The standard losses, as rules/gates.json defines them: each along the last axis, over the scale, and clipped to 1. */
import type { StatedTask } from "../../checker/format/index.js";
import type { Column, NumberArray, Numbers } from "../data/types.js";
import { indices } from "../program/shape.js";
import { absoluteBaseline, squaredBaseline } from "./baseline.js";
import { Floats } from "./floats.js";
import type { Judge } from "./judge.js";
import { numericLabels } from "./labels.js";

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

export class Regression implements Judge {
  private readonly labels = new Floats();
  private readonly loss: Loss;
  private readonly scale: number;

  /** A row has `width` scores, whose last axis has this `length`. */
  constructor(
    readonly task: Extract<StatedTask, { kind: "regression" }>,
    private readonly width: number,
    private readonly length: number,
    private readonly column: string,
  ) {
    this.loss = LOSSES[task.loss]!;
    this.scale = Number(task.scale);
  }

  labelsOf(column: Column): NumberArray {
    return numericLabels(column as Numbers, this.column);
  }

  lossesOf(scores: Float32Array | Float64Array, labels: NumberArray, rows: number): Float64Array {
    this.labels.append(labels);
    return new Float64Array(rows).map((_, row) => this.lossAt(scores, row * this.width, labels, row * this.width));
  }

  finish(): ReturnType<Judge["finish"]> {
    const labels = this.labels.view();
    const exact = { squared: squaredBaseline, absolute: absoluteBaseline }[this.task.loss];
    return {
      baseline: this.width === 1 && exact ? exact(labels.sort(), this.scale) : this.searchedBaseline(labels),
      notes: [],
    };
  }

  private lossAt(scores: ArrayLike<number>, at: number, labels: ArrayLike<number>, labelAt: number): number {
    const { width, length } = this;
    let sum = 0;
    for (let start = 0; start < width; start += length) {
      const loss = this.loss(scores, at + start, labels, labelAt + start, length, this.scale);
      sum += Number.isNaN(loss) ? 1 : Math.min(1, Math.max(0, loss));
    }
    return (sum * length) / width;
  }

  /** With several labels a row, the best of the median and of some trimmed means stands in for the best constant. */
  private searchedBaseline(labels: Float64Array): number {
    const { width } = this;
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
