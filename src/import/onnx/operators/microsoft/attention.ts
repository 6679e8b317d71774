import { atLeast, less, not } from "../../../../layers/arithmetic.js";
import { attention, mergeHeads, splitHeads } from "../../../../layers/attention.js";
import { matmul } from "../../../../layers/linear.js";
import { dequantise } from "../../../../layers/quantisation.js";
import { pick, split, stack, unsqueeze } from "../../../../layers/shaping.js";
import type { Tensor } from "../../../../program/tensor.js";
import type { Call } from "../../call.js";
import type { OperatorTable } from "../../table.js";
import type { Term } from "../../term.js";
import { additiveAt, afterPast, allOf, lags, perSequence, rotated } from "../attention.js";
import { along, quantiserAt } from "../quantisation.js";
import { biasAt } from "./fused.js";
import { groupQueryAttention } from "./grouped-attention.js";

/** 1 where a key is no padding. The input is a mask of keys or of pairs, or each sequence's end and then perhaps start. */
function unpadded(node: Call, input: number, batch: number, keys: number): Tensor {
  const mask = node.mask(input);
  if (mask.rank === 2) return mask.step().reshape([mask.dim(0), 1, 1, -1]);
  if (mask.rank === 3) return unsqueeze(mask.step(), 1);
  if (mask.rank !== 1 || ![batch, 2 * batch].includes(mask.size)) node.unsupported("this form of mask is not read");
  const position = node.builder.iota(keys);
  const beforeEnd = less(position, perSequence(mask.slice(0, 0, batch)));
  return mask.size === batch ? beforeEnd : beforeEnd.mul(atLeast(position, perSequence(mask.slice(0, batch, batch))));
}

/** Which inputs hold the padding and the bias of the scores, and how many of the keys are from the past. */
interface Extras {
  padding: number;
  bias?: number;
  past: number;
}

/** Padding adds `mask_filter_value` to a score, as the runtime does, and so need not hide its key altogether. */
function attended(node: Call, query: Tensor, key: Tensor, value: Tensor, extras: Extras): Tensor {
  const given = extras.bias === undefined ? {} : additiveAt(node, extras.bias);
  const filter = node.float("mask_filter_value", -10000);
  const real = node.has(extras.padding) ? unpadded(node, extras.padding, query.dim(0), key.dim(-2)) : undefined;
  const penalty = real && filter > -Infinity ? not(real).mul(filter) : undefined;
  const causal = node.flag("unidirectional") ? atLeast(lags(query, key, extras.past), 0) : undefined;
  return mergeHeads(
    attention(query, key, value, {
      scale: node.float("scale", 0) || undefined,
      bias: penalty?.add(given.bias ?? 0) ?? given.bias,
      mask: allOf(given.mask, causal, penalty ? undefined : real),
    }),
  );
}

/** `projected` holds the queries, keys and values side by side. The past and the present stack keys on values. */
function selfAttention(node: Call, projected: Tensor, pastInput: number, extras: Omit<Extras, "past">): Tensor[] {
  node.ignore("rotary_embedding_dim");
  for (const name of ["do_rotary", "past_present_share_buffer"])
    if (node.flag(name)) node.unsupported(`${name} is not read`);
  const third = projected.dim(-1) / 3;
  const parts = split(projected, -1, node.ints("qkv_hidden_sizes", [third, third, third]));
  if (parts.length !== 3) node.invalid("qkv_hidden_sizes must hold three numbers");
  const [query, ...fresh] = parts.map((part) => splitHeads(part, node.int("num_heads")));
  const past = node.optional(pastInput, "tensor");
  const [key, value] = fresh.map((part, index) =>
    past ? node.builder.concatenate([pick(past, 0, index), part], -2) : part,
  );
  const y = attended(node, query!, key!, value!, { ...extras, past: past?.dim(-2) ?? 0 });
  return node.wants(1) ? [y, stack([key!, value!], 0)] : [y];
}

function qAttention(node: Call): Term[] {
  const x = dequantise(node.tensor(0), quantiserAt(node, 3, along(-1), 6));
  const projected = matmul(x, dequantise(node.weight(1), quantiserAt(node, 4, along(-1), 7))).add(node.weight(2));
  return selfAttention(node, projected, 8, { padding: 5 }).map((result) => node.typed(result, node.type(2)));
}

function multiHeadAttention(node: Call): Tensor[] {
  if (!node.has(1) || !node.has(2)) node.unsupported("packed queries, keys and values are not read");
  if (node.has(8) || node.has(9)) node.unsupported("a past that shares its buffer with the present is not read");
  const heads = node.int("num_heads");
  const [width, bias] = [node.shape(0).at(-1)!, node.optional(3, "weight")];
  const [query, key, value] = [0, 1, 2].map((input) => {
    const x = node.tensor(input);
    // Keys and values that are split into heads already have their bias.
    return x.rank === 4 ? x : splitHeads(x.add(bias?.slice(0, input * width, x.dim(-1)) ?? 0), heads);
  });
  const [keys, values] = [afterPast(node, 6, key!), afterPast(node, 7, value!)];
  const past = keys.dim(-2) - key!.dim(-2);
  if (node.flag("unidirectional") && (key!.dim(-2) !== query!.dim(-2) || node.shape(1).length === 4)) {
    node.unsupported("unidirectional is read only where there is a fresh key for each query");
  }
  return [attended(node, query!, keys, values, { padding: 4, bias: 5, past }), keys, values];
}

/** A single position is that of the first token. */
function rotaryEmbedding(node: Call): Tensor {
  if (node.float("scale", 1) !== 1 || node.flag("is_packed_batching"))
    node.unsupported("scaling and packing are not read");
  const [x, given, cos] = [node.tensor(0), node.index(1), node.tensor(2)];
  const positions = given.rank < 2 ? unsqueeze(node.builder.iota(x.dim(-2)).add(given), 0) : given;
  const heads = node.int("num_heads", 0) || x.dim(-1) / (2 * cos.dim(-1));
  return rotated(node, heads, cos.gather(positions), node.tensor(3).gather(positions));
}

export const fusedAttention: OperatorTable = {
  Attention: (node) =>
    selfAttention(node, matmul(node.tensor(0), node.weight(1)).add(biasAt(node, 2)), 4, { padding: 3, bias: 5 }),
  QAttention: qAttention,
  MultiHeadAttention: multiHeadAttention,
  GroupQueryAttention: groupQueryAttention,
  RotaryEmbedding: rotaryEmbedding,
};
