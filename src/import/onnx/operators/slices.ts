import { less } from "../../../layers/arithmetic.js";
import { gatherElements, positionsOn } from "../../../layers/indexing.js";
import { padAxis } from "../../../layers/padding.js";
import { axisOf, indices, showShape } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import { settingOf } from "../roles/role.js";
import type { OperatorTable, Result } from "../table.js";
import type { Term } from "../term.js";
import { listOf } from "./shapes.js";

/** Unlike a length, a start picks columns, so it is charged to the budget of lone indices. */
const START = settingOf("slice-start", "the start of a slice");

interface Cut {
  axis: number;
  start: number;
  length: number;
  step: number;
}

function cutOf(size: number, axis: number, from: number, to: number, step: number): Cut {
  const place = (index: number, low: number, high: number): number =>
    Math.max(low, Math.min(index < 0 ? index + size : index, high));
  const [start, end] =
    step > 0 ? [place(from, 0, size), place(to, 0, size)] : [place(from, 0, size - 1), place(to, -1, size - 1)];
  const length = size === 0 ? 0 : Math.max(0, Math.ceil((end - start) / step));
  return { axis, start, length, step: length > 1 ? step : 1 };
}

function cut(node: Call, cuts: readonly Cut[]): Term {
  const shape = cuts.reduce((rest, { axis, length }) => rest.with(axis, length), node.shape(0));
  if (shape.includes(0)) return node.empty(shape);
  return node.typed(
    cuts.reduce((u, { axis, start, length, step }) => u.slice(axis, start, length, step), node.tensor(0)),
    node.type(0),
  );
}

/** A selection may be cut at its own count, which leaves it whole. */
function endsOf(node: Call, axes: readonly number[]): number[] {
  const [{ selection }, ends] = [node.input(0), node.lengths(2)];
  const isOwn = node.counts
    .within(ends)
    .every(({ axis, valid }) => valid === selection?.valid && axes[axis] === selection.axis);
  return isOwn ? ends.map(Math.floor) : node.numbers(2);
}

function slice(node: Call): Term {
  const [shape, isOld] = [node.shape(0), node.isBefore(10)];
  const starts = isOld ? node.setting("starts", node.ints("starts"), START) : node.numbers(1, START);
  const given = isOld
    ? node.ints("axes", indices(starts.length))
    : node.has(3)
      ? node.numbers(3)
      : indices(starts.length);
  const axes = given.map((axis) => axisOf(shape, axis));
  const ends = isOld ? node.ints("ends") : endsOf(node, axes);
  const steps = node.has(4) ? node.numbers(4) : starts.map(() => 1);
  if (
    [ends.length, steps.length, axes.length, new Set(axes).size].some((n) => n !== starts.length) ||
    steps.includes(0)
  ) {
    node.invalid("its starts, ends, axes and steps don't fit together");
  }
  return cut(
    node,
    axes.map((axis, at) => cutOf(shape[axis]!, axis, starts[at]!, ends[at]!, steps[at]!)),
  );
}

/** Consecutive pieces of the first input. */
export function pieces(node: Call, axis: number, lengths: readonly number[]): Term[] {
  const total = lengths.reduce((sum, length) => sum + length, 0);
  if (total !== node.shape(0)[axis] || lengths.some((length) => length < 0)) {
    node.invalid(`its pieces don't add up to axis ${axis} of ${showShape(node.shape(0))}`);
  }
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return cut(node, [{ axis, start: end - length, length, step: 1 }]);
  });
}

/** `count` lengths of `each`, but for the last, which takes what is left of `total`. */
export const evenLengths = (total: number, each: number, count: number): number[] =>
  indices(count).map((at) => Math.max(0, Math.min(each, total - at * each)));

function split(node: Call): Term[] {
  const axis = axisOf(node.shape(0), node.int("axis", 0));
  const [total, count] = [node.shape(0)[axis]!, node.outputCount];
  const given = node.has(1) ? node.numbers(1) : listOf(node, "split", 13);
  if (node.int("num_outputs", count) !== count) node.invalid("its num_outputs is not its number of outputs");
  return pieces(node, axis, given?.length ? given : evenLengths(total, Math.ceil(total / count), count));
}

function centreCropPad(node: Call): Tensor {
  const [u, lengths] = [node.tensor(0), node.numbers(1)];
  const axes = node.ints("axes", indices(u.rank)).map((axis) => axisOf(u.shape, axis));
  if (axes.length !== lengths.length) node.invalid("its shape doesn't fit its axes");
  return axes.reduce((rest, axis, at) => {
    const excess = rest.dim(axis) - lengths[at]!;
    const before = Math.floor(Math.abs(excess) / 2);
    return excess >= 0 ? rest.slice(axis, before, lengths[at]!) : padAxis(rest, axis, [before, -excess - before]);
  }, u);
}

function reverseSequence(node: Call): Result {
  const u = node.tensor(0);
  const [batch, time] = [axisOf(u.shape, node.int("batch_axis", 1)), node.int("time_axis", 0)];
  const length = node.index(1).reshape(u.shape.map((size, axis) => (axis === batch ? size : 1)));
  const position = positionsOn(node.builder, u.shape, time);
  const source = less(position, length).select(length.sub(1).sub(position), position);
  return gatherElements(u, source.broadcast(u.shape), time);
}

export const slices: OperatorTable = {
  Slice: slice,
  Split: split,
  CenterCropPad: centreCropPad,
  ReverseSequence: reverseSequence,
};
