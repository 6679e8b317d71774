/** wav2vec 2.0: strided convolutions over raw sound, a convolution for positions, and an encoder. */
import { phrase } from "../../../checker/base/index.js";
import { FiniteNumber, oneOf } from "../../base/codecs.js";
import { refuse } from "../../base/errors.js";
import { convolve } from "../../layers/convolution.js";
import { perChannel } from "../../layers/normalisation.js";
import { option } from "../../options/table.js";
import { activation } from "../blocks/activations.js";
import { evenHeads, multiHead, separate } from "../blocks/attention.js";
import { convolution, swapChannels } from "../blocks/convolution.js";
import {
  type Block,
  definition,
  dense,
  identity,
  idle,
  layerNorm,
  layers,
  residual,
  sequence,
  within,
} from "../blocks/core.js";
import { mlp } from "../blocks/feed-forward.js";
import * as heads from "../blocks/heads.js";
import { type Config, Positive } from "../config.js";
import { words } from "../config-keys.js";
import type { Encoded, Family, Head, Network } from "../family.js";

/** Ten seconds at 16 kHz. */
const USUAL_SAMPLES = 160_000;

/** Each channel is normalised over time. */
const channelNorm: Block = (module, x) => {
  const [weight, bias] = ["weight", "bias"].map((name) =>
    perChannel(module.tensor(`layer_norm.${name}`, [x.dim(1)]), x),
  );
  return x.gate("layer-norm", 1e-5).mul(weight!).add(bias!);
};

function featureEncoder(config: Config, samples: number): Block {
  const [widths, kernels, strides] = ["conv_dim", "conv_kernel", "conv_stride"].map((key) => config.sizes(key, 64));
  if ([kernels, strides].some((list) => list!.length !== widths!.length))
    config.refuse("conv_dim", "has another length than conv_kernel or conv_stride.");
  const fewest = kernels!.reduceRight((after, kernel, index) => (after - 1) * strides![index]! + kernel, 1);
  if (samples < fewest)
    refuse(
      "usage",
      phrase`One frame takes ${fewest} samples. Set a higher ${option("dims", { samples: "N" })}.`,
      "samples",
    );
  config.demand("num_feat_extract_layers", widths!.length);
  const isByLayer = config.get("feat_extract_norm", oneOf("group", "layer")) === "layer";
  const normAt = (index: number): Block => {
    if (isByLayer) return sequence(swapChannels, layerNorm("layer_norm"), swapChannels);
    return index === 0 ? channelNorm : identity;
  };
  const stages = widths!.map((width, index) =>
    definition(
      "convolution",
      `feature_extractor.conv_layers.${index}`,
      convolution("conv", width, { kernel: kernels![index]!, stride: strides![index], bias: config.flag("conv_bias") }),
      normAt(index),
      activation(config, "feat_extract_activation"),
    ),
  );
  return sequence((_, x) => x.reshape([1, 1, -1]), ...stages, swapChannels);
}

/** Below the square of any float32 but 0. Scaling a direction changes nothing, so this floor loses no function. */
const LEAST_SQUARE = 1e-90;

/** The kernel is stored as a direction, and a length for each tap. */
function positionalConvolution(config: Config): Block {
  const [width, taps, groups] = ["hidden_size", "num_conv_pos_embeddings", "num_conv_pos_embedding_groups"].map((key) =>
    config.size(key),
  );
  if (width! % groups! !== 0) config.refuse("num_conv_pos_embedding_groups", `doesn't divide ${width}.`);
  const convolved: Block = (module, x) => {
    const length = module.tensor("weight_g", [1, 1, taps!]);
    const direction = module.tensor("weight_v", [width!, width! / groups!, taps!]);
    const kernel = direction.mul(length.mul(direction.pow(2).sum(0, 1).max(LEAST_SQUARE).rsqrt()));
    const before = Math.floor(taps! / 2);
    return convolve(x, kernel, { groups, bias: module.tensor("bias", [width!]), pads: [[before, taps! - 1 - before]] });
  };
  return definition(
    "positions",
    "pos_conv_embed.conv",
    swapChannels,
    convolved,
    activation(config, "feat_extract_activation"),
    swapChannels,
  );
}

