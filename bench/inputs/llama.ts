/** Llama configs, and a sharded folder of made-up weights. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writePieces } from "./weights.js";

/** The sizes of Llama 3.1 405B, which has 405,853,388,800 parameters. */
export const LLAMA_405B = {
  model_type: "llama",
  architectures: ["LlamaForCausalLM"],
  torch_dtype: "bfloat16",
  vocab_size: 128_256,
  max_position_embeddings: 131_072,
  num_hidden_layers: 126,
  hidden_size: 16_384,
  intermediate_size: 53_248,
  num_attention_heads: 128,
  num_key_value_heads: 8,
  rms_norm_eps: 1e-5,
  rope_theta: 500_000,
  rope_scaling: {
    rope_type: "llama3",
    factor: 8,
    low_freq_factor: 1,
    high_freq_factor: 4,
    original_max_position_embeddings: 8192,
  },
  tie_word_embeddings: false,
};

type Config = typeof LLAMA_405B;
type Shapes = Record<string, number[]>;

/** The widths of Llama 3.1 8B, with the 14 layers that bring it past 8 GB. */
export const LLAMA_8GB: Config = {
  ...LLAMA_405B,
  num_hidden_layers: 14,
  hidden_size: 4096,
  intermediate_size: 14_336,
  num_attention_heads: 32,
};

function layer(config: Config, index: number): Shapes {
  const { hidden_size: width, intermediate_size: inner } = config;
  const shared = (width / config.num_attention_heads) * config.num_key_value_heads;
  const shapes = {
    input_layernorm: [width],
    "self_attn.q_proj": [width, width],
    "self_attn.k_proj": [shared, width],
    "self_attn.v_proj": [shared, width],
    "self_attn.o_proj": [width, width],
    post_attention_layernorm: [width],
    "mlp.gate_proj": [inner, width],
    "mlp.up_proj": [inner, width],
    "mlp.down_proj": [width, inner],
  };
  return Object.fromEntries(
    Object.entries(shapes).map(([name, shape]) => [`model.layers.${index}.${name}.weight`, shape]),
  );
}

/** Two layers to a shard, and one shard for each end. */
function shardsOf(config: Config): Shapes[] {
  const table = [config.vocab_size, config.hidden_size];
  const pairs = Array.from({ length: config.num_hidden_layers / 2 }, (_, pair) => ({
    ...layer(config, 2 * pair),
    ...layer(config, 2 * pair + 1),
  }));
  return [
    { "model.embed_tokens.weight": table },
    ...pairs,
    { "model.norm.weight": [config.hidden_size], "lm_head.weight": table },
  ];
}

const bytesOf = (shape: readonly number[]): number => shape.reduce((size, length) => size * length, 2);

export const weightBytes = (config: Config): number =>
  shardsOf(config)
    .flatMap(Object.values)
    .reduce((sum, shape) => sum + bytesOf(shape), 0);

function writeShard(path: string, shapes: Shapes): void {
  let end = 0;
  const entries = Object.entries(shapes).map(([name, shape]) => {
    const start = end;
    end += bytesOf(shape);
    return [name, { dtype: "BF16", shape, data_offsets: [start, end] }];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(header.length));
  writePieces(path, [length, header, end]);
}

export function writeFolder(folder: string, config: Config): void {
  mkdirSync(folder);
  const shards = shardsOf(config);
  const padded = (n: number): string => String(n).padStart(5, "0");
  const places = shards.flatMap((shapes, index) => {
    const file = `model-${padded(index + 1)}-of-${padded(shards.length)}.safetensors`;
    writeShard(join(folder, file), shapes);
    return Object.keys(shapes).map((name) => [name, file]);
  });
  const index = { metadata: { total_size: weightBytes(config) }, weight_map: Object.fromEntries(places) };
  writeFileSync(join(folder, "model.safetensors.index.json"), JSON.stringify(index));
  writeFileSync(join(folder, "config.json"), JSON.stringify(config));
}
