/** For counts that include the signer's margin, and so are only ceilings: a training set's, and all of version 2's. */
import type { Part, Sample, Score } from "../../checker/format/index.js";
import { grouped, quoted } from "../base/wording.js";
import type { Measurement } from "../measure/measure.js";
import { confusionOf, scoreOf } from "../metrics/loss.js";
import { allRows, sortedBy } from "../metrics/row-lists.js";

function scoreMismatch(stated: Score, own: Score, where: string): string | undefined {
  if (stated.examples !== own.examples)
    return `it states ${grouped(stated.examples)} examples ${where}, and there are ${grouped(own.examples)}`;
  if ((stated.errors === undefined) !== (own.errors === undefined))
    return "it is for another kind of loss than the model's output allows";
  if (Number(own.errors) > Number(stated.errors))
    return `it states ${grouped(stated.errors!)} errors ${where}, and there are ${grouped(own.errors!)}`;
  if (Number(own.loss) > Number(stated.loss))
    return `it states a mean loss of ${stated.loss} ${where}, and it is ${Number(Number(own.loss).toPrecision(7))}`;
}

/** Version 2 named every group, however small. */
function partsMismatch(stated: readonly Part[], { records }: Measurement): string | undefined {
  const found = new Map<string, Score>();
  for (const { name, codes, values } of records.subgroups.values()) {
    const { sorted, starts } = sortedBy(allRows(records), codes, values.length);
    for (const [code, value] of values.entries()) {
      const rows = sorted.subarray(starts[code], starts[code + 1]);
      if (rows.length > 0) found.set(JSON.stringify([name, value]), scoreOf(records, rows));
    }
  }
  if (stated.length !== found.size) return `it states ${stated.length} parts, and there are ${found.size}`;
  for (const part of stated) {
    const own = found.get(JSON.stringify([part.by, part.value])) ?? { examples: "0", copies: "0" };
    const mismatch = scoreMismatch(part, own, `where ${quoted(part.by)} is ${quoted(part.value!)}`);
    if (mismatch) return mismatch;
  }
}

/** A near tie may fall either way, which moves one row from one cell to another. */
export function confusionMismatch({ confusion: stated }: Sample, { records, model }: Measurement): string | undefined {
  if (!stated) return undefined;
  if (!records.labels || JSON.stringify(stated.classes) !== JSON.stringify(model.rules?.classes))
    return "its confusion matrix is of other classes";
  const cells = confusionOf(records).flat();
  const moved =
    stated.counts.flat().reduce((sum, count, index) => sum + Math.abs(Number(count) - cells[index]!), 0) / 2;
  const { isNearTie, isNotFinite } = model.outcomes;
  const explained = isNearTie!.reduce((count, flag, row) => count + (flag | isNotFinite![row]!), 0);
  if (moved > explained) return `its confusion matrix misplaces ${grouped(Math.ceil(moved))} rows`;
}

/** The sums of a regression's baseline may be taken in another order. */
const BASELINE_ROUNDING = 1e-9;

export function ceilingMismatch(
  stated: Sample & { parts?: readonly Part[] },
  measured: Measurement,
): string | undefined {
  const { records, duplicates, model } = measured;
  const baseline = model.totals?.baseline ?? 0;
  return (
    scoreMismatch(stated, scoreOf(records, allRows(records)), "in all") ??
    (stated.parts && partsMismatch(stated.parts, measured)) ??
    (Number(stated.baseline) > baseline + BASELINE_ROUNDING
      ? `it states a baseline of ${stated.baseline}, and it is ${Number(baseline.toPrecision(6))}`
      : undefined) ??
    (Number(stated.duplicates) < duplicates
      ? `it states ${stated.duplicates} repeated rows, and there are ${grouped(duplicates)}`
      : undefined) ??
    confusionMismatch(stated, measured)
  );
}
