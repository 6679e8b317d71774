/** LightGBM's model text, versions v2 to v4. */
import { refuse } from "../../../base/errors.js";
import { decodeText, isRecord, readText } from "../../../base/json.js";
import { quoted } from "../../../base/wording.js";
import { atMost } from "../../../layers/arithmetic.js";
import type { Draft } from "../../../model/draft.js";
import type { Entry, Imported, Importer } from "../../../model/importer.js";
import type { Request } from "../../../model/request.js";
import type { Tensor } from "../../../program/tensor.js";
import { importBooster, listStatistics, type Objective } from "../booster.js";
import { gatherForest } from "../forest.js";
import { assignTrees, checkOutputs, inOrder, sumByOutput } from "../leaves.js";
import { type Dialect, type Rows, routeRows } from "../routing.js";
import { leafScores } from "./scores.js";
import { type Block, type ModelText, splitBlocks } from "./text.js";
import { readTree, type Tree } from "./tree.js";

/** LightGBM reads anything this small as 0. */
const ZERO = Math.fround(1e-35);

const LIGHTGBM: Dialect = {
  comparison: "<=",
  threshold: "float64",
  read: (value) => (Math.abs(value) <= ZERO ? 0 : value),
  code: Math.trunc,
};

const OBJECTIVES: readonly (readonly [RegExp, Omit<Objective, "name">])[] = [
  [/^(binary|cross_entropy|xentropy)( |$)/, { task: "binary" }],
  [/^multiclass(ova)?( |$)/, { task: "multiclass" }],
  [/^(regression(_l1|_l2)?|huber|fair|quantile|mape)$/, { task: "regression" }],
  [
    / sqrt$|^(poisson|gamma|tweedie|lambdarank|rank_xendcg|cross_entropy_lambda|xentlambda)$/,
    { task: "regression", isIndirect: true },
  ],
];

const STATISTICS = ["split_gain", "leaf_weight", "leaf_count", "internal_value", "internal_weight", "internal_count"];

/** A numeric feature's entry is its span in brackets, or "none"; a categorical one's lists its codes. */
function declaredCategories(header: Block, features: number): Map<number, number> {
  const codesIn = (info: string): number => info.split(":").reduce((most, code) => Math.max(most, Number(code) + 1), 0);
  const infos = header.words("feature_infos").slice(0, features);
  const isCategorical = (info: string): boolean => !/[^-\d:]/.test(info) && Number.isFinite(codesIn(info));
  return new Map(infos.flatMap((info, feature) => (isCategorical(info) ? [[feature, codesIn(info)]] : [])));
}

/** With zero_as_missing the mask marks zeros too. A split that takes nothing for missing treats both alike anyway. */
function maskZeros(rows: Rows, trees: readonly Tree[], { rest }: ModelText, at: string): Rows {
  const types = new Set(trees.flatMap((tree) => tree.missingTypes));
  if (types.has("zero") && types.has("nan")) {
    const message = `${quoted(at)} takes zero for missing in some splits and not in others. Train it with one setting of zero_as_missing.`;
    refuse("unsupported", message, at);
  }
  const isSet = types.has("zero") || (!types.has("nan") && rest.includes("[zero_as_missing: 1]"));
  return isSet ? { ...rows, missingAsNumbers: rows.missing.max(atMost(rows.values.abs(), ZERO)) } : rows;
}

function readModel(entry: Entry): ModelText {
  const at = entry.file!.name;
  if (!isText(entry)) {
    const message = `${quoted(at)} is LightGBM's JSON dump, which LightGBM can't load either. Save the booster with save_model("model.txt").`;
    refuse("unsupported", message, at);
  }
  const model = splitBlocks(readText(entry.file!), at);
  const version = model.header.fields.get("version") ?? "v1";
  if (!/^v[234]$/.test(version)) {
    const message = `${quoted(at)} is LightGBM's model text ${quoted(version.slice(0, 20))}, and only v2 to v4 are read.`;
    refuse("unsupported", message, at);
  }
  return model;
}

function read(entry: Entry, request: Request): Imported {
  const at = entry.file!.name;
  const model = readModel(entry);
  const { header } = model;
  const features = header.natural("max_feature_idx") + 1;
  const outputs = header.natural(header.fields.has("num_tree_per_iteration") ? "num_tree_per_iteration" : "num_class");
  checkOutputs(at, outputs);
  const trees = model.trees.map((block) => readTree(block, features));
  if (trees.length % outputs !== 0) header.fail(`asks for ${outputs} trees a round, and there are ${trees.length}`);
  const targets = trees.map((_, tree) => tree % outputs);
  const assignment = assignTrees(at, targets, outputs);
  const nodes = trees.reduce((sum, tree) => sum + tree.splits, 0);
  const forest = inOrder(gatherForest(trees, { at, features, nodes }), assignment);
  const margin = (draft: Draft, rows: Rows): Tensor => {
    if (header.fields.has("average_output")) {
      draft.notes.add("This is a random forest. Its margin is the sum of the trees, and it predicts from their mean.");
    }
    const plan = { prefix: "", dialect: LIGHTGBM, categorical: declaredCategories(header, features) };
    const reached = routeRows(draft, forest, maskZeros(rows, trees, model, at), plan);
    const scores = leafScores(draft, forest, rows, reached);
    const statistics = model.trees.flatMap((block) => STATISTICS.map((key) => block.words(key).length));
    listStatistics(
      draft,
      statistics.reduce((sum, count) => sum + count),
    );
    return sumByOutput(draft, "", scores, assignment);
  };
  const name = header.fields.get("objective") ?? "custom";
  const objective = { name, ...OBJECTIVES.find(([pattern]) => pattern.test(name))?.[1] };
  return importBooster(entry.file!, request, { features, objective, margin });
}

const isText = ({ head }: Entry): boolean => /^\s*tree\s+(version|num_class)=/.test(decodeText(head));

function matches(entry: Entry): boolean {
  if (isText(entry)) return true;
  const json = entry.json();
  return isRecord(json) && "tree_info" in json && "max_feature_idx" in json;
}

export const lightgbm: Importer = { format: "lightgbm", version: "1", matches, read };
