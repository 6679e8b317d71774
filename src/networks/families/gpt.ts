/** GPT-2 and GPT-NeoX: decoders with layer norm and a plain MLP. */

import { divide } from "../../layers/arithmetic.js";
import { activation } from "../blocks/activations.js";
import { evenHeads, fused, fusedByHead, multiHead } from "../blocks/attention.js";
import { type Block, dense, layerNorm, layers, residual, sequence } from "../blocks/core.js";
import { embedTokens } from "../blocks/embeddings.js";
import { mlp } from "../blocks/feed-forward.js";
import * as heads from "../blocks/heads.js";
import { lookingBack } from "../blocks/masks.js";
import { rotationOf } from "../blocks/rope.js";
import { type Config, Positive, Size } from "../config.js";
import { isOff } from "../config-keys.js";
import type { Family } from "../family.js";

const HEADS: Family["heads"] = {
  bare: heads.bare,
  causalLm: heads.languageModel((model) => heads.toVocabulary(model, { bias: false })),
  classifier: heads.lastTokenClassifier,
  tagger: heads.tagger("classifier"),
  answers: heads.answers,
};

export const gpt2: Family = {
  classes: /^GPT2/,
  prefix: "transformer",
  defaults: {
    vocab_size: 50257,
    hidden_size: 768,
    num_hidden_layers: 12,
    num_attention_heads: 12,
    activation_function: "gelu_new",
    max_position_embeddings: 1024,
    layer_norm_epsilon: 1e-5,
    scale_attn_weights: true,
    tie_word_embeddings: true,
  },
  synonyms: {
    hidden_size: "n_embd",
    num_hidden_layers: "n_layer",
    num_attention_heads: "n_head",
    max_position_embeddings: "n_positions",
  },
  ignored: ["is_decoder", "intermediate_size"],
  vocabulary: { embedding: "wte", output: "lm_head" },
  encode(model) {
    const { config, body } = model;
    const { input, hidden } = embedTokens(model, "wpe");
    const [width, shape, conv1d] = [hidden.dim(-1), evenHeads(config), { isTransposed: true }];
    const norm = (path: string): Block => layerNorm(path, config.get("layer_norm_epsilon", Positive));
    const attention = {
      heads: shape,
      project: fused("c_attn", conv1d),
      mask: lookingBack(input),
      output: dense("c_proj", width, conv1d),
    };
    const feedForward = mlp("mlp", ["c_fc", "c_proj"], {
      width: config.optional("n_inner", Size) ?? 4 * width,
      activate: activation(config, "activation_function"),
      ...conv1d,
    });
    const scale = input.builder.lift(config.flag("scale_attn_weights") ? shape.width : 1).rsqrt();
    const stack = layers(config, "h", (index) => {
      const own = divide(scale, config.flag("scale_attn_by_inverse_layer_idx") ? index + 1 : 1);
      return sequence(
        residual(norm("ln_1"), multiHead("attn", { ...attention, scale: own })),
        residual(norm("ln_2"), feedForward),
      );
    });
    return { input, hidden: sequence(stack, norm("ln_f"))(body, hidden), isCausal: true };
  },
  heads: HEADS,
};

/** transformers 5 reads only the old names of these two settings outside `rope_parameters`, and version 4 read both. */
function neoxRope(config: Config): { theta: number; share: number } {
  const inner = config.fieldsOf(isOff(config.fieldsOf("rope_scaling")) ? "rope_parameters" : "rope_scaling");
  const read = (old: string, current: string): number => {
    const [value, stray] = [config.get(old, Positive), config.optional(current, Positive)];
    if (stray === undefined || stray === (inner[current] ?? value)) return value;
    return config.refuse(current, `is ignored by transformers for GPT-NeoX, which reads ${old}. Make them agree.`);
  };
  return { theta: read("rotary_emb_base", "rope_theta"), share: read("rotary_pct", "partial_rotary_factor") };
}

export const gptNeox: Family = {
  classes: /^GPTNeoX/,
  prefix: "gpt_neox",
  defaults: {
    vocab_size: 50432,
    hidden_size: 6144,
    num_hidden_layers: 44,
    num_attention_heads: 64,
    intermediate_size: 24576,
    hidden_act: "gelu",
    max_position_embeddings: 2048,
    layer_norm_eps: 1e-5,
    use_parallel_residual: true,
    attention_bias: true,
    rotary_emb_base: 10000,
    rotary_pct: 0.25,
  },
  renames: [[/^embed_out(?=\.|$)/, "lm_head"]],
  ignored: ["is_decoder"],
  vocabulary: { embedding: "embed_in", output: "embed_out" },
  encode(model) {
    const { config, body } = model;
    const { input, hidden } = embedTokens(model);
    const [shape, bias] = [evenHeads(config), config.flag("attention_bias")];
    const norm = (path: string): Block => layerNorm(path, config.get("layer_norm_eps", Positive));
    const attention = multiHead("attention", {
      heads: shape,
      project: fusedByHead("query_key_value", { bias }),
      rotation: rotationOf(input, config, { width: shape.width, ...neoxRope(config) }),
      mask: lookingBack(input),
      output: dense("dense", hidden.dim(-1), { bias }),
    });
    const feedForward = { width: config.size("intermediate_size"), activate: activation(config) };
    const first = residual(norm("input_layernorm"), attention);
    const second = sequence(
      norm("post_attention_layernorm"),
      mlp("mlp", ["dense_h_to_4h", "dense_4h_to_h"], feedForward),
    );
    const layer: Block = config.flag("use_parallel_residual")
      ? (module, x) => first(module, x).add(second(module, x))
      : sequence(first, residual(second));
    const stack = layers(config, "layers", () => layer);
    return { input, hidden: sequence(stack, norm("final_layer_norm"))(body, hidden), isCausal: true };
  },
  heads: HEADS,
};
