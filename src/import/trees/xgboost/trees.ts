/** XGBoost's gbtree and dart boosters, as a routing and its leaves. */
import type { Draft } from "../../../model/draft.js";
import type { Tensor } from "../../../program/tensor.js";
import { listStatistics } from "../booster.js";
import { assignTrees, inOrder, leafTable, listedWeight, sumByOutput, sumOfTrees } from "../leaves.js";
import { type Rows, routeRows } from "../routing.js";
import { type BoostedForest, type Layout, widthOf, XGBOOST } from "./forest.js";
import type { Tree } from "./schema.js";

function declaredCategories({ stored }: BoostedForest, { featureTypes, features }: Layout): Map<number, number> {
  const codesOf = (feature: number): number => {
    const { offsets, values = [] } = stored.cats?.enc?.[feature] ?? {};
    return offsets ? Math.max(0, offsets.length - 1) : values.length;
  };
  const types = featureTypes.slice(0, features);
  return new Map(types.flatMap((type, feature) => (type === "c" ? [[feature, codesOf(feature)]] : [])));
}

function statisticsIn(tree: Tree): number {
  const holdsLeaves = widthOf(tree) > 1 && !tree.leaf_weights;
  return [tree.loss_changes, tree.sum_hessian, holdsLeaves ? [] : tree.base_weights].reduce(
    (sum, list = []) => sum + list.length,
    0,
  );
}

/** The sum of the trees, without the base score: [rows, outputs]. */
export function sumOfBooster(draft: Draft, rows: Rows, booster: BoostedForest, layout: Layout): Tensor {
  const { width, targets, weights } = booster;
  const assignment = assignTrees(layout.at, targets, layout.outputs / width);
  const forest = inOrder(booster.forest, assignment);
  const categorical = declaredCategories(booster, layout);
  const reached = routeRows(draft, forest, rows, { prefix: "", dialect: XGBOOST, categorical });
  const fill = (row: Float64Array, leaf: number[]): void => row.set(leaf);
  let scores = leafTable(draft, forest, { name: "leaves", type: "float32", width, fill }).gather(reached);
  if (weights) {
    const ordered = assignment.order.map((tree) => weights[tree]!);
    const stored = { name: "weight_drop", type: "float32", shape: [targets.length, 1] } as const;
    scores = scores.mul(listedWeight(draft, stored, ordered, "dart weighs each tree"));
  }
  listStatistics(
    draft,
    booster.stored.trees.reduce((sum, tree) => sum + statisticsIn(tree), 0),
  );
  return width === 1 ? sumByOutput(draft, "", scores, assignment) : sumOfTrees(scores);
}
