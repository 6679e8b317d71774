/** Llama and its kin, each as its defaults and its departures from the shared decoder. */

import * as t from "io-ts";
import { Natural } from "../../base/codecs.js";
import { activation } from "../blocks/activations.js";
import type { Block } from "../blocks/core.js";
import { mixture } from "../blocks/feed-forward.js";
import { ByLayerType } from "../blocks/rope.js";
import { type Config, type Fields, Positive, Size } from "../config.js";
import type { Family } from "../family.js";
import { type Departures, decoder, plainFeedForward, type Sliding } from "./decoder.js";

const windowOf = (config: Config): number | undefined => config.optional("sliding_window", Size);

function attentionBias(config: Config): Departures["bias"] {
  return { input: config.flag("attention_bias"), output: config.flag("attention_bias") };
}

function experts(config: Config, widthKey: string, renormalise: boolean): Block {
  return mixture(config, { width: config.size(widthKey), activate: activation(config), renormalise });
}

const otherPrefixes = { answers: "transformer" };

export const llama: Family = decoder({ classes: /^Llama/i, otherPrefixes }, (config) => ({
  bias: attentionBias(config),
  feedForward: () => plainFeedForward(config, { bias: config.flag("mlp_bias") }),
}));

const MISTRAL = { intermediate_size: 14336, num_key_value_heads: 8, max_position_embeddings: 131072 };

export const mistral: Family = decoder(
  { classes: /^Mistral/, defaults: { ...MISTRAL, sliding_window: 4096 } },
  (config) => ({ sliding: { window: windowOf(config) } }),
);

export const mixtral: Family = decoder(
  {
    classes: /^Mixtral/,
    defaults: { ...MISTRAL, rms_norm_eps: 1e-5, rope_theta: 1e6, num_local_experts: 8, num_experts_per_tok: 2 },
    synonyms: { num_local_experts: "num_experts" },
    renames: [[/\.block_sparse_moe\./, ".mlp."]],
    renamesFactors: true,
    spellings: [
      [/(\.experts\.\d+)\.gate_proj\./, "$1.w1."],
      [/(\.experts\.\d+)\.down_proj\./, "$1.w2."],
      [/(\.experts\.\d+)\.up_proj\./, "$1.w3."],
    ],
  },
  (config) => ({
    sliding: { window: windowOf(config) },
    feedForward: () => experts(config, "intermediate_size", true),
  }),
);

export const phi3: Family = decoder(
  {
    classes: /^Phi3/,
    defaults: {
      vocab_size: 32064,
      hidden_size: 3072,
      intermediate_size: 8192,
      max_position_embeddings: 4096,
      original_max_position_embeddings: 4096,
      partial_rotary_factor: 1,
      rms_norm_eps: 1e-5,
      pad_token_id: 32000,
    },
  },
  (config) => ({
    isFused: true,
    sliding: { window: windowOf(config) },
    rope: { share: config.get("partial_rotary_factor", Positive), kinds: { su: "longrope", yarn: "longrope" } },
    feedForward: () => plainFeedForward(config, { layers: ["gate_up_proj", "down_proj"] }),
  }),
);

const QWEN = {
  vocab_size: 151936,
  intermediate_size: 22016,
  num_key_value_heads: 32,
  max_position_embeddings: 32768,
  sliding_window: 4096,
  max_window_layers: 28,
};

function qwenSliding(config: Config): Sliding {
  const [window, first] = [config.optional("sliding_window", Natural), config.get("max_window_layers", Natural)];
  const isOn = config.flag("use_sliding_window") && window !== undefined;
  return { window: isOn ? windowOf(config) : undefined, at: (layer) => layer >= first };
}

export const qwen2: Family = decoder(
  { classes: /^Qwen2/, otherPrefixes, defaults: QWEN, ignored: ["attention_bias"] },
  (config) => ({
    bias: { input: true, output: false },
    sliding: qwenSliding(config),
  }),
);

