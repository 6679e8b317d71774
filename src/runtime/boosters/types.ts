/** An XGBoost or LightGBM model, ready to predict as its own library does with its defaults. */
export interface Booster {
  library: "xgboost" | "lightgbm";
  features: readonly Feature[];
  task: "binary" | "multiclass" | "regression";
  /** How many numbers `predict` gives for a row. */
  width: number;
  /** For a binary task: the value of `predict` above which the answer is class 1. */
  threshold: number;
  /** One array for each feature, with NaN where it is missing. Gives `rows` times `width` numbers, row after row. */
  predict(features: readonly Float64Array[], rows: number): Float64Array;
}

export interface Feature {
  /** Absent where the model has no names, or only made-up ones such as `Column_0`. */
  name?: string;
  /** The stored categories, in the order of their codes. `predict` takes the code. */
  categories?: readonly (string | number)[];
}
