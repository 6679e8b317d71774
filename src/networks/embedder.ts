/** The steps by which sentence-transformers turns a transformer's states into one vector. */
import * as t from "io-ts";
import { oneOf } from "../base/codecs.js";
import { quoted } from "../base/wording.js";
import type { Tensor } from "../program/tensor.js";
import { gate } from "./blocks/activations.js";
import { type Block, dense, identity, layerNorm, sequence } from "./blocks/core.js";
import { POOLINGS } from "./blocks/pooling.js";
import { type Config, type Conventions, Size } from "./config.js";

type Mode = keyof typeof POOLINGS;

/** Older configs have a flag for each mode, and the vectors are joined in this order. */
const FLAGS: Readonly<Record<Mode, string>> = {
  cls: "pooling_mode_cls_token",
  max: "pooling_mode_max_tokens",
  mean: "pooling_mode_mean_tokens",
  mean_sqrt_len_tokens: "pooling_mode_mean_sqrt_len_tokens",
  weightedmean: "pooling_mode_weightedmean_tokens",
  lasttoken: "pooling_mode_lasttoken",
};
const MODES = Object.keys(FLAGS) as Mode[];
const ModeName = oneOf(...MODES);

export const STEP_CONVENTIONS: Conventions = {
  defaults: { bias: true, include_prompt: true, activation_function: "torch.nn.modules.activation.Tanh" },
  synonyms: { embedding_dimension: "word_embedding_dimension" },
};

/** `hasPrompt` is set if every text is given a prompt, whose length in tokens only the tokenizer knows. */
export function pool(config: Config, states: Tensor, mask: Tensor, hasPrompt: boolean): Tensor {
  config.optional("embedding_dimension", Size);
  if (!config.flag("include_prompt") && hasPrompt) {
    config.refuse("include_prompt", "is false, and pooling that leaves out a prompt is not supported.");
  }
  const flagged = MODES.filter((mode) => config.flag(FLAGS[mode]));
  const modes = [config.optional("pooling_mode", t.union([ModeName, t.array(ModeName)])) ?? flagged].flat();
  const vectors = (modes.length > 0 ? modes : (["mean"] as const)).map((mode) => POOLINGS[mode](states, mask));
  return vectors.length === 1 ? vectors[0]! : states.builder.concatenate(vectors, -1);
}

const ACTIVATIONS = new Map<string, Block>([
  ["Identity", identity],
  ["Tanh", gate("tanh")],
  ["ReLU", gate("relu")],
  ["GELU", gate("gelu")],
  ["SiLU", gate("silu")],
  ["Sigmoid", gate("sigmoid")],
]);

function demandOnEmbedding(config: Config): void {
  for (const key of ["module_input_name", "module_output_name"]) config.demand(key, "sentence_embedding");
}

function denseStep(config: Config): Block {
  demandOnEmbedding(config);
  const name = config.get("activation_function", t.string);
  const activate =
    ACTIVATIONS.get(/^torch\.nn\.(?:modules\.\w+\.)?(\w+)$/.exec(name)?.[1] ?? "") ??
    config.refuse("activation_function", `is ${quoted(name)}, which is not supported.`);
  const [inputs, outputs] = [config.size("in_features"), config.size("out_features")];
  const branch = sequence(dense("linear", outputs, { bias: config.flag("bias") }), activate);
  const shortcut = inputs === outputs ? identity : dense("residual", outputs, { bias: false });
  return (module, x) => {
    if (x.dim(-1) !== inputs) config.refuse("in_features", `is ${inputs}, and the step before gives ${x.dim(-1)}.`);
    return branch(module, x).add(config.flag("use_residual") ? shortcut(module, x) : 0);
  };
}

/** PyTorch divides by the length, or by 1e-12 if that is more. */
const toUnitLength: Block = (_, x) => x.mul(x.pow(2).sum(-1).max(1e-24).rsqrt());

/** The steps that may follow the pooling, by their class's name. */
export const VECTOR_STEPS: ReadonlyMap<string, (config: Config) => Block> = new Map([
  ["Dense", denseStep],
  [
    "Normalize",
    (config): Block => {
      demandOnEmbedding(config);
      return toUnitLength;
    },
  ],
  [
    "LayerNorm",
    (config): Block => {
      config.size("dimension");
      return layerNorm("norm");
    },
  ],
  [
    "Dropout",
    (config): Block => {
      config.optional("dropout", t.number);
      return identity;
    },
  ],
]);
