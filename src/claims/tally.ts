/** The engine's own count of what is upstream of the loss, in floats. It steers the search; the checker's count decides. */

import type { Operation } from "../../checker/format/index.js";
import type { PlannedTask } from "../model/task.js";
import type { Cost, Degree, Facts } from "../program/facts/facts.js";
import { splitsOf } from "../program/facts/rules.js";
import type { Program } from "../program/node.js";
import { upstream } from "../program/order.js";
import { sizeOf } from "../program/shape.js";

/** The last tests, which the task adds. */
export interface LossTests {
  tested: Facts;
  count: number;
}

/** One level's tests, with all that is upstream of a test at this level or below (docs/reference/theory.md, "Counting patterns"). */
export interface Level {
  tests: number;
  lgTestDegree: number;
  routes: boolean;
  parameters: number;
  variables: number;
  links: number;
  guards: number;
  alpha: number;
  lgEquationDegree: number;
}

export interface Tally {
  /** Level n is at index n − 1. */
  levels: Level[];
  choiceBits: number;
  routings: Operation<"route">[];
  /** False if a step of unknown degree is upstream of the loss. */
  hasNumber: boolean;
}

function lgDegree(degree: Degree | undefined): number {
  if (!degree) return 0;
  const spare = Math.max(0, 4 * degree.toString(16).length - 512);
  return Math.log2(Number(degree >> BigInt(spare))) + spare;
}

const emptyLevel = (): Level => ({
  tests: 0,
  lgTestDegree: 0,
  routes: false,
  parameters: 0,
  variables: 0,
  links: 0,
  guards: 0,
  alpha: 1,
  lgEquationDegree: 0,
});

function addTests(level: Level, { tests = 0, testDegree }: Cost): void {
  if (tests === 0) return;
  level.tests += tests;
  level.lgTestDegree = Math.max(level.lgTestDegree, lgDegree(testDegree));
}

function addUpstream(level: Level, cost: Cost, lgEquationDegree: number): void {
  level.parameters += cost.parameters ?? 0;
  level.variables += cost.variables ?? 0;
  level.links += cost.links ?? 0;
  level.guards += cost.guards ?? 0;
  level.alpha = Math.max(level.alpha, cost.alpha ?? 1);
  level.lgEquationDegree = Math.max(level.lgEquationDegree, lgEquationDegree);
}

const countedPremises = (facts: Facts): readonly Facts[] =>
  facts.operation.op === "reparameterise" ? [] : facts.premises;

/** The steps that the bound pays for, premises first. */
export const countedSteps = (tested: Facts): Facts[] => upstream([tested], countedPremises);

export function tallyUp({ tested, count }: LossTests): Tally {
  const steps = countedSteps(tested);
  const lossLevel = tested.degree === 0n ? Infinity : tested.level + 1;
  const levels = Array.from({ length: lossLevel === Infinity ? tested.level : lossLevel }, emptyLevel);
  if (lossLevel !== Infinity) addTests(levels[lossLevel - 1]!, { tests: count, testDegree: tested.degree });
  const firstTest = new Map([[tested, lossLevel]]);
  for (const step of steps.toReversed()) {
    const first = step.cost.tests ? step.level : firstTest.get(step)!;
    for (const premise of countedPremises(step))
      firstTest.set(premise, Math.min(first, firstTest.get(premise) ?? first));
    if (step.operation.op === "route") levels[step.level - 1]!.routes = true;
    if (first === Infinity) continue;
    addTests(levels[first - 1]!, step.cost);
    addUpstream(levels[first - 1]!, step.cost, lgDegree(step.cost.equationDegree));
  }
  for (const [index, level] of levels.slice(1).entries())
    addUpstream(level, levels[index]!, levels[index]!.lgEquationDegree);
  return {
    levels,
    choiceBits: steps.reduce((bits, step) => bits + (step.cost.choiceBits ?? 0), 0),
    routings: steps.flatMap(({ operation }) => (operation.op === "route" ? [operation] : [])),
    hasNumber: steps.every((step) => step.degree !== null),
  };
}

/** The part of H(m) that belongs to no stage. */
export function discreteBits({ choiceBits, routings }: Tally, m: number): number {
  const bitsOf = (routing: Operation<"route">): number => {
    const splits = Number(splitsOf(routing));
    const choices = routing.categories.reduce(
      (sum, count) => sum + 2 ** Math.min(count, 1000),
      routing.numeric * (m + 1),
    );
    return splits * Math.log2(choices) + (routing.depth === undefined ? 2 * splits + routing.trees : 0);
  };
  return routings.reduce((bits, routing) => bits + bitsOf(routing), choiceBits);
}

export function lossTests(program: Program, task: PlannedTask): LossTests {
  if (task.kind === "regression") return { tested: program.regression!.loss.facts, count: 1 };
  const { node } = program.outputs.find(({ name }) => name === task.output)!;
  const tested = (task.head ? node.premises[0]! : node).facts;
  return { tested, count: sizeOf(tested.shape) };
}
