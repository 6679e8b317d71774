import { axisOf, broadcastShapes, indices, type Shape, showShape, sizeOf } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import { MOST_RANK } from "../proto/tensor.js";
import { refuseSelection } from "../selection.js";
import type { OperatorTable, Result } from "../table.js";
import type { Selection, Term } from "../term.js";
import { shapeFrom } from "./constants.js";

/** A list that was an attribute before some opset, and is input 2 since. */
export function listOf(node: Call, name: string, since: number): readonly number[] | undefined {
  if (node.isBefore(since)) return node.hasAttribute(name) ? node.ints(name) : undefined;
  return node.site.inputs[1] && node.numbers(1);
}

function reshaped(node: Call, shape: Shape): Term {
  if (sizeOf(shape) !== sizeOf(node.shape(0)))
    node.invalid(`${showShape(node.shape(0))} can't become ${showShape(shape)}`);
  return node.isEmpty(0) ? node.empty(shape) : node.typed(node.tensor(0).reshape(shape), node.type(0));
}

/** Where a reshape says that a selection's count goes: to a length that is that count, or else to the one left open. */
function placed(node: Call, { valid }: Selection, wanted: readonly number[], shape: Shape): Selection {
  const { counts } = node;
  const [counted, axis] = [counts.within(wanted), wanted.indexOf(-1)];
  if (counted.length === 1) return counted[0]!;
  const times = (shape[axis] ?? NaN) / valid.size;
  return counted.length === 0 && Number.isInteger(times)
    ? { axis, valid: counts.repeated(valid, times) }
    : refuseSelection(node);
}

function reshape(node: Call): Term {
  const { shape: from, selection } = node.input(0);
  const wanted = node.isBefore(5) ? node.ints("shape") : selection ? node.lengths(1) : node.numbers(1);
  const keepsZero = node.flag("allowzero");
  const copied = wanted.map((length, axis) => (length === 0 && !keepsZero ? (from[axis] ?? NaN) : Math.floor(length)));
  const shape = copied.map((length) => (length === -1 ? Math.abs(sizeOf(from) / sizeOf(copied)) : length));
  const moved = selection && (wanted[selection.axis] === 0 ? selection : placed(node, selection, wanted, shape));
  if (copied.filter((length) => length === -1).length > 1 || !shape.every(Number.isInteger)) {
    node.invalid(`${showShape(from)} can't become ${showShape(wanted.slice(0, MOST_RANK))}`);
  }
  return { ...reshaped(node, shapeFrom(node, shape)), selection: moved };
}

function flatten(node: Call): Term {
  const [shape, axis] = [node.shape(0), node.int("axis", 1)];
  const at = axis === shape.length ? axis : axisOf(shape, axis);
  return reshaped(node, [sizeOf(shape.slice(0, at)), sizeOf(shape.slice(at))]);
}

function squeeze(node: Call): Term {
  const shape = node.shape(0);
  const axes = listOf(node, "axes", 13)?.map((axis) => axisOf(shape, axis));
  if (!axes?.length && node.input(0).selection) node.unsupported("the rank of its result depends on the data");
  return reshaped(
    node,
    shape.filter((length, axis) => (axes?.length ? !axes.includes(axis) : length !== 1)),
  );
}

function unsqueeze(node: Call): Term {
  const given = listOf(node, "axes", 13) ?? node.invalid("it needs axes");
  const rest = [...node.shape(0)];
  const ones = shapeFrom(
    node,
    [...rest, ...given].map(() => 1),
  );
  const axes = new Set(given.map((axis) => axisOf(ones, axis)));
  if (axes.size < given.length) node.invalid("its axes repeat");
  return reshaped(
    node,
    ones.map((_, axis) => (axes.has(axis) ? 1 : rest.shift()!)),
  );
}

