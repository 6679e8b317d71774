/** Adds up a forest's leaves, tree after tree as the libraries do, so that the sums round alike. */
import { BLOCK, layoutOf, type Routed, type Router } from "./layout.js";
import { suitsVectors, vectorRouterOf } from "./vector.js";
import { walkerOf } from "./walker.js";

export type Margins = (columns: readonly Float64Array[], rows: number) => Float64Array;

type Sums = Float32Array | Float64Array;

export interface Ensemble<Leaf> extends Routed<Leaf> {
  /** The precision of the sums. */
  Sums: new (
    length: number,
  ) => Sums;
  /** Where each output starts. */
  base: readonly number[];
  /** The first output that each tree adds to, and to how many in a row. */
  targets: readonly number[];
  width: number;
  leafValue(leaf: Leaf, place: number, tree: number): number;
  /** In place of `leafValue`, for leaves that read the row. */
  valueAtRow?(leaf: Leaf, columns: readonly Float64Array[], row: number): number;
}

const { fround } = Math;

function addValues(sums: Sums, values: Sums, positions: Uint8Array | Int32Array, rows: number): void {
  for (let row = 0; row < rows; row++) sums[row]! += values[positions[row]!]!;
}

/** Four trees in one pass keep a row's sum in a register. They are still added one by one, in the library's precision. */
function addFour(sums: Sums, values: readonly Sums[], positions: Uint8Array, rows: number): void {
  const [a, b, c, d] = values as [Sums, Sums, Sums, Sums];
  const isSingle = sums instanceof Float32Array;
  for (let row = 0; row < rows; row++) {
    const first = sums[row]! + a[positions[row]!]!;
    const second = b[positions[BLOCK + row]!]!;
    const third = c[positions[2 * BLOCK + row]!]!;
    const three = isSingle ? fround(fround(fround(first) + second) + third) : first + second + third;
    sums[row] = three + d[positions[3 * BLOCK + row]!]!;
  }
}

function prepared<Leaf>(ensemble: Ensemble<Leaf>): Margins {
  const { forest, Sums, base, targets, width, valueAtRow } = ensemble;
  const layouts = forest.roots.map((root) => layoutOf(forest, root));
  const suited = new Map([...layouts.entries()].filter(([, layout]) => suitsVectors(layout)));
  const vectors = vectorRouterOf(ensemble, suited);
  const walker = walkerOf(ensemble, new Map([...layouts.entries()].filter(([tree]) => !vectors || !suited.has(tree))));
  const trees = layouts.map((layout, tree) => {
    const router: Router = vectors && suited.has(tree) ? vectors : walker;
    const leaves = layout.leaves.map((leaf) => forest.leaves[leaf]!);
    const values = Array.from({ length: width }, (_, place) =>
      new Sums(leaves.length).map((_, position) => ensemble.leafValue(leaves[position]!, place, tree)),
    );
    return { router, leaves, values };
  });
  const sums = base.map(() => new Sums(BLOCK));

  const fourPositions = new Uint8Array(4 * BLOCK);
  const areFused = (tree: number): boolean =>
    [0, 1, 2, 3].every((next) => trees[tree + next]?.router === vectors && targets[tree + next] === targets[tree]);
  const fours = trees.map((_, tree) =>
    vectors && width === 1 && !valueAtRow && areFused(tree)
      ? trees.slice(tree, tree + 4).map(({ values }) => values[0]!)
      : undefined,
  );

  function sumBlock(columns: readonly Float64Array[], start: number, rows: number): void {
    vectors?.load(columns, start, rows);
    walker.load(columns, start, rows);
    for (const [output, value] of base.entries()) sums[output]!.fill(value);
    for (let tree = 0; tree < trees.length; tree += fours[tree] ? 4 : 1) {
      const { router, leaves, values } = trees[tree]!;
      const target = targets[tree]!;
      const four = fours[tree];
      if (four) {
        for (let next = 0; next < 4; next++) fourPositions.set(router.route(tree + next, rows), next * BLOCK);
        addFour(sums[target]!, four, fourPositions, rows);
        continue;
      }
      const positions = router.route(tree, rows);
      if (!valueAtRow) for (let at = 0; at < width; at++) addValues(sums[target + at]!, values[at]!, positions, rows);
      else
        for (let row = 0; row < rows; row++)
          sums[target]![row]! += valueAtRow(leaves[positions[row]!]!, columns, start + row);
    }
  }

  return (columns, total) => {
    const outputs = sums.length;
    const margins = new Float64Array(total * outputs);
    for (let start = 0; start < total; start += BLOCK) {
      const rows = Math.min(BLOCK, total - start);
      sumBlock(columns, start, rows);
      sums.forEach((sum, output) => {
        for (let row = 0; row < rows; row++) margins[(start + row) * outputs + output] = sum[row]!;
      });
    }
    return margins;
  };
}

/** The tables are built at the first call. */
export function sumOfForest<Leaf>(ensemble: Ensemble<Leaf>): Margins {
  let margins: Margins | undefined;
  return (columns, rows) => {
    margins ??= prepared(ensemble);
    return margins(columns, rows);
  };
}
