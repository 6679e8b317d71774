/** The one form that every format's trees are read into. */
import { refuse } from "../../base/errors.js";

export interface Split {
  feature: number;
  /** A threshold, or the category codes that pass. */
  test: number | readonly number[];
  /** The children for a value that passes the test, and for one that doesn't. */
  yes: number;
  no: number;
  missingPasses: boolean;
}

export type TreeNode<Leaf> = Split | { leaf: Leaf };

/** A tree as its file numbers it. `node` refuses a number that the tree doesn't have. */
export interface StoredTree<Leaf> {
  root: number;
  node(id: number): TreeNode<Leaf>;
}

/** Roots and children are an index into `splits`, or the complement (~) of an index into `leaves`. */
export interface Forest<Leaf = unknown> {
  /** The file or node that holds it, for messages. */
  at: string;
  features: number;
  roots: readonly number[];
  splits: readonly Split[];
  /** Exactly as many as the splits and trees together. */
  leaves: readonly Leaf[];
}

export function damaged(at: string, what: string): never {
  return refuse("unreadable", `"${at}" is damaged: ${what}. Save or export the model again.`, at);
}

export const isIndex = (value: number | undefined, length: number): value is number =>
  Number.isInteger(value) && value! >= 0 && value! < length;

function checkSplit({ feature, test }: Split, features: number, fail: (what: string) => never): void {
  if (!isIndex(feature, features)) fail(`splits on feature ${feature}, and there are ${features}`);
  if (Number.isNaN(test)) fail("has a threshold that is not a number");
}

/**
 * Keeps what the roots reach, so pruned nodes are not counted. A walk that meets more splits than the file has `nodes`
 * has gone round a cycle, or through shared subtrees, which could unfold to any size.
 */
export function gatherForest<Leaf>(
  trees: readonly StoredTree<Leaf>[],
  { at, features, nodes }: { at: string; features: number; nodes: number },
): Forest<Leaf> {
  if (trees.length === 0) refuse("unsupported", `"${at}" holds no trees. Train it for at least one round.`, at);
  const splits: Split[] = [];
  const leaves: Leaf[] = [];
  const roots = trees.map((tree, index) => {
    const fail = (what: string): never => damaged(at, `tree ${index} ${what}`);
    const place = (id: number): number => {
      const node = tree.node(id);
      if ("leaf" in node) return -leaves.push(node.leaf);
      if (splits.length === nodes) fail("has nodes that form a cycle, or that many parents share");
      checkSplit(node, features, fail);
      return splits.push({ ...node }) - 1;
    };
    const first = splits.length;
    const root = place(tree.root);
    for (let next = first; next < splits.length; next++) {
      const split = splits[next]!;
      split.yes = place(split.yes);
      split.no = place(split.no);
    }
    return root;
  });
  return { at, features, roots, splits, leaves };
}
