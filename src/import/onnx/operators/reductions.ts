import { storedValue } from "../../../interpreter/stored.js";
import { log, sqrt } from "../../../layers/arithmetic.js";
import { flipped } from "../../../layers/indexing.js";
import { reduceMax, reduceMin, reduceProduct, runningProduct, shifted } from "../../../layers/reduction.js";
import { onAxis } from "../../../layers/shaping.js";
import { axisOf, indices, sizeOf } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { Lowering, OperatorTable } from "../table.js";
import type { Masked } from "../term.js";
import { isFloat } from "../types.js";
import { belowAll, filled, maskedTerm, truncate, truncatedQuotient, wrapped } from "./elementwise.js";

type Axes = readonly number[];

const MOST_CHECKED = 2 ** 20;

/** Axes were an attribute, and are an input since opset 13 or 18. */
function axesOf(node: Call): Axes {
  const shape = node.shape(0);
  const given = node.has(1) ? node.numbers(1) : node.ints("axes", []);
  const all = node.flag("noop_with_empty_axes") ? [] : indices(shape.length);
  return given.length > 0 ? [...new Set(given.map((axis) => axisOf(shape, axis)))] : all;
}

/** `ofNothing` is the result over an empty axis, where that is a real number. */
function maskedReduction(f: (node: Call, axes: Axes) => Masked, ofNothing?: number): Lowering {
  return (node) => {
    const [axes, keeps] = [axesOf(node), node.flag("keepdims", true)];
    const shape = node.shape(0).flatMap((length, axis) => (axes.includes(axis) ? (keeps ? 1 : []) : length));
    if (shape.includes(0)) return node.empty(shape);
    if (node.isEmpty(0)) return filled(node, ofNothing ?? node.unsupported("it reduces an empty axis"), shape);
    const { tensor, live } = f(node, axes);
    const whole = isFloat(node.type(0)) ? tensor : wrapped(tensor, node.type(0));
    return maskedTerm(node, { tensor: whole.reshape(shape), live: live?.broadcast(tensor.shape).reshape(shape) });
  };
}

const reduction = (f: (u: Tensor, axes: Axes, node: Call) => Tensor, ofNothing?: number): Lowering =>
  maskedReduction((node, axes) => ({ tensor: f(node.tensor(0), axes, node) }), ofNothing);

/** For a reduction whose result may have a fraction, which an integer type drops. */
const fractional = (f: (u: Tensor, axes: Axes, node: Call) => Tensor, ofNothing?: number): Lowering =>
  reduction(
    (u, axes, node) => (isFloat(node.type(0)) ? f(u, axes, node) : truncate(f(u, axes, node).mul(1 + 2 ** -44))),
    ofNothing,
  );

/** The result is −∞ only where all its entries are, which a causal mask rules out. */
function greatest(node: Call, axes: Axes): Masked {
  return axes.reduce(({ tensor, live }: Masked, axis) => {
    const any = live && reduceMax(live.broadcast(tensor.shape), [axis]);
    const isCertain = any?.isStatic && tensor.size <= MOST_CHECKED && !storedValue(any).data.includes(0);
    return { tensor: reduceMax(belowAll({ tensor, live }, axis), [axis]), live: isCertain ? undefined : any };
  }, node.masked(0));
}

function mean(u: Tensor, axes: Axes, node: Call): Tensor {
  if (isFloat(node.type(0))) return u.mean(...axes);
  return truncatedQuotient(u.sum(...axes), node.builder.lift(sizeOf(axes.map((axis) => u.dim(axis)))));
}

function logSumExp(u: Tensor, axes: Axes): Tensor {
  if (axes.length === 1) return onAxis(u, axes[0]!, (line) => line.gate("log-sum-exp"));
  const kept = indices(u.rank).filter((axis) => !axes.includes(axis));
  const lines = u.transpose([...kept, ...axes]).reshape([...kept.map((axis) => u.dim(axis)), -1]);
  return axes.length === 0 ? u : lines.gate("log-sum-exp");
}

function running(accumulate: (u: Tensor, axis: number) => Tensor, identity: number): Lowering {
  return (node) => {
    const [isReversed, isExclusive] = [node.flag("reverse"), node.flag("exclusive")];
    if (node.isEmpty(0)) return node.input(0);
    const axis = axisOf(node.shape(0), node.number(1));
    const turned = (u: Tensor): Tensor => (isReversed ? flipped(u, axis) : u);
    const u = turned(node.tensor(0));
    return wrapped(turned(accumulate(isExclusive ? shifted(u, axis, 1, identity) : u, axis)), node.type(0));
  };
}

export const reductions: OperatorTable = {
  ReduceSum: reduction((u, axes) => u.sum(...axes), 0),
  ReduceMean: reduction(mean),
  ReduceProd: reduction(reduceProduct, 1),
  ReduceMax: maskedReduction(greatest),
  ReduceMin: reduction(reduceMin),
  ReduceL1: reduction((u, axes) => u.abs().sum(...axes), 0),
  ReduceSumSquare: reduction((u, axes) => u.pow(2).sum(...axes), 0),
  ReduceL2: fractional((u, axes) => sqrt(u.pow(2).sum(...axes)), 0),
  ReduceLogSum: fractional((u, axes, node) => log(node.positive(u.sum(...axes)))),
  ReduceLogSumExp: fractional(logSumExp),
  CumSum: running((u, axis) => u.cumsum(axis), 0),
  CumProd: running(runningProduct, 1),
};
