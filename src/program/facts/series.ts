/** Where a power series with a rational ratio converges, and how large it can be there. */
import type { Fields, Series } from "../../../checker/format/index.js";
import { type Fraction, limits } from "../../../checker/kernel/index.js";
import { fractionOf, isLess, magnitude, parseRational, toNumber } from "../../base/fraction.js";
import { grouped } from "../../base/wording.js";
import * as ranges from "./range.js";
import { encloseRational, type Range, REALS } from "./range.js";
import { addEnds, type End, end, looseEnd, multiplyEnds } from "./rounding.js";

/** In k, the number of terms before this one. The coefficients run from the constant one. */
type Polynomial = readonly bigint[];

const at = (polynomial: Polynomial, k: bigint): bigint => polynomial.reduceRight((sum, c) => sum * k + c, 0n);

/** f(offset + scale·t), as a polynomial in t. */
function substituted(f: Polynomial, offset: bigint, scale: bigint): Polynomial {
  const horner = (sum: Polynomial, c: bigint): Polynomial =>
    [...sum, 0n].map((own, power) => own * offset + (power === 0 ? c : sum[power - 1]! * scale));
  return f.reduceRight(horner, []);
}

/** How a series stands after some terms: it has ended, or every later term is at most 1 − `slack` times the last. */
export interface Convergence {
  terms: number;
  /** Absent if the series has ended. */
  slack?: Fraction;
}

/** Fewer terms would leave a loose bound. */
const FEWEST_TERMS = 16;

/** The ratio of each coefficient to the one before it. */
export class Ratio {
  private readonly top: Polynomial;
  private readonly bottom: Polynomial;

  constructor(private readonly series: Series) {
    const sign = series.q.at(-1)!.startsWith("-") ? -1n : 1n;
    const inTerms = (written: readonly string[]): Polynomial =>
      substituted(
        written.map((c) => sign * BigInt(c)),
        BigInt(series.first),
        BigInt(series.stride),
      );
    this.top = inTerms(series.p);
    this.bottom = inTerms(series.q);
  }

  /** Of coefficient k + 1 to coefficient k. The denominator may have either sign. */
  after(k: number): [top: bigint, bottom: bigint] {
    return [at(this.top, BigInt(k)), at(this.bottom, BigInt(k))];
  }

  /** 1 less a bound on the ratio of terms, from term k on; undefined if that isn't shown to be above 0. */
  slackFrom(k: number, reach: Fraction): Fraction | undefined {
    if (this.top.length > this.bottom.length) return undefined;
    const tops = substituted(this.top, BigInt(k), 1n);
    const slacks = substituted(this.bottom, BigInt(k), 1n).map((c, power) => this.slack(tops[power], c, reach));
    if (slacks.some(({ numerator }) => numerator <= 0n)) return undefined;
    return slacks.reduce((least, slack) => (isLess(slack, least) ? slack : least));
  }

  /** Enough terms for the tail to be bounded well within `reach` of the centre, or why there is no such number. */
  converge(reach: Fraction): Convergence | string {
    const eventual = this.eventualSlack(reach);
    const enough = { numerator: eventual.numerator, denominator: 2n * eventual.denominator };
    let nextTry = FEWEST_TERMS;
    for (let terms = 1; terms <= limits.seriesTerms; terms++) {
      const [top, bottom] = this.after(terms - 1);
      if (bottom === 0n) return this.pole(terms - 1);
      if (top === 0n) return { terms };
      if (terms < nextTry || eventual.numerator <= 0n) continue;
      const slack = this.slackFrom(terms, reach);
      if (slack && (terms === limits.seriesTerms || !isLess(slack, enough))) return { terms, slack };
      nextTry = Math.min(Math.ceil(1.25 * terms), limits.seriesTerms);
    }
    return this.divergence(reach);
  }

  pole(k: number): string {
    const n = this.series.first + k * this.series.stride;
    return `the series' denominator is 0 at n = ${n}, an index that it uses. Start it after that index`;
  }

