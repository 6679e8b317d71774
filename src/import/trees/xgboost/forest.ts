/** The trees of XGBoost's gbtree and dart boosters, as its loader arranges them. */
import { damaged, type Forest, gatherForest, isIndex, type StoredTree, type TreeNode } from "../forest.js";
import { checkTargets } from "../leaves.js";
import type { Dialect } from "../routing.js";
import type { Tree, TreeBooster } from "./schema.js";

export interface BoostedForest {
  stored: TreeBooster["model"];
  forest: Forest<number[]>;
  /** How many values a leaf holds. */
  width: number;
  /** For each tree: the output that it adds to, and with dart its weight. */
  targets: number[];
  weights?: number[];
  /** How many trees the first 0, 1, 2, … rounds have. */
  roundEnds: number[];
}

export interface Layout {
  at: string;
  features: number;
  outputs: number;
  featureTypes: readonly string[];
}

/** A negative value is in no category, and flooring keeps it negative. */
export const XGBOOST: Dialect = { comparison: "<", threshold: "float32", read: Math.fround, code: Math.floor };

export const widthOf = (tree: Tree): number => Math.max(1, Number(tree.tree_param.size_leaf_vector ?? 1));

/** By node. The segments follow one another, so together they are no larger than the list. */
function categorySets(tree: Tree, fail: (what: string) => never): Map<number, number[]> {
  const { categories = [], categories_nodes = [], categories_segments = [], categories_sizes = [] } = tree;
  let end = 0;
  const sets = categories_nodes.map((node, index): [number, number[]] => {
    const [start = -1, size = -1] = [categories_segments[index], categories_sizes[index]];
    if (start < end || size < 0 || start + size > categories.length) fail(`has no room for node ${node}'s categories`);
    if (node <= (categories_nodes[index - 1] ?? -1)) fail("lists its categorical nodes out of order");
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
    // XGBoost finds the right child by its number in some of its code, and as the left one's neighbour in the rest.
    if (isIndex(right[id], left.length) && right[id] !== left[id]! + 1) fail(`has node ${id}'s children apart`);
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

/** XGBoost puts each tree at its `id`, and that is the order of `tree_info` and `weight_drop`. */
function byId(trees: readonly Tree[], at: string): Tree[] {
  const placed = new Array<Tree>(trees.length);
  for (const [index, tree] of trees.entries()) {
    const { id = index } = tree;
    if (!isIndex(id, trees.length) || placed[id]) damaged(at, `tree ${index} has the id ${id}, which is not free`);
    placed[id] = tree;
  }
  return placed;
}

/** Files before XGBoost 2.0 don't list their rounds. */
function roundEndsOf({ iteration_indptr, gbtree_model_param, tree_info }: TreeBooster["model"], at: string): number[] {
  const groups = tree_info.reduce((most, target) => Math.max(most, target + 1), 1);
  const step = groups * Math.max(1, Number(gbtree_model_param?.num_parallel_tree ?? 1));
  const rounds = Math.ceil(tree_info.length / step);
  const ends =
    iteration_indptr ?? Array.from({ length: rounds + 1 }, (_, round) => Math.min(round * step, tree_info.length));
  if (ends[0] !== 0 || ends.at(-1) !== tree_info.length || ends.some((end, round) => end < ends[round - 1]!))
    damaged(at, "iteration_indptr leaves out some of its trees");
  return ends;
}

export function forestOf({ model, weight_drop }: TreeBooster, { at, features, outputs }: Layout): BoostedForest {
  const [trees, targets, weights] = [byId(model.trees, at), model.tree_info, weight_drop ?? model.weight_drop];
  if (targets.length !== trees.length || (weights ?? trees).length !== trees.length) {
    damaged(at, `tree_info or weight_drop doesn't have an entry for each of the ${trees.length} trees`);
  }
  const width = trees.some((tree) => widthOf(tree) > 1) ? outputs : 1;
  if (trees.some((tree) => widthOf(tree) !== width)) damaged(at, `its leaves don't all hold ${width} values`);
  checkTargets(at, targets, outputs / width);
  const nodes = trees.reduce((sum, tree) => sum + tree.left_children.length, 0);
  const forest = gatherForest(
    trees.map((tree, index) => storedTree(tree, index, at)),
    { at, features, nodes },
  );
  return {
    stored: model,
    forest,
    width,
    targets,
    weights: weights?.map(Math.fround),
    roundEnds: roundEndsOf(model, at),
  };
}
