/** Whether a certificate's counts stand up to an auditor's own. Each function gives the first difference. */
import canonicalize from "canonicalize";
import type { Reading, Sample, Score, Subject, TestSet } from "../../checker/format/index.js";
import { grouped, listed, quoted } from "../base/wording.js";
import { isZeroOne, type Measurement } from "../measure/measure.js";
import type { Count } from "../measure/parts.js";
import type { DataPlan } from "../measure/plan.js";
import type { Runner } from "../runtime/types.js";

/** What can be told before any row is run. */
export function planMismatch(
  runner: Runner,
  plan: DataPlan,
  stated: Sample,
  reading: Reading,
  subjects: readonly Subject[],
): string | undefined {
  const bound = new Set(subjects.slice(1).map(({ name }) => name));
  const unbound = [...runner.files.slice(1), ...(plan.run?.session.files ?? [])].filter(({ name }) => !bound.has(name));
  if (unbound.length > 0)
    return `running the model reads ${listed(unbound.map(({ name }) => quoted(name)))}, which the certificate doesn't cover`;
  const names = plan.data.files.map(({ name }) => name);
  const isSame =
    names.length === stated.data.length &&
    (names.length === 1 || stated.data.every(({ name }, index) => name === names[index]));
  if (!isSame) return "the rows are read from other files than it lists";
  if (canonicalize(plan.reading) !== canonicalize(reading))
    return `it leaves out of its reading that ${listed(plan.reading.drop!.map(quoted))} are no features`;
}

function scoreMismatch(stated: Score, { examples, total }: Count, what: string): string | undefined {
  if (stated.examples !== String(examples))
    return `it states ${grouped(stated.examples)} examples ${what}, and there are ${grouped(examples)}`;
  if (stated.errors !== undefined && total > Number(stated.errors))
    return `it states ${grouped(stated.errors)} errors ${what}, and there are ${grouped(total)}`;
  if (stated.loss !== undefined && total / examples > Number(stated.loss))
    return `it states a mean loss of ${stated.loss} ${what}, and it is ${Number((total / examples).toPrecision(7))}`;
}

function partsMismatch(stated: TestSet["parts"], { parts }: Measurement): string | undefined {
  const found = new Map(parts.map((part) => [JSON.stringify([part.by, part.value]), part]));
  if (stated.length !== parts.length) return `it states ${stated.length} parts, and there are ${parts.length}`;
  for (const part of stated) {
    const own = found.get(JSON.stringify([part.by, part.value])) ?? { examples: 0, total: 0 };
    const mismatch = scoreMismatch(part, own, `where ${quoted(part.by)} is ${quoted(part.value)}`);
    if (mismatch) return mismatch;
  }
}

/** A near tie may fall either way, which moves one row from one cell to another. */
function confusionMismatch({ confusion: stated }: Sample, { confusion: found }: Measurement): string | undefined {
  if (!stated) return undefined;
  if (!found || canonicalize(stated.classes) !== canonicalize(found.classes))
    return "its confusion matrix is of other classes";
  const cells = found.counts.flat();
  const moved =
    stated.counts.flat().reduce((sum, count, index) => sum + Math.abs(Number(count) - cells[index]!), 0) / 2;
  if (moved > found.nearTies) return `its confusion matrix misplaces ${grouped(Math.ceil(moved))} rows`;
}

/** The sums of a regression's baseline may be taken in another order. */
const BASELINE_ROUNDING = 1e-9;

export function countMismatch(
  stated: Sample & Partial<Pick<TestSet, "parts">>,
  measured: Measurement,
): string | undefined {
  if ((stated.errors !== undefined) !== isZeroOne(measured.task))
    return "it is for another kind of loss than the model's output allows";
  const { baseline, duplicates } = measured;
  return (
    scoreMismatch(stated, measured, "in all") ??
    partsMismatch(stated.parts ?? [], measured) ??
    (Number(stated.baseline) > baseline + BASELINE_ROUNDING
      ? `it states a baseline of ${stated.baseline}, and it is ${Number(baseline.toPrecision(6))}`
      : undefined) ??
    (Number(stated.duplicates) < duplicates
      ? `it states ${stated.duplicates} repeated rows, and there are ${grouped(duplicates)}`
      : undefined) ??
    confusionMismatch(stated, measured)
  );
}
