/** The closure rules, one function an op (docs/reference/theory.md, "Closure rules"). */

import { phrase } from "../../../checker/base/index.js";
import type { Op, Operation, Routing } from "../../../checker/format/index.js";
import { quoted } from "../../base/wording.js";
import { option } from "../../options/table.js";
import { integerBounds, isReal } from "../element-type.js";
import { exactSizeOf, sizeOf } from "../shape.js";
import { proveChain } from "./chain.js";
import { type Cost, type Degree, type Facts, type Fault, highestDegree, type Outcome, Structure } from "./facts.js";
import * as ranges from "./range.js";
import { between, type Range, showRange } from "./range.js";
import { proveSeries } from "./series.js";

export type Primitive = Exclude<Op, "call" | "fixed-point">;

/** `size` is the number of coordinates in the result. */
type Rule<O extends Op> = (step: Operation<O>, premises: readonly [Facts, Facts, Facts], size: number) => Outcome;

const plus = (a: Degree, b: Degree): Degree => (a === null || b === null ? null : a + b);

function needsFinite(what: string, argument: Facts): Fault | undefined {
  if (argument.finite) return undefined;
  return { needs: "finite", argument, message: `${what} must take finitely many values, and it is a real number` };
}

function needsBounded(op: string, argument: Facts): Fault | undefined {
  if (ranges.isBounded(argument.range)) return undefined;
  const message = `${op} needs a bounded argument, and its range is ${showRange(argument.range)}`;
  return { needs: "bounded", argument, message };
}

function needsPositive(op: string, argument: Facts): Fault | undefined {
  if (ranges.isPositive(argument.range)) return undefined;
  const message = `${op} needs a positive argument, and its range is ${showRange(argument.range)}`;
  return { needs: "positive", argument, message };
}

const declaredRange = ({ type, range }: Operation<"input" | "parameter">): Range =>
  range === undefined ? ranges.rangeOfType(type) : ranges.parseRange(range);

const parameter: Rule<"parameter"> = (step, _, size) => {
  if (isReal(step.type)) return { range: declaredRange(step), degree: 1n, cost: { parameters: size } };
  const [low, high] = integerBounds(step.type);
  return { range: declaredRange(step), finite: true, cost: { choiceBits: size * Math.log2(Number(high - low + 1n)) } };
};

const constant: Rule<"constant"> = (step) => {
  const values = step.values.map(Number);
  const stray = values.find((value) => !Number.isFinite(value));
  if (stray === undefined) return { range: values.map(ranges.exactly).reduce(ranges.hull), finite: true };
  return {
    range: ranges.REALS,
    finite: true,
    fault: {
      needs: "other",
      message: `${stray} is not a real number. Outside a softmax's mask, use a large finite one`,
    },
  };
};

const unchanged: Rule<Op> = (_, [u]) => ({ range: u.range });

/** Whether `inverse` is 1 over a sum of `term`'s values. */
function invertsSumOf(inverse: Facts, term: Facts): boolean {
  if (inverse.operation.op !== "reciprocal") return false;
  const divisor = inverse.premises[0]!;
  const total = divisor.operation.op === "positive" ? divisor.premises[0]! : divisor;
  return total.operation.op === "sum" && total.premises[0] === term;
}

const multiply: Rule<"multiply"> = (_, [u, v]) => {
  const product = u === v ? ranges.power(u.range, 2) : ranges.multiply(u.range, v.range);
  const isShare = ranges.isNonNegative(u.range) && invertsSumOf(v, u);
  return { range: isShare ? ranges.meet(product, between(-Infinity, 1)) : product, degree: plus(u.degree, v.degree) };
};

const tests = (count: number, ...on: Facts[]): Cost => ({ tests: count, testDegree: highestDegree(on) });

/** Every pair along the axis is compared. */
const pairTests = (u: Facts, axis: number): Cost => tests((sizeOf(u.shape) * (u.shape.at(axis)! - 1)) / 2, u);

