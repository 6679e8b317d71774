/** TrOCR: a ViT or DeiT reads the image, and a decoder like BART's attends to it. */
import * as t from "io-ts";
import { Natural } from "../../base/codecs.js";
import { unequal } from "../../layers/arithmetic.js";
import { unsqueeze } from "../../layers/shaping.js";
import { indices } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import { type Block, dense, identity, idle, layerNorm, sequence } from "../blocks/core.js";
import { positionsAfter } from "../blocks/embeddings.js";
import * as heads from "../blocks/heads.js";
import { lookingBack } from "../blocks/masks.js";
import { learnedPositions, stackOf, tokenVectors } from "../blocks/seq2seq.js";
import { type Config, type Conventions, Size } from "../config.js";
import type { Encoded, Family, Network } from "../family.js";
import { encodeImage, vit } from "./vit.js";

const DECODER: Conventions = {
  defaults: {
    vocab_size: 50265,
    d_model: 1024,
    decoder_layers: 12,
    decoder_attention_heads: 16,
    decoder_ffn_dim: 4096,
    activation_function: "gelu",
    max_position_embeddings: 512,
    use_learned_position_embeddings: true,
    layernorm_embedding: true,
    pad_token_id: 1,
    tie_word_embeddings: true,
  },
  synonyms: {
    d_model: "hidden_size",
    decoder_layers: "num_hidden_layers",
    decoder_attention_heads: "num_attention_heads",
  },
  ignored: ["is_decoder", "add_cross_attention"],
};

function partOf(config: Config, key: "encoder" | "decoder", types: string[], conventions: Conventions): Config {
  const part = config.section(key, conventions);
  part.get("model_type", t.string);
  part.demand("model_type", ...types);
  return part;
}

const decoderOf = (config: Config): Config => partOf(config, "decoder", ["trocr"], DECODER);

/** Adds sines and then cosines of each token's position, and nothing at padding. */
function sinusoids(config: Config, ids: Tensor): Block {
  const [padding, pairs] = [config.get("pad_token_id", Natural), config.size("d_model") / 2];
  if (!Number.isInteger(pairs) || pairs < 2 || pairs > 1024)
    config.refuse("d_model", "must be even, and from 4 to 2,048.");
  const rates = indices(pairs).map((pair) => Math.fround(10000 ** (-pair / (pairs - 1))));
  const angles = unsqueeze(positionsAfter(padding, ids), -1).mul(ids.builder.constant(rates));
  const table = ids.builder.concatenate([angles.sin(), angles.cos()], -1);
  return (_, x) => x.add(table.mul(unsqueeze(unequal(ids, padding), -1)));
}

function encode(model: Network): Encoded {
  const { inputs, root } = model;
  const [vision, config] = [partOf(model.config, "encoder", ["vit", "deit"], vit), decoderOf(model.config)];
  const leading = vision.get("model_type", t.string) === "deit" ? ["cls_token", "distillation_token"] : undefined;
  const { input, hidden } = encodeImage({ ...model, config: vision, body: root.at("encoder") }, leading);
  const [seen, width] = [hidden.dim(-1), config.size("d_model")];
  const pooled = vision.optional("pooler_output_size", Size) ?? seen;
  const crossWidth = config.optional("cross_attention_hidden_size", Size);
  if ((crossWidth ?? seen) !== seen) config.refuse("cross_attention_hidden_size", `is not the encoder's ${seen}.`);
  const memory = sequence(
    idle("encoder.pooler.dense.weight", [pooled, seen]),
    idle("encoder.pooler.dense.bias", [pooled]),
    crossWidth === undefined && seen !== width ? dense("enc_to_dec_proj", width) : identity,
  )(root, hidden);

  const [longest, isLearned] = [config.size("max_position_embeddings"), config.flag("use_learned_position_embeddings")];
  const ids = inputs.ids(config.size("vocab_size"), longest, isLearned, "decoder_input_ids");
  const decoder = sequence(
    tokenVectors(config, config.flag("scale_embedding")),
    isLearned ? learnedPositions(longest, 2) : sinusoids(config, ids),
    config.flag("layernorm_embedding") ? layerNorm("layernorm_embedding") : identity,
    stackOf(config, "decoder", { self: { mask: lookingBack(ids) }, cross: { memory } }),
  );
  return { input, hidden: decoder(root.at("decoder.model.decoder"), ids) };
}

const OUTPUT = "decoder.output_projection";

export const visionEncoderDecoder: Family = {
  classes: /^VisionEncoderDecoder/,
  prefix: "vision_encoder_decoder",
  // ViT's renames apply within the encoder alone.
  renames: vit.renames!.map(([pattern, to]) => [new RegExp(`(?<=^encoder\\..*)${pattern.source}`), to]),
  ignored: ["is_encoder_decoder", "vocab_size"],
  ties: ({ config }) =>
    decoderOf(config).flag("tie_word_embeddings")
      ? [["decoder.model.decoder.embed_tokens.weight", `${OUTPUT}.weight`]]
      : [],
  unused: () => [[/\.embed_positions\._float_tensor$/, "it is a buffer that marks a type"]],
  encode,
  heads: {
    bare: heads.languageModel(({ config }) => dense(OUTPUT, decoderOf(config).size("vocab_size"), { bias: false })),
  },
};
