/** The moments that the ranking rule needs, in O(n log n): a kernel's sums over all pairs of a positive and a negative. */
import type { Draws, LeafCounts } from "../../checker/format/index.js";
import type { Records } from "../measure/records.js";
import { forEachUnit, nearestDecimal, type RowList, Sum } from "./moments.js";
import { unitsIn } from "./row-lists.js";
import { type RowFunction, scoresOf } from "./row-values.js";

/** How many of the sorted values are below this one; with `orEqual`, at most it. */
export function countBelow(sorted: Float64Array, value: number, orEqual: boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]! < value || (orEqual && sorted[middle] === value)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function sortedScores(rows: RowList, score: RowFunction): Float64Array {
  const scores = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) scores[at] = score(rows[at]!);
  return scores.sort();
}

export function splitByClass(
  { labels }: Records,
  rows: RowList,
  place: number,
): { positives: RowList; negatives: RowList } {
  let count = 0;
  for (let at = 0; at < rows.length; at++) if (labels![rows[at]!] === place) count++;
  const split = new Int32Array(rows.length);
  for (let at = 0, positive = 0, negative = count; at < rows.length; at++)
    split[labels![rows[at]!] === place ? positive++ : negative++] = rows[at]!;
  return { positives: split.subarray(0, count), negatives: split.subarray(count) };
}

/** Is told sᵢ = Σⱼ gᵢⱼ and tᵢ = Σⱼ gᵢⱼ² for each draw of the smaller sample. g is 1 where its score is the lower, and ½ on a tie. */
type Visit = (s: number, t: number) => void;

function overRows(own: RowList, others: RowList, score: RowFunction, visit: Visit): void {
  const sorted = sortedScores(others, score);
  let below = 0;
  let notAbove = 0;
  for (const value of sortedScores(own, score)) {
    while (below < sorted.length && sorted[below]! < value) below++;
    while (notAbove < sorted.length && sorted[notAbove]! <= value) notAbove++;
    const above = sorted.length - notAbove;
    visit(above + (notAbove - below) / 2, above + (notAbove - below) / 4);
  }
}

/** g is the mean over two units' pairs, and sᵢ stands in for tᵢ. */
function overUnits(records: Records, own: RowList, others: RowList, score: RowFunction, visit: Visit): void {
  const sorted = sortedScores(others, score);
  const weights = new Float64Array(sorted.length + 1);
  forEachUnit(records, others, (start, end) => {
    for (const row of others.subarray(start, end)) weights[countBelow(sorted, score(row), false)]! += 1 / (end - start);
  });
  const fromTop = new Sum();
  for (let at = sorted.length - 1; at >= 0; at--) {
    fromTop.add(weights[at]!);
    weights[at] = fromTop.total;
  }
  forEachUnit(records, own, (start, end) => {
    let twice = 0;
    for (const row of own.subarray(start, end))
      twice += weights[countBelow(sorted, score(row), false)]! + weights[countBelow(sorted, score(row), true)]!;
    visit(twice / 2 / (end - start), twice / 2 / (end - start));
  });
}

/** For each of `own`, four times Σⱼ gᵢⱼ·hᵢⱼ: a sweep down the one score, with a Fenwick tree over the other's ranks. */
function jointSums(
  own: RowList,
  others: RowList,
  first: RowFunction,
  second: RowFunction,
  seconds: Float64Array,
): Float64Array {
  const descending = (rows: RowList): Int32Array => {
    const scores = Float64Array.from(rows, first);
    return rows.map((_, at) => at).sort((a, b) => scores[b]! - scores[a]!);
  };
  const ownOrder = descending(own);
  const otherOrder = descending(others);
  const sums = new Float64Array(own.length);
  for (const takesTies of [false, true]) {
    const tree = new Int32Array(others.length + 1);
    let added = 0;
    const addedBelow = (rank: number): number => {
      let count = 0;
      for (let node = rank; node > 0; node -= node & -node) count += tree[node]!;
      return count;
    };
    for (const at of ownOrder) {
      const row = own[at]!;
      for (; added < others.length; added++) {
        const other = others[otherOrder[added]!]!;
        if (first(other) < first(row) || (!takesTies && first(other) === first(row))) break;
        for (let node = countBelow(seconds, second(other), false) + 1; node < tree.length; node += node & -node)
          tree[node]!++;
      }
      sums[at]! +=
        2 * added -
        addedBelow(countBelow(seconds, second(row), false)) -
        addedBelow(countBelow(seconds, second(row), true));
    }
  }
  return sums;
}

