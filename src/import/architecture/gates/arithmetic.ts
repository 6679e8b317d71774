/** Arithmetic, which broadcasts as NumPy does, and elementary functions. */
import { divide, log, sqrt } from "../../../layers/arithmetic.js";
import { matmul } from "../../../layers/linear.js";
import { squeeze } from "../../../layers/shaping.js";
import type { Tensor } from "../../../program/tensor.js";
import { defaulted } from "../fields.js";
import { type Gate, gate } from "../gate.js";
import { flag, integer } from "../kinds.js";
import { simple } from "./parts.js";

type Pairwise = (u: Tensor, v: Tensor) => Tensor;

function joining<const Alias extends string = never>(
  summary: string,
  most: number,
  join: Pairwise,
  ...aliases: Alias[]
): Gate<Record<never, never>, NoInfer<Alias>> {
  return gate({ summary, aliases, arity: [2, most], inline: true, build: (_, inputs) => inputs.reduce(join) });
}

const reductionFields = {
  axis: defaulted(integer, -1, "For one input: the axis that is reduced."),
  keep: defaulted(flag, false, "For one input: whether that axis stays, with length 1."),
};

/** Reduces one input along an axis, or several entry by entry. */
function reducing(
  what: string,
  along: (u: Tensor, axis: number) => Tensor,
  across: (inputs: readonly Tensor[]) => Tensor,
): Gate<typeof reductionFields, never> {
  return gate({
    summary: `the ${what} of one input along an axis, or of several entry by entry`,
    arity: [1, Infinity],
    inline: true,
    fields: reductionFields,
    build(_, inputs, { axis, keep }) {
      if (inputs.length > 1) return across(inputs);
      return keep ? along(inputs[0], axis) : squeeze(along(inputs[0], axis), axis);
    },
  });
}

const total = (inputs: readonly Tensor[]): Tensor => inputs.reduce((u, v) => u.add(v));

export const arithmetic = {
  add: joining("u + v + …", Infinity, (u, v) => u.add(v)),
  subtract: joining("u − v", 2, (u, v) => u.sub(v), "sub"),
  multiply: joining("u·v·…, entry by entry", Infinity, (u, v) => u.mul(v), "mul", "hadamard"),
  divide: joining("u/v", 2, (u, v) => divide(u, v), "div"),
  matmul: joining("the matrix product", 2, (u, v) => matmul(u, v)),
  sum: reducing("sum", (u, axis) => u.sum(axis), total),
  mean: reducing(
    "mean",
    (u, axis) => u.mean(axis),
    (inputs) => divide(total(inputs), inputs.length),
  ),
  max: reducing(
    "greatest",
    (u, axis) => u.reduceMax(axis),
    (inputs) => inputs.reduce((u, v) => u.max(v)),
  ),
  min: reducing(
    "least",
    (u, axis) => u.neg().reduceMax(axis).neg(),
    (inputs) => inputs.reduce((u, v) => u.min(v)),
  ),
  abs: simple("|u|", (u) => u.abs()),
  sign: simple("−1, 0 or 1", (u) => u.gate("sign")),
  floor: simple("⌊u⌋, for a bounded u", (u) => u.floor()),
  sqrt: simple("√u, and 0 where u < 0", sqrt),
  exp: simple("eᵘ", (u) => u.exp()),
  log: simple("ln u, and 0 where u ≤ 0", log, "ln"),
  sin: simple("sin u, for a bounded u", (u) => u.sin(), "sine"),
  cos: simple("cos u, for a bounded u", (u) => u.cos(), "cosine"),
  erf: simple("the error function", (u) => u.gate("erf")),
  atan: simple("the arc tangent", (u) => u.gate("atan"), "arctan"),
};
