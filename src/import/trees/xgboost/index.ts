/** XGBoost's saved models, in JSON or UBJSON. */
import type { Draft } from "../../../model/draft.js";
import type { Entry, Imported, Importer } from "../../../model/importer.js";
import type { Request } from "../../../model/request.js";
import type { Tensor } from "../../../program/tensor.js";
import { importBooster } from "../booster.js";
import { listedWeight } from "../leaves.js";
import type { Rows } from "../routing.js";
import { isXgboost } from "./document.js";
import type { Layout } from "./forest.js";
import { readXgboost } from "./model.js";
import { sumOfBooster } from "./trees.js";

/** A missing value is 0 in `X`, so it adds nothing. */
function linearSum(draft: Draft, { values }: Rows, weights: number[], { features, outputs }: Layout): Tensor {
  const matrix = listedWeight(draft, { name: "weights", type: "float32", shape: [features + 1, outputs] }, weights);
  return values.contract(matrix.slice(0, 0, features)).add(matrix.slice(0, features, 1));
}

function read(entry: Entry, request: Request): Imported {
  const { learner, layout, objective, base, booster } = readXgboost(entry);
  const margin = (draft: Draft, rows: Rows): Tensor => {
    if (learner.attributes?.best_iteration !== undefined) {
      draft.notes.add("The margin sums all stored trees, those after best_iteration too.");
    }
    const isLinear = "linear" in booster;
    const sum = isLinear ? linearSum(draft, rows, booster.linear, layout) : sumOfBooster(draft, rows, booster, layout);
    const scores = listedWeight(draft, { name: "base_score", type: "float32" }, base, "it is fitted to the labels");
    // gblinear adds the first output's base score to every output.
    return sum.add(isLinear ? scores.slice(0, 0, 1) : scores);
  };
  return importBooster(entry.file!, request, { features: layout.features, objective, margin });
}

export const xgboost: Importer = { format: "xgboost", version: "2", matches: isXgboost, read };
