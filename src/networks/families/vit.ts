import { activation } from "../blocks/activations.js";
import { evenHeads, multiHead, separate } from "../blocks/attention.js";
import { type Block, dense, layerNorm, layers, residual, sequence } from "../blocks/core.js";
import { mlp } from "../blocks/feed-forward.js";
import * as heads from "../blocks/heads.js";
import { pairOf, patchEmbeddings } from "../blocks/patches.js";
import { Positive, Size } from "../config.js";
import type { Encoded, Family, Network } from "../family.js";

/** DeiT is ViT with a second `leading` token. */
export function encodeImage({ config, inputs, body }: Network, leading?: string[]): Encoded {
  const [image, patch] = [pairOf(config, "image_size"), pairOf(config, "patch_size")];
  if (patch[0] > image[0] || patch[1] > image[1]) config.refuse("patch_size", "is larger than image_size.");
  const pixels = inputs.signal("pixel_values", [1, config.size("num_channels"), ...image]);
  const norm = (path: string): Block => layerNorm(path, config.get("layer_norm_eps", Positive));
  const attention = multiHead("attention", {
    heads: evenHeads(config),
    project: separate(["attention.query", "attention.key", "attention.value"], { bias: config.flag("qkv_bias") }),
    output: dense("output.dense", config.size("hidden_size")),
  });
  const feedForward = { width: config.size("intermediate_size"), activate: activation(config) };
  const layer = sequence(
    residual(norm("layernorm_before"), attention),
    residual(norm("layernorm_after"), mlp("", ["intermediate.dense", "output.dense"], feedForward)),
  );
  const stack = layers(config, "encoder.layer", () => layer);
  const whole = sequence(patchEmbeddings(patch, config.size("hidden_size"), { leading }), stack, norm("layernorm"));
  return { input: pixels, hidden: whole(body, pixels) };
}

export const vit: Family = {
  classes: /^ViT/,
  prefix: "vit",
  defaults: {
    hidden_size: 768,
    num_hidden_layers: 12,
    num_attention_heads: 12,
    intermediate_size: 3072,
    hidden_act: "gelu",
    layer_norm_eps: 1e-12,
    image_size: 224,
    patch_size: 16,
    num_channels: 3,
    qkv_bias: true,
    pooler_act: "tanh",
  },
  ignored: ["vocab_size"],
  renames: [
    [/encoder\.layer\./, "layers."],
    [/attention\.query\b/, "q_proj"],
    [/attention\.key\b/, "k_proj"],
    [/attention\.value\b/, "v_proj"],
    [/attention\.output\.dense\b/, "attention.o_proj"],
    [/intermediate\.dense\b/, "mlp.fc1"],
    [/output\.dense\b/, "mlp.fc2"],
  ],
  encode: encodeImage,
  heads: {
    bare: heads.pooled(({ config }) =>
      sequence(
        heads.firstToken,
        dense("pooler.dense", config.optional("pooler_output_size", Size) ?? config.size("hidden_size")),
        activation(config, "pooler_act"),
      ),
    ),
    classifier: heads.classifier((model) => sequence(heads.firstToken, heads.toLabels(model, "classifier"))),
  },
};