  /** Why the tail has no bound. */
  divergence(reach: Fraction): string {
    const most = `${grouped(limits.seriesTerms)} terms`;
    if (this.top.length > this.bottom.length) {
      return `the series' numerator has a higher degree than its denominator, and it doesn't end within ${most}, so it is not shown to converge`;
    }
    const { centre, stride, p, q } = this.series;
    const reaches = `its argument may be ${toNumber(reach)} from the centre, ${centre}. Narrow that range, or clip the argument`;
    if (this.eventualSlack(reach).numerator > 0n) {
      return `the series is not shown to fall geometrically within the limit of ${most}, where ${reaches}`;
    }
    const radius = Math.abs(Number(q.at(-1)) / Number(p.at(-1))) ** (1 / stride);
    return `the series needs a closed range strictly inside its radius of convergence, ${radius}, and ${reaches}`;
  }

  /** It is above 0 just where `reach` is strictly inside the radius of a series that doesn't end. */
  private eventualSlack(reach: Fraction): Fraction {
    if (this.top.length > this.bottom.length) return { numerator: 0n, denominator: 1n };
    return this.slack(this.top[this.bottom.length - 1], this.bottom.at(-1)!, reach);
  }

  /** 1 − reach^stride·|top|/bottom. Its numerator is not above 0 if `bottom` is not. */
  private slack(top: bigint | undefined, bottom: bigint, reach: Fraction): Fraction {
    const stride = BigInt(this.series.stride);
    const denominator = bottom * reach.denominator ** stride;
    return { numerator: denominator - magnitude(top ?? 0n) * reach.numerator ** stride, denominator };
  }
}

/** At least the greatest distance from the centre. */
export function reachOf({ centre }: Series, argument: Range): number {
  return ranges.abs(ranges.add(argument, ranges.negate(encloseRational(centre)))).high.at;
}

/** The step's witnesses. Where there are none these fail, and `proveSeries` says why. */
export function witnessesOf(series: Series, argument: Range): { reach: string; terms: number } {
  const reach = reachOf(series, argument);
  const found = Number.isFinite(reach) ? new Ratio(series).converge(fractionOf(reach)) : "";
  return { reach: String(reach), terms: typeof found === "string" ? limits.seriesTerms : found.terms };
}

const product = (a: End, b: End): End => multiplyEnds(a, b, 1);
const above = (top: bigint, bottom: bigint): End =>
  looseEnd(toNumber({ numerator: magnitude(top), denominator: magnitude(bottom) }), 1);

/** The range within `reach` of the centre. Each operation is the checker's, rounded further up, so it holds theirs. */
export function proveSeries(step: Fields["series"], argument: Range): { range: Range; fault?: string } {
  const failed = (fault: string): { range: Range; fault: string } => ({ range: REALS, fault });
  const reach = end(Number(step.reach));
  if (!Number.isFinite(reach.at) || reachOf(step, argument) > reach.at) {
    return failed(`the series' argument, in ${ranges.showRange(argument)}, is too far from its centre`);
  }
  const around = (rest: End): { range: Range } => ({
    range: ranges.add(encloseRational(step.first === 0 ? step.initial : "0"), ranges.between(-rest.at, rest.at)),
  });
  const scaled = (start: End, times: number): End => Array<End>(times).fill(reach).reduce(product, start);
  const ratio = new Ratio(step);
  const { numerator, denominator } = parseRational(step.initial);
  const stretch = scaled(reach, step.stride - 1);
  let term = scaled(above(numerator, denominator), step.first);
  let sum = end(0);
  for (let k = 0; k < step.terms; k++) {
    if (k > 0 || step.first > 0) sum = addEnds(sum, term, 1);
    const [top, bottom] = ratio.after(k);
    if (bottom === 0n) return failed(ratio.pole(k));
    if (top === 0n) return around(sum);
    term = product(term, product(above(top, bottom), stretch));
  }
  const slack = ratio.slackFrom(step.terms, fractionOf(reach.at));
  if (!slack) return failed(ratio.divergence(fractionOf(reach.at)));
  return around(addEnds(sum, product(term, above(slack.denominator, slack.numerator)), 1));
}
