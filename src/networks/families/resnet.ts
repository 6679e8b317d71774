/** ResNet as transformers has it: a stem, then stages of residual blocks, each of convolutions with batch norm. */
import { oneOf } from "../../base/codecs.js";
import { globalAveragePool } from "../../layers/pooling.js";
import { indices } from "../../program/shape.js";
import { activation, gate } from "../blocks/activations.js";
import { batchNormalisation, convolution, maxPooling } from "../blocks/convolution.js";
import { type Block, definition, identity, sequence, within } from "../blocks/core.js";
import * as heads from "../blocks/heads.js";
import { type Config, sizeUpTo } from "../config.js";
import type { Family } from "../family.js";

/** These choose what a backbone hands to another model. */
export const BACKBONE_KEYS: readonly string[] = [
  "out_features",
  "out_indices",
  "_out_features",
  "_out_indices",
  "stage_names",
];

export const [MOST_STAGES, MOST_DEPTH] = [8, 256];

export const residualBlock = (path: string, branch: Block, shortcut: Block, activate: Block): Block =>
  definition("block", path, (module, x) => activate(module, branch(module, x).add(shortcut(module, x))));

export const pooled: Block = (_, x) => globalAveragePool(x);
export const flattened: Block = (_, x) => x.reshape([1, -1]);

const normed = (path: string, outputs: number, kernel: number, stride = 1): Block =>
  within(
    path,
    convolution("convolution", outputs, { kernel, stride, padding: Math.floor(kernel / 2), bias: false }),
    batchNormalisation("normalization"),
  );

/** Within a branch the activation is always ReLU. */
function branchOf(config: Config, width: number, stride: number): Block {
  const [relu, isEarly] = [gate("relu"), config.flag("downsample_in_bottleneck")];
  if (config.get("layer_type", oneOf("basic", "bottleneck")) === "basic") {
    return sequence(normed("layer.0", width, 3, stride), relu, normed("layer.1", width, 3));
  }
  const narrow =
    Math.floor(width / 4) || config.refuse("hidden_sizes", "is below 4, which leaves a bottleneck no width.");
  const [first, second] = isEarly && stride > 1 ? [stride, 1] : [1, stride];
  return sequence(
    normed("layer.0", narrow, 1, first),
    relu,
    normed("layer.1", narrow, 3, second),
    relu,
    normed("layer.2", width, 1),
  );
}

/** From pixels to the last stage's feature map. */
export function resnetBody(config: Config): Block {
  const [widths, depths] = [
    config.sizes("hidden_sizes", MOST_STAGES),
    config.sizes("depths", MOST_STAGES, sizeUpTo(MOST_DEPTH)),
  ];
  if (widths.length !== depths.length) config.refuse("depths", "has another length than hidden_sizes.");
  const [stem, activate] = [config.size("embedding_size"), activation(config)];
  const halvesFirst = config.flag("downsample_in_first_stage");
  const blocks = widths.flatMap((width, stage) =>
    indices(depths[stage]!).map((index) => {
      const stride = index === 0 && (stage > 0 || halvesFirst) ? 2 : 1;
      const isReshaped = stride > 1 || (index === 0 && width !== (widths[stage - 1] ?? stem));
      const shortcut = isReshaped ? normed("shortcut", width, 1, stride) : identity;
      return residualBlock(
        `encoder.stages.${stage}.layers.${index}`,
        branchOf(config, width, stride),
        shortcut,
        activate,
      );
    }),
  );
  return sequence(
    definition("stem", "embedder", normed("embedder", stem, 7, 2), activate, maxPooling(3, 2, 1)),
    ...blocks,
  );
}

export const resnet: Family = {
  classes: /^ResNet/,
  prefix: "resnet",
  defaults: {
    num_channels: 3,
    embedding_size: 64,
    hidden_sizes: [256, 512, 1024, 2048],
    depths: [3, 4, 6, 3],
    layer_type: "bottleneck",
    hidden_act: "relu",
  },
  ignored: BACKBONE_KEYS,
  unused: () => [[/^classifier\.1\./, "it belongs to a head that this class doesn't have"]],
  encode({ config, inputs, body }) {
    const input = inputs.image(config.size("num_channels"), [224, 224]);
    return { input, hidden: resnetBody(config)(body, input) };
  },
  heads: {
    bare: heads.summarised(pooled),
    classifier: heads.classifier((model) => sequence(pooled, flattened, heads.toLabels(model, "classifier.1"))),
  },
};
