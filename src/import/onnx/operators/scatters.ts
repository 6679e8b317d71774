import { storedValue } from "../../../interpreter/stored.js";
import { equal } from "../../../layers/arithmetic.js";
import { flatIndex, isLastOfEqual, overwriteRows, positionsOn, sumInto } from "../../../layers/indexing.js";
import { reduceMax, reduceMin, reduceProduct } from "../../../layers/reduction.js";
import { wholeRemainder } from "../../../layers/rounding.js";
import { squeeze, unsqueeze } from "../../../layers/shaping.js";
import { axisOf, sameShape, showShape, sizeOf } from "../../../program/shape.js";
import type { Operand, Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import { refuseSelection } from "../selection.js";
import type { Lowering, OperatorTable, Result } from "../table.js";
import { type Masked, withInfinities } from "../term.js";
import { maskedTerm, wrapped } from "./elementwise.js";
import { elementIndex, tupleIndex } from "./gathers.js";

const MOST_CHECKED = 2 ** 20;

/** The data as `length` rows, and the row that each update goes to. Two updates can meet only along `axis` of the index. */
interface Targets {
  length: number;
  index: Tensor;
  axis: number;
}

/** Where two updates meet, the later one wins, as in onnxruntime. */
function winners({ index, axis }: Targets): Operand {
  const isDistinct =
    index.isStatic && index.size <= MOST_CHECKED && new Set(storedValue(index).data).size === index.size;
  return isDistinct || index.dim(axis) === 1 ? 1 : isLastOfEqual(index, axis);
}

function combined(
  reduction: "add" | "mul" | "max" | "min",
  rows: Tensor,
  { index, length }: Targets,
  updates: Tensor,
): Tensor {
  const [flat, each] = [index.reshape([-1]), updates.reshape([index.size, -1])];
  if (reduction === "add") return rows.add(sumInto(each, flat, length));
  const own = unsqueeze(rows, 1);
  const hits = unsqueeze(equal(rows.builder.iota(length).reshape([-1, 1]), flat), -1);
  const all = rows.builder.concatenate([own, hits.select(each, reduction === "mul" ? 1 : own)], 1);
  return squeeze({ mul: reduceProduct, max: reduceMax, min: reduceMin }[reduction](all, [1]), 1);
}

function scattered(node: Call, targets: Targets, [data, updates]: readonly [Masked, Masked]): Result {
  const reduction = node.choice("reduction", ["none", "add", "mul", "max", "min"], "none");
  const rowsOf = (u: Tensor): Tensor => u.reshape([targets.length, -1]);
  const { shape } = data.tensor;
  if (reduction !== "none") {
    const [rows, each] = [rowsOf(withInfinities(data)), withInfinities(updates)];
    return wrapped(combined(reduction, rows, targets, each).reshape(shape), node.type(0));
  }
  const wins = winners(targets);
  const put = (into: Tensor, from: Tensor): Tensor =>
    overwriteRows(rowsOf(into), targets.index, from, wins).reshape(shape);
  const liveOf = ({ tensor, live }: Masked): Tensor => node.builder.lift(live ?? 1).broadcast(tensor.shape);
  const live = (data.live || updates.live) && put(liveOf(data), liveOf(updates));
  return maskedTerm(node, { tensor: put(data.tensor, updates.tensor), live });
}

/** Sends a selection's false candidates past the last row. `mayRunAlong` says on which axes their places don't matter. */
function withoutFalse(node: Call, index: Tensor, length: number, mayRunAlong: (axis: number) => boolean): Tensor {
  const [ofData, ofIndex, ofUpdates] = node.site.inputs.map((input) => input?.selection);
  if (!ofData && !ofIndex && !ofUpdates) return index;
  const agree = ofIndex && ofIndex.valid === ofUpdates?.valid && ofIndex.axis === ofUpdates.axis;
  if (ofData || !agree || !mayRunAlong(ofIndex.axis)) refuseSelection(node);
  return ofIndex.valid
    .reshape(index.shape.map((size, axis) => (axis === ofIndex.axis ? size : 1)))
    .select(index, length);
}

function scatterElements(node: Call): Result {
  const [shape, axis] = [node.shape(0), axisOf(node.shape(0), node.int("axis", 0))];
  if (!sameShape(node.shape(1), node.shape(2))) node.invalid("its indices and updates differ in shape");
  const length = sizeOf(shape);
  const index = withoutFalse(node, flatIndex(shape, elementIndex(node, axis), axis), length, (along) => along === axis);
  return scattered(node, { length, index, axis }, [node.masked(0), node.masked(2)]);
}

function scatterTuples(node: Call): Result {
  const [shape, tuples] = [node.shape(0), node.shape(1)];
  const indexed = shape.slice(0, tuples.at(-1) ?? 0);
  if (
    indexed.length !== tuples.at(-1) ||
    !sameShape(node.shape(2), [...tuples.slice(0, -1), ...shape.slice(indexed.length)])
  ) {
    node.invalid(`indices of shape ${showShape(tuples)} and its updates don't fit ${showShape(shape)}`);
  }
  const length = sizeOf(indexed);
  const index = withoutFalse(node, tupleIndex(node, indexed), length, (along) => along < tuples.length - 1);
  return scattered(node, { length, index: index.reshape([-1]), axis: 0 }, [node.masked(0), node.masked(2)]);
}

/** Writes a block of positions into a cache. */
function tensorScatter(node: Call): Tensor {
  const [cache, update] = [node.tensor(0), node.tensor(1)];
  const axis = axisOf(cache.shape, node.int("axis", -2));
  const start = node.optional(2, "index")?.reshape(cache.shape.map((size, at) => (at === 0 ? size : 1))) ?? 0;
  const linear = positionsOn(node.builder, update.shape, axis).add(start);
  const isCircular = node.choice("mode", ["linear", "circular"], "linear") === "circular";
  const position = (isCircular ? wholeRemainder(linear, cache.dim(axis)) : linear).broadcast(update.shape);
  if (update.dim(axis) > cache.dim(axis)) node.invalid("its update is longer than its cache");
  return overwriteRows(cache.reshape([-1]), flatIndex(cache.shape, position, axis), update).reshape(cache.shape);
}

/** With nothing to write, the data is handed on. */
const unlessEmpty =
  (scatter: (node: Call) => Result): Lowering =>
  (node) => {
    node.ignore("axis", "reduction");
    return node.isEmpty(2) ? node.input(0) : scatter(node);
  };

export const scatters: OperatorTable = {
  Scatter: unlessEmpty(scatterElements),
  ScatterElements: unlessEmpty(scatterElements),
  ScatterND: unlessEmpty(scatterTuples),
  TensorScatter: tensorScatter,
};
