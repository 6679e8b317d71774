/** Recurrent cells on inputs of shape […, width], and their unrolling. Gates are stacked as in PyTorch by default. */
import type { Tensor } from "../program/tensor.js";
import { greater, not } from "./arithmetic.js";
import { linear } from "./linear.js";
import { pick, stack, unsqueeze } from "./shaping.js";

export type Activation = (u: Tensor) => Tensor;

/** The output first. An LSTM's memory is second. */
export type State = readonly Tensor[];
export type Cell = (x: Tensor, state: State) => State;

export interface CellWeights {
  /** [gates·units, width] */
  input: Tensor;
  /** [gates·units, units] */
  recurrent: Tensor;
  inputBias?: Tensor;
  recurrentBias?: Tensor;
}

const sigmoid: Activation = (u) => u.gate("sigmoid");
const tanh: Activation = (u) => u.gate("tanh");

function affine({ input, recurrent, inputBias, recurrentBias }: CellWeights, x: Tensor, h: Tensor): Tensor {
  return linear(x, input, inputBias).add(linear(h, recurrent, recurrentBias));
}

/** One gate's part of an axis on which gates are stacked in `order`, a letter for each. */
function gateOf(stacked: Tensor, order: string, letter: string, axis = -1): Tensor {
  const units = stacked.dim(axis) / order.length;
  return stacked.slice(axis, order.indexOf(letter) * units, units);
}

export function rnnCell(weights: CellWeights, activation: Activation = tanh): Cell {
  return (x, [h]) => [activation(affine(weights, x, h!))];
}

export interface GruOptions {
  /** Of the reset gate, the update gate and the new value. */
  order?: "rzn" | "zrn";
  /** Resets the state before its weight is applied, as Cho et al. do, and not after, as PyTorch does. */
  resetFirst?: boolean;
  gate?: Activation;
  candidate?: Activation;
}

export function gruCell(weights: CellWeights, options: GruOptions = {}): Cell {
  const { order = "rzn", resetFirst, gate = sigmoid, candidate = tanh } = options;
  const { input, recurrent, inputBias, recurrentBias } = weights;
  return (x, [h]) => {
    const fromInput = linear(x, input, inputBias);
    const fromState = (letter: string, u: Tensor): Tensor =>
      linear(u, gateOf(recurrent, order, letter, 0), recurrentBias && gateOf(recurrentBias, order, letter));
    const opened = (letter: string): Tensor => gate(gateOf(fromInput, order, letter).add(fromState(letter, h!)));
    const [reset, update] = [opened("r"), opened("z")];
    const recalled = resetFirst ? fromState("n", reset.mul(h!)) : reset.mul(fromState("n", h!));
    const fresh = candidate(gateOf(fromInput, order, "n").add(recalled));
    return [not(update).mul(fresh).add(update.mul(h!))];
  };
}

export interface LstmOptions {
  /** Of the input gate, the forget gate, the candidate g and the output gate. */
  order?: "ifgo" | "iofg";
  /** Weights from the memory to the three gates, stacked in the same order. */
  peepholes?: Tensor;
  /** The forget gate is 1 less the input gate. */
  coupled?: boolean;
  gate?: Activation;
  candidate?: Activation;
  output?: Activation;
}

export function lstmCell(weights: CellWeights, options: LstmOptions = {}): Cell {
  const { order = "ifgo", peepholes, coupled, gate = sigmoid, candidate = tanh, output = tanh } = options;
  return (x, [h, c]) => {
    const sums = affine(weights, x, h!);
    const opened = (letter: string, memory: Tensor): Tensor =>
      gate(
        gateOf(sums, order, letter).add(peepholes ? gateOf(peepholes, order.replace("g", ""), letter).mul(memory) : 0),
      );
    const admit = opened("i", c!);
    const keep = coupled ? not(admit) : opened("f", c!);
    const memory = keep.mul(c!).add(admit.mul(candidate(gateOf(sums, order, "g"))));
    return [opened("o", memory).mul(output(memory)), memory];
  };
}

export interface UnrollOptions {
  /** The name of the definition that each step applies, and the steps' label. */
  name: string;
  label: string;
  /** The axis of time, in the inputs and the outputs. By default the first. */
  axis?: number;
  reverse?: boolean;
  /** Each sequence's own length, which must be finite. Past it the state stands still and the output is 0. */
  lengths?: Tensor;
}

/** Runs a cell along a sequence. The cell is written once, and each step applies it. */
export function unroll(
  cell: Cell,
  sequence: Tensor,
  initial: State,
  { name, label, axis = 0, reverse, lengths }: UnrollOptions,
): { outputs: Tensor; state: State } {
  const { builder } = sequence;
  const steps = sequence.dim(axis);
  const running = lengths && greater(unsqueeze(unsqueeze(lengths, -1), -1), builder.iota(steps));
  const outputs: Tensor[] = [];
  let state = initial;
  for (let done = 0; done < steps; done++) {
    const before = builder.steps;
    const time = reverse ? steps - 1 - done : done;
    const [x, isRunning] = [pick(sequence, axis, time), running && pick(running, -1, time)];
    state = builder.compose(name, label, () => {
      const next = cell(x, state);
      outputs.push(isRunning ? isRunning.select(next[0]!, 0) : next[0]!);
      return isRunning ? next.map((part, index) => isRunning.select(part, state[index]!)) : next;
    });
    // The first step starts from constants and may differ. Each later one is as large as the second.
    if (done === 1) builder.labelled(label, () => builder.demandRoom((steps - 2) * (builder.steps - before)));
  }
  return { outputs: stack(reverse ? outputs.toReversed() : outputs, axis), state };
}
