import { analyse, type Predicate, type Proof } from "../../checker/engine.js";
import { claimsOf, type Wanted } from "../claims/claims.js";
import { tallyUp } from "../claims/tally.js";
import { Refusal, refuse } from "../base/errors.js";
import type { LoadedModel } from "../import/index.js";
import type { Program } from "../program/node.js";
import { serialise } from "../program/serialise.js";
import { grouped } from "../base/wording.js";
import { pinConstants } from "./constants.js";
import { problemsOf } from "./faults.js";
import { bestReparameterising } from "../claims/reparameterise.js";
import { lossTests, type PlannedTask, planTask, type TaskChoice } from "../model/task.js";

export interface Goal extends TaskChoice, Wanted {
  expectParameters?: bigint;
}

function proofOf(program: Program, task: PlannedTask): Proof {
  const { regression, ...steps } = serialise(program);
  return { ...steps, task: task.kind === "regression" ? { ...task, ...regression! } : task };
}

/** Proves a program definable, and finds its bounds. Throws a Refusal that lists every step that can't be proved. */
export function prove(given: Program, task: PlannedTask, wanted: Wanted): Omit<Predicate, "import"> {
  const problems = problemsOf(given);
  if (problems.length > 0) throw new Refusal(problems);
  const program = bestReparameterising(pinConstants(given), task);
  const proof = proofOf(program, task);
  return { ...proof, claims: claimsOf(analyse(proof), tallyUp(lossTests(program, task)), wanted) };
}

export function derivePredicate(model: LoadedModel, goal: Goal): { predicate: Predicate; notes: string[] } {
  const { program, task, notes } = planTask(model, goal);
  const { claims, ...proof } = prove(program, task, goal);
  if (goal.expectParameters !== undefined && BigInt(claims.parameters) < goal.expectParameters) {
    const message = `${grouped(claims.parameters)} parameters are counted, fewer than the ${grouped(goal.expectParameters)} expected. \`tamecert inspect\` shows what is held fixed, and --trainable counts it.`;
    refuse("parameters", message, "--expect-parameters");
  }
  // A reader meets the claims before the long derivation.
  return { predicate: { import: model.record, claims, ...proof }, notes: [...model.draft.notes, ...notes] };
}
