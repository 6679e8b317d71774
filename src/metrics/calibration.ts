/** The calibration error over ten bins of the class's probability, and the Brier score that bounds its variance. */
import type { LeafCounts } from "../../checker/format/index.js";
import type { ModelRecords, Records } from "../measure/records.js";
import { forEachUnit, nearestDecimal, type RowList, Sum } from "./moments.js";
import { probabilitiesOf } from "./row-values.js";

export const BINS = 10;

export const binOf = (probability: number): number => Math.min(BINS - 1, Math.floor(BINS * probability));

export function calibrationOf(records: Records, whose: ModelRecords, rows: RowList, place: number): LeafCounts {
  const { labels, copies } = records;
  const probability = probabilitiesOf(whose, place);
  const gaps = Array.from({ length: BINS }, () => new Sum());
  const brier = new Sum();
  let count = 0;
  let copied = 0;
  forEachUnit(records, rows, (start, end) => {
    for (let at = start; at < end; at++) {
      const predicted = probability(rows[at]!);
      const gap = Number(labels![rows[at]!] === place) - predicted;
      gaps[binOf(predicted)]!.add(gap / (end - start));
      brier.add((gap * gap) / (end - start));
    }
    count++;
    copied += copies ? copies[rows[start]!]! : 1;
  });
  const averaged = (total: number): string => nearestDecimal(count === 0 ? 0 : total / count);
  const error = averaged(gaps.reduce((sum, { total }) => sum + Math.abs(total), 0));
  return { kind: "calibration", count: String(count), copies: String(copied), error, brier: averaged(brier.total) };
}