/** For the kernel (1 + g − h)/2, where g is the model's and h the champion's. */
function overDifferences(own: RowList, others: RowList, ours: RowFunction, theirs: RowFunction, visit: Visit): void {
  const size = others.length;
  const sumsBy = (score: RowFunction, sorted: Float64Array, row: number): [s: number, t: number] => {
    const notAbove = countBelow(sorted, score(row), true);
    const ties = notAbove - countBelow(sorted, score(row), false);
    return [size - notAbove + ties / 2, size - notAbove + ties / 4];
  };
  const oursSorted = sortedScores(others, ours);
  const theirsSorted = sortedScores(others, theirs);
  const joint = jointSums(own, others, ours, theirs, theirsSorted);
  for (const [at, row] of own.entries()) {
    const [g, gSquared] = sumsBy(ours, oursSorted, row);
    const [h, hSquared] = sumsBy(theirs, theirsSorted, row);
    visit((size + g - h) / 2, (size + gSquared + hSquared + 2 * g - 2 * h - joint[at]! / 2) / 4);
  }
}

function drawsOf(records: Records, rows: RowList): Draws {
  const { copies } = records;
  const count = unitsIn(records, rows);
  return { count: String(count), copies: String(copies ? rows.reduce((sum, row) => sum + copies[row]!, 0) : count) };
}

/** Whether some unit has rows of the class and others too, so that positives and negatives are not independent. */
export function hasMixedUnit({ units, labels }: Records, place: number): boolean {
  return units?.some((first, row) => (labels![row] === place) !== (labels![first] === place)) ?? false;
}

export function rankingOf(
  records: Records,
  rows: RowList,
  place: number,
  of: "champion" | "difference" | undefined,
): LeafCounts {
  const split = splitByClass(records, rows, place);
  const positives = drawsOf(records, split.positives);
  const negatives = drawsOf(records, split.negatives);
  // A positive below a negative is a negative above a positive, so turning the scores over swaps the samples.
  const isTurned = Number(negatives.count) < Number(positives.count);
  const own = isTurned ? split.negatives : split.positives;
  const others = isTurned ? split.positives : split.negatives;
  const count = Math.min(Number(positives.count), Number(negatives.count));
  const size = Math.max(Number(positives.count), Number(negatives.count));
  const scoreBy = (whose: Records["model"]): RowFunction => {
    const score = scoresOf(whose, place);
    return isTurned ? (row) => -score(row) : score;
  };
  const mean = new Sum();
  const squares = new Sum();
  const products = new Sum();
  const visit: Visit = (s, t) => {
    mean.add(s / size);
    squares.add(t / size);
    if (size > 1) products.add((s * s - t) / (size * (size - 1)));
  };
  const score = scoreBy(of === "champion" ? records.champion! : records.model);
  if (of === "difference") overDifferences(own, others, score, scoreBy(records.champion!), visit);
  else if (records.units) overUnits(records, own, others, score, visit);
  else overRows(own, others, score, visit);
  const averaged = ({ total }: Sum): string => nearestDecimal(count === 0 ? 0 : total / count);
  return {
    kind: "ranking",
    positives,
    negatives,
    mean: averaged(mean),
    squares: averaged(squares),
    products: averaged(products),
  };
}
