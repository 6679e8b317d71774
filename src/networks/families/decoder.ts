/** The decoder that Llama and its kin share: RMS norm, rotary positions, grouped keys and a gated MLP. */
import * as t from "io-ts";
import { oneOf } from "../../base/codecs.js";
import { softCap } from "../../layers/attention.js";
import { indices } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import { activation } from "../blocks/activations.js";
import { fused, type Heads, type MultiHead, multiHead, separate } from "../blocks/attention.js";
import { type Block, dense, layerCountOf, layers, residual, rmsNorm, sequence } from "../blocks/core.js";
import { embedTokens } from "../blocks/embeddings.js";
import { type GatedFeedForward, gatedMlp } from "../blocks/feed-forward.js";
import * as heads from "../blocks/heads.js";
import { lookingBack, nearby } from "../blocks/masks.js";
import { type RopeTable, rotationOf } from "../blocks/rope.js";
import { type Config, Positive, Size } from "../config.js";
import type { Encoded, Family, Network } from "../family.js";

export interface Sliding {
  /** How many keys a query sees. Absent if no layer slides. */
  window?: number;
  /** Which layers slide, where the config has no `layer_types`. Without it they all do. */
  at?(layer: number): boolean;
}

/** How a family departs from Llama. */
export interface Departures {
  /** Which of attention's layers have a bias. */
  bias?: { input: boolean; output: boolean };
  isFused?: boolean;
  normsHeads?: boolean;
  /** Gemma's ways: scaled embeddings, gains of 1 + w, and a norm after attention and the MLP as well as before. */
  isGemma?: boolean;
  looksAhead?: boolean;
  /** Scores are divided by the root of this, and by default of the head's width. */
  scoreWidth?: number;
  scoreCap?: number;
  logitCap?: number;
  sliding?: Sliding;
  /** For the layers with full attention, and for those that slide if they differ. */
  rope?: Omit<RopeTable, "width">;
  slidingRope?: Omit<RopeTable, "width">;
  feedForward?(layer: number): Block;
}

export const plainFeedForward = (
  config: Config,
  more: Pick<GatedFeedForward, "bias" | "layers"> = {},
  key?: string,
): Block =>
  gatedMlp({ width: config.size("intermediate_size"), activate: activation(config, key), bias: false, ...more });

function groupedHeads(config: Config): Heads {
  const queries = config.size("num_attention_heads");
  const keys = config.optional("num_key_value_heads", Size) ?? queries;
  if (queries % keys !== 0) config.refuse("num_key_value_heads", `is ${keys}, which doesn't divide ${queries} heads.`);
  return {
    queries,
    keys,
    width: config.optional("head_dim", Size) ?? Math.floor(config.size("hidden_size") / queries),
  };
}

const LayerTypes = t.array(oneOf("full_attention", "sliding_attention"));

/** Whether each layer slides. Where transformers ignores `layer_types`, the key must agree with what it does instead. */
export function slidingLayers(config: Config, { window, at }: Sliding): boolean[] {
  const usual = indices(layerCountOf(config)).map((layer) => window !== undefined && (at?.(layer) ?? true));
  const types = config.optional("layer_types", t.UnknownArray);
  if (!types) return usual;
  if (!LayerTypes.is(types)) config.refuse("layer_types", "names a layer other than full or sliding attention.");
  if (types.length !== usual.length) config.refuse("layer_types", `has ${types.length} layers, not ${usual.length}.`);
  const given = types.map((type) => type === "sliding_attention");
  const isAllowed = at && window !== undefined;
  if (isAllowed || given.every((slides, layer) => slides === usual[layer])) return given;
  return config.refuse("layer_types", "doesn't agree with sliding_window, as this family reads it.");
}

type Positional = Pick<MultiHead, "mask" | "rotation">;

