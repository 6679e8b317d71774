/** Fits a classifier's last layer on its grid: by Newton's method and rounding, and then by annealing. */
import { indices } from "../../program/shape.js";
import { type Report, within } from "../progress.js";
import { seeded } from "../random.js";
import { UnitAnnealer } from "./anneal.js";
import type { Logits } from "./logits.js";
import { NewtonRounder } from "./newton.js";
import { type Aim, logitsAt, type Rounded, rated, scaled } from "./rounded.js";

/** The first blur and the last are in units of what one step of one weight does to a score. */
interface Schedule {
  rounds: number;
  blur: readonly [number, number];
  heat: number;
  /** Bits are this many times dearer at first, which clears the weakest weights away for better ones to grow. */
  dearness: number;
  /** For each unit, in each round. */
  exchanges: number;
}

const QUENCH: Schedule = { rounds: 2, blur: [1.5, 1], heat: 0, dearness: 1, exchanges: 0 };
const SLOW: Schedule = { rounds: 50, blur: [3, 1.1], heat: 1, dearness: 3, exchanges: 12 };
/** Where inputs are strongly correlated, moving one weight at a time gains nothing. A quench shows that. */
const LEAST_GAIN = 0.01;

function usualShift({ inputs: { values, width } }: Logits, { step, fineness }: Rounded): number {
  const some = values.subarray(0, 200 * width);
  return step * Math.sqrt(some.reduce((sum, value, at) => sum + (value * fineness[at % width]!) ** 2, 0) / some.length);
}

async function annealed(
  start: Logits,
  aim: Aim,
  from: Rounded,
  schedule: Schedule,
  random: () => number,
  report: Report,
): Promise<Rounded> {
  const { step, fineness } = from;
  const [logits, shift, multiples] = [
    logitsAt(start, from),
    usualShift(start, from),
    from.multiples.map((row) => row.slice()),
  ];
  const [first, last] = schedule.blur;
  let best = from;
  for (const round of indices(schedule.rounds)) {
    const cooled = round / (schedule.rounds - 1);
    const fair = start.inputs.count * aim.goal.priceOfBit(best.error, aim.otherBits + best.bits);
    const price = fair * schedule.dearness ** Math.max(0, 1 - 1.5 * cooled);
    const [blur, heat] = [shift * first * (last / first) ** cooled, schedule.heat * price * (1 - cooled)];
    for (const unit of multiples.keys()) {
      await report(round / schedule.rounds, "annealing the last layer");
      const annealer = new UnitAnnealer(logits, multiples, unit, {
        step,
        fineness,
        price,
        blur,
        heat,
        reach: 2 * shift,
        random,
      });
      annealer.sweep();
      annealer.exchange(schedule.exchanges);
      annealer.sweep();
      logits.set(unit, scaled(multiples[unit]!, step));
    }
    best = better(best, rated(aim, logits, { multiples, step, fineness }));
  }
  return best;
}

const better = (a: Rounded, b: Rounded): Rounded => (b.strain < a.strain ? b : a);

export async function fitHead(start: Logits, aim: Aim, report: Report): Promise<Rounded> {
  await report(0, "fitting the last layer");
  const random = seeded(2);
  const first = await new NewtonRounder(start, aim).best(within(report, 0, 0.2));
  const quenched = await annealed(start, aim, first, QUENCH, random, within(report, 0.2, 0.25));
  const rest = within(report, 0.25, 1);
  if (quenched.strain < (1 - LEAST_GAIN) * first.strain) return annealed(start, aim, quenched, SLOW, random, rest);
  // A rounded head is less sure of itself, so its Hessian is another.
  return better(quenched, await new NewtonRounder(logitsAt(start, quenched), aim).best(rest));
}
