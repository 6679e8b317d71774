/** The task's own loss on some rows, with the confusion matrix and the best constant answer. */
import type { Score } from "../../checker/format/index.js";
import type { Records } from "../measure/records.js";
import { MARGIN } from "../measure/task-rules.js";
import { decimalAbove, forEachUnit, momentsOf, type RowList } from "./moments.js";
import type { RowFunction } from "./row-values.js";

export const hasLoss = ({ labels, model: { outcomes } }: Records): boolean =>
  outcomes.losses !== undefined || (labels !== undefined && outcomes.answers !== undefined);

function lossOf({ labels, model: { outcomes } }: Records): RowFunction {
  const { losses, answers } = outcomes;
  return losses ? (row) => losses[row]! : (row) => Number(answers![row] !== labels![row]);
}

/** On a test set. */
export function scoreOf(records: Records, rows: RowList): Score {
  const examples = String(rows.length);
  if (!hasLoss(records)) {
    const { count, copies } = momentsOf(records, rows, () => 0);
    return records.units ? { examples, copies: examples, units: String(count) } : { examples, copies: String(copies) };
  }
  const loss = lossOf(records);
  const { count, copies, sum, mean, variance } = momentsOf(records, rows, loss);
  const isZeroOne = !records.model.outcomes.losses;
  const moments = { loss: decimalAbove(mean), variance: decimalAbove(variance) };
  if (!records.units) return { examples, copies: String(copies), ...(isZeroOne ? { errors: String(sum) } : moments) };
  const errors = isZeroOne && { errors: String(rows.reduce((total, row) => total + loss(row), 0)) };
  return { examples, copies: examples, ...errors, units: String(count), ...moments };
}

/** A training set's mean loss gets the signer's margin, as its near ties do. */
export function withMargin({ variance, loss, ...counts }: Score): Score {
  return loss === undefined
    ? counts
    : { ...counts, loss: String(Math.min(1, Math.ceil((+loss + MARGIN) * 1e6) / 1e6)) };
}

/** `counts[i][j]` rows of class i were given class j. */
export function confusionOf({ rows, labels, model: { outcomes, places } }: Records): number[][] {
  const counts = places.map(() => places.map(() => 0));
  for (let row = 0; row < rows; row++) counts[labels![row]!]![outcomes.answers![row]!]!++;
  return counts;
}

/** The error of always giving the commonest class, where each unit counts once. */
export function baselineOverUnits(records: Records, all: RowList): number {
  const shares = records.model.places.map(() => 0);
  let units = 0;
  forEachUnit(records, all, (start, end) => {
    for (let at = start; at < end; at++) shares[records.labels![all[at]!]!]! += 1 / (end - start);
    units++;
  });
  return Math.max(0, 1 - shares.reduce((a, b) => Math.max(a, b)) / units);
}