/** What a layer knows of positions: with full attention, and with a sliding window. */
function positional(
  { config, inputs, root }: Network,
  ids: Tensor,
  width: number,
  table: Departures,
): [Positional, Positional] {
  const { looksAhead, sliding: { window } = {}, rope, slidingRope } = table;
  const mask = looksAhead ? inputs.mask(ids) : lookingBack(ids);
  const full = { mask, rotation: rotationOf(ids, config, { width, divisors: root.weights.rotaryDivisors, ...rope }) };
  if (window === undefined) return [full, full];
  const rotation = slidingRope ? rotationOf(ids, config, { width, ...slidingRope }) : full.rotation;
  return [full, { rotation, mask: looksAhead ? nearby(mask, Math.floor(window / 2)) : lookingBack(ids, window) }];
}

function encode(model: Network, table: Departures): Encoded {
  const { config, body } = model;
  const { bias, isFused, isGemma, scoreWidth, feedForward = (): Block => plainFeedForward(config) } = table;
  const { input, hidden } = embedTokens(model);
  const norm = (path: string): Block => rmsNorm(path, config.get("rms_norm_eps", Positive), isGemma ? 1 : 0);
  const inputBias = { bias: bias?.input ?? false };
  const attention: MultiHead = {
    heads: groupedHeads(config),
    project: isFused ? fused("qkv_proj", inputBias) : separate(["q_proj", "k_proj", "v_proj"], inputBias),
    norms: table.normsHeads ? [norm("q_norm"), norm("k_norm")] : undefined,
    scale: scoreWidth && input.builder.lift(scoreWidth).rsqrt(),
    cap: table.scoreCap,
    output: dense("o_proj", hidden.dim(-1), { bias: bias?.output ?? false }),
  };
  const [full, local] = positional(model, input, attention.heads.width, table);
  const slides = slidingLayers(config, table.sliding ?? {});
  const stack = layers(config, "layers", (layer) => {
    const attend = multiHead("self_attn", { ...attention, ...(slides[layer] ? local : full) });
    const [before, between] = [norm("input_layernorm"), norm("post_attention_layernorm")];
    if (!isGemma) return sequence(residual(before, attend), residual(between, feedForward(layer)));
    return sequence(
      residual(before, attend, between),
      residual(norm("pre_feedforward_layernorm"), feedForward(layer), norm("post_feedforward_layernorm")),
    );
  });
  const embedded = hidden.mul(isGemma ? Math.fround(Math.sqrt(hidden.dim(-1))) : 1);
  return { input, hidden: sequence(stack, norm("norm"))(body, embedded), isCausal: !table.looksAhead };
}

const DEFAULTS = {
  vocab_size: 32000,
  hidden_size: 4096,
  intermediate_size: 11008,
  num_hidden_layers: 32,
  num_attention_heads: 32,
  hidden_act: "silu",
  max_position_embeddings: 2048,
  rms_norm_eps: 1e-6,
  rope_theta: 10000,
  token_classification_bias: true,
};

type Table = Pick<
  Family,
  "classes" | "defaults" | "synonyms" | "otherPrefixes" | "renames" | "renamesFactors" | "spellings" | "ignored"
>;

/** A family from its defaults, over Llama's, and its departures. */
export function decoder(table: Table, departures: (config: Config) => Departures): Family {
  const logits = (model: Network): Block => {
    const { logitCap } = departures(model.config);
    return sequence(heads.toVocabulary(model, { bias: false }), (_, x) => (logitCap ? softCap(x, logitCap) : x));
  };
  return {
    ...table,
    defaults: { ...DEFAULTS, ...table.defaults },
    ignored: ["is_decoder", ...(table.ignored ?? [])],
    prefix: "model",
    vocabulary: { embedding: "embed_tokens", output: "lm_head" },
    encode: (model) => encode(model, departures(model.config)),
    heads: {
      bare: heads.bare,
      causalLm: heads.languageModel(logits),
      classifier: heads.lastTokenClassifier,
      tagger: heads.tagger("score"),
      answers: heads.answers,
    },
  };
}
