import { type AttentionOptions, attention, mergeHeads, rotate, splitHeads } from "../../layers/attention.js";
import { split } from "../../layers/shaping.js";
import type { Tensor } from "../../program/tensor.js";
import type { Config } from "../config.js";
import { type Block, definition } from "./core.js";
import type { LinearOptions, Module } from "./module.js";
import type { Rotation } from "./rope.js";

export interface Heads {
  queries: number;
  keys: number;
  width: number;
}

/** Queries, keys and values, each [1, heads, positions, width]. */
export type Projection = (module: Module, x: Tensor, heads: Heads) => Tensor[];

const countsOf = ({ queries, keys }: Heads): number[] => [queries, keys, keys];

/** As many keys as queries, which share the hidden size out among them. */
export function evenHeads(config: Config): Heads {
  const [hidden, heads] = [config.size("hidden_size"), config.size("num_attention_heads")];
  if (hidden % heads !== 0) config.refuse("num_attention_heads", `is ${heads}, which doesn't divide ${hidden}.`);
  return { queries: heads, keys: heads, width: hidden / heads };
}

export const separate =
  (paths: readonly [string, string, string], options?: LinearOptions): Projection =>
  (module, x, heads) =>
    countsOf(heads).map((count, index) =>
      splitHeads(module.at(paths[index]!).linear(x, count * heads.width, options), count),
    );

function projectAll(module: Module, x: Tensor, { queries, keys, width }: Heads, options?: LinearOptions): Tensor {
  return module.linear(x, (queries + 2 * keys) * width, options);
}

/** One layer gives all the queries, then all the keys, then all the values. */
export const fused =
  (path: string, options?: LinearOptions): Projection =>
  (module, x, heads) => {
    const all = splitHeads(projectAll(module.at(path), x, heads, options), heads.queries + 2 * heads.keys);
    return split(all, -3, countsOf(heads));
  };

/** One layer gives each head's query, key and value in turn. */
export const fusedByHead =
  (path: string, options?: LinearOptions): Projection =>
  (module, x, heads) => {
    const all = splitHeads(projectAll(module.at(path), x, heads, options), heads.queries);
    return split(all, -1, [heads.width, heads.width, heads.width]);
  };

export interface SelfAttention extends AttentionOptions {
  heads: Heads;
  project: Projection;
  /** Applied to each head's queries and keys, before the rotation. */
  norms?: readonly [Block, Block];
  rotation?: Rotation;
  output: Block;
}

export function selfAttention(path: string, table: SelfAttention): Block {
  const { heads, project, norms, rotation, output, ...options } = table;
  const attend: Block = (module, x) => {
    const projected = project(module, x, heads);
    const [query, key] = projected.slice(0, 2).map((vectors, index) => {
      const normed = norms?.[index]?.(module, vectors) ?? vectors;
      if (!rotation) return normed;
      return x.builder.compose("rotary", module.path, () => rotate(normed, rotation.cos, rotation.sin));
    });
    return mergeHeads(attention(query!, key!, projected[2]!, options));
  };
  return definition("attention", path, attend, output);
}
