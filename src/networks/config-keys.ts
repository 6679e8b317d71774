/** What to make of the keys that a family never asked for (docs/reference/huggingface.md, "Config keys"). */
import * as t from "io-ts";
import { Refusal } from "../base/errors.js";
import { listed, quoted } from "../base/wording.js";
import type { Config } from "./config.js";
import TRANSFORMERS from "./transformers-keys.json" with { type: "json" };

export const words = (text: string): string[] => text.trim().split(/\s+/);
const anyOf = (patterns: string): RegExp => new RegExp(words(patterns).join("|"), "i");

/** Records, and settings for training, generation, speed or other heads. None changes a forward pass in eval mode. */
const HARMLESS = new Set(
  words(`
    add_pooling_layer architectures forced_decoder_ids init_std attention_softmax_in_fp32 _name_or_path _num_labels _sliding_window_pattern _attn_implementation_autoset
    _attn_implementation _attn_implementation_internal _commit_hash auto_map bad_words_ids begin_suppress_tokens
    cache_implementation chunk_size_feed_forward custom_pipelines decoder_start_token_id directionality
    diversity_penalty do_sample early_stopping encoder_no_repeat_ngram_size encoder_stride
    exponential_decay_length_penalty finetuning_task gradient_checkpointing id2label initializer_range is_llama_config
    label2id length_penalty max_length max_new_tokens max_seq_len max_seq_length max_sequence_length min_length
    model_max_length model_type n_ctx n_special name_or_path no_repeat_ngram_size num_beam_groups num_beams num_labels
    num_return_sequences predict_special_tokens prefix pretraining_tp problem_type remove_invalid_values
    reorder_and_upcast_attn repetition_penalty router_aux_loss_coef router_jitter_noise sentence_transformers
    seq_length sinusoidal_pos_embds suppress_tokens task_specific_params temperature tf_legacy_loss tie_weights_
    tie_word_embeddings token_classification_bias tokenizer_class top_k top_p torchscript transformers.js_config
    transformers_weights typical_p use_bfloat16 use_cache
    output_attentions torch_dtype _auto_class base_model_tp_plan base_model_pp_plan ignore_keys_at_rope_validation
    cache_dir checkpoint initializer_factor optimizer repo_id revision scheduler trust_remote_code
  `),
);
const HARMLESS_SHAPES = anyOf(`
  ^(return|summary|pooler|sbert|unsloth)_ ^output_(attentions|hidden_states|past|scores|router_logits)$ dropout pdrop
  layerdrop flash_att _token(_ids?)?$ (^|_)(version|dtype)$ (^|_)loss(_|$) class_weight weight_decay
`);

/** The values at which a key changes nothing. Another implementation may be code that is fetched from the hub. */
const NEUTRAL = new Map<string, readonly unknown[]>([
  ["position_embedding_type", ["absolute"]],
  ["partial_rotary_factor", [1]],
  ["rope_scaling", []],
  ["per_layer_config", []],
  ["full_attn_mod", [1]],
  ["interpolate_factor", [1]],
  ["attn_implementation", words("eager sdpa flex_attention flash_attention_2 flash_attention_3")],
  ["experts_implementation", words("eager batched_mm grouped_mm")],
]);

/** A key that holds one of these words names some part of the computation. */
const COMPUTATION = anyOf(`
  (^|_)act(_|$) activation adapter alibi attention attn bias causal (^|_)(soft)?cap clamp clip compress
  configuration_files conv(_|$) decoder (^|_)dim embd embed encoder eps expert ffn fusion gate gating glu head hidden
  kernel (^|_)(qk|kv) layer logit lora mask mlp moe multipl mup norm parallel pool position proj quant recurr residual
  rope rotary rout scal shar shift sink softmax spars (^|_)tied?_ weight window
`);

/** Absent, switched off or empty. */
export const isOff = (value: unknown): boolean =>
  value === null || value === false || (typeof value === "object" && Object.keys(value).length === 0);

/** Refuses every key that nothing has asked for, unless `isHarmless` passes it. */
export function refuseUnasked(config: Config, isHarmless: (key: string, value: unknown) => boolean): void {
  const keys = config.unasked().flatMap(([key, value]) => (isHarmless(key, value) ? [] : [config.nameOf(key)]));
  if (keys.length === 0) return;
  throw new Refusal(
    keys.map((key) => ({
      code: "unsupported",
      message: `${quoted(config.file)} sets ${quoted(key)}, which may change the computation and is not supported here. If the model ignores it, remove it; otherwise export the model to ONNX.`,
      at: key,
    })),
  );
}

type Verdict = "harmless" | "never read" | "may matter";

function verdictOn(key: string, value: unknown, config: Config, isCausal: boolean): Verdict {
  const { ignored = [] } = config.conventions;
  const neutral = key === "is_causal" ? [isCausal || null] : NEUTRAL.get(key);
  if (neutral) return value === null || neutral.includes(value) ? "harmless" : "may matter";
  if (HARMLESS.has(key) || ignored.includes(key)) return "harmless";
  // A key is set as an attribute, so even an empty value replaces the class's own.
  if (words(TRANSFORMERS.attributes).includes(key)) return "may matter";
  if (isOff(value) || HARMLESS_SHAPES.test(key)) return "harmless";
  const families: Readonly<Record<string, string>> = TRANSFORMERS.families;
  const own = families[config.optional("model_type", t.string) ?? ""] ?? "";
  if (words(`${TRANSFORMERS.shared} ${own}`).includes(key)) return "may matter";
  if (key.startsWith("_")) return "harmless";
  return COMPUTATION.test(key) ? "may matter" : "never read";
}

function neverRead(config: Config, isCausal: boolean): string[] {
  const verdicts = new Map(config.unasked().map(([key, value]) => [key, verdictOn(key, value, config, isCausal)]));
  refuseUnasked(config, (key) => verdicts.get(key) !== "may matter");
  const own = [...verdicts].flatMap(([key, verdict]) => (verdict === "never read" ? [quoted(config.nameOf(key))] : []));
  return [...own, ...[...config.sections.values()].flatMap((section) => neverRead(section, false))];
}

/** Refuses the unread keys that may matter, and gives a note on those that transformers' source never names. */
export function reviewKeys(config: Config, isCausal = false): string | undefined {
  const unknown = neverRead(config, isCausal);
  if (unknown.length === 0) return undefined;
  return `Ignored in ${quoted(config.file)}, since transformers ${TRANSFORMERS.version} never reads them: ${listed(unknown)}.`;
}
