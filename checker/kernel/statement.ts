/** The kernel's entry: all that can be checked of a statement without reading a file. */
import { refuse } from "../base/rejection.js";
import type { Statement } from "../format/statement.js";
import type { Predicate } from "../format/v1/types.js";
import type { Analysis } from "./analysis.js";
import { checkClaims } from "./claims/checks.js";
import type { Obligations } from "./obligations.js";
import { analyse } from "./replay.js";
import { nameOf } from "./scopes.js";

export interface Replayed {
  analysis: Analysis;
  obligations: Obligations;
}

function checkNamedAxes(predicate: Predicate): void {
  const dims = new Map(Object.entries(predicate.import.options.dims));
  for (const step of predicate.derivation) {
    if (step.op !== "input") continue;
    step.axes?.forEach((name, axis) => {
      if (name === null || dims.get(name) === step.shape[axis]) return;
      refuse(`the axis "${name}" has length ${step.shape[axis]}, and import.options.dims doesn't say so`, nameOf(step));
    });
  }
}

/** Replays a decoded predicate and checks all that it claims. Throws a `Rejection` at the first thing that fails. */
export function checkPredicate(predicate: Predicate): Analysis {
  const analysis = analyse(predicate);
  checkNamedAxes(predicate);
  checkClaims(predicate.claims, analysis);
  return analysis;
}

export function checkStatement({ subject, predicate }: Statement): Replayed {
  const subjects = { files: subject, record: predicate.import };
  return { analysis: checkPredicate(predicate), obligations: { subjects } };
}
