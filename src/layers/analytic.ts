/** Restricted analytic functions: power series, and functions that are only declared. */
import type { Series } from "../../checker/format/index.js";
import { between, type Range, showRange } from "../program/facts/range.js";
import { witnessesOf } from "../program/facts/series.js";
import type { Tensor } from "../program/tensor.js";

/** Provable only if u's range lies strictly inside the radius of convergence. */
export const series = (u: Tensor, terms: Series): Tensor =>
  u.builder.emit({ op: "series", ...terms, ...witnessesOf(terms, u.range) }, [u]);

/** A function of bounded arguments that is assumed analytic around `domain`: by default, the box of their ranges. */
export function declaredAnalytic(name: string, given: readonly Tensor[], domain?: readonly Range[]): Tensor {
  const sides = domain ?? given.map(({ range }) => between(range.low.at, range.high.at));
  return given[0]!.builder.emit({ op: "analytic", name, domain: sides.map(showRange) }, given);
}

/** The first coefficient of a higher order has more digits than a certificate takes. */
export const MOST_ORDER = 100;

/**
 * The series from uᵒʳᵈᵉʳ/Π divisor(k), for k from 1 to the order, with a(n + 2)/a(n) = −1/Q(n). Both kinds of Bessel
 * function lie in [−1, 1], so the clip changes no value. It gives later steps that range, where the series' own bound
 * grows as eᵘ.
 */
function oscillating(u: Tensor, order: number, divisor: (k: number) => number, q: readonly number[]): Tensor {
  let scale = 1n;
  for (let k = 1; k <= order; k++) scale *= BigInt(divisor(k));
  const terms = { centre: "0", first: order, stride: 2, initial: `1/${scale}`, p: ["-1"], q: q.map(String) };
  return series(u, terms).gate("clip", -1, 1);
}

/** Q(n) = (n + 2)² − order², by Bessel's equation. */
export const besselJ = (u: Tensor, order: number): Tensor =>
  oscillating(u, order, (k) => 2 * k, [4 - order ** 2, 4, 1]);

/** Q(n) = (n + 2)(n + 3) − order·(order + 1). Order 0 is sin(u)/u. */
export const sphericalBessel = (u: Tensor, order: number): Tensor =>
  oscillating(u, order, (k) => 2 * k + 1, [6 - order * (order + 1), 5, 1]);
