import { topWeights } from "../../layers/experts.js";
import { linear } from "../../layers/linear.js";
import { moveAxis, split, squeeze, unsqueeze } from "../../layers/shaping.js";
import { indices, type Shape } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import { type Config, sizeUpTo } from "../config.js";
import { type Block, definition } from "./core.js";
import type { LinearOptions, Module } from "./module.js";

export interface FeedForward extends LinearOptions {
  width: number;
  activate: Block;
}

/** Up, the activation, and down again. */
export const mlp = (path: string, [up, down]: readonly [string, string], table: FeedForward): Block =>
  definition("mlp", path, (module, x) => {
    const inner = table.activate(module, module.at(up).linear(x, table.width, table));
    return module.at(down).linear(inner, x.dim(-1), table);
  });

const halves = (both: Tensor): Tensor[] => split(both, -1, [both.dim(-1) / 2, both.dim(-1) / 2]);

export interface GatedFeedForward extends FeedForward {
  /** By default Llama's. */
  path?: string;
  /** The gate, up and down projections; or one layer that holds the first two, and the down projection. */
  layers?: readonly [string, string, string] | readonly [string, string];
}

/** down(activation(gate x) · up x). */
export const gatedMlp = ({
  path = "mlp",
  layers = ["gate_proj", "up_proj", "down_proj"],
  ...table
}: GatedFeedForward): Block =>
  definition("mlp", path, (module, x) => {
    const [gate, up] =
      layers.length === 2
        ? halves(module.at(layers[0]).linear(x, 2 * table.width, table))
        : layers.slice(0, 2).map((layer) => module.at(layer).linear(x, table.width, table));
    return module.at(layers.at(-1)!).linear(table.activate(module, gate!).mul(up!), x.dim(-1), table);
  });

const MOST_EXPERTS = 4096;

/** Every expert on every token, as [1, experts, positions, hidden]. Files hold one tensor an expert, or all in one. */
function runExperts(experts: Module, x: Tensor, count: number, { width, activate }: FeedForward): Tensor {
  const [tokens, hidden] = [unsqueeze(x, 1), x.dim(-1)];
  const stacked = (path: string, shape: Shape): Tensor =>
    experts.weights.stack(
      indices(count).map((index) => experts.nameOf(`${index}.${path}.weight`)),
      shape,
    );
  const isFused = !experts.lacks("gate_up_proj");
  const [gate, up] = isFused
    ? halves(linear(tokens, experts.tensor("gate_up_proj", [count, 2 * width, hidden])))
    : ["gate_proj", "up_proj"].map((path) => linear(tokens, stacked(path, [width, hidden])));
  const down = isFused ? experts.tensor("down_proj", [count, hidden, width]) : stacked("down_proj", [hidden, width]);
  return linear(activate(experts, gate!).mul(up!), down);
}

/** A mixture of gated MLPs, lowered densely: the experts that the router passes over get a weight of 0. */
export function mixture(config: Config, table: FeedForward & { renormalise: boolean }): Block {
  const count = config.get("num_local_experts", sizeUpTo(MOST_EXPERTS));
  const chosen = config.get("num_experts_per_tok", sizeUpTo(count));
  return definition("experts", "mlp", (module, x) => {
    const shares = topWeights(module.at("gate").linear(x, count, { bias: false }), chosen, table.renormalise);
    const results = runExperts(module.at("experts"), x, count, table);
    return squeeze(results.mul(unsqueeze(moveAxis(shares, -1, 1), -1)).sum(1), 1);
  });
}
