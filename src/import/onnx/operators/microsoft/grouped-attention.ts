import { atLeast, less } from "../../../../layers/arithmetic.js";
import { attention, mergeHeads, rotate, splitHeads } from "../../../../layers/attention.js";
import { gatherElements } from "../../../../layers/indexing.js";
import { split, unsqueeze } from "../../../../layers/shaping.js";
import type { Operand, Tensor } from "../../../../program/tensor.js";
import type { Call } from "../../call.js";
import { additiveAt, afterPast, allOf, lags, perSequence, softCapOf } from "../attention.js";

/** Head sinks, a quantised cache and norms of queries and keys come from this input on. */
const FIRST_UNREAD_INPUT = 11;

function demandPlain(node: Call): void {
  for (let input = FIRST_UNREAD_INPUT; input < node.inputCount; input++) {
    if (node.has(input)) node.unsupported(`input ${input + 1} is not read`);
  }
  if (node.int("smooth_softmax", 0) === 1 || node.flag("sliding_window_cache") || !node.flag("causal", true)) {
    node.unsupported("only causal attention with an ordinary softmax and cache is read");
  }
  node.choice("k_quant_type", ["NONE"], "NONE");
  node.choice("v_quant_type", ["NONE"], "NONE");
  node.ignore("qk_output", "qk_norm_epsilon");
}

function headsOf(node: Call): Tensor[] {
  const counts = [node.int("num_heads"), node.int("kv_num_heads"), node.int("kv_num_heads")];
  if (node.has(1)) return counts.map((heads, input) => splitHeads(node.tensor(input), heads));
  return split(splitHeads(node.tensor(0), counts[0]! + 2 * counts[1]!), 1, counts);
}

function rotaryOf(node: Call, steps: number, past: Operand): (x: Tensor) => Tensor {
  const interleaved = node.flag("rotary_interleaved");
  if (!node.flag("do_rotary")) return (x) => x;
  if (node.has(9) && past === 0 && steps > 1)
    node.unsupported("the runtime reads only the first of a prompt's position_ids");
  const positions = (node.optional(9, "index") ?? node.builder.iota(steps).add(past)).reshape([-1, 1, steps]);
  const [cos, sin] = [node.tensor(7).gather(positions), node.tensor(8).gather(positions)];
  return (x) => rotate(x, cos, sin, interleaved);
}

/** A cache of `length` positions: each sequence's own `past` ones, then the fresh ones, then zeros. */
function cacheOf(node: Call, input: number, fresh: Tensor, past: Operand, length: number): Tensor {
  const whole = afterPast(node, input, fresh);
  const steps = fresh.dim(2);
  if (past === 0 && length === steps) return fresh;
  const position = unsqueeze(node.builder.iota(length), 1);
  const step = position.sub(past);
  const source = less(step, 0).select(position, step.add(whole.dim(2) - steps));
  return less(step, steps).select(gatherElements(whole, source.broadcast(fresh.shape.with(2, length)), 2), 0);
}

/** Input 5 holds each sequence's last position, and input 6 the length of the longest. */
export function groupQueryAttention(node: Call): Tensor[] {
  demandPlain(node);
  const [query, freshKey, freshValue] = headsOf(node) as [Tensor, Tensor, Tensor];
  const [steps, total, lengths] = [query.dim(2), node.number(6), perSequence(node.index(5)).add(1)];
  const past = steps === total ? 0 : lengths.sub(steps);
  const held = node.has(3) ? node.shape(3)[2]! : 0;
  if (total < steps || total > held + steps) node.invalid(`${held} past and ${steps} fresh keys can't make ${total}`);
  const length = Math.max(total, held);
  const turned = rotaryOf(node, steps, past);
  const [key, value] = [cacheOf(node, 3, turned(freshKey), past, length), cacheOf(node, 4, freshValue, past, length)];

  const [lag, window, given] = [lags(query, key, past), node.int("local_window_size", -1), additiveAt(node, 10)];
  const isPresent = less(node.builder.iota(length), lengths);
  const y = attention(turned(query), key, value, {
    scale: node.float("scale", 0) || undefined,
    cap: softCapOf(node),
    bias: given.bias,
    mask: allOf(given.mask, atLeast(lag, 0), isPresent, window >= 0 ? less(lag, window) : undefined),
  });
  return [mergeHeads(y), key, value];
}
