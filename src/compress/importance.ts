/** Finds how much each unit of a small network matters, by running it without that unit. */
import { indices } from "../program/shape.js";
import type { Examples } from "./examples.js";
import { logitsOf, type Parts } from "./parts.js";
import type { Report } from "./progress.js";
import { weightsOf } from "./rounding/rows.js";
import type { Testbed, Weights } from "./types.js";

const ROWS = 1000;

/** Sets each layer's `importance`, and gives its units from the least missed to the most. */
export async function weighUnits(
  testbed: Testbed,
  examples: Examples,
  parts: Parts,
  report: Report,
): Promise<number[][]> {
  const { head, layers, subset, trials } = parts;
  const all = layers.reduce((total, { rounder }) => total + rounder.rows.length, 0);
  const some = examples.first(Math.min(ROWS, subset.rows));
  const isAffordable = all * some.rows < (trials * subset.rows) / 6;
  async function outputsWith(weights: Weights): Promise<ArrayLike<number>> {
    if (!head) return testbed.score(weights, some.chunks);
    return (await logitsOf(testbed, examples, head, weights, some)).leads();
  }
  const original = isAffordable && all > 0 ? Array.from(await outputsWith(new Map())) : [];
  const orders: number[][] = [];
  let done = 0;
  for (const { rounder } of layers) {
    const { layer, rows } = rounder;
    const harms = rows.map((_, unit) => rounder.energyOf(unit));
    for (const unit of isAffordable ? indices(rows.length) : []) {
      await report(done++ / all, `weighing the units of ${layer.weight.name}`);
      const without = await outputsWith(
        new Map(weightsOf(layer, rows.with(unit, new Float64Array(rows[unit]!.length)))),
      );
      const changes = original.map((output, at) => without[at]! - output).filter(Number.isFinite);
      harms[unit] = changes.reduce((sum, change) => sum + change ** 2, 0) / original.length;
    }
    const energy = rows.reduce((sum, _, unit) => sum + rounder.energyOf(unit), 0);
    const usual = harms.reduce((sum, harm) => sum + harm) / energy;
    // One removal is a noisy measure, so each is drawn towards the layer's own.
    if (usual > 0)
      rounder.importance = harms.map((harm, unit) =>
        Math.sqrt(Math.max(0.02, harm / usual / rounder.energyOf(unit) || 0)),
      );
    orders.push(indices(rows.length).sort((a, b) => harms[a]! - harms[b]!));
  }
  return orders;
}
