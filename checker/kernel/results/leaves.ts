/** The rules for leaves. Each end is an upper limit on a rate or a mean: a lower end is 1 less that of 1 − x. */
import type { Draws, Leaf } from "../../format/types.js";
import type { Fraction } from "../analysis.js";
import { effectiveSize, type Observed } from "../evidence/upper-limit.js";
import {
  fraction,
  greater,
  larger,
  minus,
  ONE,
  parseInteger,
  parseRational,
  plus,
  smaller,
  times,
  ZERO,
} from "../exact.js";
import type { End } from "./quantity.js";

export type BoundedLeaf = Exclude<Leaf, { kind: "unbounded" }>;

/** Means and moments are stated to the nearest multiple of this. */
const ROUNDING = fraction(1n, 10n ** 12n);
const BIN_SIGNS = 1024n;

const sizeOf = ({ count, copies }: Draws): bigint => effectiveSize(parseInteger(count), parseInteger(copies));

function ofMean(size: bigint, mean: Fraction, variance: Fraction, end: End): Extract<Observed, { mean: Fraction }> {
  return { size, mean: plus(end === "upper" ? mean : minus(ONE, mean), ROUNDING), variance: plus(variance, ROUNDING) };
}

function ofRanking(leaf: Extract<Leaf, { kind: "ranking" }>, end: End): Observed | undefined {
  const [few, many] = [leaf.positives, leaf.negatives].sort((a, b) => Number(a.count) - Number(b.count)) as [
    Draws,
    Draws,
  ];
  if (few.count === "0") return undefined;
  const dealt = larger(1n, smaller(parseInteger(many.count) / parseInteger(few.count), sizeOf(many) / sizeOf(few)));
  const mean = parseRational(leaf.mean);
  const own = times(parseRational(leaf.squares), fraction(1n, dealt));
  const crossed = times(parseRational(leaf.products), fraction(dealt - 1n, dealt));
  // The second moment and the squared mean were both rounded, and `ofMean` allows for only one.
  const variance = plus(greater(ZERO, minus(plus(own, crossed), times(mean, mean))), ROUNDING);
  return { ...ofMean(smaller(sizeOf(few), sizeOf(many)), mean, variance, end), extraNats: 1n };
}

/** What the upper limit for this end is worked out from. A leaf with no draws has none, and so has [0, 1]. */
export function observedIn(leaf: BoundedLeaf, end: End): Observed | undefined {
  if (leaf.kind === "ranking") return ofRanking(leaf, end);
  if (leaf.count === "0") return undefined;
  const size = sizeOf(leaf);
  if (leaf.kind === "mean") return ofMean(size, parseRational(leaf.mean), parseRational(leaf.variance), end);
  if (leaf.kind === "rate") {
    const count = parseInteger(leaf.count);
    return { size, count, ones: end === "upper" ? parseInteger(leaf.ones) : count - parseInteger(leaf.ones) };
  }
  const mean = times(plus(ONE, parseRational(leaf.error)), fraction(1n, 2n));
  const observed = ofMean(size, mean, times(parseRational(leaf.brier), fraction(1n, 4n)), end);
  return end === "upper" ? observed : { ...observed, cases: BIN_SIGNS };
}
