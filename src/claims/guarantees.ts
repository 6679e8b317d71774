/** From counts to the least guarantees that the checker's inequalities allow. */
import {
  type Description,
  inputLimits,
  type Reading,
  type Sample,
  type Score,
  type Subject,
  type TestSet,
  type TrainingSet,
} from "../../checker/format/index.js";
import { type Analysis, Guarantees } from "../../checker/kernel/index.js";
import { MARGIN } from "../measure/judge.js";
import { isZeroOne, type Measurement } from "../measure/measure.js";
import type { Count } from "../measure/parts.js";
import { bisect } from "./search.js";
import { bestStages, POOL } from "./stages.js";
import type { Tally } from "./tally.js";

const MILLION = 1e6;
/** A bound has five places, or more where it is so small that they would be a large part of it. */
const GRIDS = [5, 7, 9, 12];

export interface Confidence {
  delta: string;
  reading: Reading;
}

export function leastBound(
  { delta, reading }: Confidence,
  holds: (guarantees: Guarantees, bound: string) => boolean,
): string {
  let bound = "1";
  for (const places of GRIDS) {
    const decimal = (steps: bigint): string => String(Number(`${steps}e-${places}`));
    const steps = bisect(0n, 10n ** BigInt(places), (tried) => holds(new Guarantees(delta, reading), decimal(tried)));
    bound = decimal(steps);
    if (steps >= 100n) break;
  }
  return bound;
}

export function scoreOf({ examples, total }: Count, { task }: Pick<Measurement, "task">): Score {
  if (isZeroOne(task)) return { examples: String(examples), errors: String(total) };
  return {
    examples: String(examples),
    loss: String(Math.min(1, Math.ceil((total / examples + MARGIN) * MILLION) / MILLION)),
  };
}

/** The digests of a set's own files, and of any predictions. */
export interface DataSubjects {
  data: readonly Subject[];
  predictions?: readonly Subject[];
}

function sampleOf(measured: Measurement, { data, predictions }: DataSubjects): Sample {
  const { plan, baseline, duplicates, confusion, rerun } = measured;
  const isShown = confusion && confusion.classes.length <= inputLimits.confusedClasses;
  return {
    data,
    label: plan.data.columns[plan.label]!.name,
    ...scoreOf(measured, measured),
    // Rounded down, so that a guarantee is sooner called vacuous.
    baseline: String(Math.floor(Number((baseline * MILLION).toPrecision(12))) / MILLION),
    duplicates: String(duplicates),
    ...(isShown && {
      confusion: { classes: confusion.classes, counts: confusion.counts.map((row) => row.map(String)) },
    }),
    ...(predictions && { predictions: { data: predictions, rerun: String(rerun) } }),
  };
}

export function testSetOf(
  measured: Measurement,
  files: DataSubjects,
  confidence: Confidence,
  tries: bigint,
  overlap?: number,
): TestSet {
  const boundOf = (score: Score, shares: readonly bigint[]): string =>
    leastBound(confidence, (guarantees, bound) => guarantees.tested(score, bound, shares));
  const sample = sampleOf(measured, files);
  const parts = measured.parts.map(({ by, value, ...count }) => {
    const score = scoreOf(count, measured);
    return { by, value, ...score, bound: boundOf(score, [tries, BigInt(measured.parts.length)]) };
  });
  return {
    ...sample,
    tries: String(tries),
    bound: boundOf(sample, [tries]),
    parts,
    ...(overlap !== undefined && { overlap: String(overlap) }),
  };
}

/** `fitsProgram` says whether every row had the program's own shape, which `real` needs. */
export function trainingSetOf(
  measured: Measurement,
  files: DataSubjects,
  confidence: Confidence,
  description: Description,
  proved?: { analysis: Analysis; tally: Tally; fitsProgram: boolean },
): TrainingSet {
  const sample = sampleOf(measured, files);
  const least = (holds: Parameters<typeof leastBound>[1]): string => leastBound(confidence, holds);
  const hasReal = proved?.fitsProgram && proved.analysis.hasNumber && isZeroOne(measured.task);
  const stages = hasReal ? bestStages(proved.tally, POOL * measured.examples).stages : [];
  const routes = {
    real: hasReal ? least((guarantees, bound) => guarantees.real(sample, bound, proved.analysis, stages)) : null,
    stored: proved ? least((guarantees, bound) => guarantees.stored(sample, bound, proved.analysis)) : null,
    described: least((guarantees, bound) => guarantees.described(sample, bound, BigInt(description.bits))),
  };
  return { ...sample, stages, routes, description };
}
