import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
import type { Predicate, Proof } from "../../checker/format/index.js";
import { quoted } from "../base/wording.js";
import { allSteps } from "../derive/blame.js";
import { pinConstants } from "../derive/constants.js";
import type { Facts } from "../program/facts/facts.js";
import { expand } from "../program/facts/infer.js";
import type { Program } from "../program/node.js";
import { serialise } from "../program/serialise.js";

/** Fields that belong to the proof, or only name a value that its digest already fixes. */
const INCIDENTAL: Readonly<Record<string, readonly string[]>> = {
  sin: ["k"],
  cos: ["k"],
  floor: ["low", "high"],
  frozen: ["name"],
};

/** A digest of what each step computes from the named inputs and parameters, however the steps are grouped or labelled. */
function fingerprints(results: readonly Facts[]): string[] {
  const known = new Map<Facts, string>();
  for (const step of allSteps(results)) {
    const { operation, body } = step;
    const premises = step.premises.map((premise) => known.get(premise)!);
    const fields = Object.entries(operation).filter(
      ([key]) => key !== "definition" && !INCIDENTAL[operation.op]?.includes(key),
    );
    const text = canonicalize([Object.fromEntries(fields), premises, body ? known.get(body) : null])!;
    known.set(step, operation.op === "reparameterise" ? premises[0]! : createHash("sha256").update(text).digest("hex"));
  }
  return results.map((result) => known.get(result)!);
}

/** By name: each input, each output, and a regression's loss. */
function partsOf(steps: Omit<Proof, "task">, loss: string | undefined): Map<string, string> {
  const parts = [
    ...steps.derivation.flatMap((step) =>
      step.op === "input" ? [{ name: `input ${quoted(step.name)}`, step: step.id }] : [],
    ),
    ...steps.outputs.map(({ name, step }) => ({ name: `output ${quoted(name)}`, step })),
    ...(loss === undefined ? [] : [{ name: "the loss", step: loss }]),
  ];
  const digests = fingerprints(
    expand(
      steps,
      parts.map(({ step }) => step),
    ),
  );
  return new Map(parts.map(({ name }, index) => [name, digests[index]!]));
}

/** The names of the inputs, outputs and loss in which a certificate and a program differ. */
export function differences(predicate: Predicate, program: Program): string[] {
  const imported = serialise(pinConstants(program));
  const ours = partsOf(imported, imported.regression?.loss);
  const theirs = partsOf(predicate, predicate.task.kind === "regression" ? predicate.task.loss : undefined);
  return [...new Set([...ours.keys(), ...theirs.keys()])].filter((name) => ours.get(name) !== theirs.get(name));
}

/** Equal for two certificates just if their programs compute the same, however their steps are grouped or labelled. */
export function programDigest(predicate: Predicate): string {
  const parts = partsOf(predicate, undefined);
  return createHash("sha256")
    .update(canonicalize(Object.fromEntries(parts))!)
    .digest("hex");
}
