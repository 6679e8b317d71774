/** Whisper: two convolutions over a log-mel spectrogram, then an encoder and a decoder with their norms first. */
import { gate } from "../blocks/activations.js";
import { convolution, swapChannels } from "../blocks/convolution.js";
import { layerNorm, sequence } from "../blocks/core.js";
import * as heads from "../blocks/heads.js";
import { lookingBack } from "../blocks/masks.js";
import { ENCODER_SYNONYMS, learnedPositions, stackOf, tokenVectors } from "../blocks/seq2seq.js";
import type { Encoded, Family, Network } from "../family.js";
import { AUGMENTATION, audioClassifier } from "./wav2vec2.js";

function encode({ config, inputs, body, kind }: Network): Encoded {
  const [width, frames] = [config.size("d_model"), config.size("max_source_positions")];
  const input = inputs.signal("input_features", [1, config.size("num_mel_bins"), 2 * frames]);
  inputs.ignore("attention_mask");
  const memory = sequence(
    convolution("conv1", width, { kernel: 3, padding: 1 }),
    gate("gelu"),
    convolution("conv2", width, { kernel: 3, padding: 1, stride: 2 }),
    gate("gelu"),
    swapChannels,
    learnedPositions(frames),
    stackOf(config, "encoder", { normsFirst: true, self: { keyBias: false } }),
    layerNorm("layer_norm"),
  )(body.at("encoder"), input);
  if (kind === "classifier") return { input, hidden: memory };

  const longest = config.size("max_target_positions");
  const ids = inputs.ids(config.size("vocab_size"), longest, true, "decoder_input_ids");
  const hidden = sequence(
    tokenVectors(config),
    learnedPositions(longest),
    stackOf(config, "decoder", {
      normsFirst: true,
      self: { keyBias: false, mask: lookingBack(ids) },
      cross: { keyBias: false, memory },
    }),
    layerNorm("layer_norm"),
  )(body.at("decoder"), ids);
  return { input, hidden };
}

const DECODER = ["vocab_size", "max_target_positions", "decoder_layers", "decoder_attention_heads", "decoder_ffn_dim"];

export const whisper: Family = {
  classes: /^Whisper/,
  prefix: "model",
  unprefixed: ["classifier"],
  defaults: {
    vocab_size: 51865,
    num_mel_bins: 80,
    d_model: 384,
    encoder_layers: 4,
    decoder_layers: 4,
    encoder_attention_heads: 6,
    decoder_attention_heads: 6,
    encoder_ffn_dim: 1536,
    decoder_ffn_dim: 1536,
    activation_function: "gelu",
    max_source_positions: 1500,
    max_target_positions: 448,
    classifier_proj_size: 256,
    tie_word_embeddings: true,
  },
  synonyms: ENCODER_SYNONYMS,
  // transformers works out the scale that `scale_embedding` asks for, and never applies it.
  ignored: [...DECODER, ...AUGMENTATION, "is_encoder_decoder", "scale_embedding", "median_filter_width"],
  vocabulary: { embedding: "decoder.embed_tokens", output: "proj_out" },
  unused: (kind) => (kind === "classifier" ? [[/^decoder\./, "this class has no decoder"]] : []),
  encode,
  heads: {
    bare: heads.bare,
    seq2seqLm: heads.languageModel((model) => heads.toVocabulary(model, { bias: false })),
    classifier: audioClassifier,
  },
};
