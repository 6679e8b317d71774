/** DeBERTa-v2 and v3: BERT's layers with disentangled attention, and states of 0 at padding in the embeddings. */

import { Natural, SafeInteger } from "../../base/codecs.js";
import { linear } from "../../layers/linear.js";
import { unsqueeze } from "../../layers/shaping.js";
import type { Tensor } from "../../program/tensor.js";
import { activation } from "../blocks/activations.js";
import { convolution, swapChannels } from "../blocks/convolution.js";
import { type Block, dense, identity, layers, residual, sequence, within } from "../blocks/core.js";
import { disentangledAttention, relativePositions } from "../blocks/disentangled.js";
import { mlp } from "../blocks/feed-forward.js";
import * as heads from "../blocks/heads.js";
import type { Encoded, Family, Network } from "../family.js";
import { bert, bertWords, norm, square } from "./bert.js";

function embeddings({ config, inputs, body }: Network, ids: Tensor): Tensor {
  const [width, types] = [config.size("hidden_size"), config.get("type_vocab_size", Natural)];
  config.demand("embedding_size", width);
  if (types === 0) inputs.ignore("token_type_ids");
  const embed = (path: string, at: Tensor, key: string): Tensor =>
    body.at(`embeddings.${path}`).embed(at, config.size(key), width);
  return ids.builder.compose("embeddings", body.nameOf("embeddings"), () => {
    const sum = embed("word_embeddings", ids, "vocab_size")
      .add(
        config.flag("position_biased_input")
          ? embed("position_embeddings", ids.builder.iota(ids.dim(1)), "max_position_embeddings")
          : 0,
      )
      .add(types > 0 ? embed("token_type_embeddings", inputs.types(ids, types), "type_vocab_size") : 0);
    return norm(config, "embeddings.LayerNorm")(body, sum);
  });
}

/** The largest v2 models add a convolution of the embeddings to the first layer's result. */
function firstConvolution({ config, body }: Network, embedded: Tensor, unpadded: Block): Block {
  const [kernel, groups] = [config.get("conv_kernel_size", SafeInteger), config.size("conv_groups")];
  const activate = activation(config, "conv_act");
  if (kernel <= 0) return identity;
  if (kernel % 2 === 0 || embedded.dim(-1) % groups !== 0)
    config.refuse("conv_kernel_size", "must be odd, with conv_groups that divide the width.");
  const convolved = convolution("conv", embedded.dim(-1), { kernel, groups, padding: (kernel - 1) / 2 });
  const branch = sequence(swapChannels, convolved, swapChannels, unpadded, activate);
  const whole = within(
    "encoder.conv",
    (module, x) => x.add(branch(module, embedded)),
    norm(config, "LayerNorm"),
    unpadded,
  );
  return (_, x) => whole(body, x);
}

function encode(model: Network): Encoded {
  const { config, inputs, body } = model;
  const input = inputs.ids(
    config.size("vocab_size"),
    config.size("max_position_embeddings"),
    config.flag("position_biased_input"),
  );
  const mask = inputs.mask(input);
  const unpadded: Block = (_, x) => x.mul(unsqueeze(mask, -1));
  const embedded = unpadded(body, embeddings(model, input));
  const feedForward = { width: config.size("intermediate_size"), activate: activation(config) };
  const layer = sequence(
    residual(disentangledAttention(config, mask, relativePositions(model, input))),
    norm(config, "attention.output.LayerNorm"),
    residual(mlp("", ["intermediate.dense", "output.dense"], feedForward)),
    norm(config, "output.LayerNorm"),
  );
  const first = sequence(layer, firstConvolution(model, embedded, unpadded));
  return { input, hidden: layers(config, "encoder.layer", (index) => (index === 0 ? first : layer))(body, embedded) };
}

/** Without `legacy`, the head reads the embedding itself. */
function ownWords({ config, body }: Network): Block {
  const shape = [config.size("vocab_size"), config.size("hidden_size")];
  const logits: Block = (module, x) =>
    linear(x, body.tensor("embeddings.word_embeddings.weight", shape), module.tensor("bias", [shape[0]!]));
  return within(
    "lm_predictions.lm_head",
    square(config, "dense"),
    activation(config),
    norm(config, "LayerNorm"),
    logits,
  );
}

export const debertaV2: Family = {
  classes: /^DebertaV2/,
  prefix: "deberta",
  defaults: {
    ...bert.defaults,
    vocab_size: 128100,
    hidden_size: 1536,
    num_hidden_layers: 24,
    num_attention_heads: 24,
    intermediate_size: 6144,
    type_vocab_size: 0,
    layer_norm_eps: 1e-7,
    position_biased_input: true,
    position_buckets: -1,
    max_relative_positions: -1,
    conv_kernel_size: 0,
    conv_groups: 1,
    conv_act: "tanh",
    pooler_hidden_act: "gelu",
    legacy: true,
  },
  ignored: ["legacy"],
  vocabulary: bert.vocabulary,
  unused: () => [
    [/^(lm|mask)_predictions\./, "it belongs to a head that this class doesn't have"],
    [/^embeddings\.position_embeddings\.weight$/, "position_biased_input is off"],
  ],
  encode,
  heads: {
    bare: heads.bare,
    maskedLm: heads.languageModel((model) => (model.config.flag("legacy") ? bertWords : ownWords)(model)),
    classifier: heads.classifier((model) =>
      sequence(
        heads.firstToken,
        dense("pooler.dense", model.config.size("hidden_size")),
        activation(model.config, "pooler_hidden_act"),
        heads.toLabels(model, "classifier"),
      ),
    ),
    tagger: heads.tagger("classifier"),
    answers: heads.answers,
  },
};
