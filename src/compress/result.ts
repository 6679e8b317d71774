import type { Phrase } from "../../checker/base/index.js";
import type { Source } from "../base/source.js";

/** A model on its training set, as `certify` would state it. */
export interface Standing {
  /** Null unless each loss is 0 or 1. */
  errors: string | null;
  loss: number;
  describedBits: string;
  /** The lesser of the routes. `stored` is null for a model that can't be proved. */
  bound: number;
  routes: { stored: number | null; described: number };
  vacuous: boolean;
}

export interface Comparison {
  examples: string;
  lossName: string;
  scale?: string;
  delta: string;
  /** The loss of the best constant answer. */
  baseline: number;
  before: Standing;
  after: Standing;
  /** The names of the tensors whose values were changed. */
  changed: string[];
}

export interface Compressed extends Comparison {
  /** The new model's, the main one first. An adapter's base is not among them. */
  files: readonly Source[];
  notes: readonly Phrase[];
}
