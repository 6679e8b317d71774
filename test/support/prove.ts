import { Refusal } from "../../src/base/errors.js";
import { prove as proving } from "../../src/pipeline/derive.js";

/** A program's proof and claims. Throws a Refusal if it has none. */
export function prove(program, task, wanted) {
  const { left, right } = proving(program, task, wanted);
  if (left) throw new Refusal(left.errors);
  return { ...right.proof, claims: right.claims };
}
