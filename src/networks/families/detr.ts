/** DETR: a ResNet's feature map goes through an encoder, and a decoder turns trained queries into classes and boxes. */
import * as t from "io-ts";
import { SafeInteger } from "../../base/codecs.js";
import { stack, unsqueeze } from "../../layers/shaping.js";
import { indices } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import { gate } from "../blocks/activations.js";
import { convolution, swapChannels } from "../blocks/convolution.js";
import { type Block, dense, layerNorm, sequence, within } from "../blocks/core.js";
import * as heads from "../blocks/heads.js";
import { ENCODER_SYNONYMS, stackOf } from "../blocks/seq2seq.js";
import type { Config, Conventions } from "../config.js";
import { isOff, refuseUnasked, words } from "../config-keys.js";
import type { Encoded, Family, Head, Network } from "../family.js";
import { BACKBONE_KEYS, resnet, resnetBody } from "./resnet.js";
import { timmBackbone } from "./timm.js";

const TIMM: Conventions = {
  defaults: { num_channels: 3 },
  ignored: [...BACKBONE_KEYS, "features_only", "freeze_batch_norm_2d", "use_pretrained_backbone", "use_timm_backbone"],
};

/** DETR reads the last feature map that its backbone gives, and only the last stage's is supported. */
function demandLastStage(config: Config, stages: number): void {
  for (const key of ["out_indices", "_out_indices"]) {
    const last = config.optional(key, t.array(SafeInteger))?.at(-1) ?? -1;
    if (last !== -1 && last !== stages) config.refuse(key, "doesn't end with the last stage.");
  }
  for (const key of ["out_features", "_out_features"]) {
    const last = config.optional(key, t.array(t.string))?.at(-1) ?? `stage${stages}`;
    if (![`stage${stages}`, `layer${stages}`].includes(last)) config.refuse(key, "doesn't end with the last stage.");
  }
}

/** Where `backbone_kwargs` is set, transformers 5 reads it in place of `num_channels` and `dilation`, and version 4 didn't. */
function demandUsualArguments(config: Config): void {
  const given = config.section("backbone_kwargs", { defaults: { output_stride: 32 } });
  config.demand("num_channels", 3);
  given.demand("in_chans", 3);
  given.demand("output_stride", config.flag("dilation") ? 16 : 32);
  demandLastStage(given, 4);
  refuseUnasked(given, () => false);
}

/** Older configs name a timm model with keys of their own, and newer ones nest the backbone's config. */
function backboneOf(config: Config): { channels: number; block: Block } {
  const nested = config.fieldsOf("backbone_config");
  if (isOff(nested)) {
    config.demand("use_timm_backbone", true);
    if (!isOff(config.fieldsOf("backbone_kwargs"))) demandUsualArguments(config);
    return { channels: config.size("num_channels"), block: timmBackbone(config, "backbone", config.flag("dilation")) };
  }
  const isTimm = nested.model_type === "timm_backbone";
  const own = config.section("backbone_config", isTimm ? TIMM : resnet);
  own.demand("model_type", "timm_backbone", "resnet");
  demandLastStage(own, isTimm ? 4 : own.get("depths", t.UnknownArray).length);
  own.demand("output_stride", 16, 32);
  const block = isTimm ? timmBackbone(own, "backbone", nested.output_stride === 16) : resnetBody(own);
  return { channels: own.size("num_channels"), block };
}

/** [1, rows·columns, width]: sines and cosines of each cell's row, then of its column, as shares of a full turn. */
function sinePositions(map: Tensor, width: number): Tensor {
  const { builder } = map;
  const rates = builder.constant(indices(width / 4).map((pair) => Math.fround(10000 ** ((-4 * pair) / width))));
  const halves = [2, 3].map((axis) => {
    const turn = Math.fround((2 * Math.PI) / (map.dim(axis) + 1e-6));
    const angles = unsqueeze(builder.iota(map.dim(axis)).add(1).mul(turn), 1).mul(rates);
    const waves = stack([angles.sin(), angles.cos()], -1).reshape([map.dim(axis), width / 2]);
    return unsqueeze(waves, 3 - axis).broadcast([map.dim(2), map.dim(3), width / 2]);
  });
  return builder.concatenate(halves, -1).reshape([1, -1, width]);
}

function encode({ config, inputs, body }: Network): Encoded {
  const [width, backbone] = [config.size("d_model"), backboneOf(config)];
  if (width % 4 !== 0 || width > 4096) config.refuse("d_model", "must be a multiple of 4, up to 4,096.");
  config.demand("position_embedding_type", "sine");
  const input = inputs.image(backbone.channels, [800, 1333]);
  const map = sequence(
    within("backbone.conv_encoder.model", backbone.block),
    convolution("input_projection", width, { kernel: 1 }),
  )(body, input);
  const places = map.builder.compose("sine-positions", "position_embedding", () => sinePositions(map, width));
  const memory = sequence(swapChannels, stackOf(config, "encoder", { self: { places: [places, places] } }))(
    body.at("encoder"),
    map,
  );

  const queries = unsqueeze(body.tensor("query_position_embeddings.weight", [config.size("num_queries"), width]), 0);
  const norm: Block = (_, x) => layerNorm("decoder.layernorm")(body, x);
  const decoder = stackOf(config, "decoder", {
    self: { places: [queries, queries] },
    cross: { memory, places: [queries, places] },
    // With the auxiliary loss, transformers hands each layer the normalised state of the one before, in eval mode too.
    after: config.flag("auxiliary_loss") ? [norm] : [],
  });
  return { input, hidden: sequence(decoder, norm)(body.at("decoder"), map.builder.lift(0).broadcast(queries.shape)) };
}

/** For each query, a score for each label and for "no object", and a box. */
const detector: Head = ({ config, root }, { hidden }) => {
  const layer = (index: number, outputs = hidden.dim(-1)): Block => dense(`bbox_predictor.layers.${index}`, outputs);
  const boxes = sequence(layer(0), gate("relu"), layer(1), gate("relu"), layer(2, 4), gate("sigmoid"));
  const logits = root.at("class_labels_classifier").linear(hidden, heads.labelCountOf(config) + 1);
  const others = [heads.features("pred_boxes", boxes(root, hidden)), heads.features("last_hidden_state", hidden)];
  return { outputs: [heads.scores("logits", logits), ...others], declared: { task: "multiclass", output: "logits" } };
};

export const detr: Family = {
  classes: /^Detr/,
  prefix: "model",
  defaults: {
    num_channels: 3,
    num_queries: 100,
    backbone: "resnet50",
    d_model: 256,
    encoder_layers: 6,
    decoder_layers: 6,
    encoder_attention_heads: 8,
    decoder_attention_heads: 8,
    encoder_ffn_dim: 2048,
    decoder_ffn_dim: 2048,
    activation_function: "relu",
  },
  synonyms: ENCODER_SYNONYMS,
  ignored: words(`
    backbone backbone_kwargs bbox_cost class_cost dilation eos_coefficient giou_cost init_xavier_std is_encoder_decoder
    max_position_embeddings num_channels use_pretrained_backbone use_timm_backbone`),
  renames: [
    [/backbone\.conv_encoder\b/, "backbone"],
    [/\.out_proj\b/, ".o_proj"],
    [/(layers\.\d+)\.(fc[12])\b/, "$1.mlp.$2"],
  ],
  unused: (kind) =>
    kind === "bare"
      ? [[/^(class_labels_classifier|bbox_predictor)\./, "it belongs to a head that this class doesn't have"]]
      : [],
  encode,
  heads: { bare: heads.bare, detector },
};
