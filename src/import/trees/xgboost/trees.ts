/** XGBoost's gbtree and dart boosters. */

import type { Draft } from "../../../model/draft.js";
import type { Tensor } from "../../../program/tensor.js";
import { listStatistics } from "../booster.js";
import { damaged, gatherForest, isIndex, type StoredTree, type TreeNode } from "../forest.js";
import { assignTrees, inOrder, leafTable, listedWeight, sumByOutput, sumOfTrees } from "../leaves.js";
import { type Dialect, type Rows, routeRows } from "../routing.js";
import type { Tree, TreeBooster } from "./schema.js";

export interface Layout {
  at: string;
  features: number;
  outputs: number;
  featureTypes: readonly string[];
}

/** A negative value is in no category, and flooring keeps it negative. */
const XGBOOST: Dialect = { comparison: "<", threshold: "float32", read: Math.fround, code: Math.floor };

const widthOf = (tree: Tree): number => Math.max(1, Number(tree.tree_param.size_leaf_vector ?? 1));

/** By node. The segments follow one another, so together they are no larger than the list. */
function categorySets(tree: Tree, fail: (what: string) => never): Map<number, number[]> {
  const { categories = [], categories_nodes = [], categories_segments = [], categories_sizes = [] } = tree;
  let end = 0;
  const sets = categories_nodes.map((node, index): [number, number[]] => {
    const [start = -1, size = -1] = [categories_segments[index], categories_sizes[index]];
    if (start < end || size < 0 || start + size > categories.length) fail(`has no room for node ${node}'s categories`);
    end = start + size;
    return [node, categories.slice(start, end)];
  });
  return new Map(sets);
}

/** Since XGBoost 3.2 a vector leaf's right child is its row in leaf_weights. */
function leafValues(tree: Tree, id: number, width: number): number[] {
  if (width === 1) return [tree.split_conditions[id] ?? NaN];
  const row = tree.leaf_weights ? tree.right_children[id]! : id;
  return row < 0 ? [] : (tree.leaf_weights ?? tree.base_weights ?? []).slice(row * width, (row + 1) * width);
}

function storedTree(tree: Tree, index: number, at: string): StoredTree<number[]> {
  const fail = (what: string): never => damaged(at, `tree ${index} ${what}`);
  const { left_children: left, right_children: right, split_indices, split_conditions, default_left } = tree;
  const lists = [right, split_indices, split_conditions, default_left, tree.split_type ?? left];
  if (lists.some((list) => list.length !== left.length)) fail("has lists of unequal lengths");
  const [sets, width] = [categorySets(tree, fail), widthOf(tree)];
  const node = (id: number): TreeNode<number[]> => {
    if (!isIndex(id, left.length)) fail(`has no node ${id}`);
    if (left[id] === -1) {
      const leaf = leafValues(tree, id, width).map(Math.fround);
      return leaf.length === width ? { leaf } : fail(`lacks the values of leaf ${id}`);
    }
    const [feature, goesLeft] = [split_indices[id]!, Boolean(default_left[id])];
    if (!tree.split_type?.[id]) {
      const test = Math.fround(split_conditions[id] ?? NaN);
      return { feature, test, yes: left[id]!, no: right[id]!, missingPasses: goesLeft };
    }
    const test = sets.get(id) ?? fail(`lacks the categories of node ${id}`);
    return { feature, test, yes: right[id]!, no: left[id]!, missingPasses: !goesLeft };
  };
  return { root: 0, node };
}

function declaredCategories({ model }: TreeBooster, { featureTypes, features }: Layout): Map<number, number> {
  const codesOf = (feature: number): number => {
    const { offsets, values = [] } = model.cats?.enc?.[feature] ?? {};
    return offsets ? Math.max(0, offsets.length - 1) : values.length;
  };
  const types = featureTypes.slice(0, features);
  return new Map(types.flatMap((type, feature) => (type === "c" ? [[feature, codesOf(feature)]] : [])));
}

const total = (trees: readonly Tree[], count: (tree: Tree) => number): number =>
  trees.reduce((sum, tree) => sum + count(tree), 0);

function statisticsIn(tree: Tree): number {
  const holdsLeaves = widthOf(tree) > 1 && !tree.leaf_weights;
  return [tree.loss_changes, tree.sum_hessian, holdsLeaves ? [] : tree.base_weights].reduce(
    (sum, list = []) => sum + list.length,
    0,
  );
}

/** The sum of the trees, without the base score: [rows, outputs]. */
export function sumOfBooster(draft: Draft, rows: Rows, booster: TreeBooster, layout: Layout): Tensor {
  const { at, features, outputs } = layout;
  const { trees, tree_info: targets, weight_drop: weights = booster.weight_drop } = booster.model;
  if (targets.length !== trees.length || (weights ?? trees).length !== trees.length) {
    damaged(at, `tree_info or weight_drop doesn't have an entry for each of the ${trees.length} trees`);
  }
  const width = trees.some((tree) => widthOf(tree) > 1) ? outputs : 1;
  if (trees.some((tree) => widthOf(tree) !== width)) damaged(at, `its leaves don't all hold ${width} values`);
  const assignment = assignTrees(at, targets, outputs / width);
  const stored = trees.map((tree, index) => storedTree(tree, index, at));
  const nodes = total(trees, (tree) => tree.left_children.length);
  const forest = inOrder(gatherForest(stored, { at, features, nodes }), assignment);
  const categorical = declaredCategories(booster, layout);
  const reached = routeRows(draft, forest, rows, { prefix: "", dialect: XGBOOST, categorical });
  const fill = (row: Float64Array, leaf: number[]): void => row.set(leaf);
  let scores = leafTable(draft, forest, { name: "leaves", type: "float32", width, fill }).gather(reached);
  if (weights) {
    const ordered = assignment.order.map((tree) => Math.fround(weights[tree]!));
    const stored = { name: "weight_drop", type: "float32", shape: [trees.length, 1] } as const;
    scores = scores.mul(listedWeight(draft, stored, ordered, "dart weighs each tree"));
  }
  listStatistics(draft, total(trees, statisticsIn));
  return width === 1 ? sumByOutput(draft, "", scores, assignment) : sumOfTrees(scores);
}
