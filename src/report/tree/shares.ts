/** Divides each bound among the steps that it pays for. This explains a bound, and is no part of its proof. */
import type { Claims } from "../../../checker/format/index.js";
import { bestStages } from "../../claims/stages.js";
import { countedSteps, discreteBits, type Level, type LossTests, tallyUp } from "../../claims/tally.js";
import type { Facts } from "../../program/facts/facts.js";

type Measure = "parameters" | "links" | "variables";

export const SHARES_METHOD =
  "As stored, a layer's share is that of the stored bits which it is the first to read. At any precision, each stage " +
  "of the count is divided among the layers up to its end: by their parameters, or where there are smooth steps such " +
  "as exp, half by parameters and half by those steps, since the two multiply. Shares are estimates, and not part of " +
  "the proof.";

function measuresOf({ links, variables }: Level): Measure[] {
  if (links > 0) return ["parameters", "links"];
  return variables > 0 ? ["parameters", "variables"] : ["parameters"];
}

/** For each level, what one unit of each measure costs in all the stages that end above it. */
function ratesByLevel(levels: readonly Level[], cuts: readonly number[], m: number): Record<Measure, number>[] {
  const rates: Record<Measure, number>[] = new Array(levels.length);
  let rate = { parameters: 0, links: 0, variables: 0 };
  for (let stage = cuts.length - 1; stage >= 0; stage--) {
    const own = levels.slice(cuts[stage - 1], cuts[stage]);
    const { bits } = bestStages({ levels: own, choiceBits: 0, routings: [], hasNumber: true }, m);
    const last = own.at(-1)!;
    const measures = measuresOf(last);
    rate = { ...rate };
    for (const measure of measures) rate[measure] += bits / measures.length / Math.max(1, last[measure]);
    rates.fill(rate, cuts[stage - 1], cuts[stage]);
  }
  return rates;
}

/** A step joins the count at its own level or, if it reads no input, where it first meets one. */
function entryLevels(steps: readonly Facts[]): Map<Facts, number> {
  const entries = new Map<Facts, number>();
  for (const step of steps.toReversed()) {
    const own = step.level - (step.cost.tests ? 1 : 0);
    const level = step.readsInput || step.cost.tests ? own : (entries.get(step) ?? own);
    entries.set(step, level);
    for (const premise of step.premises) entries.set(premise, Math.min(level, entries.get(premise) ?? level));
  }
  return entries;
}

/** Each step's share of H, from which the bound over the reals follows. Empty if there is no such bound. */
export function realShares(loss: LossTests, { samples }: Claims): Map<Facts, number> {
  if (samples.real === null) return new Map();
  const m = Number(samples.real);
  const steps = countedSteps(loss.tested);
  const tally = tallyUp(loss);
  const rates = ratesByLevel(tally.levels, samples.stages, m);
  const entries = entryLevels(steps);
  const bitsOf = (step: Facts): number => {
    const { operation, cost } = step;
    if (operation.op === "route") return discreteBits({ ...tally, choiceBits: 0, routings: [operation] }, m);
    const rate = Object.entries(rates[entries.get(step)!] ?? {});
    return rate.reduce((sum, [measure, each]) => sum + each * (cost[measure as Measure] ?? 0), cost.choiceBits ?? 0);
  };
  const bits = steps.map(bitsOf);
  const total = bits.reduce((sum, each) => sum + each, 0);
  return new Map(total > 0 && total < Infinity ? steps.map((step, index) => [step, bits[index]! / total]) : []);
}
