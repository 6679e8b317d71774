/** Steps that branch. Each pays for the tests that decide its branch. */

import { refuse } from "../../base/rejection.js";
import type { Fields, Op, Shape } from "../../format/types.js";
import { closed, type End } from "../ends.js";
import { parseInteger } from "../exact.js";
import {
  commonShape,
  demandFinite,
  derive,
  type Facts,
  highestDegree,
  type Premises,
  type Row,
  type Rule,
  tests,
} from "../facts.js";
import * as ranges from "../range.js";
import { between, hull, increasing, isWithin, POSITIVE, point, type Range, show } from "../range.js";
import { lengthAlong, replaceAxis, sizeOf } from "../shape.js";

/** One test a coordinate, which picks one of two polynomials. */
function twoPieces(op: Op, premises: Premises, range: Range): Facts {
  const shape = commonShape(premises);
  return derive(op, premises, { shape, range, degree: highestDegree(premises), cost: tests(sizeOf(shape)) });
}

/** The tests decide the value itself. */
const decided = (shape: Shape, range: Range, count: bigint): Row => ({
  shape,
  range,
  degree: 0n,
  finite: true,
  cost: tests(count),
});

export const step: Rule<"step"> = ({ op }, premises) =>
  derive(op, premises, decided(premises[0].shape, between(0, 1), sizeOf(premises[0].shape)));

export const max: Rule<"max"> = ({ op }, premises) =>
  twoPieces(op, premises, ranges.max(premises[0].range, premises[1].range));

export const min: Rule<"min"> = ({ op }, premises) =>
  twoPieces(op, premises, ranges.min(premises[0].range, premises[1].range));

export const abs: Rule<"abs"> = ({ op }, premises) => twoPieces(op, premises, ranges.abs(premises[0].range));

function positiveRange(u: Range): Range {
  if (isWithin(u, POSITIVE)) return u;
  if (u.high.value <= 0) return point(1);
  return hull({ low: POSITIVE.low, high: u.high }, point(1));
}

export const positive: Rule<"positive"> = ({ op }, premises) =>
  twoPieces(op, premises, positiveRange(premises[0].range));

export const select: Rule<"select"> = ({ op }, premises) => {
  const [selector, u, v] = premises;
  demandFinite(selector, "the selector");
  const range = hull(u.range, v.range);
  return derive(op, premises, { shape: commonShape(premises), range, degree: highestDegree(premises) });
};

/** n(n − 1)/2 tests for each of the size/n groups along the axis. */
const pairs = (shape: Shape, axis: number): bigint => (sizeOf(shape) * BigInt(lengthAlong(shape, axis) - 1)) / 2n;
const indices = (shape: Shape, axis: number): Range => between(0, lengthAlong(shape, axis) - 1);

export const reduceMax: Rule<"reduce-max"> = ({ op, axis }, premises) => {
  const [{ shape, range, degree }] = premises;
  return derive(op, premises, { shape: replaceAxis(shape, axis, [1]), range, degree, cost: tests(pairs(shape, axis)) });
};

export const argmax: Rule<"argmax"> = ({ op, axis }, premises) => {
  const [{ shape }] = premises;
  return derive(op, premises, decided(replaceAxis(shape, axis, [1]), indices(shape, axis), pairs(shape, axis)));
};

export const ranks: Rule<"ranks"> = ({ op, axis }, premises) => {
  const [{ shape }] = premises;
  return derive(op, premises, decided(shape, indices(shape, axis), pairs(shape, axis)));
};

const floorEnd = (end: End): End => (Number.isFinite(end.value) ? closed(Math.floor(end.value)) : end);

/** One test for each integer above `low`, up to `high`. */
function jumps({ low, high }: Fields["floor"], floors: Range): bigint {
  if (low === undefined || high === undefined) refuse("it must name low and high, unless its argument is finite");
  const [least, most] = [parseInteger(low), parseInteger(high)];
  // JavaScript compares a bigint with a number exactly.
  if (floors.low.value < least || floors.high.value > most) {
    refuse(`its values must be bounded by ${low} and ${high}, and their range is ${show(floors)}`);
  }
  return most - least;
}

export const floor: Rule<"floor"> = (fields, premises) => {
  const [u] = premises;
  const range = increasing(u.range, floorEnd);
  const count = u.finite ? 0n : sizeOf(u.shape) * jumps(fields, range);
  return derive(fields.op, premises, decided(u.shape, range, count));
};
