import type { Proof } from "../../checker/format/index.js";
import { Refusal } from "../base/errors.js";
import type { PlannedTask } from "../model/task.js";
import type { Program } from "../program/node.js";
import { serialise } from "../program/serialise.js";
import { pinConstants } from "./constants.js";
import { problemsOf } from "./faults.js";

/** The program, ready to be written out. Throws a Refusal that lists every step that can't be proved. */
export function provable(program: Program): Program {
  const problems = problemsOf(program);
  if (problems.length > 0) throw new Refusal(problems);
  return pinConstants(program);
}

export function proofOf(program: Program, task: PlannedTask): Proof {
  const { regression, ...steps } = serialise(program);
  return { ...steps, task: task.kind === "regression" ? { ...task, ...regression! } : task };
}