const ordering: Rule<"argmax" | "ranks"> = ({ axis }, [u]) => ({
  range: between(0, u.shape.at(axis)! - 1),
  degree: 0n,
  finite: true,
  cost: pairTests(u, axis),
});

const floor: Rule<"floor"> = (step, [u], size) => {
  const outcome = { range: ranges.floor(u.range), degree: 0n, finite: true };
  if (u.finite) return outcome;
  const fault = needsBounded("floor", u);
  if (fault) return { ...outcome, fault };
  const { low = String(BigInt(outcome.range.low.at)), high = String(BigInt(outcome.range.high.at)) } = step;
  return { ...outcome, witness: { low, high }, cost: tests(size * Number(BigInt(high) - BigInt(low)), u) };
};

/** A step that is lifted to one variable a coordinate, with a guard that keeps its argument positive. */
function guarded(op: string, u: Facts, size: number, extraDegree: bigint, image: (range: Range) => Range): Outcome {
  const fault = needsPositive(op, u);
  const cost = { variables: size, guards: size, equationDegree: plus(u.degree, extraDegree) };
  return { range: image(fault ? ranges.POSITIVES : u.range), degree: 1n, cost, fault };
}

function chained(u: Facts, size: number, length: number, alpha: number, guards = 0): Cost {
  return { variables: size, links: length * size, guards: guards * size, alpha, equationDegree: u.degree };
}

const sine: Rule<"sin" | "cos"> = (step, [u], size) => {
  const range = between(-1, 1);
  if (u.finite) return { range };
  const fault = needsBounded(step.op, u);
  const reach = fault ? 0n : BigInt(Math.ceil(ranges.abs(u.range).high.at));
  const k = step.k ?? String(reach > 3n ? (reach + 2n) / 3n : 1n);
  return { range, degree: BigInt(k) + 1n, adds: Structure.an, cost: chained(u, size, 2, 3, 2), fault, witness: { k } };
};

const chain: Rule<"chain"> = (step, [u], size) => {
  const { range, degree, alpha, fault } = proveChain(step, u.range);
  return {
    range,
    degree: BigInt(Math.max(1, degree)),
    adds: Structure.pfaff,
    cost: chained(u, size, step.links.length, alpha),
    fault: otherFault(fault),
  };
};

const otherFault = (message?: string): Fault | undefined =>
  message === undefined ? undefined : { needs: "other", message };

const series: Rule<"series"> = (step, [u]) => {
  const { range, fault } = proveSeries(step, u.range);
  return { range, degree: null, adds: Structure.an, fault: needsBounded("a power series", u) ?? otherFault(fault) };
};

const analytic: Rule<"analytic"> = ({ name, domain }, premises) => {
  const faults = premises.map((argument, index) => {
    const side = ranges.parseRange(domain[index]!);
    const outside = `argument ${index + 1} of ${quoted(name)} must lie in its domain, ${domain[index]}, and its range is ${showRange(argument.range)}. Narrow that range, or clip the argument`;
    const isInside = ranges.isWithin(argument.range, side.low.at, side.high.at);
    return needsBounded(quoted(name), argument) ?? otherFault(isInside ? undefined : outside);
  });
  return { range: ranges.REALS, degree: null, adds: Structure.an, fault: faults.find(Boolean) };
};

export function splitsOf({ trees, depth, splits }: Routing): bigint {
  return depth === undefined ? BigInt(splits!) : BigInt(trees) * ((1n << BigInt(depth)) - 1n);
}

const route: Rule<"route"> = (step, [features, mask]) => {
  const message = phrase`trees are counted only on features that no trainable real value moves; hold those values with ${option("frozen")}`;
  const moved: Fault | undefined = features.degree === 0n ? undefined : { needs: "other", message };
  return {
    range: ranges.integers(0n, splitsOf(step) + BigInt(step.trees) - 1n),
    degree: 0n,
    finite: true,
    fault: moved ?? (mask && needsFinite("the mask of missing values", mask)),
  };
};

