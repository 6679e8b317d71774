/** One of LightGBM's trees. */
import { isIndex, type StoredTree, type TreeNode } from "../forest.js";
import type { Block } from "./text.js";

export interface Leaf {
  value: number;
  /** A linear tree's leaf gives `value` only where one of its features is missing. */
  linear?: { constant: number; features: number[]; coefficients: number[] };
}

/** What a numeric split takes for missing. With `none`, a missing value is read as 0. */
const MISSING_TYPES = ["none", "zero", "nan"] as const;
export type MissingType = (typeof MISSING_TYPES)[number];

export interface Tree extends StoredTree<Leaf> {
  splits: number;
  missingTypes: MissingType[];
}

/** A decision type packs these two flags, and the missing type above them. */
const [CATEGORICAL, DEFAULT_LEFT] = [1, 2];

function codesOf(words: readonly number[]): number[] {
  const codes: number[] = [];
  for (const [index, word] of words.entries()) {
    for (let rest = word | 0; rest !== 0; rest &= rest - 1) codes.push(32 * index + 31 - Math.clz32(rest & -rest));
  }
  return codes;
}

function categorySets(block: Block): number[][] {
  const count = block.natural("num_cat");
  if (count === 0) return [];
  const bounds = block.naturals("cat_boundaries", count + 1);
  if (bounds.some((bound, index) => bound < bounds[index - 1]!)) block.fail("has cat_boundaries out of order");
  const words = block.naturals("cat_threshold", bounds.at(-1)!);
  return bounds.slice(1).map((end, index) => codesOf(words.slice(bounds[index], end)));
}

function leavesOf(block: Block, count: number, features: number): Leaf[] {
  const values = block.numbers("leaf_value", count);
  if (!block.fields.has("is_linear") || block.natural("is_linear") === 0) return values.map((value) => ({ value }));
  const constants = block.numbers("leaf_const", count);
  const lengths = block.naturals("num_features", count);
  const terms = lengths.reduce((sum, length) => sum + length);
  const [read, coefficients] = [block.naturals("leaf_features", terms), block.numbers("leaf_coeff", terms)];
  if (read.some((feature) => feature >= features)) block.fail("has a leaf that reads a feature past the last");
  let end = 0;
  return values.map((value, leaf) => {
    const start = end;
    end += lengths[leaf]!;
    const own = { features: read.slice(start, end), coefficients: coefficients.slice(start, end) };
    return { value, linear: { constant: constants[leaf]!, ...own } };
  });
}

/** A child is a split's number, or the complement (~) of a leaf's. */
export function readTree(block: Block, features: number): Tree {
  const splits = block.natural("num_leaves") - 1;
  if (splits < 0) block.fail("has no leaves");
  const leaves = leavesOf(block, splits + 1, features);
  const sets = categorySets(block);
  const thresholds = block.numbers("threshold", splits);
  const [read, left, right] = ["split_feature", "left_child", "right_child"].map((key) => block.integers(key, splits));
  const decisions = block.naturals("decision_type", splits);
  const missingType = (decision: number): MissingType =>
    MISSING_TYPES[Math.floor(decision / 4)] ?? block.fail(`has the decision_type ${decision}`);
  const node = (id: number): TreeNode<Leaf> => {
    if (isIndex(-id - 1, leaves.length)) return { leaf: leaves[~id]! };
    if (!isIndex(id, splits)) block.fail(`has no node ${id}`);
    const [decision, threshold] = [decisions[id]!, thresholds[id]!];
    const children = { feature: read![id]!, yes: left![id]!, no: right![id]! };
    if (decision & CATEGORICAL) {
      const test = sets[threshold] ?? block.fail(`has no set of categories ${threshold}`);
      return { ...children, test, missingPasses: false };
    }
    const missingPasses = missingType(decision) === "none" ? threshold >= 0 : Boolean(decision & DEFAULT_LEFT);
    return { ...children, test: threshold, missingPasses };
  };
  const missingTypes = decisions.filter((decision) => !(decision & CATEGORICAL)).map(missingType);
  return { root: splits === 0 ? ~0 : 0, node, splits, missingTypes };
}
