/** Moves a head's weights one step of their grid at a time, for the fewest errors and bits together. */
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
  sweeps: number;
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

/** `multiples` are the head's rows over the step. Both they and `logits` are changed. `reach` is how far a few moves shift a score. */
export function anneal(
  logits: Logits,
  multiples: Float64Array[],
  unit: number,
  reach: number,
  annealing: Annealing,
): void {
  const { step, fineness, price, blur, heat, sweeps, random } = annealing;
  const { values, width } = logits.inputs;
  const { rows, stakes, odds } = rowsInPlay(logits, unit, blur, reach);
  const [row, counts, count] = [multiples[unit]!, countsOf(multiples), rows.length];
  // What a step up in each weight multiplies each row's odds by.
  const factors = new Float32Array(width * count);
  for (let place = 0; place < count; place++) {
    for (let input = 0, from = rows[place]! * width; input < width; input++, from++)
      factors[input * count + place] = Math.exp(
        Math.max(-30, Math.min(30, (values[from]! * step * fineness[input]!) / blur)),
      );
  }
  const bitsOfMove = (from: number, to: number): number => {
    const [left, joined] = [counts.get(from)!, counts.get(to) ?? 0];
    return Math.log2(left / (joined + 1)) + NEW_VALUE_BITS * (Number(joined === 0) - Number(left === 1));
  };
  let loss = stakes.reduce((sum, stake, place) => sum + stake / (1 + odds[place]!), 0);
  for (let move = 0; move < sweeps * width; move++) {
    const input = move % width;
    const [start, value] = [input * count, row[input]!];
    let [up, down] = [0, 0];
    for (let place = 0; place < count; place++) {
      const factor = factors[start + place]!;
      const raised = 1 + odds[place]! * factor;
      const lowered = factor + odds[place]!;
      const share = stakes[place]! / (raised * lowered);
      up += share * lowered;
      down += share * raised * factor;
    }
    const [higher, lower] = [value + fineness[input]!, value - fineness[input]!];
    const noise = (): number => heat * Math.log(-Math.log(random() || 0.5));
    const [stay, rise, fall] = [
      loss + noise(),
      up + price * bitsOfMove(value, higher) + noise(),
      down + price * bitsOfMove(value, lower) + noise(),
    ];
    if (!(Math.min(rise, fall) < stay)) continue;
    const isUp = rise < fall;
    for (let place = 0; place < count; place++)
      odds[place] = isUp ? odds[place]! * factors[start + place]! : odds[place]! / factors[start + place]!;
    [row[input], loss] = isUp ? [higher, up] : [lower, down];
    counts.set(value, counts.get(value)! - 1).set(row[input]!, (counts.get(row[input]!) ?? 0) + 1);
  }
  logits.set(
    unit,
    row.map((multiple) => multiple * step),
  );
}