function transpose(node: Call): Result {
  const shape = node.shape(0);
  const order = node.ints("perm", indices(shape.length).reverse());
  if (order.length !== shape.length) node.invalid(`its perm doesn't fit ${showShape(shape)}`);
  return node.isEmpty(0)
    ? node.empty(order.map((axis) => shape[axisOf(shape, axis)]!))
    : node.tensor(0).transpose(order);
}

function expand(node: Call): Term {
  const lengths = node.lengths(1);
  const shape = broadcastShapes(node.shape(0), shapeFrom(node, lengths));
  if (shape.includes(0)) return node.empty(shape);
  const counted = node.counts.within([...shape.slice(lengths.length).map(() => 1), ...lengths]);
  const [selection] = counted;
  const isFull = selection && !node.input(0).selection && (node.shape(0).at(selection.axis - shape.length) ?? 1) > 1;
  if (counted.length > 1 || isFull) node.numbers(1);
  return { ...node.typed(node.tensor(0).broadcast(shape), node.type(0)), selection };
}

function tile(node: Call): Result {
  const from = node.shape(0);
  const onOneAxis = (): number[] => from.map(() => 1).with(node.number(2), node.number(1));
  const repeats = node.isBefore(6) ? onOneAxis() : node.numbers(1);
  if (repeats.length !== from.length) node.invalid(`its repeats don't fit ${showShape(from)}`);
  const shape = shapeFrom(
    node,
    from.map((length, axis) => length * repeats[axis]!),
  );
  if (shape.includes(0)) return node.empty(shape);
  const spaced = node.tensor(0).reshape(from.flatMap((length) => [1, length]));
  return spaced.broadcast(from.flatMap((length, axis) => [repeats[axis]!, length])).reshape(shape);
}

/** All the inputs, joined. Empty ones drop out. */
export function joined(node: Call, axis: number): Result {
  const [first, all] = [node.shape(0), indices(node.inputCount)];
  const parts = all.filter((index) => node.has(index)).map((index) => node.tensor(index));
  if (parts.length > 0) return node.builder.concatenate(parts, axisOf(parts[0]!.shape, axis));
  const at = axisOf(first, axis);
  return node.empty(
    first.with(
      at,
      all.reduce((length, index) => length + node.shape(index)[at]!, 0),
    ),
  );
}

function blocksOf(node: Call): [u: Tensor, side: number, isDepthFirst: boolean] {
  if (node.shape(0).length !== 4) node.invalid("it needs four axes");
  return [node.tensor(0), node.int("blocksize"), node.choice("mode", ["DCR", "CRD"], "DCR") === "DCR"];
}

function depthToSpace(node: Call): Tensor {
  const [u, side, isDepthFirst] = blocksOf(node);
  const [batch, height, width] = [u.dim(0), u.dim(2), u.dim(3)];
  const spread = isDepthFirst
    ? u.reshape([batch, side, side, -1, height, width]).transpose([0, 3, 4, 1, 5, 2])
    : u.reshape([batch, -1, side, side, height, width]).transpose([0, 1, 4, 2, 5, 3]);
  return spread.reshape([batch, -1, height * side, width * side]);
}

function spaceToDepth(node: Call): Tensor {
  const [u, side, isDepthFirst] = blocksOf(node);
  const [batch, height, width] = [u.dim(0), u.dim(2) / side, u.dim(3) / side];
  const blocks = u.reshape([batch, u.dim(1), height, side, width, side]);
  return blocks.transpose(isDepthFirst ? [0, 3, 5, 1, 2, 4] : [0, 1, 3, 5, 2, 4]).reshape([batch, -1, height, width]);
}

export const shapes: OperatorTable = {
  Reshape: reshape,
  Flatten: flatten,
  Squeeze: squeeze,
  Unsqueeze: unsqueeze,
  Transpose: transpose,
  Expand: expand,
  Tile: tile,
  Concat: (node) => joined(node, node.int("axis", node.isBefore(4) ? 1 : undefined)),
  DepthToSpace: depthToSpace,
  SpaceToDepth: spaceToDepth,
};
