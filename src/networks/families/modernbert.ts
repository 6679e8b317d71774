/** ModernBERT: norms first, rotary positions, a gated MLP, and local attention in most layers. */

import { oneOf } from "../../base/codecs.js";
import { activation } from "../blocks/activations.js";
import { evenHeads, fused, type MultiHead, multiHead } from "../blocks/attention.js";
import { type Block, dense, identity, layerNorm, layers, residual, sequence } from "../blocks/core.js";
import { embedTokens } from "../blocks/embeddings.js";
import { gatedMlp } from "../blocks/feed-forward.js";
import * as heads from "../blocks/heads.js";
import { nearby } from "../blocks/masks.js";
import { POOLINGS } from "../blocks/pooling.js";
import { ByLayerType, rotationOf } from "../blocks/rope.js";
import { type Config, Positive } from "../config.js";
import { words } from "../config-keys.js";
import type { Encoded, Family, Network } from "../family.js";
import { slidingLayers } from "./decoder.js";

const norm = (config: Config, path: string): Block =>
  layerNorm(path, config.get("norm_eps", Positive), config.flag("norm_bias"));

function encode(model: Network): Encoded {
  const { config, inputs, body } = model;
  const { input, hidden } = embedTokens(model);
  const [shape, mask, bias] = [evenHeads(config), inputs.mask(input), config.flag("attention_bias")];
  inputs.ignore("token_type_ids");
  config.demand("rope_scaling");
  config.demand("position_embedding_type", "absolute", "rope", "sans_pos");
  const rope = (type: string, key: string): MultiHead["rotation"] => {
    const parameters = config.optional("rope_parameters", ByLayerType)?.[type] ?? {};
    return rotationOf(input, config, {
      width: shape.width,
      parameters,
      theta: config.get(key, Positive),
      isNested: true,
    });
  };
  const [window, period] = [config.size("local_attention"), config.size("global_attn_every_n_layers")];
  const slides = slidingLayers(config, { window, at: (layer) => layer % period !== 0 });
  const attention = { heads: shape, project: fused("Wqkv", { bias }), output: dense("Wo", hidden.dim(-1), { bias }) };
  const global = { ...attention, mask, rotation: rope("full_attention", "global_rope_theta") };
  const local = {
    ...attention,
    mask: nearby(mask, Math.floor(window / 2)),
    rotation: rope("sliding_attention", "local_rope_theta"),
  };
  const feedForward = gatedMlp({
    layers: ["Wi", "Wo"],
    width: config.size("intermediate_size"),
    activate: activation(config, "hidden_activation"),
    bias: config.flag("mlp_bias"),
  });
  const stack = layers(config, "layers", (layer) =>
    sequence(
      residual(layer === 0 ? identity : norm(config, "attn_norm"), multiHead("attn", slides[layer] ? local : global)),
      residual(norm(config, "mlp_norm"), feedForward),
    ),
  );
  return { input, hidden: sequence(norm(config, "embeddings.norm"), stack, norm(config, "final_norm"))(body, hidden) };
}

/** Every head starts with this. */
const prediction = ({ config }: Network): Block =>
  sequence(
    dense("head.dense", config.size("hidden_size"), { bias: config.flag("classifier_bias") }),
    activation(config, "classifier_activation"),
    norm(config, "head.norm"),
  );

export const modernbert: Family = {
  classes: /^ModernBert/,
  prefix: "model",
  defaults: {
    vocab_size: 50368,
    hidden_size: 768,
    intermediate_size: 1152,
    num_hidden_layers: 22,
    num_attention_heads: 12,
    hidden_activation: "gelu",
    max_position_embeddings: 8192,
    norm_eps: 1e-5,
    local_attention: 128,
    global_attn_every_n_layers: 3,
    global_rope_theta: 160000,
    local_rope_theta: 10000,
    decoder_bias: true,
    classifier_pooling: "cls",
    classifier_activation: "gelu",
    tie_word_embeddings: true,
  },
  ignored: words(`
    classifier_activation classifier_bias classifier_pooling decoder_bias initializer_cutoff_factor layer_norm_eps
    reference_compile repad_logits_with_grad sparse_pred_ignore_index sparse_prediction`),
  vocabulary: { embedding: "embeddings.tok_embeddings", output: "decoder" },
  unused: () => [
    [/^(head\.(dense|norm)|decoder)\.(weight|bias)$/, "it belongs to a head that this class doesn't have"],
  ],
  encode,
  heads: {
    bare: heads.bare,
    maskedLm: heads.after(
      prediction,
      heads.languageModel((model) => heads.toVocabulary(model, { bias: model.config.flag("decoder_bias") })),
    ),
    classifier: heads.classifier((model, ids) => {
      const isMean = model.config.get("classifier_pooling", oneOf("cls", "mean")) === "mean";
      const pool: Block = isMean ? (_, x) => POOLINGS.mean(x, model.inputs.mask(ids)) : heads.firstToken;
      return sequence(pool, prediction(model), heads.toLabels(model, "classifier"));
    }),
    tagger: heads.after(prediction, heads.tagger("classifier")),
    answers: heads.after(prediction, heads.answersAt("classifier")),
  },
};
