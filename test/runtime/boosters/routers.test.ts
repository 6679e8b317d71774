import fc from "fast-check";
import { expect, it } from "vitest";
import { LIGHTGBM } from "../../../src/import/trees/lightgbm/model.js";
import { XGBOOST } from "../../../src/import/trees/xgboost/forest.js";
import { kernelWith } from "../../../src/runtime/boosters/kernel.js";
import { sumOfForest } from "../../../src/runtime/boosters/sum.js";

const ROWS = 2500;
const draws = fc.sample(fc.noBias(fc.nat(2 ** 30)), { numRuns: 100_003, seed: 3 });
let drawn = 0;
const below = (count) => draws[drawn++ % draws.length] % count;

/** Feature 0 has far more thresholds than a block of states holds, and feature 2 is a category. */
function forestOf(sizes) {
  const forest = { at: "forest", features: 3, splits: [], leaves: [] };
  const grow = (leaves, codes) => {
    if (leaves === 1) return -forest.leaves.push(below(1000));
    const [feature, left] = [below(3), 1 + below(leaves - 1)];
    const test = [below(600) - 300, below(5) - 2, Array.from({ length: 60 }, () => below(codes))][feature];
    const split = {
      feature,
      test,
      missingPasses: below(2) === 0,
      yes: grow(left, codes),
      no: grow(leaves - left, codes),
    };
    return forest.splits.push(split) - 1;
  };
  return { ...forest, roots: sizes.map(([leaves, codes]) => grow(leaves, codes)) };
}

function walked({ splits, leaves }, root, row, isStrict, isZeroMissing) {
  let node = root;
  while (node >= 0) {
    const { feature, test, yes, no, missingPasses } = splits[node];
    const value = row[feature];
    const passes = Array.isArray(test) ? test.includes(value) : isStrict ? value < test : value <= test;
    const isMissing = Number.isNaN(value) || (isZeroMissing && value === 0 && !Array.isArray(test));
    node = (isMissing ? missingPasses : passes) ? yes : no;
  }
  return leaves[~node];
}

it("has its vector kernel on this machine", () => expect(kernelWith(1)).toBeDefined());

it.each([
  ["XGBoost", XGBOOST, false],
  ["LightGBM", LIGHTGBM, false],
  ["zero as missing", LIGHTGBM, true],
])("reaches the leaves that a plain walk does: %s", (_, dialect, isZeroMissing) => {
  const sizes = [1, 2, 31, 255, 256, 256, 256, 256, 256, 257, 900].flatMap((leaves) => [
    [leaves, 126],
    [leaves, 200],
  ]);
  const forest = forestOf(sizes);
  const odd = [NaN, 0, Infinity, -Infinity];
  const rows = Array.from({ length: ROWS }, () =>
    [below(1400) / 2 - 350, below(7) - 3, below(210) - 2].map((value) => odd[below(40)] ?? value),
  );
  const base = sizes.map(() => 0);
  const ensemble = { forest, dialect, isZeroMissing, Sums: Float64Array, base, targets: [...base.keys()], width: 1 };
  const columns = [0, 1, 2].map((feature) => Float64Array.from(rows, (row) => row[feature]));
  const isStrict = dialect === XGBOOST;
  expect([...sumOfForest({ ...ensemble, leafValue: (leaf) => leaf })(columns, ROWS)]).toEqual(
    rows.flatMap((row) => forest.roots.map((root) => walked(forest, root, row, isStrict, isZeroMissing))),
  );
});
