import { unequal } from "../../layers/arithmetic.js";
import type { Tensor } from "../../program/tensor.js";
import type { Encoded, Network } from "../family.js";

/** Each token's vector. With a table of `positions`, the vector of its place is added, and the table limits the length. */
export function embedTokens({ family, config, inputs, body }: Network, positions?: string): Encoded {
  const [vocabulary, width] = [config.size("vocab_size"), config.size("hidden_size")];
  const longest = config.size("max_position_embeddings");
  const ids = inputs.ids(vocabulary, longest, positions !== undefined);
  const words = body.at(family.vocabulary!.embedding).embed(ids, vocabulary, width);
  if (positions === undefined) return { input: ids, hidden: words };
  const places = body.at(positions).embed(ids.builder.iota(ids.dim(1)), longest, width);
  return { input: ids, hidden: ids.builder.labelled(body.nameOf(positions), () => words.add(places)) };
}

/** RoBERTa's positions: padding has its own id for a position, and the other tokens are numbered on from there. */
export function positionsAfter(padding: number, ids: Tensor): Tensor {
  const isText = unequal(ids, padding);
  return isText.cumsum(1).mul(isText).add(padding);
}
