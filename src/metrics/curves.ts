/** The few points of a ROC curve and a calibration diagram that a certificate signs. None stands for under ten rows. */
import type { Curves } from "../../checker/format/index.js";
import { SMALLEST_GROUP } from "../../checker/kernel/index.js";
import type { Records } from "../measure/records.js";
import { BINS, binOf } from "./calibration.js";
import type { RowList } from "./moments.js";
import { sortedScores, splitByClass } from "./ranking.js";
import { probabilitiesOf, scoresOf } from "./row-values.js";

const MOST_STEPS = 88;

export interface SortedScores {
  positives: Float64Array;
  negatives: Float64Array;
}

export function sortedByClass(records: Records, rows: RowList, place: number): SortedScores {
  const { positives, negatives } = splitByClass(records, rows, place);
  const score = scoresOf(records.model, place);
  return { positives: sortedScores(positives, score), negatives: sortedScores(negatives, score) };
}

/** The points are evenly spaced along the curve, so a rare class's steep start is drawn too. */
function rocOf({ positives, negatives }: SortedScores): Curves["roc"] {
  const rows = positives.length + negatives.length;
  if (positives.length === 0 || negatives.length === 0 || rows < SMALLEST_GROUP) return [];
  const points: [string, string][] = [];
  let truly = 0;
  let falsely = 0;
  let last = { rows: 0, length: 0 };
  while (truly + falsely < rows) {
    const nextPositive = (): number => positives[positives.length - 1 - truly] ?? -Infinity;
    const nextNegative = (): number => negatives[negatives.length - 1 - falsely] ?? -Infinity;
    const cut = Math.max(nextPositive(), nextNegative());
    while (truly < positives.length && nextPositive() === cut) truly++;
    while (falsely < negatives.length && nextNegative() === cut) falsely++;
    const passed = truly + falsely;
    const length = truly / positives.length + falsely / negatives.length;
    const isApart = passed - last.rows >= SMALLEST_GROUP && rows - passed >= SMALLEST_GROUP;
    if (passed < rows && !(isApart && length - last.length >= 2 / MOST_STEPS)) continue;
    points.push([String(falsely), String(truly)]);
    last = { rows: passed, length };
  }
  return points;
}

export function binsOf(records: Records, place: number): { rows: number; positives: number; total: number }[] {
  const bins = Array.from({ length: BINS }, () => ({ rows: 0, positives: 0, total: 0 }));
  const probability = probabilitiesOf(records.model, place);
  for (let row = 0; row < records.rows; row++) {
    const predicted = probability(row);
    const bin = bins[binOf(predicted)]!;
    bin.rows++;
    bin.total += predicted;
    if (records.labels![row] === place) bin.positives++;
  }
  return bins;
}

export function curvesOf(records: Records, all: RowList, place: number): Curves {
  const bins = records.model.scale === "unscaled" ? [] : binsOf(records, place);
  return {
    class: place,
    roc: rocOf(sortedByClass(records, all, place)),
    calibration: bins.flatMap(({ rows, positives, total }, bin) =>
      rows < SMALLEST_GROUP
        ? []
        : [{ bin, rows: String(rows), positives: String(positives), probability: (total / rows).toFixed(6) }],
    ),
  };
}
