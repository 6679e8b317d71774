import { clip } from "../../../layers/arithmetic.js";
import {
  type Activation,
  type Cell,
  type CellWeights,
  gruCell,
  lstmCell,
  rnnCell,
  unroll,
} from "../../../layers/recurrence.js";
import { moveAxis, pick, split, stack } from "../../../layers/shaping.js";
import { indices } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { OperatorTable } from "../table.js";
import { namedActivations } from "./named-activations.js";

/** What one direction's cell is made from. */
interface Direction {
  index: number;
  weights: CellWeights;
  activations: readonly Activation[];
  /** Applies the node's `clip` before an activation. */
  clipped(activation: Activation): Activation;
}

export interface Kind {
  gates: number;
  /** The inputs that hold the initial state. */
  states: readonly number[];
  activations: readonly string[];
  cell(node: Call, direction: Direction): Cell;
}

const RNN: Kind = {
  gates: 1,
  states: [5],
  activations: ["Tanh"],
  cell: (_, { weights, activations: [f], clipped }) => rnnCell(weights, clipped(f!)),
};

const GRU: Kind = {
  gates: 3,
  states: [5],
  activations: ["Sigmoid", "Tanh"],
  cell: (node, { weights, activations: [f, g], clipped }) =>
    gruCell(weights, {
      order: "zrn",
      resetFirst: !node.flag("linear_before_reset"),
      gate: clipped(f!),
      candidate: clipped(g!),
    }),
};

export const LSTM: Kind = {
  gates: 4,
  states: [5, 6],
  activations: ["Sigmoid", "Tanh", "Tanh"],
  cell: (node, { index, weights, activations: [f, g, h], clipped }) =>
    lstmCell(weights, {
      order: "iofg",
      peepholes: node.has(7) ? pick(node.weight(7), 0, index) : undefined,
      coupled: node.flag("input_forget"),
      gate: clipped(f!),
      candidate: clipped(g!),
      output: h,
    }),
};

/** The sequence, and the two weights of shape [directions, gates·units, …]. */
export interface Operands {
  x: Tensor;
  input: Tensor;
  recurrent: Tensor;
}

const operandsOf = (node: Call): Operands => ({ x: node.tensor(0), input: node.weight(1), recurrent: node.weight(2) });

function cellsOf(node: Call, kind: Kind, { input, recurrent }: Operands, count: number): Cell[] {
  const each = kind.activations.length;
  const names = node.strings(
    "activations",
    indices(count).flatMap(() => kind.activations),
  );
  if (names.length < count * each) node.invalid(`it needs ${count * each} activations`);
  const all = namedActivations(
    node,
    names,
    node.coefficients("activation_alpha"),
    node.coefficients("activation_beta"),
  );
  const bound = node.float("clip", Infinity);
  const clipped: Direction["clipped"] = (activation) => (u) => activation(clip(u, -bound, bound));
  const bias = node.optional(3, "weight");
  const rows = kind.gates * node.int("hidden_size", recurrent.dim(-1));
  if ([input, recurrent].some((weight) => weight.rank !== 3 || weight.dim(0) !== count || weight.dim(1) !== rows)) {
    node.invalid(`its weights must have shape [${count}, ${rows}, …]`);
  }
  return indices(count).map((index) => {
    const [inputBias, recurrentBias] = bias ? split(pick(bias, 0, index), 0, [rows, rows]) : [];
    const weights = { input: pick(input, 0, index), recurrent: pick(recurrent, 0, index), inputBias, recurrentBias };
    return kind.cell(node, { index, weights, activations: all.slice(index * each), clipped });
  });
}

/** Undefined where every sequence is known to run to the end. */
export function lengthsOf(node: Call, steps: number): Tensor | undefined {
  const isFull = node.has(4) && node.isConstant(4) && node.numbers(4).every((length) => length === steps);
  return isFull ? undefined : node.optional(4, "index");
}

export function recurrence(node: Call, kind: Kind, operands = operandsOf(node)): Tensor[] {
  node.ignore("output_sequence");
  const direction = node.choice("direction", ["forward", "reverse", "bidirectional"], "forward");
  // With `layout` the batch comes first everywhere. Otherwise time does, then the direction.
  const batchAxis = node.flag("layout") ? 0 : 1;
  const sequence = moveAxis(operands.x, batchAxis, 1);
  const lengths = lengthsOf(node, sequence.dim(0));
  const zeros = node.builder.lift(0).broadcast([sequence.dim(1), operands.recurrent.dim(-1)]);
  const runs = cellsOf(node, kind, operands, direction === "bidirectional" ? 2 : 1).map((cell, index) => {
    const initial = kind.states.map((input) =>
      node.has(input) ? pick(node.tensor(input), 1 - batchAxis, index) : zeros,
    );
    const reverse = direction === "reverse" || index === 1;
    return unroll(cell, sequence, initial, { name: `${node.op}-step`, label: node.name, reverse, lengths });
  });
  const outputs = stack(
    runs.map((run) => run.outputs),
    1,
  );
  const finals = kind.states.map((_, part) =>
    stack(
      runs.map(({ state }) => (lengths ? lengths.reshape([-1, 1]).select(state[part]!, 0) : state[part]!)),
      1 - batchAxis,
    ),
  );
  return [moveAxis(outputs, 2, 2 * batchAxis), ...finals];
}

export const recurrent: OperatorTable = {
  RNN: (node) => recurrence(node, RNN),
  GRU: (node) => recurrence(node, GRU),
  LSTM: (node) => recurrence(node, LSTM),
};
