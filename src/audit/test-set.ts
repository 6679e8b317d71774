/** Whether a test set's counts are the auditor's own, but for what near ties explain. Each function gives the first difference. */
import canonicalize from "canonicalize";
import type { Draws, Leaf, Plan, Score, TestSet } from "../../checker/format/index.js";
import { leafKey } from "../../checker/kernel/index.js";
import { type Figures, resultName, showInterval, summariseResults } from "../../checker/verdict/index.js";
import { grouped, quoted } from "../base/wording.js";
import { Splits } from "../claims/test-set.js";
import type { Measurement } from "../measure/measure.js";
import type { Records } from "../measure/records.js";
import { MARGIN } from "../measure/task-rules.js";
import type { RowList } from "../metrics/moments.js";
import { confusionMismatch } from "./ceilings.js";
import { curvesMismatch } from "./curves.js";
import { nearTiesIn } from "./near-ties.js";
import { answerMismatch, cautionMismatch, sampleMismatch } from "./reading.js";

type Figure = string | undefined;

const isApart = (stated: Figure, own: Figure, allowed: number): boolean =>
  stated !== own && !(Math.abs(Number(stated) - Number(own)) <= allowed);

const shown = (figure: Figure): string =>
  figure === undefined ? "none" : /^\d+$/.test(figure) ? grouped(figure) : figure;

/** Each row is a name, what is stated, what was found, and how far apart they may be. */
function firstApart(
  where: string,
  figures: readonly (readonly [string, Figure, Figure, number])[],
): string | undefined {
  const [name, stated, own] = figures.find(([, theirs, ours, allowed]) => isApart(theirs, ours, allowed)) ?? [];
  return name && `it states ${shown(stated)} for the ${name} ${where}, and the audit finds ${shown(own)}`;
}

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

function leafMismatch(stated: Leaf, own: Leaf, records: Records, rows: RowList, scale: number): string | undefined {
  if (canonicalize(stated) === canonicalize(own)) return undefined;
  const ties = nearTiesIn(records, rows, own.name);
  const mostCopies = rows.reduce((most, row) => Math.max(most, records.copies?.[row] ?? 1), 1);
  const flat = (leaf: Leaf): Record<string, Figure> => {
    const { name, positives, negatives, uncapped, ...figures } = leaf as Leaf & {
      positives?: Draws;
      negatives?: Draws;
      uncapped?: object;
    };
    const samples = {
      positives: positives?.count,
      negatives: negatives?.count,
      "positives' copies": positives?.copies,
      "negatives' copies": negatives?.copies,
    };
    return { ...figures, ...uncapped, ...samples } as Record<string, Figure>;
  };
  const theirs = flat(stated);
  const ours = flat(own);
  const unit = Number.isFinite(scale) ? scale ** (own.name.value === "squared-error" ? 2 : 1) : 0;
  // A row that changes bins takes its gap out of one and puts it into another.
  const inMean = MARGIN + (2 * ties) / Math.max(1, Number(ours.count ?? 1) - ties);
  const allowed: Record<string, number> = {
    count: ties,
    ones: ties,
    copies: ties * mostCopies,
    measured: MARGIN * Math.max(unit, Math.abs(Number(ours.measured))),
    ...Object.fromEntries(["mean", "variance", "squares", "products", "error", "brier"].map((name) => [name, inMean])),
  };
  const where = `of the leaf ${JSON.stringify(own.name)}`;
  return firstApart(
    where,
    Object.keys({ ...theirs, ...ours }).map((name) => [name, theirs[name], ours[name], allowed[name] ?? 0]),
  );
}

function leavesMismatch(
  stated: TestSet,
  own: TestSet,
  measured: Measurement,
  splits: Splits,
  plan: Plan,
): string | undefined {
  // A certificate may list its groups in any order, so leaves are matched by the groups' names.
  const keyIn = ({ groupings }: TestSet, { name: { group, ...name } }: Leaf): string =>
    JSON.stringify([
      leafKey(name),
      group && groupings[group[0]]!.by,
      group && groupings[group[0]]!.groups[group[1]]!.values,
    ]);
  const theirs = new Map(stated.leaves.map((leaf) => [keyIn(stated, leaf), leaf]));
  for (const leaf of own.leaves) {
    const { group } = leaf.name;
    const rows = group ? splits.by(own.groupings[group[0]]!.by).lists[group[1]]! : splits.all;
    const twin = theirs.get(keyIn(own, leaf));
    const mismatch = twin
      ? leafMismatch(twin, leaf, measured.records, rows, Number(plan.scale))
      : `it has no leaf ${JSON.stringify(leaf.name)}`;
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
  const relative = (figure: Figure): number => MARGIN * Math.max(1, Number(figure));
  const ofData =
    sampleMismatch(stated, own, measured.model) ??
    (String(stated.classes) === String(own.classes) ? undefined : "it is for other classes") ??
    (stated.log?.tool === own.log?.tool && stated.log?.task === own.log?.task
      ? undefined
      : "it doesn't name the evaluation that its log is of") ??
    groupsMismatch(stated, own) ??
    championMismatch(stated, own, measured);
  if (ofData) return ofData;
  if (isAnotherSample(measured)) return overlapMismatch(stated, own, plan, delta);
  return (
    scoreMismatch(stated, own, records, splits.all, "in all") ??
    firstApart("in all", [
      ["baseline", stated.baseline, own.baseline, 2e-6],
      ["rows that are not finite", stated.notFinite?.rows, own.notFinite?.rows, 0],
      ["first row that is not finite", stated.notFinite?.first, own.notFinite?.first, 0],
      ["MAE", stated.residuals?.mae, own.residuals?.mae, relative(own.residuals?.mae)],
      ["RMSE", stated.residuals?.rmse, own.residuals?.rmse, relative(own.residuals?.rmse)],
      ["errors above the scale", stated.residuals?.over, own.residuals?.over, MARGIN * records.rows],
    ]) ??
    partsMismatch(stated, own, measured, splits, plan) ??
    confusionMismatch(stated, measured) ??
    leavesMismatch(stated, own, measured, splits, plan) ??
    curvesMismatch(stated.curves, own.curves, records, splits.all)
  );
}
