import { activation, gate } from "../blocks/activations.js";
import { evenHeads, multiHead, separate } from "../blocks/attention.js";
import { dense, layerNorm, layers, residual, sequence } from "../blocks/core.js";
import { embedTokens } from "../blocks/embeddings.js";
import { mlp } from "../blocks/feed-forward.js";
import * as heads from "../blocks/heads.js";
import type { Family } from "../family.js";

const EPSILON = 1e-12;

export const distilbert: Family = {
  classes: /^DistilBert/,
  prefix: "distilbert",
  defaults: {
    vocab_size: 30522,
    hidden_size: 768,
    num_hidden_layers: 6,
    num_attention_heads: 12,
    hidden_dim: 3072,
    activation: "gelu",
    max_position_embeddings: 512,
    tie_word_embeddings: true,
  },
  synonyms: { hidden_size: "dim", num_hidden_layers: "n_layers", num_attention_heads: "n_heads" },
  ignored: ["hidden_act", "intermediate_size"],
  vocabulary: { embedding: "embeddings.word_embeddings", output: "vocab_projector" },
  encode(model) {
    const { config, inputs, body } = model;
    const { input, hidden } = embedTokens(model, "embeddings.position_embeddings");
    const attention = multiHead("attention", {
      heads: evenHeads(config),
      project: separate(["q_lin", "k_lin", "v_lin"]),
      mask: inputs.mask(input),
      output: dense("out_lin", hidden.dim(-1)),
    });
    const feedForward = { width: config.size("hidden_dim"), activate: activation(config, "activation") };
    const layer = sequence(
      residual(attention),
      layerNorm("sa_layer_norm", EPSILON),
      residual(mlp("ffn", ["lin1", "lin2"], feedForward)),
      layerNorm("output_layer_norm", EPSILON),
    );
    const stack = layers(config, "transformer.layer", () => layer);
    return { input, hidden: sequence(layerNorm("embeddings.LayerNorm", EPSILON), stack)(body, hidden) };
  },
  heads: {
    bare: heads.bare,
    maskedLm: heads.languageModel((model) =>
      sequence(
        dense("vocab_transform", model.config.size("hidden_size")),
        activation(model.config, "activation"),
        layerNorm("vocab_layer_norm", EPSILON),
        heads.toVocabulary(model),
      ),
    ),
    classifier: heads.classifier((model) =>
      sequence(
        heads.firstToken,
        dense("pre_classifier", model.config.size("hidden_size")),
        gate("relu"),
        heads.toLabels(model, "classifier"),
      ),
    ),
    tagger: heads.tagger("classifier"),
    answers: heads.answers,
  },
};
