/** Rounds a layer so that, on the inputs that it now gets, it gives as nearly as it can what it gave before. */
import { indices } from "../../program/shape.js";
import type { Layer } from "../types.js";
import { Form, gram, median, products, type Samples, weightedSum } from "./algebra.js";
import { roundRow } from "./beam.js";
import { bitsOfRows, finenessOf, multiplesOf, ratesOf, rungNear, stepAt } from "./grid.js";
import { groupOf, rowLength, rowsOf } from "./rows.js";

/** How much an error counts where a ReLU would hide it. */
const HIDDEN_WEIGHT = 0.1;
/** Multiplications that one rounding of a layer may take. */
const MOST_WORK = 3e8;
const MOST_BREADTH = 16;

/** Each unit's least-squares problem. Errors are means over the samples. */
export interface Fit {
  forms: Form[];
  targets: Float64Array[];
}

export class LayerRounder {
  readonly rows: Float64Array[];
  /** What each unit gave, without any bias that must stay. */
  private readonly outputs: Float64Array[];
  /** How much each unit's error harms the model's output. */
  importance: number[];

  /** `original` are its inputs in the model as it was. */
  constructor(
    readonly layer: Layer,
    readonly original: readonly Samples[],
  ) {
    this.rows = rowsOf(layer);
    this.outputs = this.rows.map((row, unit) => products(original[groupOf(layer, unit)]!, row));
    this.importance = this.rows.map(() => 1);
  }

  /** The variance of what a unit gave. */
  energyOf(unit: number): number {
    const outputs = this.outputs[unit]!;
    const mean = outputs.reduce((sum, output) => sum + output, 0) / outputs.length;
    return outputs.reduce((sum, output) => sum + (output - mean) ** 2, 0) / outputs.length;
  }

  fit(inputs: readonly Samples[]): Fit {
    const { layer, rows } = this;
    const [size, { count }] = [rowLength(layer), inputs[0]!];
    const grams = inputs.map((samples) => gram(samples).map((sum) => sum / count));
    const isOwn = layer.isRectified && (layer.units * count * size ** 2) / 4 < MOST_WORK;
    const shared = isOwn ? [] : grams.map((matrix) => new Form(matrix, size));
    const fit: Fit = { forms: [], targets: [] };
    for (const [unit, outputs] of this.outputs.entries()) {
      const group = groupOf(layer, unit);
      const [samples, offset] = [inputs[group]!, layer.offset?.[unit] ?? 0];
      const shown = outputs.map((output) => (isOwn ? (output + offset > 0 ? (1 - HIDDEN_WEIGHT) / count : 0) : 0));
      const form =
        shared[group] ??
        new Form(
          gram(samples, shown).map((sum, at) => sum + HIDDEN_WEIGHT * grams[group]![at]!),
          size,
        );
      fit.forms.push(form);
      const now = inputs === this.original ? outputs : products(samples, rows[unit]!);
      const lacking = outputs.map(
        (output, at) => (output - now[at]!) * (shown[at]! + (isOwn ? HIDDEN_WEIGHT : 1) / count),
      );
      fit.targets.push(form.solve(weightedSum(samples, lacking)).map((change, index) => rows[unit]![index]! + change));
    }
    return fit;
  }

  /** `price` is the error that a bit is worth. The units in `zeroed` get nothing. */
  round({ forms, targets }: Fit, price: number, zeroed: readonly number[]): { rows: Float64Array[]; step: number } {
    const { layer, importance } = this;
    const size = rowLength(layer);
    const live = indices(layer.units).filter((unit) => !zeroed.includes(unit));
    const fineness = finenessOf(live.map((unit) => forms[unit]!));
    const pivots = live.slice(0, 64).flatMap((unit) => forms[unit]!.pivots().map((pivot) => importance[unit]! * pivot));
    // On a fine grid, halving the step costs a bit and quarters an error of step²/12.
    const likely = rungNear(Math.sqrt((6 * price) / Math.LN2 / (median(pivots) || 1)));
    const effort = MOST_WORK / (live.length * size ** 2);
    const rungs = effort > 30 ? [-3, -2, -1, 0, 1] : [-1];

    const roundAt = (
      step: number,
      from: Float64Array[],
      breadth: number,
    ): { rows: Float64Array[]; step: number; cost: number } => {
      const rates = ratesOf(from);
      const rows = targets.map(() => new Float64Array(size));
      let error = 0;
      for (const unit of live) {
        const rounded = roundRow(forms[unit]!, targets[unit]!, {
          step,
          fineness,
          rates,
          price: price / importance[unit]!,
          breadth,
        });
        rows[unit] = rounded.row as Float64Array<ArrayBuffer>;
        error += importance[unit]! * rounded.error;
      }
      return { rows, step, cost: error + price * bitsOfRows(rows) };
    };
    const breadth = Math.max(1, Math.min(MOST_BREADTH, Math.floor(effort / 4)));
    const tried = rungs.map((rung) => {
      const step = stepAt(likely + rung);
      const plain = targets.map((target, unit) =>
        multiplesOf(target, step, fineness).map((multiple, index) =>
          zeroed.includes(unit) || forms[unit]!.diagonal[index] === 0 ? 0 : multiple,
        ),
      );
      const first = roundAt(step, plain, Math.ceil(breadth / 4));
      return effort > 2 ? roundAt(step, first.rows, Math.ceil(breadth / 4)) : first;
    });
    const best = tried.reduce((a, b) => (b.cost < a.cost ? b : a));
    const last = effort > 4 ? roundAt(best.step, best.rows, breadth) : best;
    return last.cost < best.cost ? last : best;
  }
}
