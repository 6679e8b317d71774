/** Attention on tensors of shape […, heads, positions, width]. */
import type { Builder } from "../program/builder.js";
import type { Operand, Tensor } from "../program/tensor.js";
import { atLeast, divide, less } from "./arithmetic.js";
import { moveAxis, split, transposed, unsqueeze } from "./shaping.js";

/** […, positions, heads·width] to […, heads, positions, width]. */
export const splitHeads = (x: Tensor, heads: number): Tensor =>
  moveAxis(x.reshape([...x.shape.slice(0, -1), heads, -1]), -2, -3);

export function mergeHeads(x: Tensor): Tensor {
  const byPosition = moveAxis(x, -3, -2);
  return byPosition.reshape([...byPosition.shape.slice(0, -2), -1]);
}

/** Gives each key or value head to a group of consecutive query heads. */
export function repeatHeads(x: Tensor, heads: number): Tensor {
  if (x.dim(-3) === heads) return x;
  const grouped = unsqueeze(x, -3);
  return grouped.broadcast(grouped.shape.with(-3, heads / x.dim(-3))).reshape(x.shape.with(-3, heads));
}

export interface Band {
  /** The key position of the first query. */
  offset?: number;
  /** A query sees only this many keys, its own included. */
  window?: number;
}

/** [queries, keys], 1 where a query may see a key. Built from iota, so that its size costs nothing. */
export function causalMask(builder: Builder, queries: number, keys: number, { offset = 0, window }: Band = {}): Tensor {
  const distance = builder.iota(queries).reshape([queries, 1]).add(offset).sub(builder.iota(keys));
  const causal = atLeast(distance, 0);
  return window === undefined ? causal : causal.mul(less(distance, window));
}

/** cap·tanh(u/cap). */
export const softCap = (u: Tensor, cap: number): Tensor => divide(u, cap).gate("tanh").mul(cap);

export interface AttentionOptions {
  /** By default 1/√width. */
  scale?: Operand;
  cap?: number;
  /** Added to the scores, after the cap. */
  bias?: Tensor;
  /** Positive where a query may see a key. */
  mask?: Tensor;
}

export function attentionWeights(
  query: Tensor,
  key: Tensor,
  { scale, cap, bias, mask }: AttentionOptions = {},
): Tensor {
  const products = query.contract(transposed(repeatHeads(key, query.dim(-3))));
  const scaled = products.mul(scale ?? query.builder.lift(query.dim(-1)).rsqrt());
  const scores = (cap ? softCap(scaled, cap) : scaled).add(bias ?? 0);
  return mask ? scores.gate("masked-softmax", mask) : scores.gate("softmax");
}

/** Scaled dot-product attention. Keys and values may have fewer heads than the queries. */
export function attention(query: Tensor, key: Tensor, value: Tensor, options: AttentionOptions = {}): Tensor {
  return attentionWeights(query, key, options).contract(repeatHeads(value, query.dim(-3)));
}

/**
 * Rotary embedding. `cos` and `sin` hold one angle for each pair on their last axis, and entries of x beyond those pairs
 * pass unchanged. A pair is (i, i + pairs), or if interleaved (2i, 2i + 1).
 */
export function rotate(x: Tensor, cos: Tensor, sin: Tensor, interleaved = false): Tensor {
  const pairs = cos.dim(-1);
  const [first, second] = interleaved
    ? [x.slice(-1, 0, pairs, 2), x.slice(-1, 1, pairs, 2)]
    : split(x, -1, [pairs, pairs]);
  const halves = [first!.mul(cos).sub(second!.mul(sin)), second!.mul(cos).add(first!.mul(sin))];
  const joined = x.builder.concatenate(interleaved ? halves.map((half) => unsqueeze(half, -1)) : halves, -1);
  const rotated = joined.reshape(x.shape.with(-1, 2 * pairs));
  const rest = x.dim(-1) - 2 * pairs;
  return rest === 0 ? rotated : x.builder.concatenate([rotated, x.slice(-1, 2 * pairs, rest)], -1);
}
