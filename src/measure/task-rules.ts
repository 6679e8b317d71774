/** What a classifier and a regression each do with a batch's outputs (docs/reference/guarantees.md, "Measuring"). */
import type { Answer, Sample, StatedTask } from "../../checker/format/index.js";
import type { Column, NumberArray } from "../data/types.js";
import type { Shape } from "../program/shape.js";
import type { Outcomes, ScoreScale } from "./records.js";

/** Machines differ in the last bits: by no more, we take it, than this share of a score. */
export const MARGIN = 1e-4;

export type ScoredTask = Exclude<StatedTask, { kind: "graded" }>;

/** A model's outputs for a batch: its scores, its answers as places among the classes, or both. */
export interface Outputs {
  /** Of one row's scores. */
  shape: Shape;
  values?: Float32Array | Float64Array;
  answers?: Int32Array;
}

/** What the metrics need of the scores, beyond the answer. */
export interface Kept {
  /** The classes whose scores are needed. */
  classes: readonly number[];
  ranks: boolean;
}

export const ANSWERS_ALONE: Kept = { classes: [], ranks: false };

/** Of all the rows so far. */
export interface Totals {
  /** The loss of the best constant answer. */
  baseline?: number;
  residuals?: Record<keyof NonNullable<Sample["residuals"]>, number>;
  scale: ScoreScale;
  /** Set if a label output ever gave another answer than the scores would. */
  departsFromScores?: boolean;
}

export interface TaskRules {
  task: ScoredTask;
  answer: Answer;
  /** What a row's answer is. Metrics are for the first three. */
  answers: "class" | "number" | "interval" | "several";
  /** Where a row has one. */
  classes?: readonly string[];
  labelsOf(column: Column): NumberArray;
  outcomesOf(outputs: Outputs, labels: NumberArray | undefined, rows: number, kept: Kept): Outcomes;
  /** A classifier's answers for one row, which is not counted. */
  answersOf?(outputs: Outputs): { answers: number[]; isNearTie: boolean };
  totals(): Totals;
}

export const isZeroOne = (task: StatedTask): boolean => "positions" in task && task.positions === 1;

export const lossesOf = ({ losses, answers }: Outcomes, labels: NumberArray): Float64Array =>
  losses ?? new Float64Array(answers!.length).map((_, row) => Number(answers![row] !== labels[row]));

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));
export const logit = (probability: number): number => Math.log(probability / (1 - probability));
