/** Checks version 2's evidence, and lists what it leaves to be checked on bytes. */

import { refuse } from "../../base/rejection.js";
import type { Subject } from "../../format/v1/types.js";
import type { Evidence, Reading, StatementV2 } from "../../format/v2/types.js";
import type { Analysis, Condition } from "../analysis.js";
import { parseProbability } from "../bounds.js";
import { inClaim } from "../claims/claim.js";
import { layOut } from "../description/pieces.js";
import type { Obligations } from "../obligations.js";
import { Guarantees } from "./guarantees.js";
import { inEvidence, type Setting } from "./sample.js";
import { checkTestSet } from "./test-set.js";
import { checkTrainingSet } from "./training-set.js";

type Predicate = StatementV2["predicate"];

/** The program's bounds are for its own output and shapes, so the rows must have been read for those. */
function checkReading({ output, dims = {} }: Reading, { task, import: { options } }: Predicate): void {
  if (output !== undefined && output !== task.output) refuse(`it reads "${output}", and the task "${task.output}"`);
  const pinned = new Map(Object.entries(options.dims));
  for (const [name, length] of Object.entries(dims)) {
    if (pinned.get(name) !== length) refuse(`it has ${name} = ${length}, and import.options.dims doesn't say so`);
  }
}

type Check<Name extends keyof Evidence> = (
  stated: Required<Evidence>[Name],
  setting: Setting,
  predicate: Predicate,
) => void;

/** Keyed by the evidence's own type, so a field that is decoded and has no check here doesn't compile. */
const CHECKS: { [Name in keyof Required<Evidence>]: Check<Name> } = {
  // It claims nothing, and is only shown.
  runtime: () => {},
  reading: (reading, _, predicate) => checkReading(reading, predicate),
  test: checkTestSet,
  train: checkTrainingSet,
};

function settingOf(
  { task, claims, evidence, import: { weights } }: Predicate,
  analysis: Analysis | undefined,
): Setting {
  inClaim("delta", () => parseProbability(claims.delta));
  if (!weights) refuse("Evidence is about weights, and the subjects hold none.", "import.weights");
  if (analysis?.loss === "custom") refuse("Evidence needs a standard loss.", "task.loss");
  const isZeroOne = analysis ? analysis.dimensionKind !== "pseudo" : "positions" in task && task.positions === 1;
  return { guarantees: new Guarantees(claims.delta, evidence.reading), isZeroOne, analysis };
}

function referenceCondition(reference: readonly Subject[]): Condition[] {
  const [main] = reference;
  return main ? [{ kind: "reference", at: main.name, detail: `its SHA-256 is ${main.digest.sha256}` }] : [];
}

export function checkEvidence(
  { subject, predicate }: StatementV2,
  analysis: Analysis | undefined,
): { conditions: Condition[]; obligations: Omit<Obligations, "subjects"> } {
  const { evidence } = predicate;
  const setting = settingOf(predicate, analysis);
  const check = <Name extends keyof Evidence>(name: Name): void => {
    const stated = (evidence as Required<Evidence>)[name];
    if (stated !== undefined) inEvidence(name, () => CHECKS[name](stated, setting, predicate));
  };
  for (const name of Object.keys(CHECKS)) check(name as keyof Evidence);

  const { description } = evidence.train ?? {};
  const reference = description?.reference ?? [];
  return {
    conditions: referenceCondition(reference),
    obligations: {
      test: evidence.test?.data,
      train: evidence.train?.data,
      reference: reference.length > 0 ? reference : undefined,
      description: description && inEvidence("train.description", () => layOut(description, subject)),
    },
  };
}
