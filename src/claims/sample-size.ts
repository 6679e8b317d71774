/** How many cases a goal for a rate needs, by the exact binomial. */
import { phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import { grouped } from "../base/wording.js";
import type { SizeOptions } from "../options/calls.js";
import { option } from "../options/table.js";

export interface SampleSize {
  /** Rows that meet the metric's condition, such as positives for recall. */
  cases: number;
  /** How many of that many may go the wrong way, with the goal still met. */
  mostMisses: number;
  power: number;
  delta: number;
}

const MOST_SEARCHED = 200_000_000;

/** P(Binomial(n, p) ≤ k), stepped along n and k. The mass at k is kept as a logarithm, as it may underflow on the way. */
class BinomialWalk {
  private n = 0;
  k = 0;
  private logMass = 0;
  cumulative = 1;

  constructor(private readonly p: number) {}

  addTrial(): void {
    this.cumulative -= this.p * Math.exp(this.logMass);
    this.n++;
    this.logMass += Math.log((this.n * (1 - this.p)) / (this.n - this.k));
  }

  private get nextLogMass(): number {
    return this.logMass + Math.log(((this.n - this.k) * this.p) / ((this.k + 1) * (1 - this.p)));
  }

  get nextCumulative(): number {
    return this.cumulative + Math.exp(this.nextLogMass);
  }

  raiseCount(): void {
    this.cumulative = this.nextCumulative;
    this.logMass = this.nextLogMass;
    this.k++;
  }
}

/** The goal is met just if the misses would be so few with probability at most δ/2, were the goal's rate the true one. */
export function sampleSize({ atLeast, atMost, expect, ...chances }: SizeOptions): SampleSize {
  const goal = atLeast ?? atMost;
  if (goal === undefined || expect === undefined || (atLeast !== undefined && atMost !== undefined)) {
    const message = phrase`Give the goal with either ${option("atLeast")} or ${option("atMost")}, and the rate that you expect with ${option("expect")}.`;
    refuse("usage", message, option("expect"));
  }
  const power = Number(chances.power ?? 0.8);
  const delta = Number(chances.delta ?? 0.05);
  const missesOf = (rate: number | string): number => (atLeast === undefined ? Number(rate) : 1 - Number(rate));
  const gap = missesOf(goal) - missesOf(expect);
  if (gap <= 0) {
    const message = phrase`A rate of ${expect} doesn't beat the goal of ${goal}, so no number of cases would show that it does. Check ${option("expect")}.`;
    refuse("usage", message, option("expect"));
  }
  // Hoeffding's inequality shows that every n from here on has the power.
  const enough = Math.ceil((Math.sqrt(Math.log(2 / delta)) + Math.sqrt(-Math.log1p(-power))) ** 2 / (2 * gap ** 2));
  if (enough > MOST_SEARCHED) {
    const message = phrase`The goal and ${option("expect")} are too close to search for the exact number of cases. At most ${grouped(BigInt(enough))} are needed.`;
    refuse("limit", message, option("expect"));
  }
  const atGoal = new BinomialWalk(missesOf(goal));
  const expected = new BinomialWalk(missesOf(expect));
  const found = { cases: 1, mostMisses: 0, power, delta };
  for (let n = 1; n <= enough; n++) {
    atGoal.addTrial();
    expected.addTrial();
    while (atGoal.nextCumulative <= delta / 2) {
      atGoal.raiseCount();
      expected.raiseCount();
    }
    if (atGoal.cumulative > delta / 2 || expected.cumulative < power) found.cases = n + 1;
    else if (found.cases === n) found.mostMisses = atGoal.k;
  }
  return found;
}
