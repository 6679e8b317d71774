/** A last layer whose largest output is the answer, with its inputs held. It can be fitted to the labels themselves. */
import { indices } from "../../program/shape.js";
import { type Form, products, type Samples, weightedSum } from "../rounding/algebra.js";
import type { Layer } from "../types.js";

/** A row whose curvature is below this is left out of a Hessian. */
const FLAT = 0.004;

export class Logits {
  /** For each class. A lone unit is the second class, and the first has 0. */
  readonly scores: Float64Array[];
  readonly rows: Float64Array[];
  private readonly exponentials: Float64Array[];
  private readonly first: number;

  constructor(
    readonly layer: Layer,
    readonly inputs: Samples,
    readonly labels: ArrayLike<number>,
    rows: readonly Float64Array[],
  ) {
    this.first = layer.units === 1 ? 1 : 0;
    this.scores = indices(layer.units + this.first).map(() => new Float64Array(inputs.count));
    this.exponentials = this.scores.map(() => new Float64Array(inputs.count).fill(1));
    this.rows = [...rows];
    for (const [unit, row] of rows.entries()) this.set(unit, row);
  }

  classOf(unit: number): number {
    return unit + this.first;
  }

  set(unit: number, row: Float64Array): void {
    const [scores, offset] = [products(this.inputs, row), this.layer.offset?.[unit] ?? 0];
    const exponentials = this.exponentials[this.classOf(unit)]!;
    for (let at = 0; at < scores.length; at++) {
      scores[at]! += offset;
      exponentials[at] = Math.exp(Math.max(-300, Math.min(300, scores[at]!)));
    }
    this.rows[unit] = row;
    this.scores[this.classOf(unit)] = scores;
  }

  /** How far each row's own class leads the best other. */
  leads(): Float64Array {
    const { scores, labels } = this;
    const rivals = new Float64Array(this.inputs.count).fill(-Infinity);
    for (const [index, own] of scores.entries())
      for (let at = 0; at < own.length; at++) if (labels[at] !== index && own[at]! > rivals[at]!) rivals[at] = own[at]!;
    return rivals.map((rival, at) => scores[labels[at]!]![at]! - rival);
  }

  error(): number {
    return this.leads().reduce((wrong, lead) => wrong + (lead > 1e-3 ? 0 : 1), 0) / this.inputs.count;
  }

  /** The error with each lead blurred by this much, which varies less between trials. */
  softError(blur: number): number {
    return this.leads().reduce((wrong, lead) => wrong + 1 / (1 + Math.exp(lead / blur)), 0) / this.inputs.count;
  }

  crossEntropy(): number {
    const totals = this.totals();
    let sum = 0;
    for (let at = 0; at < totals.length; at++) sum += Math.log(totals[at]! / this.exponentials[this.labels[at]!]![at]!);
    return sum / totals.length;
  }

  /** Of the mean cross-entropy, along one unit's score in each row. */
  curvatures(unit: number): Float64Array {
    return this.shares(unit).map((share) =>
      share * (1 - share) < FLAT ? 0 : (share * (1 - share)) / this.inputs.count,
    );
  }

  /** Where Newton's method would take a unit's row, if `form` were its Hessian. */
  aim(unit: number, form: Form): Float64Array {
    const own = this.classOf(unit);
    const slopes = this.shares(unit).map((share, at) => {
      const slope = share - (this.labels[at] === own ? 1 : 0);
      return Math.abs(slope) < FLAT / 16 ? 0 : slope / this.inputs.count;
    });
    return form.solve(weightedSum(this.inputs, slopes)).map((change, index) => this.rows[unit]![index]! - change);
  }

  /** One step towards that, as long as lowers the cross-entropy. */
  improve(unit: number, form: Form): void {
    const [row, before, aim] = [this.rows[unit]!, this.crossEntropy(), this.aim(unit, form)];
    for (const share of [1, 0.4, 0.1, 0]) {
      this.set(
        unit,
        row.map((value, index) => value + share * (aim[index]! - value)),
      );
      if (this.crossEntropy() <= before) return;
    }
  }

  private totals(): Float64Array {
    const totals = new Float64Array(this.inputs.count);
    for (const own of this.exponentials) for (let at = 0; at < own.length; at++) totals[at]! += own[at]!;
    return totals;
  }

  private shares(unit: number): Float64Array {
    const [shares, own] = [this.totals(), this.exponentials[this.classOf(unit)]!];
    for (let at = 0; at < own.length; at++) shares[at] = own[at]! / shares[at]!;
    return shares;
  }
}
