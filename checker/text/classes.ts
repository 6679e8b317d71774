/** Where one class has most of the rows, an error rate mostly tells of that class. Each class's error says more. */
import { plural } from "../base/numbers.js";
import { sameColumn, sameLabel } from "../kernel/results/metrics.js";
import type { PartSummary, SampleSummary } from "../verdict/types.js";
import { nameOf } from "../verdict/wording.js";
import { inWords } from "./rows.js";
import { showShare, showShareBound } from "./shares.js";

/** Shares of the rows that lie outside the commonest class. */
const RARE = 0.1;
const UNEVEN = 0.35;
const MOST_NAMED = 6;

export interface RareClasses {
  /** Worst first. */
  errors: readonly { name: string; error: string }[];
  text: string;
  /** Whether the model tells the classes apart at all, as no constant answer does. */
  isUseful: boolean;
}

export function rareClasses(sample: SampleSummary & { parts?: readonly PartSummary[] }): RareClasses | undefined {
  const { confusion, baseline, loss, parts = [], label } = sample;
  if (!confusion || baseline >= UNEVEN) return undefined;
  const classes = confusion.counts
    .map((row, place) => {
      const rows = row.reduce((sum, count) => sum + Number(count), 0);
      return { name: confusion.classes[place]!, rows, error: 1 - Number(row[place]) / rows };
    })
    .filter(({ rows }) => rows > 0);
  // A constant answer's recalls sum to 1.
  const isUseful = classes.reduce((sum, { error }) => sum + 1 - error, 0) > 1.05;
  // A low threshold buys recall with errors, and then the error rate alone would call the model useless.
  const isMisjudged = isUseful && loss >= baseline;
  if (classes.length < 2 || (baseline >= RARE && !isMisjudged)) return undefined;
  const named = classes.sort((a, b) => b.error - a.error).slice(0, MOST_NAMED);
  const errors = named.map(({ name, rows, error }) => {
    const part = parts.find(
      ({ by, value, units }) => sameColumn(by, label ?? "") && value !== null && sameLabel(value, name) && !units,
    );
    const bound = part ? ` (guaranteed: at most ${showShareBound(part.bound)})` : "";
    return `${showShare(error)} of the ${plural(rows, "row")} of class ${nameOf(name)}${bound}`;
  });
  return {
    errors: named.map(({ name, error }) => ({ name: nameOf(name), error: showShare(error) })),
    text: `${baseline < RARE ? "Nearly all" : "Most"} rows are of one class, so judge this model by each class's error. It was wrong on ${inWords(errors)}.`,
    isUseful,
  };
}
