/** From a training set's records to the guarantee of each route. */
import { phrase } from "../../checker/base/index.js";
import type { Description, Sample, TrainingSet } from "../../checker/format/index.js";
import type { Analysis } from "../../checker/kernel/index.js";
import { refuse } from "../base/errors.js";
import { quoted } from "../base/wording.js";
import type { Measurement } from "../measure/measure.js";
import { isZeroOne } from "../measure/task-rules.js";
import { hasLoss, scoreOf, withMargin } from "../metrics/loss.js";
import { allRows } from "../metrics/row-lists.js";
import { option } from "../options/table.js";
import { type Confidence, leastBound } from "./guarantees.js";
import { type DataSubjects, sampleOf } from "./sample.js";
import { bestStages, POOL } from "./stages.js";
import type { Tally } from "./tally.js";

export function refuseTrainingUnits(unit: string): never {
  const message = phrase`Several training rows have one ${quoted(unit)}, and a guarantee from training data needs independent rows. Keep one row for each, or use ${option("test")} alone.`;
  return refuse("usage", message, option("train"));
}

/** The routes that count the program's parameters hold only where the program gives the answers that were counted. */
export function routesThatApply(
  { model: { rules, answer, totals } }: Measurement,
  fitsProgram: boolean,
): { stored: boolean; real: boolean } {
  const stored = !totals!.departsFromScores;
  // The capacity of several classes is that of their argmax, which a threshold replaces.
  const isArgmax = rules!.task.kind !== "multiclass" || answer.threshold === undefined;
  return { stored, real: stored && fitsProgram && isArgmax && isZeroOne(rules!.task) };
}

export function trainingSampleOf(
  measured: Measurement,
  files: DataSubjects,
): Sample & Pick<TrainingSet, "label" | "baseline"> {
  const { records, unit } = measured;
  if (records.units) refuseTrainingUnits(unit!);
  if (!hasLoss(records))
    refuse(
      "usage",
      phrase`An interval has no loss for ${option("train")} to bound. Use ${option("test")} alone.`,
      option("train"),
    );
  const all = allRows(records);
  const sample = sampleOf(measured, all, withMargin(scoreOf(records, all)), files);
  return { ...sample, label: sample.label!, baseline: sample.baseline! };
}

/** `fitsProgram` says whether every row had the program's own shape. */
export function trainingSetOf(
  measured: Measurement,
  files: DataSubjects,
  confidence: Confidence,
  description: Description,
  proved?: { analysis: Analysis; tally: Tally; fitsProgram: boolean },
): TrainingSet {
  const sample = trainingSampleOf(measured, files);
  const least = (holds: Parameters<typeof leastBound>[1]): string => leastBound(confidence, holds);
  const applies = routesThatApply(measured, proved?.fitsProgram ?? false);
  const hasReal = proved && applies.real && proved.analysis.hasNumber;
  const stages = hasReal ? bestStages(proved.tally, POOL * measured.records.rows).stages : [];
  const routes = {
    real: hasReal ? least((guarantees, bound) => guarantees.real(sample, bound, proved.analysis, stages)) : null,
    stored:
      proved && applies.stored ? least((guarantees, bound) => guarantees.stored(sample, bound, proved.analysis)) : null,
    described: least((guarantees, bound) => guarantees.described(sample, bound, BigInt(description.bits))),
  };
  return { ...sample, stages, routes, description };
}
