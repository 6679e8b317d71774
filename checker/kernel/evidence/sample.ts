/** What the checks of a test set and a training set share. */
import { located, refuse } from "../../base/rejection.js";
import type { Evidence, NotFinite, Sample, Score } from "../../format/types.js";
import type { Analysis } from "../analysis.js";
import { isLess, ONE, parseInteger, parseRational } from "../exact.js";
import { limit } from "../limits.js";
import { sameColumn } from "../results/metrics.js";
import { type Guarantees, meanLoss } from "./guarantees.js";

/** A group or a part with fewer rows, or units, could tell of a person. */
export const SMALLEST_GROUP = 10;

export interface Setting {
  evidence: Evidence;
  /** What the rows were measured as. Grades from elsewhere have nothing to do with a program's task. */
  task: "binary" | "multiclass" | "regression" | "graded";
  delta: string;
  guarantees: Guarantees;
  /** Whether the task allows only a loss of 0 or 1 on an example, whatever was observed. */
  isZeroOne: boolean;
  /** Absent where there is no program. */
  analysis: Analysis | undefined;
}

/** Names the field in a rejection. */
export const inEvidence = <T>(path: string, check: () => T): T =>
  located(`evidence.${path}`, `the evidence ${path}`, check);

export function demand(holds: boolean, fault: string): void {
  if (!holds) refuse(fault);
}

export const sumOf = (counts: readonly string[]): bigint =>
  counts.reduce((sum, count) => sum + parseInteger(count), 0n);

/** A measured mean and what it is compared with may differ by this much, since each was summed in floating point. */
export const TOLERANCE = 1e-7;

/** No values in [0, 1] vary more than those that are 0 or 1. */
export function checkMoments(mean: string, variance: string): void {
  demand(!isLess(ONE, parseRational(mean)), "the mean is above 1");
  demand(Number(variance) <= Number(mean) * (1 - Number(mean)) + TOLERANCE, "no values in [0, 1] have that variance");
}

export function checkCopies(count: string, copies: string, whole: Score): void {
  const extra = parseInteger(copies) - parseInteger(count);
  const most = count === "0" ? 0n : parseInteger(whole.copies) - parseInteger(whole.examples);
  demand(extra >= 0n && extra <= most, `${count} of these rows can't have ${copies} copies`);
}

const LOSS_FIELDS = ["errors", "loss", "variance"] as const;
export type LossField = (typeof LOSS_FIELDS)[number];

/** `fields` are those that state the loss, in this setting. */
export function checkScore(score: Score, fields: readonly LossField[], whole: Score): void {
  const examples = parseInteger(score.examples);
  if (examples < 1n) refuse("the number of examples must be at least 1");
  limit("examples", Number(examples));
  checkCopies(score.examples, score.copies, whole);
  for (const field of LOSS_FIELDS) {
    const isNeeded = fields.includes(field);
    demand(
      isNeeded === (score[field] !== undefined),
      `for this task it must ${isNeeded ? "" : "not "}state "${field}"`,
    );
  }
  demand(!score.units === !whole.units, "it must state units just where the whole set does");
  const units = parseInteger(score.units ?? "1");
  demand(units >= 1n && units <= examples, "there must be at least one unit, and no more than rows");
  if (fields.length === 0) return;
  if (isLess(ONE, meanLoss(score)) || parseInteger(score.errors ?? "0") > examples) refuse("the mean loss is above 1");
  if (score.variance !== undefined) checkMoments(score.loss!, score.variance);
}

export function checkNotFinite(notFinite: NotFinite | undefined, { examples }: Score): void {
  if (!notFinite) return;
  const rows = parseInteger(notFinite.rows);
  const first = parseInteger(notFinite.first);
  demand(rows >= 1n && first >= 1n && rows <= parseInteger(examples), "the rows that aren't finite can't be so many");
}

/** Rows that repeat must be discounted, unless a unit tells them apart. */
function checkRepeats({ examples, copies, duplicates, unit }: Sample): void {
  const rows = parseInteger(examples);
  const distinct = rows - parseInteger(duplicates);
  const sum = parseInteger(copies);
  demand(distinct >= 1n, "the first row is no duplicate");
  if (unit !== undefined) {
    demand(sum === rows, "with a unit, no row is discounted");
    return;
  }
  // The sum is least where all rows repeat equally often, and greatest where one row has all the repeats.
  const each = rows / distinct;
  const least = distinct * each * each + (rows % distinct) * (2n * each + 1n);
  const most = (rows - distinct + 1n) ** 2n + distinct - 1n;
  demand(least <= sum && sum <= most, `${duplicates} duplicates in ${examples} rows can't make ${copies} copies`);
}

export function checkSample(sample: Sample, fields: readonly LossField[], { evidence }: Setting): void {
  checkScore(sample, fields, sample);
  if (isLess(ONE, parseRational(sample.baseline ?? "0"))) refuse("the baseline is above 1");
  if (evidence.countsAreCeilings) return;
  checkRepeats(sample);
  checkNotFinite(sample.notFinite, sample);
  const { label = sample.label } = evidence.plan;
  demand(sample.label === undefined || sameColumn(sample.label, label!), "its label is not the plan's");
  if (!sample.residuals) return;
  const { mae, rmse, over } = sample.residuals;
  const isPossible = Number(mae) <= Number(rmse) * (1 + 1e-4) && parseInteger(over) <= parseInteger(sample.examples);
  demand(isPossible && Number.isFinite(Number(rmse)), "no errors have those residuals");
}

export function demandProved(holds: boolean, { examples, errors, loss }: Score, bound: string): void {
  const measured = loss === undefined ? `a count of ${errors} errors` : `a mean loss of ${loss}`;
  if (!holds) refuse(`${measured} on ${examples} examples doesn't prove the bound ${bound}`);
}
