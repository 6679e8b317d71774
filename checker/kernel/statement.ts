/** The kernel's entry: all that can be checked of a statement without reading a file. */

import { refuse } from "../base/rejection.js";
import { evidenceOf, isProved } from "../format/statement.js";
import type { Predicate, Statement } from "../format/types.js";
import type { Analysis, Condition } from "./analysis.js";
import { checkClaims } from "./claims/checks.js";
import { checkEvidence } from "./evidence/checks.js";
import type { Obligations } from "./obligations.js";
import { analyse } from "./replay.js";
import { nameOf } from "./scopes.js";

export interface Replayed {
  /** Absent where the statement holds evidence alone. */
  analysis: Analysis | undefined;
  conditions: readonly Condition[];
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

const NO_PROGRAM: Condition = { kind: "evidence-only", at: "predicate", detail: "it has no derivation" };

/** Trained values could hide there. Where the format set no limit on them, they are shown and need nobody's leave. */
function chainConditions({ chainsAreLiterals }: Statement, { excessCoefficients }: Analysis): Condition[] {
  const detail = `${excessCoefficients} coefficients are written in them and held fixed, which passes the limit on literals`;
  const kind = chainsAreLiterals ? "literal" : "frozen";
  return excessCoefficients > 0 ? [{ kind, at: "the chains", detail }] : [];
}

export function checkStatement(statement: Statement): Replayed {
  const analysis = isProved(statement) ? checkPredicate(statement.predicate) : undefined;
  const stated = evidenceOf(statement);
  const evidence = stated && checkEvidence(stated, statement, analysis);
  return {
    analysis,
    conditions: [
      ...(analysis ? [...analysis.conditions, ...chainConditions(statement, analysis)] : [NO_PROGRAM]),
      ...(evidence?.conditions ?? []),
    ],
    obligations: {
      subjects: { files: statement.subject, record: statement.predicate.import },
      ...evidence?.obligations,
    },
  };
}
