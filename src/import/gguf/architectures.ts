/** Each of llama.cpp's architectures as a family and the config under which that family computes the same. */
import * as t from "io-ts";
import { Natural } from "../../base/codecs.js";
import { layerCountOf } from "../../networks/blocks/core.js";
import { type Config, type Fields, Positive, Size } from "../../networks/config.js";
import { gpt2, gptNeox } from "../../networks/families/gpt.js";
import { gemma2, gemma3, llama, mixtral, phi3, qwen2, qwen3, qwen3Moe } from "../../networks/families/llama.js";
import type { Family } from "../../networks/family.js";
import { indices } from "../../program/shape.js";
import type { Rotary } from "./rope.js";

/** What an architecture is described from. */
export interface Header {
  /** The keys under the architecture's own name. */
  keys: Config;
  holds(tensor: string): boolean;
  /** For heads of this width. */
  rotary(width: number): Rotary;
}

/** How the converter changed the tensors. */
export type Layout = "plain" | "interleaved" | "gemma" | "conv1d" | "neox";

export interface Description {
  family: Family;
  layout: Layout;
  fields: Fields;
}

function headWidthOf(keys: Config): number {
  const even = Math.floor(keys.size("embedding_length") / keys.size("attention.head_count"));
  const [key, value] = ["key", "value"].map((side) => keys.optional(`attention.${side}_length`, Size) ?? even);
  return key === value && key! > 0 ? key! : keys.refuse("attention.value_length", "must equal the keys' length.");
}

const sizesOf = (keys: Config): Fields => ({
  hidden_size: keys.size("embedding_length"),
  num_hidden_layers: layerCountOf(keys, "block_count"),
  num_attention_heads: keys.size("attention.head_count"),
  max_position_embeddings: keys.size("context_length"),
  intermediate_size: keys.size("feed_forward_length"),
});

/** Unless `isPartial`, all of a head turns. */
function decoderFields({ keys, rotary }: Header, isPartial = false): Fields {
  const width = headWidthOf(keys);
  const { span, parameters } = rotary(width);
  if (!isPartial) keys.demand("rope.dimension_count", width);
  return {
    ...sizesOf(keys),
    head_dim: width,
    num_key_value_heads: keys.optional("attention.head_count_kv", Size) ?? keys.size("attention.head_count"),
    rms_norm_eps: keys.get("attention.layer_norm_rms_epsilon", Positive),
    sliding_window: null,
    rope_parameters: parameters,
    // The half keeps the share from rounding down to fewer coordinates.
    ...(span < width && { partial_rotary_factor: (span + 0.5) / width }),
  };
}

const expertsOf = (keys: Config): Fields => ({
  num_local_experts: keys.size("expert_count"),
  num_experts_per_tok: keys.size("expert_used_count"),
});

function llamaOf(header: Header): Description {
  const { keys, holds } = header;
  const fields = {
    ...decoderFields(header),
    attention_bias: holds("blk.0.attn_q.bias"),
    mlp_bias: holds("blk.0.ffn_up.bias"),
  };
  if (keys.optional("expert_count", Natural))
    return { family: mixtral, layout: "interleaved", fields: { ...fields, ...expertsOf(keys) } };
  keys.demand("expert_used_count", 0);
  return { family: llama, layout: "interleaved", fields };
}

/** llama.cpp takes a model of `largest` layers for the 27B one, which scales its scores otherwise. */
function gemmaFields(header: Header, period: number, largest: number): Fields {
  const { keys } = header;
  const [fields, layers] = [decoderFields(header), layerCountOf(keys, "block_count")];
  const pattern = keys.optional("attention.sliding_window_pattern", t.union([Size, t.array(t.boolean)])) ?? period;
  const slides = Array.isArray(pattern) ? pattern : indices(layers).map((layer) => (layer + 1) % pattern !== 0);
  return {
    ...fields,
    query_pre_attn_scalar:
      layers === largest
        ? Math.floor(keys.size("embedding_length") / keys.size("attention.head_count"))
        : fields.head_dim,
    layer_types: slides.map((isSliding) => (isSliding ? "sliding_attention" : "full_attention")),
  };
}

function gemma2Of(header: Header): Description {
  const { keys } = header;
  keys.demand("rope.freq_base_swa", keys.optional("rope.freq_base", Positive) ?? 10000);
  const own = {
    sliding_window: keys.optional("attention.sliding_window", Size),
    attn_logit_softcapping: keys.optional("attn_logit_softcapping", Positive),
    final_logit_softcapping: keys.optional("final_logit_softcapping", Positive),
  };
  return { family: gemma2, layout: "gemma", fields: { ...gemmaFields(header, 2, 46), ...own } };
}

function gemma3Of(header: Header): Description {
  const { keys } = header;
  const fields = gemmaFields(header, 6, 62);
  const own = {
    sliding_window: keys.size("attention.sliding_window"),
    final_logit_softcapping: keys.optional("final_logit_softcapping", t.number) || null,
    rope_parameters: { full_attention: fields.rope_parameters },
    rope_local_base_freq: keys.optional("rope.freq_base_swa", Positive),
  };
  return { family: gemma3, layout: "gemma", fields: { ...fields, ...own } };
}

/** llama.cpp reads Phi-3's sliding window, and turns it off. */
function phi3Of(header: Header): Description {
  header.keys.optional("attention.sliding_window", Natural);
  const original_max_position_embeddings = header.keys.size("context_length");
  return {
    family: phi3,
    layout: "plain",
    fields: { ...decoderFields(header, true), original_max_position_embeddings },
  };
}

function qwen3MoeOf(header: Header): Description {
  const own = { moe_intermediate_size: header.keys.size("expert_feed_forward_length"), norm_topk_prob: true };
  return { family: qwen3Moe, layout: "plain", fields: { ...decoderFields(header), ...expertsOf(header.keys), ...own } };
}

function gptFields(keys: Config): Fields {
  keys.demand("attention.head_count_kv", keys.size("attention.head_count"));
  const epsilon = keys.get("attention.layer_norm_epsilon", Positive);
  return {
    ...sizesOf(keys),
    layer_norm_eps: epsilon,
    layer_norm_epsilon: epsilon,
    n_inner: keys.size("feed_forward_length"),
  };
}

/** ggml's GELU is the one with tanh. */
function neoxOf({ keys, rotary }: Header): Description {
  const width = headWidthOf(keys);
  const { span, parameters } = rotary(width);
  const own = {
    hidden_act: "gelu_new",
    use_parallel_residual: keys.get("use_parallel_residual", t.boolean),
    rope_parameters: parameters,
    rotary_pct: (span + 0.5) / width,
  };
  return { family: gptNeox, layout: "neox", fields: { ...gptFields(keys), ...own } };
}

/** By `general.architecture`. Mistral and Mixtral are stored as `llama`. */
export const ARCHITECTURES: ReadonlyMap<string, (header: Header) => Description> = new Map<
  string,
  (header: Header) => Description
>([
  ["gemma2", gemma2Of],
  ["gemma3", gemma3Of],
  ["gpt2", ({ keys }) => ({ family: gpt2, layout: "conv1d", fields: gptFields(keys) })],
  ["gptneox", neoxOf],
  ["llama", llamaOf],
  ["phi3", phi3Of],
  ["qwen2", (header) => ({ family: qwen2, layout: "plain", fields: decoderFields(header) })],
  ["qwen3", (header) => ({ family: qwen3, layout: "plain", fields: decoderFields(header) })],
  ["qwen3moe", qwen3MoeOf],
]);
