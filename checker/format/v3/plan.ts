/** A plan: what to measure, and what must hold. A file has numbers, and a certificate the same as literals. */

export type MetricName =
  | "accuracy"
  | "error"
  | "top-k"
  | "selection-rate"
  | "recall"
  | "specificity"
  | "false-positive-rate"
  | "precision"
  | "npv"
  | "f1"
  | "balanced-accuracy"
  | "macro-f1"
  | "auc"
  | "brier"
  | "calibration-error"
  | "mae"
  | "rmse"
  | "within"
  | "coverage"
  | "pass-rate"
  | "mean-grade"
  | "agreement";

/** Other names for `recall` and `precision`. */
export type MetricAlias = "sensitivity" | "ppv";

export type Across = "least" | "greatest" | "gap" | "ratio";

/** One of a plan's metrics, perhaps with a goal. `N` is how a real number is written. */
export interface Metric<N = string> {
  metric: MetricName | MetricAlias;
  class?: string;
  k?: number;
  prevalence?: N;
  absolute?: N;
  relative?: N;
  grade?: string;
  by?: readonly string[];
  groups?: readonly (readonly string[])[];
  across?: Across;
  versus?: "champion";
  atLeast?: N;
  atMost?: N;
}

/** It holds only what the user said: nothing inferred from the model or the data, and no description. */
export interface Plan<N = string> {
  task?: "binary" | "multiclass" | "regression";
  output?: string;
  label?: string;
  classes?: readonly string[];
  features?: readonly string[];
  drop?: readonly string[];
  dims?: Readonly<Record<string, number>>;
  encoding?: string;
  missing?: N;
  threshold?: N;
  loss?: string;
  scale?: N;
  delta?: N;
  tries?: number;
  by?: readonly string[];
  unit?: string;
  positive?: string;
  championThreshold?: N;
  weight?: { column: string; max: N };
  bands?: Readonly<Record<string, readonly N[]>>;
  metrics?: readonly Metric<N>[];
}

/** A class or a group's value may be written as the data has it. */
type Label = string | number | boolean;

export interface PlanFileMetric extends Omit<Metric<number>, "class" | "groups"> {
  class?: Label;
  groups?: readonly (readonly Label[])[];
  description?: string;
}

/** A plan as its file, or the library's `plan` option, holds it. */
export interface PlanFile extends Omit<Plan<number>, "classes" | "positive" | "metrics"> {
  tamecert: "plan/1";
  $schema?: string;
  description?: string;
  classes?: readonly Label[];
  positive?: Label;
  metrics?: readonly PlanFileMetric[];
}
