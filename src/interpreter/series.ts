/**
 * Sums a power series in fixed point, with as many bits as its cancellation takes. The terms of J₀(50) pass 10¹⁹, so
 * a sum in binary64 would keep no digit.
 */
import type { Series } from "../../checker/format/index.js";
import type { Fraction } from "../../checker/kernel/index.js";
import { refuse } from "../base/errors.js";
import { fractionOf, isLess, magnitude, parseRational, plus, toNumber } from "../base/fraction.js";
import { type Convergence, Ratio } from "../program/facts/series.js";

const MOST_TERMS = 2_000_000;
/** The sum is done when its error is this many bits below it. */
const GOOD_BITS = 64n;

/** The series over its first term, in units of 2^−bits, with a bound on the error in the same units. */
function sumTerms(ratio: Ratio, stretch: Fraction, { terms, slack }: Convergence, bits: bigint): [bigint, bigint] {
  let term = 1n << bits;
  let termError = 0n;
  let sum = 0n;
  let error = 0n;
  // Past `terms` each term is smaller than the last, and division truncates, so they reach 0.
  for (let k = 0; k < terms || term !== 0n; k++) {
    if (k === MOST_TERMS) {
      refuse(
        "limit",
        "A series converges too slowly this near its radius to be summed. Keep its argument further inside.",
      );
    }
    sum += term;
    error += termError;
    const [top, bottom] = ratio.after(k);
    const factor = top * stretch.numerator;
    const divisor = bottom * stretch.denominator;
    term = (term * factor) / divisor;
    termError = magnitude((termError * factor) / divisor) + 2n;
  }
  return [sum, slack ? error + (termError * slack.denominator) / slack.numerator + 1n : error];
}

function valueAt(series: Series, ratio: Ratio, convergence: Convergence, offset: Fraction): number {
  const raised = (exponent: number): Fraction => ({
    numerator: offset.numerator ** BigInt(exponent),
    denominator: offset.denominator ** BigInt(exponent),
  });
  const initial = parseRational(series.initial);
  const lead = raised(series.first);
  for (let bits = 2n * GOOD_BITS; ; ) {
    const [sum, error] = sumTerms(ratio, raised(series.stride), convergence, bits);
    const scaled = (units: bigint): number =>
      toNumber({
        numerator: units * initial.numerator * lead.numerator,
        denominator: (initial.denominator * lead.denominator) << bits,
      });
    // At an exact zero no precision is enough, so it also ends when the error underflows.
    if (magnitude(sum) >> GOOD_BITS > error || scaled(error) === 0) return scaled(sum);
    bits += GOOD_BITS + 4n * BigInt(error.toString(16).length);
  }
}

export function evaluateSeries(series: Series, points: Float64Array): Float64Array {
  const { numerator, denominator } = parseRational(series.centre);
  const offsetOf = (u: number): Fraction => plus(fractionOf(u), { numerator: -numerator, denominator });
  // A run's values need not lie in the declared ranges, so convergence is shown for the values themselves.
  let reach = fractionOf(0);
  for (const u of points.filter(Number.isFinite)) {
    const offset = offsetOf(u);
    const distance = { ...offset, numerator: magnitude(offset.numerator) };
    if (isLess(reach, distance)) reach = distance;
  }
  const ratio = new Ratio(series);
  const convergence = ratio.converge(reach);
  if (typeof convergence === "string")
    refuse("unsupported", `A series can't be summed for these values: ${convergence}.`);
  return points.map((u) => (Number.isFinite(u) ? valueAt(series, ratio, convergence, offsetOf(u)) : NaN));
}
