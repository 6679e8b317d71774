/** How many rows another machine's rounding could move across one of a leaf's steps. */
import type { LeafName } from "../../checker/format/index.js";
import type { ModelRecords, Records } from "../measure/records.js";
import { MARGIN } from "../measure/task-rules.js";
import { binOf } from "../metrics/calibration.js";
import { sortedByClass } from "../metrics/curves.js";
import type { RowList } from "../metrics/moments.js";
import { type Context, errorsOf, probabilitiesOf, tolerancesOf } from "../metrics/row-values.js";

type Test = (row: number) => boolean;

const isNear = (a: number, b: number, size: number): boolean => Math.abs(a - b) <= MARGIN * Math.max(1, Math.abs(size));

export const nearBinEdge = (whose: ModelRecords, place: number): Test => {
  const probability = probabilitiesOf(whose, place);
  return (row) => binOf(Math.max(0, probability(row) - MARGIN)) !== binOf(probability(row) + MARGIN);
};

function testOf(context: Context): Test {
  const { records, whose, name } = context;
  const { values, otherEnds, isNearTie, isNearRank } = whose.outcomes;
  switch (name.value) {
    case "within": {
      const error = errorsOf(context);
      const tolerance = tolerancesOf(context);
      return (row) => isNear(error(row), tolerance(row), values![row]!);
    }
    case "covered":
      return (row) => [values![row]!, otherEnds![row]!].some((end) => isNear(end, records.labels![row]!, end));
    case "calibration":
      return nearBinEdge(whose, name.class!);
    case "in-top-k":
      return (row) => isNearRank?.[row] === 1 || isNearTie![row] === 1;
    case "brier":
    case "absolute-error":
    case "squared-error":
    case "misranked":
    case "passed":
    case "grade":
      return () => false;
    default:
      return (row) => isNearTie?.[row] === 1;
  }
}

/** The models whose outputs a leaf depends on. */
function modelsOf({ model, champion }: Records, { of, value }: LeafName): ModelRecords[] {
  if (of === "champion") return [champion!];
  return of || value === "agreed" ? [model, champion!] : [model];
}

/** Pairs of a positive and a negative whose order rounding could turn. Equal scores are equal everywhere, and don't count. */
export function nearPairsIn(records: Records, rows: RowList, name: LeafName): number {
  let pairs = 0;
  for (const model of modelsOf(records, name)) {
    const { positives, negatives } = sortedByClass({ ...records, model }, rows, name.class!);
    // Where a class is rare most probabilities are tiny, and they are as exact as they are small.
    const sizeOf = (score: number): number =>
      model.scale === "probability" ? Math.min(Math.abs(score), 1.001 - Math.abs(score)) : Math.max(1, Math.abs(score));
    for (const score of positives) {
      const reach = MARGIN * sizeOf(score);
      const below = countOf(negatives, (other) => other < score) - countOf(negatives, (other) => other < score - reach);
      const above =
        countOf(negatives, (other) => other <= score + reach) - countOf(negatives, (other) => other <= score);
      pairs += below + above;
    }
  }
  return pairs;
}

/** How many of the sorted scores pass a test that holds up to some point. */
function countOf(sorted: Float64Array, holds: (score: number) => boolean): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (holds(sorted[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function nearTiesIn(records: Records, rows: RowList, name: LeafName): number {
  const tests = modelsOf(records, name).map((whose) => testOf({ records, whose, name, scale: 1 }));
  return rows.reduce((count, row) => count + Number(tests.some((test) => test(row))), 0);
}
