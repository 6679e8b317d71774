/** Sums and products. */

import { refuse } from "../../base/rejection.js";
import type { Op, Shape } from "../../format/types.js";
import { closed } from "../ends.js";
import { commonShape, demandFinite, derive, type Facts, highestDegree, type Premises, type Rule } from "../facts.js";
import * as ranges from "../range.js";
import { hull, isWithin, NON_NEGATIVE, point, type Range, repeat } from "../range.js";
import { axisOf, broadcast, lengthAlong, sameShape, showShape, sizeOf } from "../shape.js";

const MAX_EXPONENT = 64;

const linear = (op: Op, premises: Premises, shape: Shape, range: Range): Facts =>
  derive(op, premises, { shape, range, degree: highestDegree(premises) });

export const add: Rule<"add"> = ({ op }, premises) =>
  linear(op, premises, commonShape(premises), ranges.add(premises[0].range, premises[1].range));

export const subtract: Rule<"subtract"> = ({ op }, premises) =>
  linear(op, premises, commonShape(premises), ranges.add(premises[0].range, ranges.negate(premises[1].range)));

export const negate: Rule<"negate"> = ({ op }, premises) =>
  linear(op, premises, premises[0].shape, ranges.negate(premises[0].range));

/** Whether u·v is a non-negative term over a sum of such terms that holds it. */
function isShare(u: Facts, v: Facts): boolean {
  if (v.op !== "reciprocal") return false;
  const divisor = v.premises[0]!;
  const total = divisor.op === "positive" ? divisor.premises[0]! : divisor;
  return total.op === "sum" && total.premises[0] === u && isWithin(u.range, NON_NEGATIVE);
}

function productRange(u: Facts, v: Facts): Range {
  if (u === v) return ranges.power(u.range, 2);
  const range = ranges.multiply(u.range, v.range);
  return range.high.value > 1 && isShare(u, v) ? { low: range.low, high: closed(1) } : range;
}

export const multiply: Rule<"multiply"> = ({ op }, premises) => {
  const [u, v] = premises;
  return derive(op, premises, { shape: commonShape(premises), range: productRange(u, v), degree: u.degree + v.degree });
};

export const power: Rule<"power"> = ({ op, exponent }, premises) => {
  if (exponent < 0 || exponent > MAX_EXPONENT) refuse(`the exponent must be from 0 to ${MAX_EXPONENT}`);
  const [{ shape, range, degree }] = premises;
  return derive(op, premises, { shape, range: ranges.power(range, exponent), degree: BigInt(exponent) * degree });
};

/** The shape with each of the axes cut to length 1. */
function reduced(shape: Shape, axes: readonly number[]): Shape {
  const chosen = new Set(axes.map((axis) => axisOf(shape, axis)));
  if (axes.length === 0 || chosen.size !== axes.length) refuse("axes must be distinct, and at least one");
  return shape.map((length, axis) => (chosen.has(axis) ? 1 : length));
}

export const sum: Rule<"sum"> = ({ op, axes }, premises) => {
  const [u] = premises;
  const shape = reduced(u.shape, axes);
  return linear(op, premises, shape, repeat(sizeOf(u.shape) / sizeOf(shape), u.range));
};

export const mean: Rule<"mean"> = ({ op, axes }, premises) =>
  linear(op, premises, reduced(premises[0].shape, axes), premises[0].range);

export const cumsum: Rule<"cumsum"> = ({ op, axis }, premises) => {
  const [{ shape, range }] = premises;
  return linear(op, premises, shape, hull(range, repeat(BigInt(lengthAlong(shape, axis)), range)));
};

export const contract: Rule<"contract"> = ({ op }, premises) => {
  const [u, v] = premises;
  const n = lengthAlong(u.shape, -1);
  if (n !== lengthAlong(v.shape, -2)) refuse(`${showShape(u.shape)} and ${showShape(v.shape)} don't multiply`);
  const leading = broadcast(u.shape.slice(0, -2), v.shape.slice(0, -2));
  return derive(op, premises, {
    shape: leading.toSpliced(leading.length, 0, lengthAlong(u.shape, -2), lengthAlong(v.shape, -1)),
    range: repeat(BigInt(n), ranges.multiply(u.range, v.range)),
    degree: u.degree + v.degree,
  });
};

export const scatterAdd: Rule<"scatter-add"> = ({ op, length }, premises) => {
  const [u, index] = premises;
  demandFinite(index, "the index");
  const rank = index.shape.length;
  if (!sameShape(u.shape.slice(0, rank), index.shape)) {
    refuse(`${showShape(u.shape)} doesn't start with the index's shape ${showShape(index.shape)}`);
  }
  return linear(op, premises, [length, ...u.shape.slice(rank)], hull(point(0), repeat(sizeOf(index.shape), u.range)));
};
