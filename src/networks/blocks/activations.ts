import * as t from "io-ts";
import { quoted, suggestion } from "../../base/wording.js";
import { clip, divide, sqrt } from "../../layers/arithmetic.js";
import type { Tensor } from "../../program/tensor.js";
import type { Config } from "../config.js";
import type { Block } from "./core.js";

/** A standard gate on every value. */
export const gate =
  (name: string, ...settings: number[]): Block =>
  (_, x) =>
    x.gate(name, ...settings);

const ACTIVATIONS = new Map<string, Block>([
  ["gelu", gate("gelu")],
  ["gelu_python", gate("gelu")],
  ["gelu_10", (_, x): Tensor => clip(x.gate("gelu"), -10, 10)],
  ["gelu_new", gate("gelu-tanh")],
  ["gelu_fast", gate("gelu-tanh")],
  ["gelu_accurate", gate("gelu-tanh")],
  ["gelu_pytorch_tanh", gate("gelu-tanh")],
  ["gelu_python_tanh", gate("gelu-tanh")],
  ["quick_gelu", gate("swish", 1.702)],
  ["silu", gate("silu")],
  ["swish", gate("silu")],
  ["hardswish", (_, x): Tensor => divide(x.mul(clip(x.add(3), 0, 6)), 6)],
  ["mish", gate("mish")],
  ["relu", gate("relu")],
  ["relu2", (_, x): Tensor => x.gate("relu").pow(2)],
  ["relu6", gate("clip", 0, 6)],
  ["leaky_relu", gate("leaky-relu", 0.01)],
  ["sigmoid", gate("sigmoid")],
  ["tanh", gate("tanh")],
  ["sqrtsoftplus", (_, x): Tensor => sqrt(x.gate("softplus"))],
  ["linear", (_, x): Tensor => x],
]);

/** `key` is the one to blame for a name that isn't known. */
export function activationNamed(config: Config, key: string, name: string): Block {
  const hint = suggestion(name, [...ACTIVATIONS.keys()]);
  return ACTIVATIONS.get(name) ?? config.refuse(key, `is ${quoted(name)}, which is not a supported activation.${hint}`);
}

/** The activation that a key of the config names. */
export const activation = (config: Config, key = "hidden_act"): Block =>
  activationNamed(config, key, config.get(key, t.string));
