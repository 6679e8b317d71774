/** The reference evaluator. It runs the steps that a certificate holds, in binary64. */
import type { Op, Operation } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import { quoted } from "../base/wording.js";
import { resultShape } from "../program/result-shape.js";
import { interpret, operationOf } from "../program/scope.js";
import { type Shape, sameShape, showShape, sizeOf } from "../program/shape.js";
import { type Definitions, definitionOf } from "../program/standard.js";
import { allocate, type Router, type Value } from "../program/value.js";
import { alongAxis, contract, elementwise, greatest, ranks, runningSum, scatterAdd, sum } from "./arithmetic.js";
import { evaluateChain } from "./chain.js";
import { gateKernels } from "./gates.js";
import * as layout from "./layout.js";
import { evaluateSeries } from "./series.js";

export interface Environment {
  definitions: Definitions;
  /** The values of inputs, parameters and frozen constants, by name. */
  leaf(name: string): Value | undefined;
  routers: ReadonlyMap<string, Router>;
}

type Kernel<O extends Op> = (
  step: Operation<O>,
  premises: readonly [Value, Value],
  shape: Shape,
  environment: Environment,
) => Float64Array;

const leaf: Kernel<"input" | "parameter" | "frozen"> = ({ op, name }, _, shape, environment) => {
  const value = environment.leaf(name);
  const wanted = `${op === "input" ? "input" : "parameter"} ${quoted(name)}`;
  if (!value)
    refuse("usage", `No value for ${wanted}. Give it in the inputs file, with shape ${showShape(shape)}.`, name);
  if (!sameShape(value.shape, shape) || value.data.length !== sizeOf(shape)) {
    refuse("usage", `The ${wanted} must have shape ${showShape(shape)}, not ${showShape(value.shape)}.`, name);
  }
  return value.data;
};

const route: Kernel<"route"> = ({ name }, [features, missing], _, { routers }) => {
  const router = routers.get(name);
  if (!router) refuse("unsupported", `The trees ${quoted(name)} have no stored splits, so they can't be run.`, name);
  return Float64Array.from(router(features.data, missing?.data));
};

const analytic: Kernel<"analytic"> = ({ name }) =>
  refuse(
    "unsupported",
    `The function ${quoted(name)} is only declared analytic, so it has no values and can't be run. Define it as a "series", a "chain" or an "expression".`,
    name,
  );

const MOST_ITERATIONS = 20_000;

/** Averaged iteration, which converges for any non-expansive map that has a fixed point. */
const fixedPoint: Kernel<"fixed-point"> = ({ definition }, premises, shape, environment) => {
  let z = allocate(shape);
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const image = applyStep({ op: "call", definition }, [{ shape, data: z }, ...premises], environment)[0]!.data;
    if (image.every((value, i) => Math.abs(value - z[i]!) <= 1e-13 * (1 + Math.abs(z[i]!)))) return image;
    z = z.map((value, i) => (value + image[i]!) / 2);
  }
  return refuse(
    "unsupported",
    "Iteration finds no fixed point for these values. Is the map a contraction?",
    definition,
  );
};

const pointwise =
  (f: (a: number, b: number, c: number) => number): Kernel<Op> =>
  (_, premises, shape) =>
    elementwise(premises, shape, f);

const lines =
  (f: (line: Float64Array) => ArrayLike<number>): Kernel<"cumsum" | "reduce-max" | "argmax" | "ranks"> =>
  ({ axis }, [u], shape) =>
    alongAxis(u, axis, shape, f);

const kernels: { [O in Exclude<Op, "call">]: Kernel<O> } = {
  input: leaf,
  parameter: leaf,
  frozen: leaf,
  constant: ({ values }) => Float64Array.from(values, Number),
  iota: (_, __, shape) => allocate(shape).map((_zero, index) => index),

  reshape: (_, [u]) => u.data,
  reparameterise: (_, [u]) => u.data,
  transpose: ({ axes }, [u], shape) => layout.transpose(u, axes, shape),
  slice: (step, [u]) => layout.slice(u, step),
  broadcast: (_, [u], shape) => layout.broadcast(u, shape),
  windows: (step, [u], shape) => layout.windows(u, step, shape),
  gather: ({ axis }, [table, index], shape) => layout.gather(table, index, axis, shape),
  concatenate: ({ axis }, parts, shape) => layout.concatenate(parts, axis, shape),

  add: pointwise((u, v) => u + v),
  subtract: pointwise((u, v) => u - v),
  negate: pointwise((u) => -u),
  multiply: pointwise((u, v) => u * v),
  power: ({ exponent }, [u]) => u.data.map((value) => value ** exponent),
  sum: ({ axes }, [u]) => sum(u, axes),
  mean: ({ axes }, [u]) => sum(u, axes).map((total, _, sums) => total / (u.data.length / sums.length)),
  cumsum: lines(runningSum),
  contract: (_, [u, v], shape) => contract(u, v, shape),
  "scatter-add": (_, [u, index], shape) => scatterAdd(u, index, shape),

  step: pointwise((u) => (u > 0 ? 1 : 0)),
  max: pointwise((u, v) => Math.max(u, v)),
  min: pointwise((u, v) => Math.min(u, v)),
  abs: pointwise(Math.abs),
  positive: pointwise((u) => (u > 0 ? u : 1)),
  select: pointwise((c, u, v) => (c > 0 ? u : v)),
  "reduce-max": lines((line) => [greatest(line)]),
  argmax: lines((line) => [Math.max(0, line.indexOf(greatest(line)))]),
  ranks: lines(ranks),
  floor: pointwise(Math.floor),

  reciprocal: pointwise((u) => 1 / u),
  rsqrt: pointwise((u) => 1 / Math.sqrt(u)),
  exp: pointwise(Math.exp),
  log: pointwise(Math.log),
  sin: pointwise(Math.sin),
  cos: pointwise(Math.cos),
  series: (step, [u]) => evaluateSeries(step, u.data),
  analytic,
  chain: (step, [u]) => evaluateChain(step, u.data),

  "fixed-point": fixedPoint,
  route,
};

type AnyKernel = (step: Operation, premises: readonly Value[], shape: Shape, environment: Environment) => Float64Array;

/** The values of one step's results. */
export function applyStep(operation: Operation, premises: readonly Value[], environment: Environment): Value[] {
  if (operation.op === "call") {
    const kernel = gateKernels.get(operation.definition);
    if (kernel) return [kernel(premises)];
    const definition = definitionOf(operation.definition, environment.definitions);
    return interpret(definition, premises, (step, inner) => applyStep(operationOf(step), inner, environment));
  }
  const shape = resultShape(
    operation,
    premises.map((premise) => premise.shape),
  );
  return [{ shape, data: (kernels[operation.op] as AnyKernel)(operation, premises, shape, environment) }];
}
