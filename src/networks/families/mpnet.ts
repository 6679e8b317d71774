/** MPNet: RoBERTa with no token types, and with T5's relative bias beside its table of positions. */
import { activation } from "../blocks/activations.js";
import { evenHeads, multiHead, separate } from "../blocks/attention.js";
import { layers, residual, sequence } from "../blocks/core.js";
import { positionsAfter } from "../blocks/embeddings.js";
import { mlp } from "../blocks/feed-forward.js";
import { relativeBias } from "../blocks/relative.js";
import type { Encoded, Family, Network } from "../family.js";
import { norm, roberta, square } from "./bert.js";

/** transformers uses these, whatever the config says. */
const [PADDING, BUCKETS, REACH] = [1, 32, 128];

function encode({ config, inputs, body }: Network): Encoded {
  const [vocabulary, width, places] = [
    config.size("vocab_size"),
    config.size("hidden_size"),
    config.size("max_position_embeddings"),
  ];
  const rows = config.size("relative_attention_num_buckets");
  if (places <= PADDING + 1) config.refuse("max_position_embeddings", "leaves no position after the padding's.");
  if (rows < BUCKETS)
    config.refuse("relative_attention_num_buckets", `is below the ${BUCKETS} that transformers uses.`);
  const input = inputs.ids(vocabulary, places - PADDING - 1, true);
  inputs.ignore("token_type_ids");
  const embedded = input.builder.compose("embeddings", body.nameOf("embeddings"), () => {
    const words = body.at("embeddings.word_embeddings").embed(input, vocabulary, width);
    const positions = body.at("embeddings.position_embeddings").embed(positionsAfter(PADDING, input), places, width);
    return norm(config, "embeddings.LayerNorm")(body, words.add(positions));
  });
  const heads = evenHeads(config);
  const attention = multiHead("attention.attn", {
    heads,
    project: separate(["q", "k", "v"]),
    mask: inputs.mask(input),
    bias: relativeBias(body.at("encoder.relative_attention_bias"), input, {
      heads: heads.queries,
      buckets: BUCKETS,
      reach: REACH,
      rows,
    }),
    output: square(config, "o"),
  });
  const feedForward = { width: config.size("intermediate_size"), activate: activation(config) };
  const layer = sequence(
    residual(attention),
    norm(config, "attention.LayerNorm"),
    residual(mlp("", ["intermediate.dense", "output.dense"], feedForward)),
    norm(config, "output.LayerNorm"),
  );
  return { input, hidden: layers(config, "encoder.layer", () => layer)(body, embedded) };
}

export const mpnet: Family = {
  ...roberta,
  classes: /^MPNet/,
  prefix: "mpnet",
  defaults: { ...roberta.defaults, vocab_size: 30527, relative_attention_num_buckets: 32 },
  encode,
  heads: { ...roberta.heads, causalLm: undefined },
};
