/** The inequality behind each guarantee (docs/reference/guarantees.md). The engine searches with these, and the checks call them. */
import type { Reading, Score, Stages } from "../../format/types.js";
import type { Analysis, Fraction } from "../analysis.js";
import { growth, logarithmsFor, parseProbability, surprise } from "../bounds.js";
import { divergenceHolds } from "../divergence.js";
import { fraction, isLess, minus, ONE, parseInteger, parseRational, plus, times } from "../exact.js";
import { readingBits } from "./bits.js";
import { effectiveSize, UpperLimits } from "./upper-limit.js";

export const meanLoss = ({ examples, errors, loss }: Score): Fraction =>
  loss === undefined ? fraction(parseInteger(errors!), parseInteger(examples)) : parseRational(loss);

/** How many independent draws the rows count as. */
export const drawsIn = ({ examples, copies, units }: Score): bigint =>
  units === undefined ? effectiveSize(parseInteger(examples), parseInteger(copies)) : parseInteger(units);

/** The three routes from the training data share δ equally. */
const ROUTES = 3n;
/** `real` pools the sample with ghost examples, to this many times its size. */
const POOL = 32n;

/** Each method says whether `bound` is proved. A score has a `loss` unless its draws are rows of loss 0 or 1. */
export class Guarantees {
  private readonly upperLimits = new UpperLimits("tailTerms");

  constructor(
    private readonly delta: string,
    private readonly reading: Reading,
  ) {}

  /** On a test set, at δ divided by each of `shares`. */
  tested(score: Score, bound: string, shares: readonly bigint[]): boolean {
    if (score.variance === undefined) return this.tail(score, bound, 0n, shares);
    const eta = shares.reduce((rest, share) => times(rest, fraction(1n, share)), parseProbability(this.delta));
    const observed = { size: drawsIn(score), mean: meanLoss(score), variance: parseRational(score.variance) };
    return this.upperLimits.holds(observed, parseRational(bound), eta);
  }

  described(score: Score, bound: string, bits: bigint): boolean {
    return this.tail(score, bound, bits + readingBits(this.reading), [ROUTES]);
  }

  stored(score: Score, bound: string, { bits, deltaDivisors }: Analysis): boolean {
    return this.tail(score, bound, bits + readingBits(this.reading), [ROUTES, ...deltaDivisors]);
  }

  /** Like a rate's limit, it must hold both for the rows and for what they count as. */
  real(score: Score, bound: string, analysis: Analysis, stages: Stages): boolean {
    const holds = (m: bigint, mean: Fraction): boolean => this.pooled(m, mean, parseRational(bound), analysis, stages);
    const size = drawsIn(score);
    const mean = meanLoss(score);
    const errors = (mean.numerator * size + mean.denominator - 1n) / mean.denominator;
    return (
      holds(parseInteger(score.examples), mean) &&
      (score.copies === score.examples || holds(size, fraction(errors, size)))
    );
  }

  /** The bound is (32Q − L̂ + 1/m)/31, which is solved here for Q. */
  private pooled(m: bigint, mean: Fraction, stated: Fraction, analysis: Analysis, stages: Stages): boolean {
    const logs = logarithmsFor(m);
    const bits = growth(analysis, POOL * m, stages);
    if (!isLess(stated, ONE)) return !isLess(ONE, stated);
    const q = times(minus(plus(times(fraction(POOL - 1n), stated), mean), fraction(1n, m)), fraction(1n, POOL));
    const ln2 = logs.above(2n);
    const patterns = (bits.numerator * ln2) / bits.denominator + 1n + readingBits(this.reading) * ln2;
    const needed = patterns + surprise([2n * ROUTES, ...analysis.deltaDivisors], this.delta, logs);
    return divergenceHolds(m, mean, q, needed, logs);
  }

  /** Whether `bound` is at least tail(m, k, η), where η is 2^−bits·δ divided by each of `shares`. */
  private tail(score: Score, bound: string, bits: bigint, shares: readonly bigint[]): boolean {
    const count = parseInteger(score.examples);
    const logs = logarithmsFor(count);
    const needed = bits * logs.above(2n) + surprise(shares, this.delta, logs);
    if (score.loss !== undefined)
      return divergenceHolds(drawsIn(score), meanLoss(score), parseRational(bound), needed, logs);
    const observed = { size: drawsIn(score), count, ones: parseInteger(score.errors!) };
    return this.upperLimits.rateHolds(observed, parseRational(bound), needed);
  }
}
