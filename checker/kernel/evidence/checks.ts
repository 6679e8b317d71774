/** Checks a statement's evidence, and lists what it leaves to be checked on bytes. */

import { refuse } from "../../base/rejection.js";
import type { Evidence, Reading, Statement } from "../../format/types.js";
import type { Analysis, Condition } from "../analysis.js";
import { parseProbability } from "../bounds.js";
import { inClaim } from "../claims/claim.js";
import { layOut } from "../description/pieces.js";
import type { Obligations } from "../obligations.js";
import { definitionOf } from "../results/metrics.js";
import { Guarantees } from "./guarantees.js";
import { checkAnswer, checkPlanned } from "./plan.js";
import { inEvidence, type Setting } from "./sample.js";
import { checkTestSet } from "./test-set.js";
import { checkTrainingSet } from "./training-set.js";

type Predicate = Statement["predicate"];

/** The program's bounds are for its own output and shapes, so the rows must have been read for those. */
function checkReading(
  { output, dims = {} }: Reading,
  setting: Setting,
  { task, import: { options } }: Predicate,
): void {
  if (setting.task === "graded") return;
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
  // These claim nothing. The other checks read the first, and the rest are shown.
  countsAreCeilings: () => {},
  runtime: () => {},
  renamed: () => {},
  reading: checkReading,
  plan: checkPlanned,
  answer: checkAnswer,
  test: checkTestSet,
  train: checkTrainingSet,
};

function settingOf(evidence: Evidence, predicate: Predicate, analysis: Analysis | undefined): Setting {
  const { delta } = predicate.claims;
  const stated = predicate.task;
  const task = evidence.answer.from === "grades" ? "graded" : stated.kind;
  inClaim("delta", () => parseProbability(delta));
  if (!predicate.import.weights) refuse("Evidence is about weights, and the subjects hold none.", "import.weights");
  if (task !== "graded" && analysis?.loss === "custom") refuse("Evidence needs a standard loss.", "task.loss");
  const isZeroOne = analysis ? analysis.dimensionKind !== "pseudo" : "positions" in stated && stated.positions === 1;
  return { evidence, task, delta, guarantees: new Guarantees(delta, evidence.reading), isZeroOne, analysis };
}

function conditionsOf({ train, test, renamed = [] }: Evidence): Condition[] {
  const reference = train?.description?.reference.slice(0, 1) ?? [];
  const graded = test?.results.filter(({ metric }) => definitionOf(metric).needs.includes("grade")) ?? [];
  return [
    ...reference.map(
      ({ name, digest }): Condition => ({ kind: "reference", at: name, detail: `its SHA-256 is ${digest.sha256}` }),
    ),
    ...renamed.map(
      ({ feature, column }): Condition => ({
        kind: "renamed",
        at: feature,
        detail: `it is read from the column "${column}"`,
      }),
    ),
    ...[...new Set(graded.map(({ metric }) => metric.grade!))].map(
      (grade): Condition => ({ kind: "graded", at: grade, detail: "it was graded elsewhere" }),
    ),
  ];
}

export function checkEvidence(
  evidence: Evidence,
  { subject, predicate }: Statement,
  analysis: Analysis | undefined,
): { conditions: Condition[]; obligations: Omit<Obligations, "subjects"> } {
  const setting = settingOf(evidence, predicate, analysis);
  const check = <Name extends keyof Evidence>(name: Name): void => {
    const stated = (evidence as Required<Evidence>)[name];
    if (stated !== undefined) inEvidence(name, () => CHECKS[name](stated, setting, predicate));
  };
  for (const name of Object.keys(CHECKS)) check(name as keyof Evidence);

  const { description } = evidence.train ?? {};
  const reference = description?.reference ?? [];
  return {
    conditions: conditionsOf(evidence),
    obligations: {
      test: evidence.test?.data,
      train: evidence.train?.data,
      champion: evidence.test?.champion?.files,
      reference: reference.length > 0 ? reference : undefined,
      description: description && inEvidence("train.description", () => layOut(description, subject)),
    },
  };
}
