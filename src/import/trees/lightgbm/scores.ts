/** What each of LightGBM's trees gives at the leaf that it reaches: [rows, trees, 1]. */
import { unsqueeze } from "../../../layers/shaping.js";
import type { Draft } from "../../../model/draft.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Forest } from "../forest.js";
import { type LeafTable, leafTable } from "../leaves.js";
import type { Rows } from "../routing.js";
import type { Leaf } from "./tree.js";

const scalars = (name: string, of: (leaf: Leaf) => number): LeafTable<Leaf> => ({
  name,
  type: "float64",
  width: 1,
  fill: (row, leaf) => row.fill(of(leaf)),
});

function fillCoefficients(row: Float64Array, { linear }: Leaf): void {
  for (const [term, feature] of linear?.features.entries() ?? []) row[feature]! += linear!.coefficients[term]!;
}

function fillFeatures(row: Float64Array, { linear }: Leaf): void {
  for (const feature of linear?.features ?? []) row[feature] = 1;
}

/** Training picks the features of a linear leaf, so each has a coefficient and a flag for every feature. */
export function leafScores(draft: Draft, forest: Forest<Leaf>, rows: Rows, reached: Tensor): Tensor {
  const gathered = (table: LeafTable<Leaf>): Tensor => leafTable(draft, forest, table).gather(reached);
  const values = gathered(scalars("leaves", (leaf) => leaf.value));
  if (!forest.leaves.some((leaf) => leaf.linear)) return values;
  const width = forest.features;
  const constants = gathered(scalars("leaf_const", (leaf) => leaf.linear?.constant ?? leaf.value));
  const coefficients = gathered({ name: "leaf_coeff", type: "float64", width, fill: fillCoefficients });
  const isRead = gathered({ name: "leaf_features", type: "bool", width, fill: fillFeatures });
  const missed = isRead.contract(unsqueeze(rows.missing, 2));
  return missed.select(values, coefficients.contract(unsqueeze(rows.values, 2)).add(constants));
}
