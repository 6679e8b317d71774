/** Fits a classifier's last layer on its grid: by Newton's method and rounding, and then by annealing. */
import { indices } from "../../program/shape.js";
import type { Goal } from "../goal.js";
import type { Report } from "../progress.js";
import { seeded } from "../random.js";
import { Form, gram, median } from "../rounding/algebra.js";
import { roundRow } from "../rounding/beam.js";
import { bitsOfRows, finenessOf, nearest, ratesOf, rungNear, stepAt } from "../rounding/grid.js";
import { anneal } from "./anneal.js";
import { Logits } from "./logits.js";

/** Near a good fit, the error changes by about this share of a change in the cross-entropy. */
const ERRORS_PER_NAT = 0.35;
const DAMPING = 0.003;
const POOL_BITS = 60;
const BLUR = { first: 2, last: 0.5 };

interface Rounded {
  multiples: Float64Array[];
  step: number;
  error: number;
  bits: number;
  strain: number;
}

export function formOf(logits: Logits, unit: number): Form {
  return new Form(gram(logits.inputs, logits.curvatures(unit)), logits.inputs.width, DAMPING);
}

export class HeadFitter {
  private readonly units: number[];
  private forms: Form[] = [];
  private fineness: Float64Array = new Float64Array();

  /** `otherBits` are those of the rest of the model. */
  constructor(
    private readonly start: Logits,
    private readonly goal: Goal,
    private readonly otherBits: number,
  ) {
    this.units = indices(start.layer.units);
  }

  async fit(report: Report): Promise<Rounded> {
    const { start, units } = this;
    for (const round of [0, 1]) {
      for (const unit of units) {
        await report((0.1 * (round + unit / units.length)) / 2, "fitting the last layer");
        if (round === 0) this.forms[unit] = formOf(start, unit);
        start.improve(unit, this.forms[unit]!);
      }
    }
    this.fineness = finenessOf(
      this.forms[0]!.diagonal.map((_, index) => this.forms.reduce((sum, { diagonal }) => sum + diagonal[index]!, 0)),
    );
    return this.annealed(await this.bestRounded(report), report);
  }

  private rated(logits: Logits, multiples: Float64Array[], step: number): Rounded {
    const [error, bits] = [logits.error(), POOL_BITS + bitsOfRows(multiples)];
    const strain = this.goal.strain(error, this.otherBits + bits) + (error > this.goal.mostLoss ? 1e9 * error : 0);
    return { multiples: multiples.map((row) => row.slice()), step, error, bits, strain };
  }

  private async bestRounded(report: Report): Promise<Rounded> {
    const { start, goal, forms } = this;
    const { width } = start.inputs;
    const price =
      goal.priceOfBit(start.error() + 0.01, this.otherBits + Math.min(width * forms.length, goal.examples / 10)) /
      ERRORS_PER_NAT;
    const pivots = forms.flatMap(({ upper, order, diagonal }) =>
      order.flatMap((index, i) => (diagonal[index]! > 0 ? [upper[i * width + i]! ** 2] : [])),
    );
    const likely = rungNear(Math.sqrt((12 * price) / Math.LN2 / (median(pivots) || 1))) - 1;
    let best: (Rounded & { rung: number; zeroed?: number }) | undefined;
    let done = 0;
    const attempt = async (rung: number, zeroed?: number): Promise<boolean> => {
      await report(0.1 + 0.3 * Math.min(1, done++ / 8), "rounding the last layer");
      const rounded = { ...this.roundedAt(stepAt(rung), price, zeroed), rung, zeroed };
      const isBetter = !best || rounded.strain < best.strain;
      if (isBetter) best = rounded;
      return isBetter;
    };
    await attempt(likely);
    // Adding one row to all of them changes no answer, so one class can have nothing.
    const sizes = start.rows.map((row) =>
      start.rows.reduce(
        (sum, other) =>
          sum +
          other.reduce((total, value, index) => total + (value - row[index]!) ** 2 * forms[0]!.diagonal[index]!, 0),
        0,
      ),
    );
    if (sizes.length > 1) await attempt(likely, sizes.indexOf(Math.min(...sizes)));
    for (const direction of [-1, 1]) {
      for (let misses = 0, rung = likely + direction; misses < 1 && Math.abs(rung - likely) < 16; rung += direction)
        if (!(await attempt(rung, best!.zeroed))) misses++;
      if (best!.rung !== likely) break;
    }
    return best!;
  }

  /** One unit after another, each aimed at what the ones before have left to do. */
  private roundedAt(step: number, price: number, zeroed: number | undefined): Rounded {
    const { start, units, forms, fineness } = this;
    const rows = start.rows.map((row) =>
      zeroed === undefined ? row : row.map((value, index) => value - start.rows[zeroed]![index]!),
    );
    const logits = new Logits(start.layer, start.inputs, start.labels, rows);
    const multiples: Float64Array[] = rows.map((row) =>
      row.map((value, index) => nearest(value / step / fineness[index]!) * fineness[index]!),
    );
    for (let round = 0; round < 3; round++) {
      for (const unit of units.filter((each) => each !== zeroed)) {
        const [before, kept] = [logits.crossEntropy() + price * bitsOfRows(multiples), multiples[unit]!];
        const rounding = { step, fineness, rates: ratesOf(multiples), price: 2 * price, breadth: 32 };
        multiples[unit] = roundRow(forms[unit]!, logits.aim(unit, forms[unit]!), rounding).row;
        logits.set(
          unit,
          multiples[unit]!.map((multiple) => multiple * step),
        );
        if (round === 0 || logits.crossEntropy() + price * bitsOfRows(multiples) < before) continue;
        multiples[unit] = kept;
        logits.set(
          unit,
          kept.map((multiple) => multiple * step),
        );
      }
    }
    return this.rated(logits, multiples, step);
  }

  private async annealed(from: Rounded, report: Report): Promise<Rounded> {
    const { start, goal, fineness } = this;
    const { step } = from;
    const { count, width, values } = start.inputs;
    const multiples = from.multiples.map((row) => row.slice());
    const logits = new Logits(
      start.layer,
      start.inputs,
      start.labels,
      multiples.map((row) => row.map((multiple) => multiple * step)),
    );
    const usual = Math.sqrt(
      values.subarray(0, 200 * width).reduce((sum, value, at) => sum + (value * fineness[at % width]!) ** 2, 0) /
        Math.min(values.length, 200 * width),
    );
    const random = seeded(2);
    const rounds = 30;
    let best = from;
    for (let round = 0; round < rounds; round++) {
      const cooled = round / (rounds - 1);
      const price = count * goal.priceOfBit(best.error, this.otherBits + best.bits);
      const blur = BLUR.first * (BLUR.last / BLUR.first) ** cooled;
      for (const unit of this.units) {
        await report(0.4 + (0.6 * round) / rounds, "annealing the last layer");
        anneal(logits, multiples, unit, 2 * step * usual, {
          step,
          fineness,
          price,
          blur,
          heat: price * Math.max(0, 1 - cooled * 1.1),
          sweeps: 4,
          random,
        });
      }
      const now = this.rated(logits, multiples, step);
      if (now.strain < best.strain) best = now;
    }
    return best;
  }
}
