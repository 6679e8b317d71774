/** DINOv2: a ViT with a trained gain on each branch, whose table of positions is resized to fit any image. */
import { phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { halfPixel, resizeAxis } from "../../layers/resize.js";
import { option } from "../../options/table.js";
import type { Tensor } from "../../program/tensor.js";
import { activation, gate } from "../blocks/activations.js";
import { evenHeads, multiHead, separate } from "../blocks/attention.js";
import { type Block, dense, identity, idle, layerNorm, layers, residual, sequence } from "../blocks/core.js";
import { gatedMlp, mlp } from "../blocks/feed-forward.js";
import * as heads from "../blocks/heads.js";
import type { Pair } from "../blocks/inputs.js";
import { pairOf, patchEmbeddings } from "../blocks/patches.js";
import { type Config, Positive } from "../config.js";
import type { Encoded, Family, Network } from "../family.js";
import { BACKBONE_KEYS } from "./resnet.js";
import { vit } from "./vit.js";

const gridOf = (image: readonly number[], patch: Pair): Pair => [
  Math.floor(image[0]! / patch[0]),
  Math.floor(image[1]! / patch[1]),
];

/** The class token's row, then the square of patches' rows resized bicubically to the grid. */
function resized(table: Tensor, side: number, grid: Pair): Tensor {
  const square = table.slice(1, 1, side * side).reshape([side, side, -1]);
  const fitted = grid.reduce(
    (u, length, axis) => resizeAxis(u, axis, halfPixel(length, length / side), { mode: "cubic" }),
    square,
  );
  return table.builder.concatenate([table.slice(1, 0, 1), fitted.reshape([1, grid[0] * grid[1], -1])], 1);
}

const layerScale =
  (path: string): Block =>
  (module, x) =>
    x.mul(module.at(path).tensor("lambda1", [x.dim(-1)]));

function feedForward(config: Config): Block {
  const [width, activate] = [
    Math.floor(config.size("hidden_size") * config.get("mlp_ratio", Positive)),
    activation(config),
  ];
  if (width < 1) config.refuse("mlp_ratio", "leaves the MLP no width.");
  if (!config.flag("use_swiglu_ffn")) return mlp("mlp", ["fc1", "fc2"], { width, activate });
  const table = { width: 8 * Math.ceil(Math.floor((2 * width) / 3) / 8), activate: gate("silu") };
  return (module, x) => {
    const isFused = !module.lacks("mlp.weights_in.weight");
    return gatedMlp(isFused ? { ...table, layers: ["weights_in", "weights_out"] } : table)(module, x);
  };
}

function encode({ config, inputs, body }: Network): Encoded {
  const [image, patch, width] = [
    pairOf(config, "image_size"),
    pairOf(config, "patch_size"),
    config.size("hidden_size"),
  ];
  const [side, across] = gridOf(image, patch);
  if (side < 1 || side !== across) config.refuse("image_size", "must hold a square of patches.");
  const input = inputs.image(config.size("num_channels"), image);
  const grid = gridOf(input.shape.slice(2), patch);
  if (grid.includes(0))
    refuse(
      "usage",
      phrase`The image is smaller than a patch. Set a higher ${option("dims", { height: "N", width: "N" })}.`,
      "height",
    );
  const embeddings = patchEmbeddings(patch, width, {
    positions(module) {
      const table = module.tensor("position_embeddings", [1, side * side + 1, width]);
      return grid[0] * grid[1] === side * side && input.dim(2) === input.dim(3) ? table : resized(table, side, grid);
    },
  });
  const norm = (path: string): Block => layerNorm(path, config.get("layer_norm_eps", Positive));
  const attention = multiHead("attention", {
    heads: evenHeads(config),
    project: separate(["attention.query", "attention.key", "attention.value"], { bias: config.flag("qkv_bias") }),
    output: dense("output.dense", width),
  });
  const layer = sequence(
    residual(norm("norm1"), attention, layerScale("layer_scale1")),
    residual(norm("norm2"), feedForward(config), layerScale("layer_scale2")),
  );
  const unmasked = config.flag("use_mask_token") ? idle("embeddings.mask_token", [1, width]) : identity;
  const whole = sequence(
    embeddings,
    unmasked,
    layers(config, "encoder.layer", () => layer),
    norm("layernorm"),
  );
  return { input, hidden: whole(body, input) };
}

const classAndMean: Block = (module, x) =>
  x.builder.concatenate([heads.firstToken(module, x), heads.meanToken(module, x.slice(1, 1, x.dim(1) - 1))], -1);

export const dinov2: Family = {
  classes: /^Dinov2/,
  prefix: "dinov2",
  defaults: { ...vit.defaults, patch_size: 14, layer_norm_eps: 1e-6, mlp_ratio: 4, use_mask_token: true },
  ignored: [...BACKBONE_KEYS, "apply_layernorm", "drop_path_rate", "layerscale_value", "reshape_hidden_states"],
  renames: [
    [/attention\.attention\.query\b/, "attention.q_proj"],
    [/attention\.attention\.key\b/, "attention.k_proj"],
    [/attention\.attention\.value\b/, "attention.v_proj"],
    [/attention\.output\.dense\b/, "attention.o_proj"],
    [/mlp\.weights_out\b/, "mlp.down_proj"],
  ],
  encode,
  heads: {
    bare: heads.summarised(heads.firstToken),
    classifier: heads.classifier((model) => sequence(classAndMean, heads.toLabels(model, "classifier"))),
  },
};
