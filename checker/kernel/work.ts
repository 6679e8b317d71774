/** The units in which the limit `work` is counted (docs/reference/format.md, "Limits"). None of this affects a bound. */

import type { Chain, Fields, Step } from "../format/types.js";
import { bitLength } from "./exact.js";
import type { Facts } from "./facts.js";
import { limit } from "./limits.js";

const SERIES = 32;
const ROUNDING = 8;

function chainEntries({ reals, links, result }: Chain): number {
  const lists = links.flatMap((link) => [
    ...link.a,
    ...(link.form === "linear" ? link.b : []),
    link.form === "trapped" ? link.p : [],
  ]);
  return [...lists, ...result].reduce((sum, list) => sum + list.length, 2 * reals.length + links.length);
}

export const seriesWork = ({ first, terms, p, q }: Fields["series"]): number =>
  (12 + p.length + q.length) * (64 + Math.abs(first) + Math.abs(terms));

function ownWork(step: Step): number {
  switch (step.op) {
    case "constant":
      return step.values.length;
    case "power":
      return ROUNDING * Math.min(Math.abs(step.exponent), 64);
    case "exp":
    case "log":
    case "rsqrt":
      return SERIES;
    case "chain":
      return SERIES * chainEntries(step);
    case "series":
      return seriesWork(step);
    case "analytic":
      // Its condition repeats the name and the domain.
      return step.name.length + 16 * step.domain.length;
    case "route":
      return step.categories.reduce((sum, count) => sum + Math.ceil(Math.abs(count) / 64), 0);
    default:
      return 0;
  }
}

/** What is known before the step is replayed. */
export const plannedWork = (step: Step): number => step.premises.length + ownWork(step);

const SHORT_DEGREE = 1n << 127n;

/** What the step's facts take to hold. */
export function heldWork({ shape, degree }: Facts): number {
  if (degree < SHORT_DEGREE) return shape.length;
  const bits = bitLength(degree);
  limit("degreeBits", bits);
  return shape.length + (bits >> 7);
}
