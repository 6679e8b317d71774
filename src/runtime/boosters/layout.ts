/** One tree, in the order in which the routers work: depth first, with the side that passes before the other. */
import type { Forest, Split } from "../../import/trees/forest.js";
import type { Dialect } from "../../import/trees/routing.js";

/** Rows are routed this many at a time, so that their features stay in the processor's cache. */
export const BLOCK = 1024;

export interface Routed<Leaf = unknown> {
  forest: Forest<Leaf>;
  dialect: Dialect;
  /** Whether numeric splits take zero for missing. */
  isZeroMissing?: boolean;
}

export interface TreeLayout {
  /** Indices into the forest's leaves. A leaf's position is its place in this list. */
  leaves: number[];
  /** Each with the positions of its first leaf, and of the first leaf on the side that fails. */
  splits: { split: Split; first: number; firstFailing: number }[];
}

export interface Router {
  /** Takes the next block of rows. */
  load(columns: readonly Float64Array[], start: number, rows: number): void;
  /** The position of the leaf that each row of the block reaches. It holds until the next call. */
  route(tree: number, rows: number): Uint8Array | Int32Array;
}

export function layoutOf(forest: Forest, root: number): TreeLayout {
  const layout: TreeLayout = { leaves: [], splits: [] };
  const waiting: TreeLayout["splits"] = [];
  for (let node = root; ; ) {
    if (node >= 0) {
      const entry = { split: forest.splits[node]!, first: layout.leaves.length, firstFailing: 0 };
      layout.splits.push(entry);
      waiting.push(entry);
      node = entry.split.yes;
      continue;
    }
    layout.leaves.push(~node);
    const entry = waiting.pop();
    if (!entry) return layout;
    entry.firstFailing = layout.leaves.length;
    node = entry.split.no;
  }
}

/** What a split reads: twice its feature, plus one if it reads that as a category. */
export const keyOf = ({ feature, test }: Split): number => 2 * feature + Number(typeof test !== "number");

/** A block of one feature as its splits see it: numbers or category codes, and NaN where it is missing. */
export function readBlock(to: Float64Array, column: Float64Array, routed: Routed, isCategorical: boolean): void {
  const { read, code } = routed.dialect;
  const rows = column.length;
  for (let row = 0; row < rows; row++) to[row] = read(column[row]!, 0);
  if (isCategorical) for (let row = 0; row < rows; row++) to[row] = code(to[row]!);
  else if (routed.isZeroMissing) for (let row = 0; row < rows; row++) if (to[row] === 0) to[row] = NaN;
}
