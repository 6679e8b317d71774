/** Version 2's types, field for field as in docs/reference/format-v2.md. It adds evidence from data to version 1. */
import type { Predicate, Stages, Subject, Task } from "../v1/types.js";

/** What the user said of how a row becomes an input and an answer. It holds only the options that were given. */
export interface Reading {
  output?: string;
  threshold?: string;
  classes?: readonly string[];
  features?: readonly string[];
  drop?: readonly string[];
  dims?: Readonly<Record<string, number>>;
}

/** `errors` where an example's loss is 0 or 1, and otherwise the mean `loss`. */
export interface Score {
  examples: string;
  errors?: string;
  loss?: string;
}

export interface Part extends Score {
  by: string;
  value: string;
  bound: string;
}

/** What was counted on one set of rows. The signer attests it, and an audit counts again. */
export interface Sample extends Score {
  data: readonly Subject[];
  label: string;
  /** The loss of the best constant answer. */
  baseline: string;
  /** Rows that equal an earlier one. */
  duplicates: string;
  /** `counts[i][j]` rows of class i were given class j. */
  confusion?: { classes: readonly string[]; counts: readonly (readonly string[])[] };
  /** Scores that were computed elsewhere, and how many of their rows the signer ran again. */
  predictions?: { data: readonly Subject[]; rerun: string };
}

export interface TestSet extends Sample {
  tries: string;
  bound: string;
  parts: readonly Part[];
  /** Rows that are also in the training set, where there is one. */
  overlap?: string;
}

export interface Pool {
  width: number;
  tally: boolean;
}

export type Piece = { from: string; length: string } | { pool: number; count: string };

export interface Description {
  reference: readonly Subject[];
  bits: string;
  pools: readonly Pool[];
  pieces: readonly Piece[];
}

export interface TrainingSet extends Sample {
  stages: Stages;
  /** A `null` claims nothing. */
  routes: { real: string | null; stored: string | null; described: string | null };
  description?: Description;
}

export interface Evidence {
  runtime: { name: string; version: string };
  reading: Reading;
  test?: TestSet;
  train?: TrainingSet;
}

/** Where the files came from, such as `hf://OWNER/NAME@COMMIT`. */
export type Sources = Partial<Record<"model" | "base" | "reference", string>>;

/** The signer's word, which is shown and proves nothing. */
export interface Remarks {
  sources?: Sources;
  /** Set if neither the signer nor the model's files gave the task, so that the engine guessed it. */
  taskIsGuess?: boolean;
}

export interface ProvedPredicate extends Predicate {
  remarks?: Remarks;
  evidence: Evidence;
}

/** With no program, the signer states the task. `positions` is how many answers one example has. */
export type StatedTask =
  | { kind: Exclude<Task["kind"], "regression">; output: string; positions: number; axis?: number }
  | { kind: "regression"; output: string; loss: string; scale: string };

export interface EvidenceOnlyPredicate {
  import: Predicate["import"];
  remarks?: Remarks;
  task: StatedTask;
  claims: { delta: string };
  evidence: Evidence;
}

export interface StatementV2<P = ProvedPredicate | EvidenceOnlyPredicate> {
  _type: "https://in-toto.io/Statement/v1";
  subject: readonly Subject[];
  predicateType: "urn:tamecert:certificate:v2";
  predicate: P;
}
