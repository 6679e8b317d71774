/**
 * A test set's bounds and results as theorems, for coqc to check against proofs/ (docs/reference/machine-checked.md).
 * It checks no bound itself, and writes none of a certificate's text, not even in a comment.
 */
import { evidenceOf, isProved, type Statement, type TestSet } from "../../../../checker/format/index.js";
import { refuse } from "../../../base/errors.js";
import { attestedIn, lossOf, optionNumbers } from "./counts.js";
import { resultTheorems } from "./results.js";
import { decimal, digest, optional, record, whole } from "./terms.js";

/** What the certificate claims, and no theorem of the export does. */
export function notCovered(statement: Statement): string[] {
  const { test, train } = evidenceOf(statement) ?? {};
  const claims = [
    isProved(statement) && "the proof of definability, and the bounds on capacity and sample size",
    train && "the guarantees from the training data",
    test?.parts.length && "the choice of parts from the sample: the theorems take them as fixed",
    test?.units &&
      test.groupings.length > 0 &&
      "the choice of groups of units from the sample: the theorems take them as fixed",
  ];
  return claims.filter((claim) => typeof claim === "string");
}

function opening(statement: Statement): string {
  const left = ["that the counts are those of the model on the data, which an audit checks", ...notCovered(statement)];
  return `(* Theorems about a certificate, written by tamecert. To check them:

     make -C proofs && coqc -Q proofs Tamecert FILE.v

   The model's main file has the SHA-256 ${digest(statement.subject[0]!.digest.sha256)}.
   Results, classes, groups and parts are numbered from 0, as they stand in the certificate's evidence.test.
   proofs/Statements.v proves how rarely an end that follows can be wrong.

   Not covered:
${left.map((claim) => `   - ${claim}`).join("\n")}
*)
From Tamecert Require Import Statements.
Local Open Scope Q_scope.`;
}

function lossTheorems(test: TestSet): string[] {
  if (test.bound === undefined) return [];
  const proved = (name: string, claim: string, lemma: string): string =>
    `Theorem ${name} : ${claim}.\nProof. apply ${lemma}. by_computation. Qed.`;
  return [
    proved("loss_bound", `loss_follows test stated ${lossOf(test).kind} ${decimal(test.bound)}`, "loss_by"),
    ...test.parts.map((part, place) =>
      proved(
        `part_${place}`,
        `part_follows test stated ${lossOf(test).kind} ${place} ${decimal(part.bound)}`,
        "part_by",
      ),
    ),
  ];
}

export function coqTheorems(statement: Statement): string {
  const { test, plan } = evidenceOf(statement) ?? {};
  if (!test || !plan) {
    const fault = "The Coq export covers only what was measured on a test set, and this certificate has none.";
    return refuse("usage", `${fault} Certify the model with --test.`, "--format");
  }
  const { delta } = statement.predicate.claims;
  const setting = record({
    delta: decimal(delta),
    tries: whole(test.tries),
    classes: String(test.classes?.length ?? 0),
    has_weights: plan.weight !== undefined,
    has_units: test.units !== undefined,
    scale: optional(plan.scale, decimal),
    parts: String(test.parts.length),
  });
  const numberOf = optionNumbers();
  const sections = [
    opening(statement),
    `Definition test : setting := ${setting}.`,
    `Definition stated : leaves := ${attestedIn(test, numberOf)}.`,
    ...lossTheorems(test),
    ...resultTheorems({ plan, delta, test }, numberOf),
  ];
  return `${sections.join("\n\n")}\n`;
}
