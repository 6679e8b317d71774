"""Writes tables.json: fixed tables as transformers computes them. Run it from this folder."""

import json

import torch
import transformers
from transformers.models.llama.modeling_llama import LlamaRotaryEmbedding
from transformers.models.t5.modeling_t5 import T5Attention


def frequencies(width, **rope):
    config = transformers.LlamaConfig(head_dim=width, max_position_embeddings=131072, rope_parameters=rope)
    return LlamaRotaryEmbedding(config).inv_freq


def buckets(is_two_way):
    ahead = torch.arange(24)[None, :] - torch.arange(24)[:, None]
    return T5Attention._relative_position_bucket(ahead, is_two_way, 32, 128)


plain = frequencies(64, rope_type="default", rope_theta=1e4)
llama3 = {"low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 8192}
ladders = {
    "plain": plain,
    "of base 1e6": frequencies(80, rope_type="default", rope_theta=1e6),
    "rounded to float16": plain.half().float(),
    "rounded to bfloat16": plain.bfloat16().float(),
    "linear": frequencies(64, rope_type="linear", rope_theta=1e4, factor=8.0),
    "Llama 3.1": frequencies(128, rope_type="llama3", rope_theta=5e5, factor=8.0, **llama3),
    "Llama 3.2": frequencies(64, rope_type="llama3", rope_theta=5e5, factor=32.0, **llama3),
    "YaRN": frequencies(128, rope_type="yarn", rope_theta=1e6, factor=4.0, original_max_position_embeddings=32768),
}
tables = {
    "ladders": {name: ladder.tolist() for name, ladder in ladders.items()},
    "buckets": {"encoder": buckets(True).flatten().tolist(), "decoder": buckets(False).flatten().tolist()},
}
with open("tables.json", "w") as file:
    print(json.dumps(tables, separators=(",", ":")), file=file)
