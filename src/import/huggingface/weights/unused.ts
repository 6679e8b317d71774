/** Tensors that checkpoints hold and transformers passes over. Names are without the body's prefix. */
const UNUSED: readonly (readonly [RegExp, string])[] = [
  [/^embeddings\.(position_ids|token_type_ids)$/, "it is a buffer of indices"],
  [/^(h\.\d+\.attn|layers\.\d+\.attention)\.(masked_)?bias$/, "it is a buffer for the causal mask"],
  [/^(layers\.\d+\.(self_attn|attention)\.)?rotary_emb\.inv_freq$/, "it is a buffer of rotary frequencies"],
  [/^embeddings\.mask_token$/, "it is used only for masked-image training"],
  [
    new RegExp(
      `^(${[
        "pooler.dense",
        "cls.predictions(.decoder|.transform.dense|.transform.LayerNorm)?",
        "cls.seq_relationship",
        "lm_head(.dense|.layer_norm|.decoder)?",
        "embed_out",
        "vocab_(transform|layer_norm|projector)",
        "(pre_)?classifier(.dense|.out_proj)?",
        "score",
        "qa_outputs",
        "(multiple_choice|v)_head.summary",
      ].join("|")}).(weight|bias)$`.replaceAll(".", "\\."),
    ),
    "it belongs to a head that this class doesn't have",
  ],
];

/** Undefined for a tensor that is not known to be idle. */
export const whyUnused = (key: string): string | undefined => UNUSED.find(([pattern]) => pattern.test(key))?.[1];
