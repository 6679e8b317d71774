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
export function evenHeads(config: Config, key = "num_attention_heads", hidden = config.size("hidden_size")): Heads {
  const heads = config.size(key);
  if (hidden % heads !== 0) config.refuse(key, `is ${heads}, which doesn't divide ${hidden}.`);
  return { queries: heads, keys: heads, width: hidden / heads };
}

export interface Sources extends LinearOptions {
  /** By default, as `bias`. */
  keyBias?: boolean;
  /** For cross-attention: where keys and values come from. */
  memory?: Tensor;
  /** Added to what queries and keys are made from, and not to the values' source. */
  places?: readonly [queries: Tensor, keys: Tensor];
}

/** One layer each for queries, keys and values. */
export const separate =
  (paths: readonly [string, string, string], { keyBias, memory, places, ...options }: Sources = {}): Projection =>
  (module, x, heads) =>
    countsOf(heads).map((count, index) => {
      const source = (index === 0 ? x : (memory ?? x)).add(places?.[index] ?? 0);
      const bias = (index === 1 ? keyBias : undefined) ?? options.bias;
      return splitHeads(module.at(paths[index]!).linear(source, count * heads.width, { ...options, bias }), count);
    });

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

export interface MultiHead extends AttentionOptions {
  heads: Heads;
  project: Projection;
  /** Applied to each head's queries and keys, before the rotation. */
  norms?: readonly [Block, Block];
  rotation?: Rotation;
  output: Block;
}

export function multiHead(path: string, table: MultiHead): Block {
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
