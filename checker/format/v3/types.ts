/** Version 3's types, field for field as in docs/reference/format-v3.md. */
import type { Stages, Subject } from "../v1/types.js";
import type { Description, Remarks, StatedTask as ScoredTask } from "../v2/types.js";
import type { Plan } from "./plan.js";
import type { Predicate as Proved } from "./program.js";
import type { Curves, Grouping, Leaf, Result } from "./results.js";

/** What the user said of how a row becomes an input and an answer, and any column that was set aside, in `drop`. */
export interface Reading {
  output?: string;
  threshold?: string;
  classes?: readonly string[];
  features?: readonly string[];
  drop?: readonly string[];
  dims?: Readonly<Record<string, number>>;
  encoding?: string;
  missing?: string;
}

/** Something that bears on what a measurement means. The signer attests it, and an audit finds it again. */
export interface Caution {
  kind: "unseen-category" | "empty-feature" | "cut-texts" | "unused-rounds" | "remote-code" | "ran-alone";
  /** The column, for the first two kinds. */
  column?: string;
  /** Rows for `unseen-category` and `cut-texts`, and boosting rounds for `unused-rounds`. */
  count?: string;
}

/** What was taken for a model's answer. */
export interface Answer {
  /** Its label output; its scores, or a regression's numbers; answers given as predictions; or grades from elsewhere. */
  from: "label" | "scores" | "answers" | "grades";
  /** The output that was judged, where the model was opened. */
  output?: string;
  /** What was applied to that output first, as the library's pipeline does. */
  link?: "sigmoid" | "softmax";
  /** The score above which the answer is the second class, whether the user gave it or not. */
  threshold?: string;
  /** The same cut on the program's output, where that comes before the scores, as a booster's margin does. */
  programThreshold?: string;
}

/** The loss on some rows. */
export interface Score {
  examples: string;
  /** The sum of each row's copies. It equals `examples` where nothing is discounted. */
  copies: string;
  /** Rows that are wrong, where a row's loss is 0 or 1. */
  errors?: string;
  /** Set where some unit of the test set has two rows. The units are then the draws. */
  units?: string;
  /** The mean over the draws, where they aren't rows of loss 0 or 1. On a test set it is rounded up, to 12 places. */
  loss?: string;
  /** With `loss` on a test set, for the mean rule. It is rounded up too. */
  variance?: string;
}

export interface Part extends Score {
  by: string;
  /** `null` pools the groups that are too small to be named. */
  value: string | null;
  bound: string;
}

/** Scores that were computed elsewhere, and how many of their rows the signer ran again. */
export interface Predictions {
  data: readonly Subject[];
  rerun: string;
}

/** Rows with a score that is not finite, and the first one's number, from 1. */
export interface NotFinite {
  rows: string;
  first: string;
}

/** What was counted on one set of rows. The signer attests it, and an audit counts again. */
export interface Sample extends Score {
  data: readonly Subject[];
  /** The label's column. A test set may have none. */
  label?: string;
  /** The column that tells independent cases apart: the plan's, a log's, or an identifier whose values are distinct. */
  unit?: string;
  /** The loss of the best constant answer. */
  baseline?: string;
  /** Rows that equal an earlier one. */
  duplicates: string;
  /** `counts[i][j]` rows of class i were given class j. */
  confusion?: { classes: readonly string[]; counts: readonly (readonly string[])[] };
  /** A regression's measured errors, in the label's units and not capped, and the rows with one above the scale. */
  residuals?: { mae: string; rmse: string; over: string };
  notFinite?: NotFinite;
  predictions?: Predictions;
  cautions: readonly Caution[];
}

/** The model in use, which `versus` and `agreement` compare with. */
export interface Champion {
  files: readonly Subject[];
  answer: Answer;
  predictions?: Predictions;
  notFinite?: NotFinite;
  cautions: readonly Caution[];
}

/**
 * Where the rows have no loss (no label, grades alone, or an interval for one label), it has no `errors`, `loss`,
 * `baseline`, `bound` or parts.
 */
export interface TestSet extends Sample {
  /** No fewer than the plan's. */
  tries: string;
  bound?: string;
  parts: readonly Part[];
  /** Rows that are also in the training set, where there is one. */
  overlap?: string;
  /** The classes as the data spells them, in the model's order, where a row has one. */
  classes?: readonly string[];
  /** Set where the grades are from the log of a language model's evaluation. */
  log?: { tool: "lm-evaluation-harness" | "inspect"; task: string; sampled: boolean };
  champion?: Champion;
  groupings: readonly Grouping[];
  leaves: readonly Leaf[];
  /** One for each of the plan's metrics; or, if it has none, defaults with no goals. */
  results: readonly Result[];
  curves?: Curves;
}

export interface TrainingSet extends Sample {
  label: string;
  baseline: string;
  stages: Stages;
  /** A `null` claims nothing. */
  routes: { real: string | null; stored: string | null; described: string | null };
  description?: Description;
}

export interface Evidence {
  /** Absent where the scores came from elsewhere. */
  runtime?: { name: string; version: string };
  plan: Plan;
  reading: Reading;
  answer: Answer;
  /** Named features that were fed from a column of another name. */
  renamed?: readonly { feature: string; column: string }[];
  test?: TestSet;
  train?: TrainingSet;
}

/** With no program, the signer states the task. It is `graded` where the rows hold grades, and the model gives no scores. */
export type StatedTask = ScoredTask | { kind: "graded"; output: string };

export interface ProvedPredicate extends Proved {
  remarks?: Remarks;
  evidence?: Evidence;
}

/** A model that was only hashed has the `import.format` "unopened". */
export interface EvidenceOnlyPredicate {
  import: Proved["import"];
  remarks?: Remarks;
  task: StatedTask;
  claims: { delta: string };
  evidence: Evidence;
}

export interface StatementV3 {
  _type: "https://in-toto.io/Statement/v1";
  subject: readonly Subject[];
  predicateType: "urn:tamecert:certificate:v3";
  predicate: ProvedPredicate | EvidenceOnlyPredicate;
}
