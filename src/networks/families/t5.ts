/** T5 and Flan-T5: RMS norm first, no biases, unscaled scores, and a relative bias that a stack's layers share. */
import * as t from "io-ts";
import type { Tensor } from "../../program/tensor.js";
import { activationNamed } from "../blocks/activations.js";
import { type MultiHead, multiHead, separate } from "../blocks/attention.js";
import {
  type Block,
  dense,
  LayerCount,
  layerCountOf,
  layers,
  residual,
  rmsNorm,
  sequence,
  within,
} from "../blocks/core.js";
import { gatedMlp, mlp } from "../blocks/feed-forward.js";
import * as heads from "../blocks/heads.js";
import { lookingBack } from "../blocks/masks.js";
import { relativeBias } from "../blocks/relative.js";
import { endOfTextClassifier, shiftedRight, tokenVectors } from "../blocks/seq2seq.js";
import { type Config, Positive, Size, sizeUpTo } from "../config.js";
import type { Encoded, Family, HeadKind, Network } from "../family.js";

const hasDecoder = (kind: HeadKind): boolean => kind !== "encoder" && kind !== "tagger";

/** transformers derives two settings from `feed_forward_proj`, and a config may then override them. */
function feedForward(config: Config): Block {
  const kind = config.get("feed_forward_proj", t.string);
  const name =
    config.optional("dense_act_fn", t.string) ?? (kind === "gated-gelu" ? "gelu_new" : kind.replace(/^gated-/, ""));
  const table = {
    width: config.size("d_ff"),
    activate: activationNamed(config, "feed_forward_proj", name),
    bias: false,
  };
  return (config.optional("is_gated_act", t.boolean) ?? kind.startsWith("gated-"))
    ? gatedMlp({ path: "DenseReluDense", layers: ["wi_0", "wi_1", "wo"], ...table })
    : mlp("DenseReluDense", ["wi", "wo"], table);
}

/** With a `memory` it is the decoder. `mask` is that of the encoder's text. */
function stack({ config, body }: Network, ids: Tensor, mask: Tensor, memory?: Tensor): Tensor {
  const module = body.at(memory ? "decoder" : "encoder");
  const count = config.size("num_heads");
  const norm = (path: string): Block => rmsNorm(path, config.get("layer_norm_epsilon", Positive));
  const attend = (path: string, options: Pick<MultiHead, "mask" | "bias">, source?: Tensor): Block =>
    multiHead(path, {
      heads: { queries: count, keys: count, width: config.size("d_kv") },
      project: separate(["q", "k", "v"], { bias: false, memory: source }),
      scale: 1,
      output: dense("o", config.size("d_model"), { bias: false }),
      ...options,
    });
  const [buckets, reach] = [
    config.get("relative_attention_num_buckets", sizeUpTo(1024)),
    config.size("relative_attention_max_distance"),
  ];
  if (buckets < 4 || 2 * reach <= buckets)
    config.refuse("relative_attention_num_buckets", "must be at least 4, and below twice the greatest distance.");
  const table = module.at("block.0.layer.0.SelfAttention.relative_attention_bias");
  const bias = relativeBias(table, ids, { heads: count, buckets, reach, isCausal: memory !== undefined });
  const sublayers = [
    attend("SelfAttention", { bias, mask: memory ? lookingBack(ids) : mask }),
    ...(memory ? [attend("EncDecAttention", { mask }, memory)] : []),
    feedForward(config),
  ];
  const layer = sequence(
    ...sublayers.map((block, index) => within(`layer.${index}`, residual(norm("layer_norm"), block))),
  );
  const depth = (memory && config.optional("num_decoder_layers", LayerCount)) ?? layerCountOf(config, "num_layers");
  return sequence(
    tokenVectors(config),
    layers(config, "block", () => layer, depth),
    norm("final_layer_norm"),
  )(module, ids);
}

function encode(model: Network): Encoded {
  const { config, inputs, kind } = model;
  const [vocabulary, usual] = [config.size("vocab_size"), config.optional("n_positions", Size) ?? 512];
  config.demand("is_decoder", false);
  const input = inputs.ids(vocabulary, usual, false);
  const mask = inputs.mask(input);
  const memory = stack(model, input, mask);
  if (!hasDecoder(kind)) return { input, hidden: memory };
  const readsOwnText = kind === "classifier" || kind === "answers";
  const ids = readsOwnText ? shiftedRight(config, input) : inputs.ids(vocabulary, usual, false, "decoder_input_ids");
  return { input, hidden: stack(model, ids, mask, memory) };
}

/** The first T5 scales its output down, since its head is its embedding. Later ones have a head of their own. */
const isScaled = (config: Config): boolean =>
  config.optional("scale_decoder_outputs", t.boolean) ?? config.optional("tie_word_embeddings", t.boolean) !== false;

export const t5: Family = {
  classes: /^T5/,
  prefix: "transformer",
  unprefixed: ["encoder", "seq2seqLm", "answers"],
  defaults: {
    vocab_size: 32128,
    d_model: 512,
    d_kv: 64,
    d_ff: 2048,
    num_layers: 6,
    num_heads: 8,
    relative_attention_num_buckets: 32,
    relative_attention_max_distance: 128,
    layer_norm_epsilon: 1e-6,
    feed_forward_proj: "relu",
    eos_token_id: 1,
  },
  synonyms: {
    d_model: "hidden_size",
    num_heads: "num_attention_heads",
    num_layers: "num_hidden_layers",
    d_kv: "head_dim",
  },
  ignored: ["is_encoder_decoder", "num_decoder_layers", "scale_decoder_outputs"],
  vocabulary: { embedding: "shared", output: "lm_head" },
  // transformers 5 ties them whatever the config says, and keeps apart a head that is stored with other values.
  ties: ({ config, kind }, body, hasFiles) => [
    [
      `${body}shared.weight`,
      `${body}encoder.embed_tokens.weight`,
      ...(hasDecoder(kind) ? [`${body}decoder.embed_tokens.weight`] : []),
      ...(kind === "seq2seqLm" && (hasFiles || isScaled(config)) ? ["lm_head.weight"] : []),
    ],
  ],
  unused: (kind) => [
    [
      /^decoder\.block\.0\.layer\.1\.EncDecAttention\.relative_attention_bias\./,
      "cross-attention has no position bias",
    ],
    ...(hasDecoder(kind) ? [] : [[/^decoder\./, "this class has no decoder"] as const]),
  ],
  encode,
  heads: {
    bare: heads.bare,
    encoder: heads.bare,
    seq2seqLm: heads.languageModel((model) =>
      sequence(
        (_, x) => (isScaled(model.config) ? x.mul(x.builder.lift(x.dim(-1)).rsqrt()) : x),
        heads.toVocabulary(model, { bias: false }),
      ),
    ),
    classifier: endOfTextClassifier(),
    tagger: heads.tagger("classifier"),
    answers: heads.answers,
  },
};