const sumOver = (u: Facts, axes: readonly number[]): Range =>
  ranges.times(exactSizeOf(axes.map((axis) => u.shape.at(axis)!)), u.range);

export const rules: { [O in Primitive]: Rule<O> } = {
  input: (step) => ({ range: declaredRange(step), finite: !isReal(step.type) }),
  parameter,
  constant,
  frozen: (step) => ({ range: ranges.parseRange(step.range), finite: true }),
  iota: ({ length }) => ({ range: between(0, length - 1), finite: true }),

  reshape: unchanged,
  transpose: unchanged,
  slice: unchanged,
  broadcast: unchanged,
  windows: unchanged,
  gather: (_, [table, index]) => ({ range: table.range, degree: table.degree, fault: needsFinite("an index", index) }),
  concatenate: (_, parts) => ({ range: parts.map((part) => part.range).reduce(ranges.hull) }),

  add: (_, [u, v]) => ({ range: ranges.add(u.range, v.range) }),
  subtract: (_, [u, v]) => ({ range: ranges.add(u.range, ranges.negate(v.range)) }),
  negate: (_, [u]) => ({ range: ranges.negate(u.range) }),
  multiply,
  power: ({ exponent }, [u]) => ({
    range: ranges.power(u.range, exponent),
    degree: u.degree === null ? null : u.degree * BigInt(exponent),
  }),
  sum: ({ axes }, [u]) => ({ range: sumOver(u, axes) }),
  mean: unchanged,
  cumsum: ({ axis }, [u]) => ({ range: ranges.hull(u.range, sumOver(u, [axis])) }),
  contract: (_, [u, v]) => ({
    range: ranges.times(BigInt(u.shape.at(-1)!), ranges.multiply(u.range, v.range)),
    degree: plus(u.degree, v.degree),
  }),
  "scatter-add": (_, [u, index]) => ({
    range: ranges.hull(ranges.exactly(0), ranges.times(exactSizeOf(index.shape), u.range)),
    fault: needsFinite("an index", index),
  }),

  step: (_, [u], size) => ({ range: between(0, 1), degree: 0n, finite: true, cost: tests(size, u) }),
  max: (_, [u, v], size) => ({ range: ranges.max(u.range, v.range), cost: tests(size, u, v) }),
  min: (_, [u, v], size) => ({ range: ranges.min(u.range, v.range), cost: tests(size, u, v) }),
  abs: (_, [u], size) => ({ range: ranges.abs(u.range), cost: tests(size, u) }),
  positive: (_, [u], size) => ({ range: ranges.positive(u.range), cost: tests(size, u) }),
  select: (_, [c, u, v]) => ({ range: ranges.hull(u.range, v.range), fault: needsFinite("a selector", c) }),
  "reduce-max": ({ axis }, [u]) => ({ range: u.range, cost: pairTests(u, axis) }),
  argmax: ordering,
  ranks: ordering,
  floor,

  reciprocal: (_, [u], size) => guarded("division", u, size, 1n, ranges.reciprocal),
  rsqrt: (_, [u], size) => guarded("a root", u, size, 2n, (range) => ranges.reciprocal(ranges.sqrt(range))),
  exp: (_, [u], size) => ({
    range: ranges.exp(u.range),
    degree: 1n,
    adds: Structure.exp,
    cost: chained(u, size, 1, 1),
  }),
  log: (_, [u], size) => ({
    ...guarded("log", u, size, 0n, ranges.log),
    adds: Structure.exp,
    cost: chained(u, size, 1, 1, 1),
  }),
  sin: sine,
  cos: sine,
  series,
  analytic,
  chain,

  route,
  reparameterise: (_, [u], size) => ({ range: u.range, degree: 1n, cost: { parameters: size } }),
};
