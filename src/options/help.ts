import type { option } from "./table.js";

/** The options by purpose, in the order in which `--help` lists them. A test keeps any from being left out. */
export const HELP_GROUPS: Readonly<Record<string, readonly Parameters<typeof option>[0][]>> = {
  "Data and goals": ["data", "test", "plan", "label", "by", "unit", "delta", "tries"],
  "The model in use": ["champion", "championPredictions"],
  "Scores from elsewhere": ["predictions", "evidenceOnly"],
  "How a row is read": ["classes", "threshold", "features", "drop", "missing", "encoding"],
  "The task": ["task", "output", "classAxis", "loss", "scale"],
  "Running the model": ["dims", "base", "python", "runtime"],
  "A guarantee from training data": ["train", "reference"],
  "The proof of definability": ["frozen", "trainable", "ranges", "epsilon", "samples", "holdout", "expectParameters"],
  Signing: ["key", "unsigned", "like"],
};
