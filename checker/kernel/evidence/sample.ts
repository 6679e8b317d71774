/** What the checks of a test set and a training set share. */
import { located, refuse } from "../../base/rejection.js";
import type { Sample, Score } from "../../format/v2/types.js";
import type { Analysis } from "../analysis.js";
import { isLess, ONE, parseInteger, parseRational } from "../exact.js";
import { limit } from "../limits.js";
import { type Guarantees, meanLoss } from "./guarantees.js";

export interface Setting {
  guarantees: Guarantees;
  /** Whether the task allows only a loss of 0 or 1 on an example, whatever was observed. */
  isZeroOne: boolean;
  /** Absent where there is no program. */
  analysis: Analysis | undefined;
}

/** Names the field in a rejection. */
export const inEvidence = <T>(path: string, check: () => T): T =>
  located(`evidence.${path}`, `the evidence ${path}`, check);

export function checkScore(score: Score, { isZeroOne }: Setting): void {
  const examples = parseInteger(score.examples);
  if (examples < 1n) refuse("the number of examples must be at least 1");
  limit("examples", Number(examples));
  const [needed, other] = isZeroOne ? (["errors", "loss"] as const) : (["loss", "errors"] as const);
  if (score[needed] === undefined || score[other] !== undefined)
    refuse(`for this task it must state "${needed}", and not "${other}"`);
  if (isLess(ONE, meanLoss(score))) refuse("the mean loss is above 1");
}

export function checkSample(sample: Sample, setting: Setting): void {
  checkScore(sample, setting);
  if (isLess(ONE, parseRational(sample.baseline))) refuse("the baseline is above 1");
}

export function demandProved(holds: boolean, { examples, errors, loss }: Score, bound: string): void {
  const measured = errors === undefined ? `a mean loss of ${loss}` : `a count of ${errors} errors`;
  if (!holds) refuse(`${measured} on ${examples} examples doesn't prove the bound ${bound}`);
}
