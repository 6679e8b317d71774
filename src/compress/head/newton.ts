/** Fits a head to the labels by Newton's method, and rounds it by the Hessian that this gives. */
import { indices } from "../../program/shape.js";
import type { Report } from "../progress.js";
import { Form, gram, median } from "../rounding/algebra.js";
import { roundRow } from "../rounding/beam.js";
import { bitsOfRows, finenessOf, multiplesOf, ratesOf, rungNear, stepAt } from "../rounding/grid.js";
import { Logits } from "./logits.js";
import { type Aim, type Rounded, rated, scaled } from "./rounded.js";

/** Near a good fit, the error changes by about this share of a change in the cross-entropy. */
const ERRORS_PER_NAT = 0.35;
const DAMPING = 0.003;
const ROUNDS = 3;
const BREADTH = 32;
const MOST_TRIES = 12;

/** The grid's rung, how many times the price of a bit is doubled, and any unit that gets nothing. */
interface Choice {
  rung: number;
  dearness: number;
  zeroed?: number;
}

export class NewtonRounder {
  private readonly forms: Form[] = [];
  private readonly fineness: Float64Array;
  /** The cross-entropy that a bit is worth. */
  private readonly price: number;

  /** It moves `start` towards the best fit. */
  constructor(
    private readonly start: Logits,
    private readonly aim: Aim,
  ) {
    const { inputs, layer } = start;
    for (const unit of [...indices(layer.units), ...indices(layer.units)]) {
      this.forms[unit] ??= new Form(gram(inputs, start.curvatures(unit)), inputs.width, DAMPING);
      start.improve(unit, this.forms[unit]!);
    }
    this.fineness = finenessOf(this.forms);
    const likelyBits = Math.min(inputs.width * layer.units, aim.goal.examples / 10);
    this.price = aim.goal.priceOfBit(start.error() + 0.01, aim.otherBits + likelyBits) / ERRORS_PER_NAT;
  }

  /** Goes on in each direction for as long as that helps. */
  async best(report: Report): Promise<Rounded> {
    const pivots = this.forms.flatMap((form) => form.pivots());
    // On a fine grid, halving the step costs a bit and quarters an error of step²/12, of which the loss is half.
    const rung = rungNear(Math.sqrt((12 * this.price) / Math.LN2 / (median(pivots) || 1))) - 1;
    let choice: Choice = { rung, dearness: 0 };
    let [best, tries] = [this.rounded(choice), 1];
    const attempt = async (change: Partial<Choice>): Promise<boolean> => {
      if (tries >= MOST_TRIES) return false;
      await report(tries++ / MOST_TRIES, "rounding the last layer");
      const rounded = this.rounded({ ...choice, ...change });
      if (!(rounded.strain < best.strain)) return false;
      [best, choice] = [rounded, { ...choice, ...change }];
      return true;
    };
    if (this.forms.length > 1) await attempt({ zeroed: this.centralUnit() });
    for (const name of ["rung", "dearness"] as const) {
      const first = choice[name];
      for (const by of [1, -1])
        while (Math.sign(choice[name] - first) !== -by && (await attempt({ [name]: choice[name] + by })));
    }
    return best;
  }

  /** Adding one row to all of them changes no answer, so one unit can have nothing: the one nearest to the others. */
  private centralUnit(): number {
    const [{ rows }, { diagonal }] = [this.start, this.forms[0]!];
    const distance = (a: Float64Array, b: Float64Array): number =>
      a.reduce((sum, value, index) => sum + (value - b[index]!) ** 2 * diagonal[index]!, 0);
    const totals = rows.map((row) => rows.reduce((sum, other) => sum + distance(row, other), 0));
    return Math.max(0, totals.indexOf(Math.min(...totals)));
  }

  /** One unit after another, each aimed at what the others have left to do. */
  private rounded({ rung, dearness, zeroed }: Choice): Rounded {
    const { start, forms, fineness } = this;
    const [step, price] = [stepAt(rung), this.price * 2 ** dearness];
    const rows = start.rows.map((row) =>
      zeroed === undefined ? row : row.map((value, index) => value - start.rows[zeroed]![index]!),
    );
    const logits = new Logits(start.layer, start.inputs, start.labels, rows);
    const multiples = rows.map((row) => multiplesOf(row, step, fineness));
    const cost = (): number => logits.crossEntropy() + price * bitsOfRows(multiples);
    const put = (unit: number, row: Float64Array): void => {
      multiples[unit] = row;
      logits.set(unit, scaled(row, step));
    };
    for (const round of indices(ROUNDS)) {
      for (const unit of indices(rows.length).filter((each) => each !== zeroed)) {
        const [before, kept] = [round === 0 ? Infinity : cost(), multiples[unit]!];
        const rounding = { step, fineness, rates: ratesOf(multiples), price: 2 * price, breadth: BREADTH };
        put(unit, roundRow(forms[unit]!, logits.aim(unit, forms[unit]!), rounding).row);
        if (round > 0 && !(cost() < before)) put(unit, kept);
      }
    }
    return rated(this.aim, logits, { multiples, step, fineness });
  }
}
