/** The inequality behind each guarantee (docs/guarantees.md). The engine searches with these, and the checks call them. */
import type { Stages } from "../../format/v1/types.js";
import type { Reading, Score } from "../../format/v2/types.js";
import type { Analysis, Fraction } from "../analysis.js";
import { logarithmsFor, surprise } from "../bounds.js";
import { divergenceHolds } from "../divergence.js";
import { fraction, isLess, minus, ONE, parseInteger, parseRational, plus, times } from "../exact.js";
import { limit } from "../limits.js";
import { tailHolds } from "./binomial.js";
import { readingBits } from "./bits.js";

export const meanLoss = ({ examples, errors, loss }: Score): Fraction =>
  errors === undefined ? parseRational(loss!) : fraction(parseInteger(errors), parseInteger(examples));

/** The three routes from the training data share δ equally. */
const ROUTES = 3n;
/** `real` pools the sample with ghost examples, to this many times its size. */
const POOL = 32n;

/** Each method says whether `bound` is proved. A score has `errors` only where every loss is 0 or 1. */
export class Guarantees {
  private terms = 0;

  constructor(
    private readonly delta: string,
    private readonly reading: Reading,
  ) {}

  /** On a test set, at δ divided by each of `shares`. */
  tested(score: Score, bound: string, shares: readonly bigint[]): boolean {
    return this.tail(score, bound, 0n, shares);
  }

  described(score: Score, bound: string, bits: bigint): boolean {
    return this.tail(score, bound, bits + readingBits(this.reading), [ROUTES]);
  }

  stored(score: Score, bound: string, { bits, deltaDivisors }: Analysis): boolean {
    return this.tail(score, bound, bits + readingBits(this.reading), [ROUTES, ...deltaDivisors]);
  }

  /** The bound is (32Q − L̂ + 1/m)/31, which is solved here for Q. */
  real(score: Score, bound: string, analysis: Analysis, stages: Stages): boolean {
    const [m, mean, stated] = [parseInteger(score.examples), meanLoss(score), parseRational(bound)];
    const logs = logarithmsFor(m);
    const growth = analysis.growth(POOL * m, stages);
    if (!isLess(stated, ONE)) return !isLess(ONE, stated);
    const q = times(minus(plus(times(fraction(POOL - 1n), stated), mean), fraction(1n, m)), fraction(1n, POOL));
    const ln2 = logs.above(2n);
    const patterns = (growth.numerator * ln2) / growth.denominator + 1n + readingBits(this.reading) * ln2;
    const needed = patterns + surprise([2n * ROUTES, ...analysis.deltaDivisors], this.delta, logs);
    return divergenceHolds(m, mean, q, needed, logs);
  }

  /** Whether `bound` is at least tail(m, k, η), where η is 2^−bits·δ divided by each of `shares`. */
  private tail(score: Score, bound: string, bits: bigint, shares: readonly bigint[]): boolean {
    const [m, u] = [parseInteger(score.examples), parseRational(bound)];
    const logs = logarithmsFor(m);
    const needed = bits * logs.above(2n) + surprise(shares, this.delta, logs);
    if (score.errors === undefined) return divergenceHolds(m, meanLoss(score), u, needed, logs);
    return tailHolds(m, parseInteger(score.errors), u, needed, logs, (terms) => {
      this.terms += terms;
      limit("tailTerms", this.terms);
    });
  }
}
