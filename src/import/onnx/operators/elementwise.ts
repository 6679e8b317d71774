/** What the element-wise operators share: broadcasting, empty tensors, and the arithmetic of integer types. */

import { clip } from "../../../layers/arithmetic.js";
import { reduceMin } from "../../../layers/reduction.js";
import { ceil, wholeQuotient } from "../../../layers/rounding.js";
import { integerBounds } from "../../../program/element-type.js";
import { integers, isNonNegative, isPositive, isWithin } from "../../../program/facts/range.js";
import { axisOf, broadcastShapes, indices, type Shape, sizeOf } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { Lowering, Result } from "../table.js";
import type { Masked, Term } from "../term.js";
import { type DataType, isInteger } from "../types.js";

export const inputIndices = (node: Call): number[] => indices(node.inputCount);

/** Gives an empty result if an input is empty. `type` is the result's, if it is not the first input's. */
export function elementwise(lower: (node: Call) => Result, type?: DataType): Lowering {
  return (node) => {
    if (!inputIndices(node).some((index) => node.isEmpty(index))) return lower(node);
    node.ignore(...node.site.attributes.keys());
    return node.empty(broadcastShapes(...node.site.inputs.map((input) => input?.shape ?? [])), type);
  };
}

export const unary = (f: (u: Tensor, node: Call) => Tensor): Lowering => elementwise((node) => f(node.tensor(0), node));

/** Before opset 7, the second operand's axes start at `axis` of the first. */
export function aligned(node: Call, v: Tensor): Tensor {
  if (!node.isBefore(7)) return v;
  node.ignore("broadcast", "axis");
  if (!node.hasAttribute("axis") || v.size === 1) return v;
  const after = node.shape(0).length - axisOf(node.shape(0), node.int("axis")) - v.rank;
  return v.reshape([...v.shape, ...indices(Math.max(after, 0)).map(() => 1)]);
}

export function maskedPair(node: Call): [Masked, Masked] {
  const [u, { tensor, live }] = [node.masked(0), node.masked(1)];
  return [u, { tensor: aligned(node, tensor), live: live && aligned(node, live) }];
}

export function maskedTerm(node: Call, { tensor, live }: Masked, type = node.type(0)): Term {
  return { ...node.typed(tensor, type), live };
}

/** The value of an input that is one stored number. Looking doesn't hold it fixed. */
export function peek(node: Call, index: number): number | undefined {
  const { shape, constant } = node.input(index);
  return sizeOf(shape) === 1 ? constant?.known?.[0] : undefined;
}

export const filled = (node: Call, value: number, shape: Shape): Tensor => node.builder.lift(value).broadcast(shape);

/** Integers of up to 32 bits wrap round, as they do in a runtime. Those of 64 bits are taken not to overflow. */
export function wrapped(u: Tensor, type: DataType): Tensor {
  if (!isInteger(type) || type.endsWith("64")) return u;
  const { low, high } = integers(...integerBounds(type));
  if (isWithin(u.range, low.at, high.at)) return u;
  const period = high.at - low.at + 1;
  return clip(
    u.sub(
      u
        .sub(low.at)
        .mul(1 / period)
        .floor()
        .mul(period),
    ),
    low.at,
    high.at,
  );
}

/** Rounds towards 0. */
export const truncate = (u: Tensor): Tensor =>
  isNonNegative(u.range)
    ? u.floor()
    : u
        .max(0)
        .floor()
        .add(ceil(u.min(0)));

/** ⌊u/v⌋ for whole numbers. A runtime stops at a divisor of 0, so any value will do there. */
export function floorQuotient(u: Tensor, v: Tensor): Tensor {
  return isPositive(v.range) ? wholeQuotient(u, v) : wholeQuotient(u.mul(v.gate("sign")), v.abs().max(1));
}

/** u/v for whole numbers, rounded towards 0. */
export function truncatedQuotient(u: Tensor, v: Tensor): Tensor {
  if (isNonNegative(u.range) && isPositive(v.range)) return wholeQuotient(u, v);
  return floorQuotient(u.abs(), v.abs()).mul(u.mul(v).gate("sign"));
}

/** With each −∞ replaced by a number below all others along the axis, which keeps their order. */
export function belowAll({ tensor, live }: Masked, axis: number): Tensor {
  return live ? live.select(tensor, reduceMin(tensor, [axis]).sub(1)) : tensor;
}
