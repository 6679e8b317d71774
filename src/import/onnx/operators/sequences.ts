/** A sequence is a list of terms that the importer keeps, so its length and the places read must be known. */
import { squeeze, stack } from "../../../layers/shaping.js";
import { axisOf } from "../../../program/shape.js";
import type { Call } from "../call.js";
import { settingOf } from "../roles/role.js";
import type { OperatorTable, Result } from "../table.js";
import { knownTerm, type Term } from "../term.js";
import type { DataType } from "../types.js";
import { inputIndices } from "./elementwise.js";
import { joined } from "./shapes.js";
import { evenLengths, pieces } from "./slices.js";

const MOST_ITEMS = 2 ** 14;
const PLACE = settingOf("sequence-place", "a place in a sequence");

const sequenceOf = (items: readonly Term[], type: DataType): Term => ({ type, shape: [], items });
const itemsOf = (node: Call): readonly Term[] => node.input(0).items ?? node.invalid("its input 1 is no sequence");

/** The place that an input names, which may be `beyond` places past the last item. By default the last that it may be. */
function placeOf(node: Call, input: number, beyond: number): number {
  const { length } = itemsOf(node);
  const given = node.has(input) ? node.number(input, PLACE) : length - 1 + beyond;
  const place = given < 0 ? given + length : given;
  return place >= 0 && place < length + beyond ? place : node.invalid(`a sequence of ${length} has no place ${given}`);
}

function splitToSequence(node: Call): Term {
  const axis = axisOf(node.shape(0), node.int("axis", 0));
  const [total, drops] = [node.shape(0)[axis]!, !node.flag("keepdims", true) && !node.has(1)];
  const isList = node.has(1) && node.shape(1).length > 0;
  const each = node.has(1) && !isList ? node.number(1) : 1;
  const count = isList ? node.shape(1)[0]! : Math.ceil(total / each);
  if (!(count >= 0 && count <= MOST_ITEMS)) node.unsupported(`it makes ${count} pieces`);
  const items = pieces(node, axis, isList ? node.numbers(1) : evenLengths(total, each, count));
  const dropped = ({ tensor, type, shape }: Term): Term =>
    tensor ? node.typed(squeeze(tensor, axis), type) : node.empty(shape.toSpliced(axis, 1));
  return sequenceOf(drops ? items.map(dropped) : items, node.type(0));
}

function concatFromSequence(node: Call): Result {
  const [items, axis, isStacked] = [node.over(itemsOf(node)), node.int("axis"), node.flag("new_axis")];
  if (items.inputCount === 0) node.invalid("its sequence is empty");
  return isStacked
    ? stack(
        inputIndices(items).map((at) => items.tensor(at)),
        axis,
      )
    : joined(items, axis);
}

export const sequences: OperatorTable = {
  SequenceEmpty: (node) => sequenceOf([], node.dataType("dtype", "float32")),
  SequenceConstruct: (node) =>
    sequenceOf(
      inputIndices(node).map((at) => node.input(at)),
      node.type(0),
    ),
  SequenceInsert: (node) => sequenceOf(itemsOf(node).toSpliced(placeOf(node, 2, 1), 0, node.input(1)), node.type(1)),
  SequenceErase: (node) => sequenceOf(itemsOf(node).toSpliced(placeOf(node, 1, 0), 1), node.type(0)),
  SequenceAt: (node) => itemsOf(node)[placeOf(node, 1, 0)]!,
  SequenceLength: (node) => knownTerm([itemsOf(node).length], [], "int64", { isPositional: true }),
  SplitToSequence: splitToSequence,
  ConcatFromSequence: concatFromSequence,
};
