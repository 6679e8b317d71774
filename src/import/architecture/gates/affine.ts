/** Affine and polynomial maps. */
import { power } from "../../../layers/arithmetic.js";
import { linear } from "../../../layers/linear.js";
import { pick } from "../../../layers/shaping.js";
import { indices } from "../../../program/shape.js";
import type { Operand, Tensor } from "../../../program/tensor.js";
import { bias, units } from "../common.js";
import { defaulted, optional, required } from "../fields.js";
import { gate } from "../gate.js";
import { list, real, size, table, whole } from "../kinds.js";
import type { Site } from "../site.js";
import { dense } from "./parts.js";

/** In graded lexicographic order. Those of one degree that start with xᵢ are xᵢ times a tail of the degree below. */
function monomials(x: Tensor, degree: number): Tensor {
  const { builder } = x;
  const degrees = [x];
  let starts: number[] | undefined;
  while (degrees.length < degree) {
    const below = degrees.at(-1)!;
    const groups: Tensor[] = [];
    const next = [0];
    for (let i = 0; i < x.dim(-1); i++) {
      const start = starts?.[i] ?? i;
      groups.push(x.slice(-1, i, 1).mul(below.slice(-1, start, below.dim(-1) - start)));
      next.push(next[i]! + groups[i]!.dim(-1));
    }
    degrees.push(builder.concatenate(groups, -1));
    starts = next;
  }
  return builder.concatenate(degrees, -1);
}

function trainableCoefficients(site: Site, degree: number): Tensor[] {
  const all = site.weight("coefficients", [degree + 1]);
  return indices(degree + 1).map((index) => pick(all, 0, index));
}

const polynomial = (u: Tensor, coefficients: readonly Operand[]): Tensor =>
  coefficients.map((c, exponent) => u.pow(exponent).mul(c)).reduce((sum, term) => sum.add(term));

const MOST_DEGREE = 64;

export const affine = {
  linear: gate({
    summary: "x·Wᵀ + b on the last axis",
    aliases: ["dense", "affine", "fully-connected"],
    fields: { units, bias },
    build: (site, [x], { units, bias }) => dense(site, x, units, bias),
  }),
  lift: gate({
    summary: "Π·x on the last axis, for a fixed matrix Π of zeros and ones",
    aliases: ["lifting"],
    fields: { matrix: required(table, "Π, with a row for each entry of the result.") },
    build(site, [x], { matrix: { shape, values } }) {
      if (shape.length !== 2 || values.some((value) => value !== 0 && value !== 1)) {
        site.place.at("matrix").fail("must be rows of zeros and ones.");
      }
      return linear(x, site.builder.constant(values, shape));
    },
  }),
  readout: gate({
    summary: "a linear map, with no bias, of all its inputs flattened and joined",
    arity: [1, Infinity],
    fields: { units },
    build(site, inputs, { units }) {
      const flat = inputs.map((input) => input.reshape([-1]));
      return dense(site, site.builder.concatenate(flat, 0), units, false);
    },
  }),
  embedding: gate({
    summary: "the row of a trainable table that each token names",
    aliases: ["embed"],
    fields: { vocabulary: required(size, "The number of rows."), units },
    build(site, [tokens], { vocabulary, units }) {
      if (!tokens.facts.finite) site.fail(`needs whole numbers. Give its input "type": "choice:${vocabulary}".`);
      return site.weight("weight", [vocabulary, units]).gather(tokens);
    },
  }),
  power: gate({
    summary: "uᵖ",
    aliases: ["pow"],
    inline: true,
    fields: { exponent: required(real, "p.") },
    build: (_, [u], { exponent }) => power(u, exponent),
  }),
  polynomial: gate({
    summary: "c₀ + c₁u + c₂u² + …",
    fields: {
      coefficients: optional(list(real, 1, MOST_DEGREE + 1), "Fixed coefficients, from c₀."),
      degree: optional(whole(1, MOST_DEGREE), "Instead of those: the degree, for trainable coefficients."),
    },
    build(site, [u], { coefficients, degree }) {
      if (!coefficients === !degree) site.fail('must have either "coefficients" or "degree".');
      return polynomial(u, coefficients ?? trainableCoefficients(site, degree!));
    },
  }),
  monomials: gate({
    summary: "every product of 1 to `degree` entries of the last axis",
    aliases: ["polynomial-features"],
    fields: { degree: defaulted(whole(1, MOST_DEGREE), 2, "The highest degree.") },
    build(site, [x], { degree }) {
      site.spend(x.dim(-1) * (degree - 1));
      return monomials(x, degree);
    },
  }),
};
