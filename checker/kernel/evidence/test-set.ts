/** A test set: the guarantee on its loss, and then its results. */
import type { TestSet } from "../../format/types.js";
import { parseInteger } from "../exact.js";
import { limit } from "../limits.js";
import { checkResults } from "../results/checks.js";
import { sameColumn, sameLabel } from "../results/metrics.js";
import { checkCurves } from "./curves.js";
import { checkParts } from "./parts.js";
import {
  checkNotFinite,
  checkSample,
  demand,
  demandProved,
  inEvidence,
  type LossField,
  type Setting,
  sumOf,
} from "./sample.js";

function lossFields({ bound, units }: TestSet, { isZeroOne, evidence }: Setting): LossField[] {
  if (bound === undefined) return [];
  const moments: LossField[] = evidence.countsAreCeilings ? ["loss"] : ["loss", "variance"];
  return isZeroOne ? ["errors", ...(units ? moments : [])] : moments;
}

function checkLoss(test: TestSet, fields: readonly LossField[], setting: Setting): void {
  const { bound } = test;
  demand((bound === undefined) === (test.baseline === undefined), "a bound and a baseline go together");
  if (bound === undefined) {
    demand(test.parts.length === 0, "rows with no loss have no parts");
    return;
  }
  demand(test.label !== undefined && setting.task !== "graded", "only labelled rows that were scored have a loss");
  inEvidence("test.bound", () =>
    demandProved(setting.guarantees.tested(test, bound, [parseInteger(test.tries)]), test, bound),
  );
  checkParts(test, fields, setting);
}

function checkUnits({ unit, units, examples }: TestSet, { evidence: { plan } }: Setting): void {
  demand(plan.unit === undefined || (unit !== undefined && sameColumn(unit, plan.unit)), "its unit is not the plan's");
  demand(!units || (unit !== undefined && units !== examples), "units are stated only where one has two rows");
}

const sameLabels = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((label, place) => sameLabel(label, b[place]!));

function checkClasses({ classes, confusion, errors, examples, notFinite }: TestSet, { evidence, task }: Setting): void {
  if (classes) {
    limit("classes", classes.length);
    const fitsTask = task === "binary" ? classes.length === 2 : task === "multiclass" && classes.length >= 2;
    demand(fitsTask && new Set(classes).size === classes.length, "its classes don't fit the task");
    demand(sameLabels(classes, evidence.plan.classes ?? classes), "its classes are not the plan's");
  }
  if (errors === undefined) return;
  demand(parseInteger(errors) >= parseInteger(notFinite?.rows ?? "0"), "a score that isn't finite is an error");
  // A row with no finite score has no answer, and so no place in the matrix.
  if (!confusion || notFinite) return;
  demand(sameLabels(confusion.classes, classes ?? confusion.classes), "the confusion matrix has other classes");
  const rows = sumOf(confusion.counts.flat());
  const right = sumOf(confusion.counts.map((row, place) => row[place]!));
  const addsUp = rows === parseInteger(examples) && rows - right === parseInteger(errors);
  demand(addsUp, "the confusion matrix doesn't add up to its examples and errors");
}

export function checkTestSet(test: TestSet, setting: Setting): void {
  const { plan, countsAreCeilings } = setting.evidence;
  const fields = lossFields(test, setting);
  checkSample(test, fields, setting);
  demand(parseInteger(test.tries) >= 1n, "tries must be at least 1");
  checkLoss(test, fields, setting);
  if (countsAreCeilings) return;
  demand(parseInteger(test.tries) >= BigInt(plan.tries ?? 1), "it has fewer tries than the plan");
  demand(!test.log || setting.task === "graded", "a log holds only grades");
  checkUnits(test, setting);
  checkClasses(test, setting);
  checkNotFinite(test.champion?.notFinite, test);
  inEvidence("test.curves", () => checkCurves(test));
  checkResults(test, setting);
}
