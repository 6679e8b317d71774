/** Sorts what is upstream of the loss into levels, and levels into stages (docs/reference/theory.md, section 3). */

import { refuse } from "../base/rejection.js";
import type { Stages } from "../format/types.js";
import type { Level, Tally, Upstream } from "./analysis.js";
import { larger } from "./exact.js";
import { type Facts, highestDegree } from "./facts.js";
import { limit } from "./limits.js";
import { sizeOf } from "./shape.js";
import type { Loss } from "./task.js";

/** s tests, t of them below the last level, and all that is upstream of these or of earlier ones. */
export interface Stage extends Upstream {
  s: bigint;
  t: bigint;
}

const nothing = (): Upstream => ({ W: 0n, a: 0n, q: 0n, g: 0n, alpha: 1n, beta: 1n });

function levelAt({ levels }: Tally, level: number): Level {
  while (levels.length < level) {
    levels.push({ W: 0n, a: 0n, q: 0n, g: 0n, alpha: 1n, beta: 1n, tests: 0n, testDegree: 0n, routes: false });
  }
  return levels[level - 1]!;
}

function addTests(level: Level, count: bigint, degree: bigint): void {
  level.tests += count;
  level.testDegree = larger(level.testDegree, degree);
}

/** `first` is the lowest level of a test that the step is upstream of; ∞ if there is none. */
function count(tally: Tally, facts: Facts, first: number): void {
  const { cost, shape, premises } = facts;
  if (cost === undefined) return;
  if (cost.kind === "tests") {
    addTests(levelAt(tally, facts.level), cost.count, highestDegree(premises));
  } else if (cost.kind === "routing") {
    levelAt(tally, facts.level).routes = true;
    tally.forests.push(cost.forest);
  } else if (cost.kind === "discrete") {
    tally.choices.set(cost.values, (tally.choices.get(cost.values) ?? 0n) + sizeOf(shape));
  } else if (first === Infinity) {
    // No test reads it, as with the argument of a zeroth power, so it can't move the loss.
  } else if (cost.kind === "real") {
    levelAt(tally, first).W += sizeOf(shape);
  } else {
    const [level, size] = [levelAt(tally, first), sizeOf(shape)];
    level.a += size;
    level.q += size * cost.lift.chain;
    level.g += size * cost.lift.guards;
    level.alpha = larger(level.alpha, cost.lift.alpha);
    level.beta = larger(level.beta, highestDegree(premises) + cost.lift.excess);
  }
}

/** One pass from the loss back to the leaves. */
export function tallyUp(program: readonly Facts[], { tested, tests }: Loss): Tally {
  const tally: Tally = { levels: [], choices: new Map(), forests: [], hasNumber: true };
  const last = tested.degree === 0n ? Infinity : tested.level + 1;
  if (last !== Infinity) addTests(levelAt(tally, last), tests, tested.degree);
  const firstTest = new Map([[tested, last]]);
  for (const facts of program.toReversed()) {
    const downstream = firstTest.get(facts);
    if (downstream === undefined) continue;
    firstTest.delete(facts);
    const first = facts.cost?.kind === "tests" ? facts.level : downstream;
    for (const premise of facts.premises) firstTest.set(premise, Math.min(first, firstTest.get(premise) ?? first));
    tally.hasNumber &&= !facts.unknownDegree;
    count(tally, facts, first);
  }
  return tally;
}

function checkCuts(levels: readonly Level[], cuts: Stages): void {
  limit("stages", cuts.length);
  if (cuts.some((cut, index) => cut <= (cuts[index - 1] ?? 0))) refuse("the stages must rise from level 1");
  if ((cuts.at(-1) ?? 0) !== levels.length) refuse(`the stages must end at the highest level, ${levels.length}`);
}

export function cutStages({ levels }: Tally, cuts: Stages): Stage[] {
  checkCuts(levels, cuts);
  const sofar = nothing();
  return cuts.map((cut, index) => {
    const own = levels.slice(cuts[index - 1], cut);
    let [s, testDegree] = [0n, 0n];
    for (const level of own) {
      if (level.routes && own.length > 1) refuse("a level with a tree routing must be a stage of its own");
      s += level.tests;
      testDegree = larger(testDegree, level.testDegree);
      sofar.W += level.W;
      sofar.a += level.a;
      sofar.q += level.q;
      sofar.g += level.g;
      sofar.alpha = larger(sofar.alpha, level.alpha);
      sofar.beta = larger(sofar.beta, level.beta);
    }
    const { W, a, q, g, alpha, beta } = sofar;
    return { W, a, q, g, alpha, beta: larger(beta, testDegree), s, t: s - own.at(-1)!.tests };
  });
}
