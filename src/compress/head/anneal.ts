/** Moves a head's weights one step of their grid at a time, for the fewest errors and bits together. */
import { shuffled } from "../random.js";
import { countsOf, NEW_VALUE_BITS } from "../rounding/grid.js";
import type { Logits } from "./logits.js";

export interface Annealing {
  step: number;
  fineness: Float64Array;
  /** The errors that a bit is worth. */
  price: number;
  /** Each row counts as the chance that it is wrong, if the answer were drawn from the scores over this. */
  blur: number;
  /** A move that costs this many errors is taken about one time in three. */
  heat: number;
  /** How far a few moves shift a score. */
  reach: number;
  random: () => number;
}

/** Rows that are further than this many blurs from a change of answer are left out. */
const NEAR = 5;

/** With the other units fixed, a row's loss is a constant and stake/(1 + odds), where the odds are this unit's. */
function rowsInPlay(
  logits: Logits,
  unit: number,
  blur: number,
  reach: number,
): { rows: number[]; stakes: Float64Array; odds: Float64Array } {
  const { scores, labels, inputs } = logits;
  const own = logits.classOf(unit);
  const [rows, stakes, odds] = [[] as number[], [] as number[], [] as number[]];
  for (let at = 0; at < inputs.count; at++) {
    let best = -Infinity;
    for (let other = 0; other < scores.length; other++)
      if (other !== own && scores[other]![at]! > best) best = scores[other]![at]!;
    const [lead, truth] = [scores[own]![at]! - best, scores[labels[at]!]![at]! - best];
    if (Math.abs(lead) > NEAR * blur + reach || (labels[at] !== own && truth < -NEAR * blur)) continue;
    let rest = 0;
    for (let other = 0; other < scores.length; other++)
      if (other !== own) rest += Math.exp((scores[other]![at]! - best) / blur);
    rows.push(at);
    stakes.push(labels[at] === own ? 1 : -Math.exp(truth / blur) / rest);
    odds.push(Math.exp(lead / blur) / rest);
  }
  return { rows, stakes: Float64Array.from(stakes), odds: Float64Array.from(odds) };
}

interface Move {
  input: number;
  sign: 1 | -1;
  loss: number;
  /** In errors, with its bits and its luck. */
  cost: number;
}

/** Moves one unit's row of `multiples`, with the other units fixed. */
export class UnitAnnealer {
  private readonly row: Float64Array;
  private readonly counts: Map<number, number>;
  private readonly stakes: Float64Array;
  private readonly odds: Float64Array;
  /** What a step up in each weight multiplies each row's odds by. */
  private readonly factors: Float32Array;
  private loss: number;

  constructor(
    logits: Logits,
    multiples: readonly Float64Array[],
    unit: number,
    private readonly annealing: Annealing,
  ) {
    const { step, fineness, blur, reach } = annealing;
    const { values, width } = logits.inputs;
    const { rows, stakes, odds } = rowsInPlay(logits, unit, blur, reach);
    const factors = new Float32Array(width * rows.length);
    for (let place = 0; place < rows.length; place++) {
      for (let input = 0, from = rows[place]! * width; input < width; input++, from++)
        factors[input * rows.length + place] = Math.exp(
          Math.max(-30, Math.min(30, (values[from]! * step * fineness[input]!) / blur)),
        );
    }
    [this.row, this.counts] = [multiples[unit]!, countsOf(multiples)];
    [this.stakes, this.odds, this.factors] = [stakes, odds, factors];
    this.loss = stakes.reduce((sum, stake, place) => sum + stake / (1 + odds[place]!), 0);
  }

  /** Offers each weight a step up and a step down. */
  sweep(): void {
    for (const input of this.row.keys()) {
      const best = this.movesOf(input).reduce(cheaper);
      if (best.cost < this.luck()) this.take(best);
    }
  }

  /** Takes a step off some weights, and gives each to whichever weight then needs it most. Single moves can't get there. */
  exchange(most: number): void {
    const inputs = [...this.row.keys()];
    for (const input of shuffled(
      inputs.filter((each) => this.row[each] !== 0),
      this.annealing.random,
    ).slice(0, most)) {
      this.take(this.movesOf(input)[this.row[input]! > 0 ? 1 : 0]);
      const best = inputs.flatMap((each) => this.movesOf(each)).reduce(cheaper);
      if (best.cost < this.luck()) this.take(best);
    }
  }

  /** Gumbel noise, so that the cheapest of some moves is drawn as Gibbs sampling would draw it. */
  private luck(): number {
    const { heat, random } = this.annealing;
    return heat * Math.log(-Math.log(random() || 0.5));
  }

  private movesOf(input: number): [Move, Move] {
    const { stakes, odds, factors, counts, annealing } = this;
    let [up, down] = [0, 0];
    for (let place = 0, start = input * odds.length; place < odds.length; place++) {
      const factor = factors[start + place]!;
      const raised = 1 + odds[place]! * factor;
      const lowered = factor + odds[place]!;
      const share = stakes[place]! / (raised * lowered);
      up += share * lowered;
      down += share * raised * factor;
    }
    const moveOf = (sign: Move["sign"], loss: number): Move => {
      const value = this.row[input]!;
      const [left, joined] = [counts.get(value)!, counts.get(value + sign * annealing.fineness[input]!) ?? 0];
      const bits = Math.log2(left / (joined + 1)) + NEW_VALUE_BITS * (Number(joined === 0) - Number(left === 1));
      return { input, sign, loss, cost: loss - this.loss + annealing.price * bits + this.luck() };
    };
    return [moveOf(1, up), moveOf(-1, down)];
  }

  private take({ input, sign, loss }: Move): void {
    const { odds, factors, counts, row } = this;
    for (let place = 0, start = input * odds.length; place < odds.length; place++)
      odds[place]! *= sign > 0 ? factors[start + place]! : 1 / factors[start + place]!;
    counts.set(row[input]!, counts.get(row[input]!)! - 1);
    row[input]! += sign * this.annealing.fineness[input]!;
    counts.set(row[input]!, (counts.get(row[input]!) ?? 0) + 1);
    this.loss = loss;
  }
}

const cheaper = (a: Move, b: Move): Move => (b.cost < a.cost ? b : a);
