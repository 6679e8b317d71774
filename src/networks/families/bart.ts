/** BART: the original Transformer, with learned positions and a norm on the embeddings. */
import { type Block, layerNorm, sequence } from "../blocks/core.js";
import * as heads from "../blocks/heads.js";
import { lookingBack } from "../blocks/masks.js";
import {
  ENCODER_SYNONYMS,
  endOfTextClassifier,
  learnedPositions,
  shiftedRight,
  stackOf,
  tokenVectors,
} from "../blocks/seq2seq.js";
import type { Encoded, Family, Network } from "../family.js";

function encode({ config, inputs, body, kind }: Network): Encoded {
  const [vocabulary, longest] = [config.size("vocab_size"), config.size("max_position_embeddings")];
  const embed = sequence(
    tokenVectors(config, config.flag("scale_embedding")),
    learnedPositions(longest, 2),
    layerNorm("layernorm_embedding"),
  );
  const input = inputs.ids(vocabulary, longest, true);
  const mask = inputs.mask(input);
  const memory = sequence(embed, stackOf(config, "encoder", { self: { mask } }))(body.at("encoder"), input);
  const readsOwnText = kind === "classifier" || kind === "answers" || inputs.isLeftOut("decoder_input_ids");
  const ids = readsOwnText ? shiftedRight(config, input) : inputs.ids(vocabulary, longest, true, "decoder_input_ids");
  const decoder = stackOf(config, "decoder", { self: { mask: lookingBack(ids) }, cross: { memory, mask } });
  return { input, hidden: sequence(embed, decoder)(body.at("decoder"), ids) };
}

/** A buffer that transformers fills with zeros. Any other values may have been trained, so they count. */
const logitsBias: Block = (module, x) =>
  module.weights.holdsNonZero("final_logits_bias") ? x.add(module.tensor("final_logits_bias", [1, x.dim(-1)])) : x;

export const bart: Family = {
  classes: /^Bart/,
  prefix: "model",
  defaults: {
    vocab_size: 50265,
    d_model: 1024,
    max_position_embeddings: 1024,
    encoder_layers: 12,
    decoder_layers: 12,
    encoder_attention_heads: 16,
    decoder_attention_heads: 16,
    encoder_ffn_dim: 4096,
    decoder_ffn_dim: 4096,
    activation_function: "gelu",
    eos_token_id: 2,
    decoder_start_token_id: 2,
    tie_word_embeddings: true,
  },
  synonyms: ENCODER_SYNONYMS,
  ignored: ["is_encoder_decoder", "force_bos_token_to_be_generated", "normalize_embedding", "extra_pos_embeddings"],
  vocabulary: { embedding: "shared", output: "lm_head" },
  ties({ config, kind }, body) {
    const stacks = ["decoder", "encoder"].map((side) => `${body}${side}.embed_tokens.weight`);
    const head = kind === "seq2seqLm" ? ["lm_head.weight"] : [];
    return config.flag("tie_word_embeddings") ? [[`${body}shared.weight`, ...head, ...stacks]] : [];
  },
  unused: () => [
    [/^(en|de)coder\.version$/, "it is a record of fairseq's version"],
    [/^shared\.weight$/, "each stack has an embedding of its own"],
    [/^final_logits_bias$/, "it adds nothing to this class's outputs"],
  ],
  encode,
  heads: {
    bare: heads.bare,
    seq2seqLm: heads.languageModel((model) => sequence(heads.toVocabulary(model, { bias: false }), logitsBias)),
    classifier: endOfTextClassifier(3),
    answers: heads.answers,
  },
};
