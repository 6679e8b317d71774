import { storedValue } from "../../../interpreter/stored.js";
import { flatIndex, gatherElements, oneHot, positionsOn, wrapIndex } from "../../../layers/indexing.js";
import { wholeQuotient, wholeRemainder } from "../../../layers/rounding.js";
import { pick, stack } from "../../../layers/shaping.js";
import { isWithin } from "../../../program/facts/range.js";
import { axisOf, indices, type Shape, ShapeError, showShape, sizeOf, stridesOf } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import { compact } from "../patterns.js";
import type { Leaf } from "../roles/leaf.js";
import { heldAs, SELECTION } from "../roles/role.js";
import type { OperatorTable, Result } from "../table.js";
import { knownTerm, leavesBehind, type Term } from "../term.js";
import { isFloat } from "../types.js";
import { peek, truncate } from "./elementwise.js";

const MOST_CHECKED = 2 ** 20;

/** With negative entries wrapped. A runtime stops at a position past the end, as when a sequence is pinned too long. */
function checkedIndex(node: Call, index: Tensor, length: number): Tensor {
  const isKnown = index.isStatic && index.size <= MOST_CHECKED && !node.isFolding && !node.input(1).selection;
  if (isKnown && !isWithin(index.range, -length, length - 1)) {
    const stray = storedValue(index).data.findLast((at) => at < -length || at >= length);
    if (stray !== undefined) throw new ShapeError(`it reads index ${stray} of an axis of length ${length}`);
  }
  return wrapIndex(index, length);
}

/** A stored table that is read at the data's indices is an embedding layer. */
function tableOf(node: Call): Tensor {
  const { constant, type, shape } = node.input(0);
  const isLookUp = isFloat(type) && shape.length > 1 && !node.isConstant(1);
  if (isLookUp) node.noteSlot(0);
  const isEmbedding = constant && isLookUp;
  const isMask = (leaf: Leaf): boolean => leaf.source.head(2).includes(-Infinity);
  return isEmbedding && !leavesBehind(constant).some(isMask) ? node.weight(0) : node.tensor(0);
}

function gather(node: Call): Result {
  const axis = axisOf(node.shape(0), node.int("axis", 0));
  const [length, shape] = [node.shape(0)[axis]!, node.shape(0).toSpliced(axis, 1, ...node.shape(1))];
  if (shape.includes(0)) return node.empty(shape);
  const index = peek(node, 1) === undefined ? node.index(1) : node.scalar(1, heldAs("index", "an index"));
  if (typeof index !== "number") return tableOf(node).gather(checkedIndex(node, index, length), axis);
  return node
    .tensor(0)
    .slice(axis, index < 0 ? index + length : index, 1)
    .reshape(shape);
}

/** Input 2, checked against the data's shape and with negative entries wrapped, for a gather or scatter of elements. */
export function elementIndex(node: Call, axis: number): Tensor {
  const [shape, index] = [node.shape(0), node.index(1)];
  if (index.rank !== shape.length || index.shape.some((length, at) => at !== axis && length > shape[at]!)) {
    node.invalid(`indices of shape ${showShape(index.shape)} don't fit ${showShape(shape)}`);
  }
  return checkedIndex(node, index, shape[axis]!);
}

/** The row-major place among `lengths` of each tuple on the last axis of input 2. */
export function tupleIndex(node: Call, lengths: Shape): Tensor {
  const [index, strides] = [node.index(1), stridesOf(lengths)];
  const terms = lengths.map((length, at) => checkedIndex(node, pick(index, -1, at), length).mul(strides[at]!));
  return terms.reduce((sum, term) => sum.add(term));
}

function gatherTuples(node: Call): Result {
  const [from, tuples, batches] = [node.shape(0), node.shape(1), node.int("batch_dims", 0)];
  const indexed = batches + (tuples.at(-1) ?? 0);
  const isBatched = from.slice(0, batches).every((length, axis) => length === tuples[axis]);
  if (batches < 0 || batches >= tuples.length || indexed > from.length || indexed === batches || !isBatched) {
    node.invalid(`indices of shape ${showShape(tuples)} don't fit ${showShape(from)}`);
  }
  const shape = [...tuples.slice(0, -1), ...from.slice(indexed)];
  if (shape.includes(0)) return node.empty(shape);
  const rows = [sizeOf(from.slice(0, batches)), sizeOf(from.slice(batches, indexed))];
  const within = tupleIndex(node, from.slice(batches, indexed)).reshape([rows[0]!, -1]);
  return node
    .tensor(0)
    .reshape([sizeOf(rows), -1])
    .gather(flatIndex(rows, within, 1))
    .reshape(shape);
}

function oneHotOf(node: Call): Term {
  const depth = Math.trunc(node.number(1));
  const given = isFloat(node.type(0)) ? truncate(node.bounded(node.index(0))) : node.index(0);
  const hot = oneHot(node.isBefore(11) ? given : wrapIndex(given, depth), depth, node.int("axis", -1));
  const isPlain = node.input(2).constant?.known?.every((value) => value === 0 || value === 1);
  const values = isPlain ? node.fixed(2, heldAs("one-hot-values", "the 0 and 1 of a mask")) : node.tensor(2);
  return node.typed(values.reshape([2]).gather(hot), node.type(2));
}

const trueIndices = (values: readonly number[]): number[] => indices(values.length).filter((at) => values[at] !== 0);

function nonZero(node: Call): Term {
  const shape = node.shape(0).length > 0 ? node.shape(0) : [1];
  const strides = stridesOf(shape);
  if (node.isConstant(0) || node.isEmpty(0)) {
    const places = trueIndices(node.numbers(0, SELECTION));
    const values = shape.flatMap((length, axis) => places.map((at) => Math.floor(at / strides[axis]!) % length));
    const result = [shape.length, places.length];
    return places.length === 0
      ? node.empty(result, "int64")
      : knownTerm(values, result, "int64", { isPositional: true });
  }
  const valid = node.counts.maskOf(node.tensor(0));
  const place = positionsOn(node.builder, valid.shape, 0);
  const coordinates = shape.map((length, axis) => wholeRemainder(wholeQuotient(place, strides[axis]!), length).max(0));
  return { ...node.typed(stack(coordinates, 0), "int64"), selection: { axis: 1, valid } };
}

function compress(node: Call): Result {
  const u = node.hasAttribute("axis") ? node.tensor(0) : node.tensor(0).reshape([-1]);
  const axis = axisOf(u.shape, node.int("axis", 0));
  if (node.isConstant(1) || node.isEmpty(1)) {
    const places = trueIndices(node.numbers(1, SELECTION));
    return places.length === 0
      ? node.empty(u.shape.with(axis, 0))
      : u.gather(compact(node.builder, places, [places.length]), axis);
  }
  const valid = node.counts.maskOf(node.mask(1));
  return { ...node.typed(u.gather(node.builder.iota(valid.size), axis), node.type(0)), selection: { axis, valid } };
}

export const gathers: OperatorTable = {
  Gather: gather,
  GatherElements: (node) => {
    const axis = axisOf(node.shape(0), node.int("axis", 0));
    return node.isEmpty(1) ? node.empty(node.shape(1)) : gatherElements(node.tensor(0), elementIndex(node, axis), axis);
  },
  GatherND: gatherTuples,
  OneHot: oneHotOf,
  NonZero: nonZero,
  Compress: compress,
};
