/** BERT, and RoBERTa, which numbers positions differently and has heads of its own. */

import { Natural } from "../../base/codecs.js";
import type { Tensor } from "../../program/tensor.js";
import { activation, gate } from "../blocks/activations.js";
import { evenHeads, multiHead, separate } from "../blocks/attention.js";
import { type Block, dense, layerNorm, layers, residual, sequence } from "../blocks/core.js";
import { positionsAfter } from "../blocks/embeddings.js";
import { mlp } from "../blocks/feed-forward.js";
import * as heads from "../blocks/heads.js";
import { lookingBack } from "../blocks/masks.js";
import { type Config, Positive } from "../config.js";
import type { Encoded, Family, Head, Network } from "../family.js";

export const norm = (config: Config, path: string): Block => layerNorm(path, config.get("layer_norm_eps", Positive));
export const square = (config: Config, path: string): Block => dense(path, config.size("hidden_size"));

/** `reserved` rows of the table of positions come before the first token's. */
function encode({ config, inputs, body }: Network, reserved: number, positionsOf: (ids: Tensor) => Tensor): Encoded {
  const [vocabulary, rows, types] = ["vocab_size", "max_position_embeddings", "type_vocab_size"].map((key) =>
    config.size(key),
  );
  if (rows! <= reserved) config.refuse("max_position_embeddings", "leaves no position after pad_token_id.");
  const ids = inputs.ids(vocabulary!, rows! - reserved, true);
  const mask = config.flag("is_decoder") ? lookingBack(ids) : inputs.mask(ids);
  const embed = (path: string, at: Tensor, count: number): Tensor =>
    body.at(`embeddings.${path}`).embed(at, count, config.size("hidden_size"));
  const embedded = ids.builder.compose("embeddings", body.nameOf("embeddings"), () => {
    const sum = embed("word_embeddings", ids, vocabulary!)
      .add(embed("token_type_embeddings", inputs.types(ids, types!), types!))
      .add(embed("position_embeddings", positionsOf(ids), rows!));
    return norm(config, "embeddings.LayerNorm")(body, sum);
  });
  const project = separate(["self.query", "self.key", "self.value"]);
  const feedForward = { width: config.size("intermediate_size"), activate: activation(config) };
  const layer = sequence(
    residual(
      multiHead("attention", { heads: evenHeads(config), project, mask, output: square(config, "output.dense") }),
    ),
    norm(config, "attention.output.LayerNorm"),
    residual(mlp("", ["intermediate.dense", "output.dense"], feedForward)),
    norm(config, "output.LayerNorm"),
  );
  return {
    input: ids,
    hidden: layers(config, "encoder.layer", () => layer)(body, embedded),
    isCausal: config.flag("is_decoder"),
  };
}

/** The pooler's tensors are under the body's prefix, even when a head at the root applies it. */
export const pooler =
  ({ config, body }: Network): Block =>
  (_, x) =>
    sequence(heads.firstToken, square(config, "pooler.dense"), gate("tanh"))(body, x);

export const bertWords = (model: Network): Block =>
  sequence(
    square(model.config, "cls.predictions.transform.dense"),
    activation(model.config),
    norm(model.config, "cls.predictions.transform.LayerNorm"),
    heads.toVocabulary(model),
  );

const pretraining: Head = (model, { hidden }) => {
  const isNext = sequence(pooler(model), dense("cls.seq_relationship", 2));
  return {
    outputs: [
      heads.scores("prediction_logits", bertWords(model)(model.root, hidden)),
      heads.scores("seq_relationship_logits", isNext(model.root, hidden)),
    ],
  };
};

export const bert: Family = {
  classes: /^Bert/,
  prefix: "bert",
  defaults: {
    vocab_size: 30522,
    hidden_size: 768,
    num_hidden_layers: 12,
    num_attention_heads: 12,
    intermediate_size: 3072,
    hidden_act: "gelu",
    max_position_embeddings: 512,
    type_vocab_size: 2,
    layer_norm_eps: 1e-12,
    tie_word_embeddings: true,
  },
  ignored: ["embedding_size"],
  vocabulary: {
    embedding: "embeddings.word_embeddings",
    output: "cls.predictions.decoder",
    bias: "cls.predictions.bias",
  },
  encode: (model) => encode(model, 0, (ids) => ids.builder.iota(ids.dim(1))),
  heads: {
    bare: heads.pooled(pooler),
    maskedLm: heads.languageModel(bertWords),
    causalLm: heads.languageModel(bertWords),
    pretraining,
    classifier: heads.classifier((model) => sequence(pooler(model), heads.toLabels(model, "classifier"))),
    tagger: heads.tagger("classifier"),
    answers: heads.answers,
  },
};

const robertaWords = heads.languageModel((model) =>
  sequence(
    square(model.config, "lm_head.dense"),
    gate("gelu"),
    norm(model.config, "lm_head.layer_norm"),
    heads.toVocabulary(model),
  ),
);

export const roberta: Family = {
  ...bert,
  classes: /^(XLMRoberta|Roberta|Camembert)/,
  prefix: "roberta",
  defaults: { ...bert.defaults, vocab_size: 50265, pad_token_id: 1 },
  vocabulary: { embedding: "embeddings.word_embeddings", output: "lm_head.decoder", bias: "lm_head.bias" },
  encode(model) {
    const padding = model.config.get("pad_token_id", Natural);
    return encode(model, padding + 1, (ids) => positionsAfter(padding, ids));
  },
  heads: {
    bare: heads.pooled(pooler),
    maskedLm: robertaWords,
    causalLm: robertaWords,
    classifier: heads.classifier((model) =>
      sequence(
        heads.firstToken,
        square(model.config, "classifier.dense"),
        gate("tanh"),
        heads.toLabels(model, "classifier.out_proj"),
      ),
    ),
    tagger: heads.tagger("classifier"),
    answers: heads.answers,
  },
};

export const multilingualRoberta: Family = { ...roberta, defaults: { ...roberta.defaults, vocab_size: 30522 } };
