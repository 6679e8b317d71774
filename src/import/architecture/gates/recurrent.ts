/** Recurrent layers on inputs of shape [positions, width], unrolled from a state of zeros. */
import { type Cell, type CellWeights, gruCell, lstmCell, rnnCell, unroll } from "../../../layers/recurrence.js";
import type { Tensor } from "../../../program/tensor.js";
import { units } from "../common.js";
import { defaulted, type Values } from "../fields.js";
import { gate } from "../gate.js";
import { choice, flag } from "../kinds.js";
import type { Site } from "../site.js";
import { demandAxes } from "./parts.js";

/** About what one step of a cell would take, written as nodes. */
const GATES_A_STEP = 10;

const fields = {
  units,
  bias: defaulted(flag, true, "Whether there are biases: two for each gate, as in PyTorch."),
  result: defaulted(choice("all", "last"), "all", "The output at every position, or only after the last step."),
  reverse: defaulted(flag, false, "Whether it runs from the last position to the first."),
};

/** `gates` is how many affine maps the cell stacks. */
function recur(
  site: Site,
  x: Tensor,
  options: Values<typeof fields>,
  gates: number,
  cellOf: (weights: CellWeights) => Cell,
): Tensor {
  demandAxes(site, x, "positions", "width");
  site.spend(x.dim(-2) * GATES_A_STEP);
  const { units, bias, result, reverse } = options;
  const own = (part: string, ...columns: number[]): Tensor => site.weight(part, [gates * units, ...columns]);
  const cell = cellOf({
    input: own("input.weight", x.dim(-1)),
    recurrent: own("state.weight", units),
    ...(bias && { inputBias: own("input.bias"), recurrentBias: own("state.bias") }),
  });
  const zeros = site.builder.lift(0).broadcast([...x.shape.slice(0, -2), units]);
  const { outputs, state } = unroll(cell, x, [zeros, zeros], { name: "cell", label: site.label, axis: -2, reverse });
  return result === "all" ? outputs : state[0]!;
}

export const recurrent = {
  rnn: gate({
    summary: "an Elman network",
    aliases: ["elman"],
    fields: { ...fields, activation: defaulted(choice("tanh", "relu", "sigmoid"), "tanh", "The activation.") },
    build: (site, [x], options) =>
      recur(site, x, options, 1, (weights) => rnnCell(weights, (u) => u.gate(options.activation))),
  }),
  lstm: gate({
    summary: "a long short-term memory",
    fields,
    build: (site, [x], options) => recur(site, x, options, 4, lstmCell),
  }),
  gru: gate({
    summary: "a gated recurrent unit",
    fields,
    build: (site, [x], options) => recur(site, x, options, 3, gruCell),
  }),
};
