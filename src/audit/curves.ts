/** Whether a certificate's curves are those of the auditor's own scores. */
import type { Curves } from "../../checker/format/index.js";
import type { Records } from "../measure/records.js";
import { MARGIN } from "../measure/task-rules.js";
import { binsOf, type SortedScores, sortedByClass } from "../metrics/curves.js";
import type { RowList } from "../metrics/moments.js";
import { nearBinEdge } from "./near-ties.js";

/** Some cut must leave about so many of each class above it: the lowest score above it is about the highest below, or more. */
function isOnCurve({ positives, negatives }: SortedScores, [falsely, truly]: Curves["roc"][number]): boolean {
  const sides = [
    [positives, positives.length - Number(truly)],
    [negatives, negatives.length - Number(falsely)],
  ] as const;
  if (sides.some(([, below]) => below < 0)) return false;
  const lowestAbove = Math.min(...sides.map(([scores, below]) => scores[below] ?? Infinity));
  const highestBelow = Math.max(...sides.map(([scores, below]) => scores[below - 1] ?? -Infinity));
  return highestBelow - lowestAbove <= 2 * MARGIN * Math.max(1, Math.abs(lowestAbove));
}

export function curvesMismatch(
  stated: Curves | undefined,
  own: Curves | undefined,
  records: Records,
  all: RowList,
): string | undefined {
  if (!stated) return undefined;
  if (stated.class !== own?.class) return "its curves are of another class";
  const sorted = sortedByClass(records, all, stated.class);
  if (!stated.roc.every((point) => isOnCurve(sorted, point)))
    return "its ROC curve has a point that the scores don't give";
  if (records.model.scale === "unscaled")
    return stated.calibration.length > 0
      ? "it has a calibration diagram, and the scores are no probabilities"
      : undefined;
  const isNearEdge = nearBinEdge(records.model, stated.class);
  const movable = all.reduce((count, row) => count + Number(isNearEdge(row)), 0);
  const bins = binsOf(records, stated.class);
  const wrong = stated.calibration.find(({ bin, rows, positives, probability }) => {
    const found = bins[bin]!;
    const isMiscounted =
      Math.abs(Number(rows) - found.rows) > movable || Math.abs(Number(positives) - found.positives) > movable;
    return (
      isMiscounted || Math.abs(Number(probability) - found.total / found.rows) > MARGIN + movable / (10 * Number(rows))
    );
  });
  const missing = own.calibration.find(
    ({ bin, rows }) => Number(rows) - movable >= 10 && !stated.calibration.some((each) => each.bin === bin),
  );
  const bin = (wrong ?? missing)?.bin;
  return bin === undefined
    ? undefined
    : `its calibration diagram is wrong for the probabilities from ${bin / 10} to ${(bin + 1) / 10}`;
}