export const qwen3: Family = decoder(
  { classes: /^Qwen3/, otherPrefixes, defaults: { ...QWEN, head_dim: 128 } },
  (config) => ({
    bias: attentionBias(config),
    normsHeads: true,
    sliding: qwenSliding(config),
  }),
);

export const qwen3Moe: Family = decoder(
  {
    classes: /^Qwen3Moe/,
    otherPrefixes,
    defaults: {
      ...QWEN,
      hidden_size: 2048,
      intermediate_size: 6144,
      num_hidden_layers: 24,
      num_key_value_heads: 4,
      moe_intermediate_size: 768,
      num_local_experts: 128,
      num_experts_per_tok: 8,
      decoder_sparse_step: 1,
    },
    synonyms: { num_local_experts: "num_experts" },
  },
  (config) => {
    const plain = plainFeedForward(config);
    const sparse = experts(config, "moe_intermediate_size", config.flag("norm_topk_prob"));
    const plainLayers = config.optional("mlp_only_layers", t.array(Natural)) ?? [];
    const step = config.size("decoder_sparse_step");
    return {
      bias: attentionBias(config),
      normsHeads: true,
      sliding: { window: qwenSliding(config).window },
      feedForward: (layer) => ((layer + 1) % step === 0 && !plainLayers.includes(layer) ? sparse : plain),
    };
  },
);

const GEMMA = {
  hidden_size: 2304,
  intermediate_size: 9216,
  num_hidden_layers: 26,
  num_attention_heads: 8,
  num_key_value_heads: 4,
  head_dim: 256,
  hidden_activation: "gelu_pytorch_tanh",
  query_pre_attn_scalar: 256,
  sliding_window: 4096,
  pad_token_id: 0,
  tie_word_embeddings: true,
};

/** Every `period`th layer has full attention. */
const gemma = (config: Config, period: number): Departures => ({
  isGemma: true,
  bias: attentionBias(config),
  scoreWidth: config.get("query_pre_attn_scalar", Positive),
  logitCap: config.optional("final_logit_softcapping", Positive),
  sliding: { window: config.size("sliding_window"), at: (layer) => (layer + 1) % period !== 0 },
  feedForward: () => plainFeedForward(config, {}, "hidden_activation"),
});

export const gemma2: Family = decoder(
  {
    classes: /^Gemma2/,
    defaults: {
      ...GEMMA,
      vocab_size: 256000,
      max_position_embeddings: 8192,
      attn_logit_softcapping: 50,
      final_logit_softcapping: 30,
    },
    ignored: ["hidden_act", "sliding_window_size"],
  },
  (config) => ({ ...gemma(config, 2), scoreCap: config.optional("attn_logit_softcapping", Positive) }),
);

/** Version 5 nests `rope_parameters` by the type of layer. Version 4's `rope_scaling` is for full attention alone. */
function gemma3Ropes(config: Config): Pick<Departures, "rope" | "slidingRope"> {
  const nested = config.optional("rope_parameters", ByLayerType);
  const full: Fields = { ...nested?.full_attention, ...config.fieldsOf("rope_scaling") };
  if (!nested && full.rope_type === undefined && (full.type ?? "default") !== "default") {
    config.refuse(
      "rope_scaling",
      'names its kind as "type", which transformers ignores for Gemma 3. Call it "rope_type".',
    );
  }
  return {
    rope: { parameters: full, isNested: true },
    slidingRope: {
      parameters: nested?.sliding_attention ?? {},
      isNested: true,
      theta: config.get("rope_local_base_freq", Positive),
    },
  };
}

export const gemma3: Family = decoder(
  {
    classes: /^Gemma3(Text)?/,
    defaults: {
      ...GEMMA,
      vocab_size: 262208,
      max_position_embeddings: 131072,
      rope_theta: 1e6,
      rope_local_base_freq: 10000,
      sliding_window_pattern: 6,
    },
    ignored: ["hidden_act", "original_max_position_embeddings"],
  },
  (config) => ({
    ...gemma(config, config.size("sliding_window_pattern")),
    ...gemma3Ropes(config),
    normsHeads: true,
    looksAhead: config.flag("use_bidirectional_attention"),
  }),
);
