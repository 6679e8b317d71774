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

function addValues(sums: Sums, values: Sums, positions: Uint8Array | Int32Array, rows: number): void {
  for (let row = 0; row < rows; row++) sums[row]! += values[positions[row]!]!;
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

  function sumBlock(columns: readonly Float64Array[], start: number, rows: number): void {
    vectors?.load(columns, start, rows);
    walker.load(columns, start, rows);
    for (const [output, value] of base.entries()) sums[output]!.fill(value);
    trees.forEach(({ router, leaves, values }, tree) => {
      const positions = router.route(tree, rows);
      const target = targets[tree]!;
      if (!valueAtRow) for (let at = 0; at < width; at++) addValues(sums[target + at]!, values[at]!, positions, rows);
      else
        for (let row = 0; row < rows; row++)
          sums[target]![row]! += valueAtRow(leaves[positions[row]!]!, columns, start + row);
    });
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
