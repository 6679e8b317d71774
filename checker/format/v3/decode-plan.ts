/** A plan as a certificate spells it. Which options go together is the kernel's to check. */
import { dictionary, int, list, oneOf, optional, record } from "../codec.js";
import { literal, text } from "../v1/values.js";
import type { Metric, Plan } from "./plan.js";

export const names = list(text);
const number = optional(literal);

export const metric = record<Metric>({
  metric: oneOf(
    "accuracy",
    "error",
    "top-k",
    "selection-rate",
    "recall",
    "sensitivity",
    "specificity",
    "false-positive-rate",
    "precision",
    "ppv",
    "npv",
    "f1",
    "balanced-accuracy",
    "macro-f1",
    "auc",
    "brier",
    "calibration-error",
    "mae",
    "rmse",
    "within",
    "coverage",
    "pass-rate",
    "mean-grade",
    "agreement",
  ),
  class: optional(text),
  k: optional(int),
  prevalence: number,
  absolute: number,
  relative: number,
  grade: optional(text),
  by: optional(names),
  groups: optional(list(names)),
  across: optional(oneOf("least", "greatest", "gap", "ratio")),
  versus: optional(oneOf("champion")),
  atLeast: number,
  atMost: number,
});

/** What a plan and a reading both hold. */
export const readingFields = {
  output: optional(text),
  threshold: number,
  classes: optional(names),
  features: optional(names),
  drop: optional(names),
  dims: optional(dictionary(int)),
  encoding: optional(text),
  missing: number,
};

export const plan = record<Plan>({
  ...readingFields,
  task: optional(oneOf("binary", "multiclass", "regression")),
  label: optional(text),
  loss: optional(text),
  scale: number,
  delta: number,
  tries: optional(int),
  by: optional(names),
  unit: optional(text),
  positive: optional(text),
  championThreshold: number,
  weight: optional(record({ column: text, max: literal })),
  bands: optional(dictionary(list(literal))),
  metrics: optional(list(metric)),
});
