/** A test set's results: the counts that the signer attests, and the derivation of each confidence interval from them. */
import type { Metric } from "./plan.js";

/** What can be true of a row. Those with "label" or "answer" in their names are about a leaf's class. */
export type RowEvent =
  | "right"
  | "wrong"
  | "answer-is"
  | "answer-is-not"
  | "label-is"
  | "label-is-not"
  | "label-or-answer-is"
  | "in-top-k"
  | "within"
  | "covered"
  | "passed"
  | "agreed";

/** A row's value in [0, 1]. `misranked` is of a pair of rows, and `calibration` is of the ten bins. */
export type RowValue = RowEvent | "brier" | "absolute-error" | "squared-error" | "grade" | "misranked" | "calibration";

/** Which mean a leaf is. Results that need the same leaf share it. */
export interface LeafName {
  value: RowValue;
  /** The rows that it is taken over; all by default. */
  given?: RowEvent;
  /** A place in the test set's `classes`. */
  class?: number;
  k?: number;
  absolute?: string;
  relative?: string;
  grade?: string;
  /**
   * Whose value; the model's by default. `difference` is (1 + model's − champion's)/2. `differs` is whether the two
   * differ, and `wins` is the model's, over the rows where they do.
   */
  of?: "champion" | "difference" | "differs" | "wins";
  /** With weights: w·x, or w·(1 − x). */
  weighted?: "value" | "complement";
  /** Places in the test set's `groupings`, and in that one's `groups`. */
  group?: readonly [grouping: number, group: number];
}

/** Independent draws: rows, or units. `copies` sums each row's copies, so it equals `count` if none is discounted. */
export interface Draws {
  count: string;
  copies: string;
}

/** What capping errors at the scale hides. */
export interface Uncapped {
  /** The mean of |e| or e² in the label's units, with any weights and units; for `difference`, less the champion's. */
  measured: string;
  /** Rows whose error is above the scale; for `difference`, the model's. */
  over: string;
  /** The champion's, for `difference`. */
  championOver?: string;
}

/** Means and moments are rounded to the nearest 10⁻¹², and the kernel allows for that. With no draws they are "0". */
export type LeafCounts =
  | ({ kind: "rate"; ones: string } & Draws)
  | ({ kind: "mean"; mean: string; variance: string; uncapped?: Uncapped } & Draws)
  /** The errors of a plan with no scale, which have an estimate and no interval. */
  | { kind: "unbounded"; count: string; measured: string }
  /** `squares` is the mean of tᵢ/N, and `products` that of (sᵢ² − tᵢ)/(N(N − 1)), which is 0 if N = 1 and may be negative. */
  | { kind: "ranking"; positives: Draws; negatives: Draws; mean: string; squares: string; products: string }
  | ({ kind: "calibration"; error: string; brier: string } & Draws);

export type Leaf = { name: LeafName } & LeafCounts;

/** The groups by some columns that are large enough to be named. Their rows and `unnamed` add up to the whole. */
export interface Grouping {
  by: readonly string[];
  groups: readonly { values: readonly string[]; rows: string; units?: string }[];
  unnamed: string;
}

/** One end of an interval. The checker works out the tree's shape, and each step's share of η. `null` is infinite. */
export interface Derivation {
  rule: string;
  bound: string | null;
  premises: readonly Derivation[];
}

export interface Interval {
  lower: Derivation;
  upper: Derivation;
}

/** It has no intervals where a score that it needs was not finite. */
export interface Result {
  metric: Metric;
  interval?: Interval;
  /** One for each group that takes part, in order. */
  groups?: readonly Interval[];
}

/** For reports to draw, about one class. Each step of the ROC curve, and each bin, has at least 10 rows. */
export interface Curves {
  class: number;
  /** The false and the true positives above each cut, from the highest score down to all the rows. At most 90. */
  roc: readonly (readonly [falsePositives: string, truePositives: string])[];
  /** `probability` is the bin's mean, to six places. */
  calibration: readonly { bin: number; rows: string; positives: string; probability: string }[];
}
