/**
 * Rounds one unit's weights to a grid, for the least (w − target)ᵀ·H·(w − target) + price·bits. Each weight's error is
 * made up in those that are rounded after it, and several ways of rounding are followed at once.
 */
import type { Form } from "./algebra.js";
import { nearest, type Rates } from "./grid.js";

export interface Rounding {
  step: number;
  /** For each input, the share of the step that its grid has. */
  fineness: Float64Array;
  rates: Rates;
  price: number;
  /** How many ways are followed. */
  breadth: number;
}

/** Gives multiples of the step, and their error by the form. */
export function roundRow(
  { size, upper, order }: Form,
  target: Float64Array,
  rounding: Rounding,
): { row: Float64Array; error: number } {
  const { step, fineness, rates, breadth } = rounding;
  const price = rounding.price / step ** 2;
  const wanted = Float64Array.from(order, (index) => target[index]! / step);
  // Each way holds its errors so far, and its cost.
  let [ways, next] = [new Float64Array(breadth * size), new Float64Array(breadth * size)];
  let [costs, nextCosts] = [new Float64Array(breadth), new Float64Array(breadth)];
  const [parents, choices, tried] = [new Int32Array(breadth), new Float64Array(breadth), new Float64Array(4)];
  let alive = 1;
  for (let i = size - 1; i >= 0; i--) {
    const [pivot, unit] = [upper[i * size + i]!, fineness[order[i]!]!];
    let found = 0;
    for (let way = 0; way < alive; way++) {
      let carried = 0;
      for (let j = i + 1; j < size; j++) carried += upper[i * size + j]! * ways[way * size + j]!;
      const aim = wanted[i]! - carried / pivot;
      const inner = Math.trunc(aim / unit) * unit;
      const outwards = aim < 0 ? -unit : unit;
      tried[0] = inner + outwards;
      tried[1] = inner;
      tried[2] = inner - outwards;
      tried[3] = 0;
      for (let option = 0; option < Math.min(4, 2 + Math.abs(inner / unit)); option++) {
        const cost = costs[way]! + (pivot * (tried[option]! - aim)) ** 2 + price * rates(tried[option]!);
        if (found === breadth && !(cost < nextCosts[found - 1]!)) continue;
        let place = found < breadth ? found++ : found - 1;
        for (; place > 0 && nextCosts[place - 1]! > cost; place--) {
          nextCosts[place] = nextCosts[place - 1]!;
          parents[place] = parents[place - 1]!;
          choices[place] = choices[place - 1]!;
        }
        nextCosts[place] = cost;
        parents[place] = way;
        choices[place] = tried[option]!;
      }
    }
    for (let way = 0; way < found; way++) {
      for (let j = i + 1, from = parents[way]! * size; j < size; j++) next[way * size + j] = ways[from + j]!;
      next[way * size + i] = choices[way]! - wanted[i]!;
    }
    [ways, next, costs, nextCosts, alive] = [next, ways, nextCosts, costs, found];
  }
  const row = new Float64Array(size);
  let bits = 0;
  for (const [i, index] of order.entries()) {
    row[index] = nearest((ways[i]! + wanted[i]!) / fineness[index]!) * fineness[index]!;
    bits += rates(row[index]!);
  }
  return { row, error: (costs[0]! - price * bits) * step ** 2 };
}
