/** Chooses which steps to count as fresh parameters (docs/reference/theory.md, "Closure rules"). Any choice is sound. */

import { problemsOf } from "../derive/faults.js";
import type { PlannedTask } from "../model/task.js";
import { makeNode, type Node, nodesOf, type Program, rewrite, rootsOf } from "../program/node.js";
import { sizeOf } from "../program/shape.js";
import { convergedStages } from "./stages.js";
import { countedSteps, lossTests, tallyUp } from "./tally.js";

interface Candidate {
  node: Node;
  /** Its own steps cost a test, a variable or a degree above 1. */
  isNonlinear: boolean;
  /** How many more parameters it has than those that it is made from. */
  growth: number;
}

/** Steps back through projections that only copy, so that a broadcast is not counted at its full size. */
function beforeCopying(node: Node): Node {
  let source = node;
  while (["reshape", "transpose", "broadcast"].includes(source.operation.op)) source = source.premises[0]!;
  return source;
}

function candidateOf(node: Node): Candidate {
  const steps = countedSteps(node.facts);
  const parameters = steps.reduce((total, step) => total + (step.cost.parameters ?? 0), 0);
  return {
    node,
    isNonlinear: node.facts.degree !== 1n || steps.some(({ cost }) => cost.tests || cost.variables || cost.choiceBits),
    growth: sizeOf(node.facts.shape) - parameters,
  };
}

/** The last trainable steps that read no input. */
function candidatesOf(program: Program): Candidate[] {
  const roots = new Set(rootsOf(program));
  const frontier = nodesOf(program)
    .filter((node) => node.facts.readsInput)
    .flatMap((node) => node.premises.filter(({ facts }) => !facts.readsInput && facts.degree !== 0n))
    .map(beforeCopying);
  return [...new Set(frontier)].filter((node) => node.premises.length > 0 && !roots.has(node)).map(candidateOf);
}

/** Trying every subset would take too long, so a few kinds are tried together. */
const STRATEGIES: readonly ((candidate: Candidate) => boolean)[] = [
  ({ growth }) => growth < 0,
  ({ isNonlinear, growth }) => growth < 0 || (isNonlinear && growth === 0),
  ({ isNonlinear }) => isNonlinear,
  ({ isNonlinear, growth }) => isNonlinear || growth < 0,
];

function reparameterised(program: Program, chosen: ReadonlySet<Node>): Program {
  const operation = { op: "reparameterise" } as const;
  return rewrite(program, (node, copy) =>
    chosen.has(node)
      ? makeNode({ operation, premises: [copy], label: node.label, frame: node.frame }, program.definitions)
      : copy,
  );
}

function estimatedDimension(program: Program, task: PlannedTask): number {
  const tally = tallyUp(lossTests(program, task));
  return tally.hasNumber ? convergedStages(tally, (bits) => bits).bits : Infinity;
}

/** The program with the reparameterising that gives the least dimension, which may be none. */
export function bestReparameterising(program: Program, task: PlannedTask): Program {
  const candidates = candidatesOf(program);
  const choices = STRATEGIES.map((strategy) => candidates.filter(strategy)).filter(
    (choice, index, all) => choice.length > 0 && all.findIndex((other) => isSame(other, choice)) === index,
  );
  if (choices.length === 0) return program;
  let best = { program, dimension: estimatedDimension(program, task) };
  for (const choice of choices) {
    const changed = reparameterised(program, new Set(choice.map(({ node }) => node)));
    const dimension = estimatedDimension(changed, task);
    if (dimension < best.dimension && problemsOf(changed).length === 0) best = { program: changed, dimension };
  }
  return best.program;
}

const isSame = <T>(a: readonly T[], b: readonly T[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);
