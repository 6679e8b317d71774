/** Gives each row its loss (docs/guarantees.md, "Measuring"). */
import type { Phrase } from "../../checker/base/index.js";
import type { StatedTask } from "../../checker/format/index.js";
import type { Column, NumberArray } from "../data/types.js";

/** Machines differ in the last bits, so a signer needs a lead of this share of the score, and adds this to other losses. */
export const MARGIN = 1e-4;

export interface Confusion {
  classes: readonly string[];
  /** `counts[i][j]` rows of class i were given class j. */
  counts: number[][];
  /** Rows whose answer another machine might give otherwise. */
  nearTies: number;
}

export interface Judge {
  task: StatedTask;
  /** The classes, where each row has one. */
  classes?: readonly string[];
  labelsOf(column: Column): NumberArray;
  lossesOf(scores: Float32Array | Float64Array, labels: NumberArray, rows: number, answers?: Int32Array): Float64Array;
  /** Of all the rows so far. */
  finish(): { baseline: number; confusion?: Confusion; notes: Phrase[] };
}
