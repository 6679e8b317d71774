/** Whether a test set's counts are the auditor's own, but for what near ties explain. Each function gives the first difference. */
import canonicalize from "canonicalize";
import type { Plan, Score, TestSet } from "../../checker/format/index.js";
import { type Figures, resultName, showInterval, summariseResults } from "../../checker/verdict/index.js";
import { quoted } from "../base/wording.js";
import { Splits } from "../claims/test-set.js";
import type { Measurement } from "../measure/measure.js";
import type { Records } from "../measure/records.js";
import { MARGIN } from "../measure/task-rules.js";
import type { RowList } from "../metrics/moments.js";
import { confusionMismatch } from "./ceilings.js";
import { curvesMismatch } from "./curves.js";
import { firstApart, outputsMismatch } from "./figures.js";
import { leavesMismatch } from "./leaves.js";
import { nearTiesIn } from "./near-ties.js";
import { answerMismatch, cautionMismatch, sampleMismatch } from "./reading.js";

function scoreMismatch(stated: Score, own: Score, records: Records, rows: RowList, where: string): string | undefined {
  const ties = nearTiesIn(records, rows, { value: "wrong" });
  const moved = MARGIN + ties / Number(own.units ?? own.examples);
  return firstApart(where, [
    ["examples", stated.examples, own.examples, 0],
    ["units", stated.units, own.units, 0],
    ["copies", stated.copies, own.copies, 0],
    ["errors", stated.errors, own.errors, ties],
    ["mean loss", stated.loss, own.loss, moved],
    ["variance", stated.variance, own.variance, moved],
  ]);
}

function partsMismatch(
  stated: TestSet,
  own: TestSet,
  { records }: Measurement,
  splits: Splits,
  plan: Plan,
): string | undefined {
  const keyOf = ({ by, value }: { by: string; value: string | null }): string => JSON.stringify([by, value]);
  if (stated.parts.length !== own.parts.length)
    return `it states ${stated.parts.length} parts, and there are ${own.parts.length}`;
  const parts = new Map(own.parts.map((part) => [keyOf(part), part]));
  const lists = new Map(plan.by?.flatMap((name) => splits.parts(name)).map((part) => [keyOf(part), part.rows]));
  for (const part of stated.parts) {
    const where = `where ${quoted(part.by)} is ${part.value === null ? "too rare to be named" : quoted(part.value)}`;
    const found = parts.get(keyOf(part));
    const mismatch = found
      ? scoreMismatch(part, found, records, lists.get(keyOf(part))!, where)
      : `there is no part ${where}`;
    if (mismatch) return mismatch;
  }
}

function groupsMismatch(stated: TestSet, own: TestSet): string | undefined {
  const spelled = ({ groups, unnamed }: TestSet["groupings"][number]): string =>
    JSON.stringify([unnamed, groups.map((group) => canonicalize(group)).sort()]);
  const other = own.groupings.find(
    (grouping) =>
      !stated.groupings.some((each) => String(each.by) === String(grouping.by) && spelled(each) === spelled(grouping)),
  );
  return other && `its groups by ${other.by.map(quoted).join(" and ")} are not the data's`;
}

/** A task's name may come from its file's, which says nothing if the log is the auditor's or was renamed. */
function logMismatch({ log: stated, data }: TestSet, { log: own }: TestSet, { set }: Measurement): string | undefined {
  const isAsSigned = !set.model.predictions && set.data.files[0]!.name === data[0]!.name;
  const isSame = stated?.tool === own?.tool && (!isAsSigned || stated?.task === own?.task);
  return isSame ? undefined : "it doesn't name the evaluation that its log is of";
}

/** A log must show it, since the signer's word would be a way round every count. The signer's own log, read again, is exact. */
function isAnotherSample({ set, model, champion }: Measurement): boolean {
  const isRunAgain = set.model.predictions !== undefined && set.data.log?.isSampled === true;
  return isRunAgain || model.isSampled === true || champion?.isSampled === true;
}

/** Another run samples other answers, so all that can be asked is that both intervals may hold. */
function overlapMismatch(stated: TestSet, own: TestSet, plan: Plan, delta: string): string | undefined {
  const theirs = summariseResults(stated, plan, delta);
  const isBelow = (a: Figures, b: Figures): boolean => (a.upper ?? Infinity) < (b.lower ?? -Infinity);
  for (const [index, ours] of summariseResults(own, plan, delta).entries()) {
    const twin = theirs[index]!;
    if (isBelow(ours, twin) || isBelow(twin, ours))
      return `it states ${showInterval(twin, twin)} for ${resultName(twin)}, and the audit finds ${showInterval(ours, ours)}`;
  }
}

function championMismatch(
  { champion: stated }: TestSet,
  { champion: own }: TestSet,
  { champion }: Measurement,
): string | undefined {
  if (!stated || !own) return undefined;
  const mismatch =
    answerMismatch(stated.answer, champion!) ??
    cautionMismatch(stated, own.cautions) ??
    firstApart("in all", [["rows that are not finite", stated.notFinite?.rows, own.notFinite?.rows, 0]]);
  return mismatch && `for the champion, ${mismatch}`;
}

export function testMismatch(
  stated: TestSet,
  own: TestSet,
  measured: Measurement,
  plan: Plan,
  delta: string,
  splits = new Splits(measured),
): string | undefined {
  const { records } = measured;
  const ofData =
    sampleMismatch(stated, own, measured.model) ??
    (String(stated.classes) === String(own.classes) ? undefined : "it is for other classes") ??
    logMismatch(stated, own, measured) ??
    groupsMismatch(stated, own) ??
    championMismatch(stated, own, measured);
  if (ofData) return ofData;
  if (isAnotherSample(measured)) return overlapMismatch(stated, own, plan, delta);
  return (
    scoreMismatch(stated, own, records, splits.all, "in all") ??
    firstApart("in all", [["baseline", stated.baseline, own.baseline, 2e-6]]) ??
    outputsMismatch(stated, own) ??
    partsMismatch(stated, own, measured, splits, plan) ??
    confusionMismatch(stated, measured) ??
    leavesMismatch(stated, own, records, splits, plan) ??
    curvesMismatch(stated.curves, own.curves, records, splits.all)
  );
}
