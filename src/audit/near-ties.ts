/** How many rows another machine's rounding could move across one of a leaf's steps. */
import type { LeafName } from "../../checker/format/index.js";
import type { ModelRecords, Records } from "../measure/records.js";
import { MARGIN } from "../measure/task-rules.js";
import { binOf } from "../metrics/calibration.js";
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

export function nearTiesIn(records: Records, rows: RowList, name: LeafName): number {
  const { model, champion } = records;
  const both = name.of === "champion" ? [champion!] : name.of || name.value === "agreed" ? [model, champion!] : [model];
  const tests = both.map((whose) => testOf({ records, whose, name, scale: 1 }));
  return rows.reduce((count, row) => count + Number(tests.some((test) => test(row))), 0);
}
