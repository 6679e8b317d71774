import { splitHeads } from "../../../layers/attention.js";
import { type Cell, unroll } from "../../../layers/recurrence.js";
import { moveAxis, split, transposed, unsqueeze } from "../../../layers/shaping.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";

/** Each head keeps a matrix, which may decay, and to which each step adds key ⊗ value, or by the delta rule its error. */
export function linearAttention(node: Call): Tensor[] {
  node.ignore("chunk_size");
  const rule = node.choice("update_rule", ["linear", "gated", "delta", "gated_delta"], "gated_delta");
  const [queryHeads, heads] = [node.int("q_num_heads"), node.int("kv_num_heads")];
  const [query, key, value] = [
    splitHeads(node.tensor(0), queryHeads),
    splitHeads(node.tensor(1), heads),
    splitHeads(node.tensor(2), heads),
  ];
  const decay = rule.startsWith("gated") ? splitHeads(node.tensor(4), heads).exp() : undefined;
  const rate = rule.endsWith("delta") ? splitHeads(node.tensor(5), node.shape(5).at(-1)!) : undefined;
  const scale = node.float("scale", 0) || 1 / Math.sqrt(key.dim(-1));
  const [batch, steps] = [key.dim(0), key.dim(2)];

  // One sequence carries all that a step reads, with the queries that share a head side by side.
  const queries = query.reshape([batch, heads, -1, steps, key.dim(-1)]).transpose([0, 1, 3, 2, 4]);
  const one = node.builder.lift(1).reshape([1]);
  const parts = [queries.reshape([batch, heads, steps, -1]), key, value, decay ?? one, rate ?? one];
  const widths = parts.map((part) => part.dim(-1));
  const sequence = node.builder.concatenate(
    parts.map((part) => part.broadcast([batch, heads, steps, part.dim(-1)])),
    -1,
  );
  const cell: Cell = (x, [, memory]) => {
    const [q, k, v, kept, beta] = split(unsqueeze(x, -2), -1, widths);
    const decayed = decay ? memory!.mul(transposed(kept!)) : memory!;
    const written = decayed.add(transposed(k!).mul(rate ? v!.sub(k!.contract(decayed)).mul(beta!) : v!));
    const read = q!.reshape([batch, heads, -1, key.dim(-1)]).contract(written);
    return [read.mul(scale).reshape([batch, -1]), written];
  };
  const empty = node.builder.lift(0).broadcast([batch, heads, key.dim(-1), value.dim(-1)]);
  const initial = [empty, node.optional(3, "tensor") ?? empty];
  const { outputs, state } = unroll(cell, moveAxis(sequence, 2, 1), initial, {
    name: "linear-attention-step",
    label: node.name,
    axis: 1,
  });
  return [outputs, state[1]!];
}
