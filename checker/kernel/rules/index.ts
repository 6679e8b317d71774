/** The one table from op to rule. `call` and `fixed-point` use a definition, and so belong to expansion. */

import type { Op } from "../../format/types.js";
import type { Rule } from "../facts.js";
import { analytic, series } from "./analytic.js";
import { chain } from "./chain.js";
import { constant, frozen, input, iota, parameter, reparameterise } from "./leaf.js";
import { abs, argmax, floor, max, min, positive, ranks, reduceMax, select, step } from "./piecewise.js";
import { add, contract, cumsum, mean, multiply, negate, power, scatterAdd, subtract, sum } from "./polynomial.js";
import { broadcast, concatenate, gather, reshape, slice, transpose, windows } from "./projection.js";
import { route } from "./routing.js";
import { exp, log, reciprocal, rsqrt, sinusoid } from "./smooth.js";

export type Primitive = Exclude<Op, "call" | "fixed-point">;

// biome-ignore format: a line for each family of rules
export const RULES: { [O in Primitive]: Rule<O> } = {
  input, parameter, constant, frozen, iota, reparameterise,
  reshape, transpose, slice, broadcast, windows, gather, concatenate,
  add, subtract, negate, multiply, power, sum, mean, cumsum, contract, "scatter-add": scatterAdd,
  step, max, min, abs, positive, select, "reduce-max": reduceMax, argmax, ranks, floor,
  reciprocal, rsqrt, exp, log, sin: sinusoid, cos: sinusoid,
  series, analytic,
  chain,
  route,
};
