import { atLeast, atMost, less } from "../../../layers/arithmetic.js";
import { attentionWeights, mergeHeads, repeatHeads, rotate, softCap, splitHeads } from "../../../layers/attention.js";
import { padAxis } from "../../../layers/padding.js";
import { transposed, unsqueeze } from "../../../layers/shaping.js";
import type { Operand, Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { OperatorTable } from "../table.js";
import { linearAttention } from "./linear-attention.js";

/** 1 where all the masks that are given are. */
export function allOf(...masks: (Tensor | undefined)[]): Tensor | undefined {
  return masks.reduce((all, mask) => (all && mask ? all.mul(mask) : (all ?? mask)), undefined);
}

/** One number for each sequence, shaped to broadcast against scores. */
export const perSequence = (values: Tensor): Tensor => values.reshape([-1, 1, 1, 1]);

/** How far each key lies before each query, where the first query stands at key `offset`. */
export function lags(query: Tensor, key: Tensor, offset: Operand): Tensor {
  return unsqueeze(query.builder.iota(query.dim(-2)), 1)
    .add(offset)
    .sub(query.builder.iota(key.dim(-2)));
}

export function afterPast(node: Call, input: number, fresh: Tensor): Tensor {
  return node.has(input) ? node.builder.concatenate([node.tensor(input), fresh], -2) : fresh;
}

/** An additive input, whose −∞ entries become a mask. */
export function additiveAt(node: Call, input: number): { bias?: Tensor; mask?: Tensor } {
  if (!node.has(input)) return {};
  const { tensor, live } = node.masked(input);
  return { bias: tensor, mask: live };
}

/** Keys past the end of a short mask are hidden. */
function maskOf(node: Call, keys: number): { bias?: Tensor; mask?: Tensor } {
  const { bias, mask } = node.has(3) && node.type(3) === "bool" ? { mask: node.mask(3) } : additiveAt(node, 3);
  const shape = node.has(3) ? node.shape(3) : [];
  const lacking = keys - (shape.at(-1) ?? keys);
  if (lacking <= 0) return { bias, mask };
  const widened = (u: Tensor): Tensor => padAxis(u.broadcast(shape), -1, [0, lacking]);
  return { bias: bias && widened(bias), mask: widened(mask ?? node.builder.lift(1)) };
}

function bandOf(node: Call, query: Tensor, key: Tensor): Tensor | undefined {
  const lengths = node.has(6) ? perSequence(node.index(6)) : undefined;
  const lag = lags(query, key, lengths?.sub(query.dim(-2)) ?? (node.has(4) ? node.shape(4).at(-2)! : 0));
  const [left, right] = [node.int("left_window_size", -1), node.int("right_window_size", -1)];
  return allOf(
    node.flag("is_causal") ? atLeast(lag, 0) : undefined,
    left >= 0 ? atMost(lag, left) : undefined,
    right >= 0 ? atLeast(lag, -right) : undefined,
    lengths && less(node.builder.iota(key.dim(-2)), lengths),
  );
}

function headsAt(node: Call, input: number, attribute: string): Tensor {
  const x = node.tensor(input);
  node.ignore(attribute);
  return x.rank === 4 ? x : splitHeads(x, node.int(attribute));
}

export function softCapOf(node: Call): number {
  const cap = node.float("softcap", 0);
  return cap >= 0 ? cap : node.unsupported("runtimes disagree on a negative softcap");
}

function attention(node: Call): (Tensor | undefined)[] {
  node.ignore("softmax_precision");
  const query = headsAt(node, 0, "q_num_heads");
  const key = afterPast(node, 4, headsAt(node, 1, "kv_num_heads"));
  const value = afterPast(node, 5, headsAt(node, 2, "kv_num_heads"));
  const given = maskOf(node, key.dim(-2));
  const mask = allOf(given.mask, bandOf(node, query, key));
  const [scale, cap] = [node.float("scale", 1 / Math.sqrt(query.dim(-1))), softCapOf(node)];
  const weights = attentionWeights(query, key, { scale, cap, bias: given.bias, mask });
  const y = weights.contract(repeatHeads(value, query.dim(1)));

  const scores = query.contract(transposed(repeatHeads(key, query.dim(1)))).mul(scale);
  const capped = cap ? softCap(scores, cap) : scores;
  // Masked scores hold −∞, which is no real number, so that output is not given.
  const stages = [scores, capped, mask ? undefined : capped.add(given.bias ?? 0), weights];
  return [node.shape(0).length === 4 ? y : mergeHeads(y), key, value, stages[node.int("qk_matmul_output_mode", 0)]];
}

/** Rotates x of shape [batch, heads, positions, width] or [batch, positions, heads·width]. */
export function rotated(node: Call, heads: number, cos: Tensor, sin: Tensor): Tensor {
  const x = node.tensor(0);
  const split = x.rank === 4 ? x : splitHeads(x, heads);
  const pairs = (node.int("rotary_embedding_dim", 0) || split.dim(-1)) / 2;
  if (cos.dim(-1) !== pairs) node.unsupported(`its tables must hold one angle for each of the ${pairs} pairs`);
  const y = rotate(split, unsqueeze(cos, -3), unsqueeze(sin, -3), node.flag("interleaved"));
  return x.rank === 4 ? y : mergeHeads(y);
}

function rotaryEmbedding(node: Call): Tensor {
  const table = (input: number): Tensor =>
    node.has(3) ? node.tensor(input).gather(node.index(3)) : node.tensor(input);
  return rotated(node, node.int("num_heads", 0), table(1), table(2));
}

export const attending: OperatorTable = {
  Attention: attention,
  RotaryEmbedding: rotaryEmbedding,
  LinearAttention: linearAttention,
};
