/** DeBERTa's attention, whose scores also pair each token's content with the other's relative position. */
import * as t from "io-ts";
import { SafeInteger } from "../../base/codecs.js";
import { not } from "../../layers/arithmetic.js";
import { mergeHeads, splitHeads } from "../../layers/attention.js";
import { transposed, unsqueeze } from "../../layers/shaping.js";
import type { Tensor } from "../../program/tensor.js";
import { type Config, Positive, Size } from "../config.js";
import type { Network } from "../family.js";
import { evenHeads, type Heads, separate } from "./attention.js";
import { type Block, definition, dense, identity, layerNorm } from "./core.js";
import type { Module } from "./module.js";
import { bucketsOf, ceilingBuckets, offsetsOf } from "./relative.js";

/** A list, or a text with bars between its items. */
function itemsOf(config: Config, key: string): string[] {
  const items = config.optional(key, t.union([t.string, t.array(t.string)])) ?? [];
  return typeof items === "string"
    ? items
        .toLowerCase()
        .split("|")
        .map((item) => item.trim())
    : items;
}

/** The vectors of relative positions, [1, rows, width], and the row for each query and key. */
interface Relative {
  vectors: Tensor;
  rows: Tensor;
}

export function relativePositions({ config, body }: Network, ids: Tensor): Relative | undefined {
  const [buckets, given] = ["position_buckets", "max_relative_positions"].map((key) => config.get(key, SafeInteger));
  const normalise = itemsOf(config, "norm_rel_ebd").includes("layer_norm")
    ? layerNorm("LayerNorm", config.get("layer_norm_eps", Positive))
    : identity;
  if (!config.flag("relative_attention")) return undefined;
  const reach = given! >= 1 ? given! : config.size("max_position_embeddings");
  const span = buckets! > 0 ? buckets! : reach;
  if (buckets! > 0 && (span < 4 || span > 1024 || 2 * (reach - 1) <= span))
    config.refuse("position_buckets", "must be from 4 to 1,024, and below twice the greatest distance.");
  const offsets = offsetsOf(ids.builder, ids.dim(1)).neg();
  const bucketed =
    buckets! > 0 ? bucketsOf(offsets.abs(), ceilingBuckets(span, reach), span).mul(offsets.gate("sign")) : offsets;
  const table = body.tensor("encoder.rel_embeddings.weight", [2 * span, config.size("hidden_size")]);
  return {
    vectors: normalise(body.at("encoder"), unsqueeze(table, 0)),
    rows: bucketed
      .add(span)
      .max(0)
      .min(2 * span - 1),
  };
}

/** From [1, heads, positions, rows], each position's entry at its own row for each other position. */
function atRows(products: Tensor, rows: Tensor): Tensor {
  const starts = unsqueeze(rows.builder.iota(products.dim(2)), 1).mul(products.dim(3));
  return products.reshape([1, products.dim(1), -1]).gather(rows.add(starts), 2);
}

export function disentangledAttention(config: Config, mask: Tensor, relative: Relative | undefined): Block {
  const even = evenHeads(config);
  const shape: Heads = { ...even, width: config.optional("attention_head_size", Size) ?? even.width };
  const [kinds, isShared] = [itemsOf(config, "pos_att_type"), config.flag("share_att_key")];
  const [toPosition, toContent] = [kinds.includes("c2p"), kinds.includes("p2c")];
  const scale = mask.builder.lift(shape.width * (1 + Number(toPosition) + Number(toContent))).rsqrt();
  const against = (module: Module, content: Tensor, path: string): Tensor => {
    const projected = module
      .at(`self.${isShared ? "" : "pos_"}${path}`)
      .linear(relative!.vectors, shape.queries * shape.width);
    return content.contract(transposed(splitHeads(projected, shape.queries)));
  };
  // A query that is padding attends evenly to every key.
  const isText = transposed(mask);
  const visible = mask.max(not(isText));
  const attend: Block = (module, x) => {
    const [query, key, value] = separate(["self.query_proj", "self.key_proj", "self.value_proj"])(module, x, shape);
    const scores = query!
      .contract(transposed(key!))
      .add(relative && toPosition ? atRows(against(module, query!, "key_proj"), relative.rows) : 0)
      .add(
        relative && toContent ? transposed(atRows(against(module, key!, "query_proj"), transposed(relative.rows))) : 0,
      );
    return mergeHeads(scores.mul(scale).mul(isText).gate("masked-softmax", visible).contract(value!));
  };
  return definition("attention", "attention", attend, dense("output.dense", config.size("hidden_size")));
}
