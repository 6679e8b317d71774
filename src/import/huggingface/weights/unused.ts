/** Tensors that checkpoints hold and their loaders pass over. Names are without the body's prefix. */

const BUFFERS: readonly (readonly [RegExp, string])[] = [
  [/^embeddings\.(position_ids|token_type_ids)$/, "it is a buffer of indices"],
  [/^(h\.\d+\.attn|layers\.\d+\.attention)\.(masked_)?bias$/, "it is a buffer for the causal mask"],
  [/^(layers\.\d+\.(self_attn|attention)\.)?rotary_emb\.inv_freq$/, "it is a buffer of rotary frequencies"],
  [/\.num_batches_tracked$/, "it is a count of training steps"],
  [/^embeddings\.mask_token$/, "it is used only in masked-image training"],
];

const HEAD_LAYERS = new Set([
  "classification_head.dense",
  "classification_head.out_proj",
  "classifier",
  "classifier.dense",
  "classifier.out_proj",
  "cls.predictions",
  "cls.predictions.decoder",
  "cls.predictions.transform.LayerNorm",
  "cls.predictions.transform.dense",
  "cls.seq_relationship",
  "embed_out",
  "lm_head",
  "lm_head.decoder",
  "lm_head.dense",
  "lm_head.layer_norm",
  "multiple_choice_head.summary",
  "pooler.dense",
  "pre_classifier",
  "proj_out",
  "projector",
  "qa_outputs",
  "score",
  "v_head.summary",
  "vocab_layer_norm",
  "vocab_projector",
  "vocab_transform",
]);

export function whyUnusedInModel(key: string, own: typeof BUFFERS = []): string | undefined {
  const layer = /^(.*)\.(weight|bias)$/.exec(key)?.[1];
  if (layer && HEAD_LAYERS.has(layer)) return "it belongs to a head that this class doesn't have";
  return [...own, ...BUFFERS].find(([pattern]) => pattern.test(key))?.[1];
}

/** An adapter was trained with all that it holds, so a head with no place is an error there. */
export function whyUnusedInAdapter(key: string): string | undefined {
  const isSpare = /^[^?].*#(modules_to_save|original_module)$/.test(key);
  return isSpare ? "it is a spare copy of a saved module's tensor" : undefined;
}
