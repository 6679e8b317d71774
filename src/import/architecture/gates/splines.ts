/** Trainable B-splines on a uniform grid, and the Kolmogorov–Arnold layer that is made of them. */

import { divide } from "../../../layers/arithmetic.js";
import { linear, matmul } from "../../../layers/linear.js";
import { unsqueeze } from "../../../layers/shaping.js";
import { isBounded } from "../../../program/facts/range.js";
import type { Tensor } from "../../../program/tensor.js";
import { units } from "../common.js";
import { defaulted, type Values } from "../fields.js";
import { gate } from "../gate.js";
import { flag, range, size, whole } from "../kinds.js";
import type { Site } from "../site.js";

const grid = {
  intervals: defaulted(size, 5, "How many equal intervals the domain is cut into."),
  degree: defaulted(whole(1, 7), 3, "The degree of the pieces."),
  domain: defaulted(
    range,
    [-1, 1],
    "The grid's ends. It goes on for `degree` more intervals each way, and then the spline is 0.",
  ),
};

/**
 * Adds a last axis with the intervals + degree B-splines. Each is the (degree + 1)th difference of the truncated powers
 * at its knots over degree!, so a coordinate costs one test a knot, all at one level.
 */
function basis(site: Site, u: Tensor, { intervals, degree, domain }: Values<typeof grid>): Tensor {
  const [low, high] = [domain.low.at, domain.high.at];
  if (!isBounded(domain) || low === high) site.place.at("domain").fail("must have two different, finite ends.");
  const position = divide(unsqueeze(u, -1).sub(low).mul(intervals), u.builder.lift(high).sub(low)).add(degree);
  const knots = intervals + 2 * degree + 1;
  let splines = position.sub(u.builder.iota(knots)).gate("relu").pow(degree);
  let factorial = 1;
  for (let order = 1; order <= degree + 1; order++) {
    splines = splines.slice(-1, 0, knots - order).sub(splines.slice(-1, 1, knots - order));
    if (order <= degree) factorial *= order;
  }
  return divide(splines, factorial);
}

export const splines = {
  spline: gate({
    summary: "one trainable spline, applied to every entry",
    fields: grid,
    build(site, [u], fields) {
      const splines = basis(site, u, fields);
      return matmul(splines, site.weight("weight", [splines.dim(-1)]));
    },
  }),
  kan: gate({
    summary: "a Kolmogorov–Arnold layer: each unit sums a trainable spline of each entry of the last axis",
    fields: { units, ...grid, base: defaulted(flag, true, "Whether a linear map of silu(x) is added.") },
    build(site, [x], fields) {
      const splines = basis(site, x, fields);
      const weight = site.weight("weight", [fields.units, x.dim(-1), splines.dim(-1)]);
      const sum = linear(splines.reshape(x.shape.with(-1, -1)), weight.reshape([fields.units, -1]));
      return fields.base ? sum.add(linear(x.gate("silu"), site.weight("base", [fields.units, x.dim(-1)]))) : sum;
    },
  }),
};
