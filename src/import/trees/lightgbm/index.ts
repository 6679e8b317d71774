/** LightGBM's model text, versions v2 to v4. */
import { isRecord } from "../../../base/json.js";
import { atMost } from "../../../layers/arithmetic.js";
import type { Draft } from "../../../model/draft.js";
import type { Entry, Imported, Importer } from "../../../model/importer.js";
import type { Request } from "../../../model/request.js";
import type { Tensor } from "../../../program/tensor.js";
import { importBooster, listStatistics } from "../booster.js";
import { assignTrees, inOrder, sumByOutput } from "../leaves.js";
import { type Rows, routeRows } from "../routing.js";
import { isText, LIGHTGBM, readLightgbm, ZERO } from "./model.js";
import { leafScores } from "./scores.js";
import type { Block } from "./text.js";

const STATISTICS = ["split_gain", "leaf_weight", "leaf_count", "internal_value", "internal_weight", "internal_count"];

/** A numeric feature's entry is its span in brackets, or "none"; a categorical one's lists its codes. */
function declaredCategories(header: Block, features: number): Map<number, number> {
  const codesIn = (info: string): number => info.split(":").reduce((most, code) => Math.max(most, Number(code) + 1), 0);
  const infos = header.words("feature_infos").slice(0, features);
  const isCategorical = (info: string): boolean => !/[^-\d:]/.test(info) && Number.isFinite(codesIn(info));
  return new Map(infos.flatMap((info, feature) => (isCategorical(info) ? [[feature, codesIn(info)]] : [])));
}

const maskZeros = (rows: Rows): Rows => ({
  ...rows,
  missingAsNumbers: rows.missing.max(atMost(rows.values.abs(), ZERO)),
});

function read(entry: Entry, request: Request): Imported {
  const model = readLightgbm(entry);
  const { text, objective, averagedOver } = model;
  const { at, features } = model.forest;
  const assignment = assignTrees(at, model.targets, model.outputs);
  const forest = inOrder(model.forest, assignment);
  const margin = (draft: Draft, rows: Rows): Tensor => {
    if (averagedOver) {
      draft.notes.add("This is a random forest. Its margin is the sum of the trees, and it predicts from their mean.");
    }
    const plan = { prefix: "", dialect: LIGHTGBM, categorical: declaredCategories(text.header, features) };
    const reached = routeRows(draft, forest, model.isZeroMissing ? maskZeros(rows) : rows, plan);
    const scores = leafScores(draft, forest, rows, reached);
    const statistics = text.trees.flatMap((block) => STATISTICS.map((key) => block.words(key).length));
    listStatistics(
      draft,
      statistics.reduce((sum, count) => sum + count),
    );
    return sumByOutput(draft, "", scores, assignment);
  };
  return importBooster(entry.file!, request, { features, objective, margin, averagedOver });
}

function matches(entry: Entry): boolean {
  if (isText(entry)) return true;
  const json = entry.json();
  return isRecord(json) && "tree_info" in json && "max_feature_idx" in json;
}

export const lightgbm: Importer = { format: "lightgbm", version: "2", matches, read };
