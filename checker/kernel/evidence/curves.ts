/** Curves are only drawn, but must fit the rows and tell of no small group. */
import type { TestSet } from "../../format/types.js";
import { parseInteger } from "../exact.js";
import { demand, SMALLEST_GROUP, sumOf } from "./sample.js";

export function checkCurves({ curves, classes, examples }: TestSet): void {
  if (!curves) return;
  demand(classes?.[curves.class] !== undefined, "there is no such class");
  let previous = { falsePositives: 0n, truePositives: 0n };
  for (const point of curves.roc) {
    const next = { falsePositives: parseInteger(point[0]), truePositives: parseInteger(point[1]) };
    const across = next.falsePositives - previous.falsePositives;
    const up = next.truePositives - previous.truePositives;
    demand(
      across >= 0n && up >= 0n && across + up >= SMALLEST_GROUP,
      `each step must add ${SMALLEST_GROUP} rows or more`,
    );
    previous = next;
  }
  demand(sumOf(curves.roc.at(-1) ?? [examples]) === parseInteger(examples), "the ROC curve must end with all the rows");
  let lastBin = -1;
  for (const { bin, rows, positives, probability } of curves.calibration) {
    demand(bin > lastBin && bin < 10, "the bins must rise, from 0 to 9");
    demand(parseInteger(rows) >= SMALLEST_GROUP, `each bin must have ${SMALLEST_GROUP} rows or more`);
    demand(
      parseInteger(positives) <= parseInteger(rows) && Number(probability) <= 1,
      "a bin's shares must be at most 1",
    );
    lastBin = bin;
  }
  demand(sumOf(curves.calibration.map(({ rows }) => rows)) <= parseInteger(examples), "the bins hold too many rows");
}
