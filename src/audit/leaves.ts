/** Whether each leaf's counts and moments are the auditor's own, but for what near ties explain. */
import canonicalize from "canonicalize";
import type { Draws, Leaf, Plan, TestSet } from "../../checker/format/index.js";
import { leafKey } from "../../checker/kernel/index.js";
import type { Splits } from "../claims/test-set.js";
import type { Records } from "../measure/records.js";
import { MARGIN } from "../measure/task-rules.js";
import type { RowList } from "../metrics/moments.js";
import { type Figure, firstApart } from "./figures.js";
import { nearPairsIn, nearTiesIn } from "./near-ties.js";

type Figures = Record<string, Figure>;

/** All of a leaf's figures, whatever its kind, by the names that a message gives them. */
function figuresOf(leaf: Leaf & { positives?: Draws; negatives?: Draws; uncapped?: object }): Figures {
  const { name, positives, negatives, uncapped, ...figures } = leaf;
  return {
    ...figures,
    ...uncapped,
    positives: positives?.count,
    negatives: negatives?.count,
    "positives' copies": positives?.copies,
    "negatives' copies": negatives?.copies,
  } as Figures;
}

/** How far near ties can move any of a leaf's means. */
function reachOf(leaf: Leaf, records: Records, rows: RowList, ties: number): number {
  if (leaf.kind === "ranking") {
    const pairs = Number(leaf.positives.count) * Number(leaf.negatives.count);
    return (2 * nearPairsIn(records, rows, leaf.name)) / Math.max(1, pairs);
  }
  // A row that changes bins takes its gap out of one and puts it into another.
  return ((leaf.kind === "calibration" ? 2 : 1) * ties) / Math.max(1, Number(leaf.count) - ties);
}

function leafMismatch(
  stated: Leaf,
  own: Leaf,
  records: Records,
  rows: RowList,
  { scale = "0" }: Plan,
): string | undefined {
  if (canonicalize(stated) === canonicalize(own)) return undefined;
  const theirs = figuresOf(stated);
  const ours = figuresOf(own);
  const ties = nearTiesIn(records, rows, own.name);
  const mostCopies = rows.reduce((most, row) => Math.max(most, records.copies?.[row] ?? 1), 1);
  const inMean = MARGIN + reachOf(own, records, rows, ties);
  const cap = Number(scale) ** (own.name.value === "squared-error" ? 2 : 1);
  const allowed: Record<string, number> = {
    count: ties,
    ones: ties,
    copies: ties * mostCopies,
    measured: MARGIN * Math.max(cap, Math.abs(Number(ours.measured))),
    ...Object.fromEntries(["mean", "variance", "squares", "products", "error", "brier"].map((name) => [name, inMean])),
  };
  return firstApart(
    `of the leaf ${JSON.stringify(own.name)}`,
    Object.keys({ ...theirs, ...ours }).map((name) => [name, theirs[name], ours[name], allowed[name] ?? 0]),
  );
}

/** A certificate may list its groups in any order, so leaves are matched by the groups' names. */
function keyOf({ groupings }: TestSet, { name: { group, ...name } }: Leaf): string {
  if (!group) return leafKey(name);
  const { by, groups } = groupings[group[0]]!;
  return JSON.stringify([leafKey(name), by, groups[group[1]]!.values]);
}

export function leavesMismatch(
  stated: TestSet,
  own: TestSet,
  records: Records,
  splits: Splits,
  plan: Plan,
): string | undefined {
  const theirs = new Map(stated.leaves.map((leaf) => [keyOf(stated, leaf), leaf]));
  for (const leaf of own.leaves) {
    const { group } = leaf.name;
    const rows = group ? splits.by(own.groupings[group[0]]!.by).lists[group[1]]! : splits.all;
    const twin = theirs.get(keyOf(own, leaf));
    const mismatch = twin
      ? leafMismatch(twin, leaf, records, rows, plan)
      : `it has no leaf ${JSON.stringify(leaf.name)}`;
    if (mismatch) return mismatch;
  }
}
