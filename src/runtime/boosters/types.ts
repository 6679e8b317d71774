import type { RecoverCodes } from "../types.js";

/** An XGBoost or LightGBM model, ready to predict as its own library does with its defaults. */
export interface Booster {
  library: "xgboost" | "lightgbm";
  features: readonly Feature[];
  task: "binary" | "multiclass" | "regression";
  /** How many numbers `predict` gives for a row. */
  width: number;
  /** For a binary task: the value of `predict` above which the answer is class 1. */
  threshold: number;
  /** The threshold that a certificate of version 2 was counted at. */
  thresholdInVersion2: number;
  /** For a model of one output: the margin at which `predict` gives this value. */
  marginAt?(prediction: number): number;
  /** What `predict_proba` applies, where `predict` here gives margins. */
  link?: "softmax";
  /** How many of the stored rounds `predict` leaves out. */
  unusedRounds: number;
  /** One array for each feature, with NaN where it is missing. Gives `rows` times `width` numbers, row after row. */
  predict(features: readonly Float64Array[], rows: number): Float64Array;
  /** As `predict`, but the certificate's own `margin`: the sum of all stored trees, before any mean or link. */
  margins(features: readonly Float64Array[], rows: number): Float64Array;
  /** A category that isn't among a feature's stored ones: LightGBM takes it for missing, and XGBoost stops. */
  unseenCategory: "missing" | "error";
  /** What a user may not expect, each a sentence. */
  notes: readonly string[];
}

export interface Feature {
  /** Absent where the model has no names, or only made-up ones such as `Column_0`. LightGBM writes a space as `_`. */
  name?: string;
  /** The stored categories, in the order of their codes. `predict` takes the code. */
  categories?: readonly (string | number)[];
  /** Set where the file may have garbled them. */
  recover?: RecoverCodes;
  /** Set for a column that training was told to leave out. */
  isIgnored?: true;
}
