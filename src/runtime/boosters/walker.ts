/** Walks each row down a tree. It takes the trees that the vector router can't: large ones, or with many categories. */
import { BLOCK, keyOf, type Routed, type Router, readBlock, type TreeLayout } from "./layout.js";

/** A node's fields in `nodes`. A child is a node's offset, or the complement (~) of a leaf's position. */
const [INPUT, YES, NO, MISSING, FIELDS] = [0, 1, 2, 3, 4];

export function walkerOf(routed: Routed, layouts: ReadonlyMap<number, TreeLayout>): Router {
  const count = [...layouts.values()].reduce((sum, { splits }) => sum + splits.length, 0);
  const nodes = new Int32Array(FIELDS * count);
  const thresholds = new Float64Array(count);
  const sets = new Array<Set<number> | undefined>(count).fill(undefined);
  const roots = new Map<number, number>();
  const inputs = new Map<number, number>();
  let next = 0;
  for (const [tree, { splits }] of layouts) {
    roots.set(tree, splits.length > 0 ? FIELDS * next : ~0);
    for (const { split, first, firstFailing } of splits) {
      const { test, missingPasses } = split;
      const key = keyOf(split);
      if (!inputs.has(key)) inputs.set(key, BLOCK * inputs.size);
      const yes = split.yes < 0 ? ~first : FIELDS * (next + 1);
      const no = split.no < 0 ? ~firstFailing : FIELDS * (next + firstFailing - first);
      nodes.set([inputs.get(key)!, yes, no, missingPasses ? yes : no], FIELDS * next);
      // No value is below NaN, or at it.
      thresholds[next] = typeof test === "number" ? test : NaN;
      sets[next++] = typeof test === "number" ? undefined : new Set(test);
    }
  }
  const values = new Float64Array(BLOCK * inputs.size);
  const positions = new Int32Array(BLOCK);
  const isStrict = routed.dialect.comparison === "<";
  return {
    load(columns, start, rows) {
      for (const [key, offset] of inputs)
        readBlock(values.subarray(offset), columns[key >> 1]!.subarray(start, start + rows), routed, key % 2 === 1);
    },
    route(tree, rows) {
      const root = roots.get(tree)!;
      for (let row = 0; row < rows; row++) {
        let node = root;
        while (node >= 0) {
          const value = values[nodes[node + INPUT]! + row]!;
          const threshold = thresholds[node >> 2]!;
          let side = NO - Number(isStrict ? value < threshold : value <= threshold);
          if (Number.isNaN(value)) side = MISSING;
          else if (Number.isNaN(threshold) && sets[node >> 2]!.has(value)) side = YES;
          node = nodes[node + side]!;
        }
        positions[row] = ~node;
      }
      return positions;
    },
  };
}
