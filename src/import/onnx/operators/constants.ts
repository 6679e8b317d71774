import { atLeast, atMost, equal } from "../../../layers/arithmetic.js";
import { type Shape, showShape, sizeOf } from "../../../program/shape.js";
import type { Operand, Tensor } from "../../../program/tensor.js";
import { allocate } from "../../../program/value.js";
import type { Call } from "../call.js";
import { fromValues, MOST_RANK } from "../proto/tensor.js";
import { tensorOfValues } from "../roles/catalogue.js";
import { Fill, Leaf } from "../roles/leaf.js";
import { heldAs, settingOf } from "../roles/role.js";
import { refuseSelection } from "../selection.js";
import type { OperatorTable, Result } from "../table.js";
import { knownTerm, type Term, termOfLeaf } from "../term.js";
import { maskedTerm } from "./elementwise.js";
import { chosen } from "./logic.js";

const RANGE = settingOf("range", "the start or step of a range");

const VALUES = ["", "_float", "_floats", "_int", "_ints", "_string", "_strings"].map((suffix) => `value${suffix}`);

/** The lengths that an input gives, with the count of a selection taken as all its candidates. */
export function shapeFrom(node: Call, lengths: readonly number[]): Shape {
  const shape = lengths.map(Math.floor);
  const fits = shape.length <= MOST_RANK && shape.every((n) => n >= 0) && Number.isSafeInteger(sizeOf(shape));
  return fits ? shape : node.invalid(`${showShape(shape.slice(0, MOST_RANK))} is no tensor's shape`);
}

function constant(node: Call): Term {
  const name = [...VALUES, "sparse_value"].find((each) => node.hasAttribute(each)) ?? "value";
  return node.storedOutput(name);
}

function constantOfShape(node: Call): Result {
  const number = node.hasAttribute("value") ? node.tensorAttribute("value") : tensorOfValues([0], [1], "float32");
  if (sizeOf(number.shape) !== 1) node.invalid("its value must be one number");
  const lengths = node.lengths(0);
  const [shape, name] = [shapeFrom(node, lengths), node.node.outputs[0]!];
  if (shape.includes(0)) return node.empty(shape, number.dataType);
  const single = new Leaf(number, name, [node.name, ...node.readersOf(name)]);
  const whole = { ...number, shape, ...fromValues(() => allocate(shape).fill(number.head(1)[0]!)) };
  const followsInput = node.has(0) && (!node.isConstant(0) || node.input(0).constant!.origin.followsInput === true);
  const term = termOfLeaf(new Fill(whole, single, !followsInput), followsInput);
  const [selection, ...others] = node.counts.within(lengths);
  if (others.length > 0) node.numbers(0);
  return selection ? { ...maskedTerm(node, node.over([term]).masked(0), term.type), selection } : term;
}

/** Numbers that the importer works out from an input's shape. */
function measured(node: Call, values: readonly number[], shape: Shape): Term {
  const { constant } = node.input(0);
  const followsInput = !constant || constant.origin.followsInput === true;
  return values.length === 0
    ? node.empty(shape, "int64")
    : knownTerm(values, shape, "int64", { isPositional: true, followsInput });
}

function shapeOf(node: Call): Term {
  const { shape, selection } = node.input(0);
  const whole = selection ? shape.with(selection.axis, node.counts.countOf(selection.valid)) : shape;
  const lengths = whole.slice(node.int("start", 0), node.int("end", whole.length));
  return measured(node, lengths, [lengths.length]);
}

function range(node: Call): Result {
  node.ignore("stash_type");
  const [start, limit, delta] = [node.number(0, RANGE), node.number(1), node.number(2, RANGE)];
  const length = Math.max(Math.ceil((limit - start) / delta), 0);
  if (!Number.isSafeInteger(length)) node.invalid(`it runs from ${start} to ${limit} in steps of ${delta}`);
  return length === 0 ? node.empty([0]) : node.builder.iota(length).mul(delta).add(start);
}

/** Column less row, over the last two axes of the first input. */
function diagonalOf(node: Call): Tensor {
  const [rows, columns] = node.shape(0).length < 2 ? node.invalid("it needs a matrix") : node.shape(0).slice(-2);
  return node.builder.iota(columns!).sub(node.builder.iota(rows!).reshape([-1, 1]));
}

function trilu(node: Call): Term {
  const isUpper = node.flag("upper", true);
  if (node.isEmpty(0)) return node.input(0);
  const k: Operand = node.has(1) ? node.scalar(1, heldAs("index", "an index")) : 0;
  const kept = (isUpper ? atLeast : atMost)(diagonalOf(node), k);
  return maskedTerm(node, chosen(kept, node.masked(0), { tensor: node.builder.lift(0) }));
}

export const constants: OperatorTable = {
  Constant: constant,
  ConstantOfShape: constantOfShape,
  Shape: shapeOf,
  Size: (node) => {
    if (node.input(0).selection) refuseSelection(node);
    return measured(node, [sizeOf(node.shape(0))], []);
  },
  Range: range,
  EyeLike: (node) =>
    node.typed(equal(diagonalOf(node), node.setting("k", node.int("k", 0))), node.dataType("dtype", node.type(0))),
  Trilu: trilu,
};