function encode({ config, inputs, body }: Network): Encoded {
  const [input, width] = [inputs.waveform(USUAL_SAMPLES), config.size("hidden_size")];
  const norm = (path: string): Block => layerNorm(path, config.get("layer_norm_eps", Positive));
  const project = separate(["q_proj", "k_proj", "v_proj"]);
  const attention = multiHead("attention", { heads: evenHeads(config), project, output: dense("out_proj", width) });
  const table = { width: config.size("intermediate_size"), activate: activation(config) };
  const feedForward = mlp("feed_forward", ["intermediate_dense", "output_dense"], table);
  const normsFirst = config.flag("do_stable_layer_norm");
  const layer = normsFirst
    ? sequence(residual(norm("layer_norm"), attention), residual(norm("final_layer_norm"), feedForward))
    : sequence(residual(attention), norm("layer_norm"), residual(feedForward), norm("final_layer_norm"));
  const stack = [norm("layer_norm"), layers(config, "layers", () => layer)];
  const isMasked = ["mask_time_prob", "mask_feature_prob"].some((key) => config.get(key, FiniteNumber) > 0);
  const whole = sequence(
    featureEncoder(config, input.dim(1)),
    within("feature_projection", norm("layer_norm"), dense("projection", width)),
    isMasked ? idle("masked_spec_embed", [width]) : identity,
    within("encoder", residual(positionalConvolution(config)), ...(normsFirst ? stack.toReversed() : stack)),
  );
  return { input, hidden: whole(body, input) };
}

export const audioClassifier: Head = heads.classifier((model) =>
  sequence(
    dense("projector", model.config.size("classifier_proj_size")),
    heads.meanToken,
    heads.toLabels(model, "classifier"),
  ),
);

/** SpecAugment's settings, which apply only in training; and the size of a head that the class may lack. */
export const AUGMENTATION: readonly string[] = words(`
  apply_spec_augment classifier_proj_size mask_feature_length mask_feature_min_masks mask_feature_prob mask_time_length
  mask_time_min_masks mask_time_prob`);

/** For pre-training, for other heads, for an adapter that is off, or left over from fairseq. */
const IDLE_KEYS = words(`
  adapter_kernel_size adapter_stride codevector_dim contrastive_logits_temperature ctc_zero_infinity
  freeze_feat_extract_train mask_channel_length mask_channel_min_space mask_channel_other mask_channel_prob
  mask_channel_selection mask_time_min_space mask_time_other mask_time_selection num_adapter_layers num_codevector_groups
  num_codevectors_per_group num_negatives output_hidden_size proj_codevector_dim tdnn_dilation tdnn_dim tdnn_kernel
  vocab_size xvector_output_dim`);

export const wav2vec2: Family = {
  classes: /^Wav2Vec2/,
  prefix: "wav2vec2",
  defaults: {
    vocab_size: 32,
    hidden_size: 768,
    num_hidden_layers: 12,
    num_attention_heads: 12,
    intermediate_size: 3072,
    hidden_act: "gelu",
    layer_norm_eps: 1e-5,
    feat_extract_norm: "group",
    feat_extract_activation: "gelu",
    conv_dim: [512, 512, 512, 512, 512, 512, 512],
    conv_kernel: [10, 3, 3, 3, 3, 2, 2],
    conv_stride: [5, 2, 2, 2, 2, 2, 2],
    num_conv_pos_embeddings: 128,
    num_conv_pos_embedding_groups: 16,
    mask_time_prob: 0.05,
    mask_feature_prob: 0,
    classifier_proj_size: 256,
  },
  ignored: [...AUGMENTATION, ...IDLE_KEYS],
  unused: () => [[/^(quantizer\.|project_q\.|project_hid\.|masked_spec_embed$)/, "it is used only in training"]],
  encode,
  heads: {
    bare: heads.bare,
    ctc: heads.languageModel(({ config }) => dense("lm_head", config.size("vocab_size"))),
    classifier: audioClassifier,
    tagger: heads.tagger("classifier"),
  },
};
