import type { Goal } from "../goal.js";
import { bitsOfRows } from "../rounding/grid.js";
import { Logits } from "./logits.js";

/** A head on a grid. A lower `strain` is a better guarantee. */
export interface Rounded {
  multiples: readonly Float64Array[];
  step: number;
  fineness: Float64Array;
  error: number;
  bits: number;
  strain: number;
}

/** What a head is fitted for. `otherBits` are those of the rest of the model. */
export interface Aim {
  goal: Goal;
  otherBits: number;
}

/** What a pool and its pieces cost beyond the values' entropy, roughly. */
const POOL_BITS = 60;

export function rated(
  { goal, otherBits }: Aim,
  logits: Logits,
  grid: Pick<Rounded, "multiples" | "step" | "fineness">,
): Rounded {
  const [error, bits] = [logits.error(), POOL_BITS + bitsOfRows(grid.multiples)];
  const strain = goal.strain(error, otherBits + bits) + (error > goal.mostLoss ? 1e9 * error : 0);
  return { ...grid, multiples: grid.multiples.map((row) => row.slice()), error, bits, strain };
}

export const scaled = (row: Float64Array, step: number): Float64Array => row.map((multiple) => multiple * step);

export const logitsAt = ({ layer, inputs, labels }: Logits, { multiples, step }: Rounded): Logits =>
  new Logits(
    layer,
    inputs,
    labels,
    multiples.map((row) => scaled(row, step)),
  );
