"""Writes fixtures/: tiny GGUF files of seeded noise with llama.cpp's logits, and blocks with the gguf package's values.

    pip install gguf llama-cpp-python && python test/import/gguf/make_fixtures.py
"""
import ctypes
import json
import math
from pathlib import Path

import gguf
import llama_cpp
import numpy as np

FIXTURES = Path(__file__).parent / "fixtures"
TYPES = gguf.GGMLQuantizationType
IDS = [2, 7, 4, 9, 0, 5]
WORDS, WIDTH, INNER, HEADS, HEAD = 10, 8, 6, 2, 4
random = np.random.default_rng(0)


def logits_of(file):
    """With a cache of float32 and no flash attention, so that llama.cpp rounds as little as it can."""
    model = llama_cpp.llama_model_load_from_file(str(file).encode(), llama_cpp.llama_model_default_params())
    settings = llama_cpp.llama_context_default_params()
    settings.n_ctx, settings.type_k, settings.type_v, settings.n_threads = 32, 0, 0, 1
    settings.flash_attn = settings.flash_attn_type = 0
    context = llama_cpp.llama_init_from_model(model, settings)
    rows = []
    for token in IDS:
        assert llama_cpp.llama_decode(context, llama_cpp.llama_batch_get_one((ctypes.c_int32 * 1)(token), 1)) == 0
        rows += llama_cpp.llama_get_logits(context)[:WORDS]
    return [float(f"{value:.6g}") for value in rows]


def write(name, architecture, keys, tensors, **splitting):
    writer = gguf.GGUFWriter(FIXTURES / f"{name}.gguf", architecture, **splitting)
    writer.add_tokenizer_model("none")
    for key, value in (dict(vocab_size=WORDS, context_length=64) | keys).items():
        add = {bool: writer.add_bool, int: writer.add_uint32, float: writer.add_float32, str: writer.add_string}[type(value)]
        add(f"{architecture}.{key}", value)
    for key, tensor in tensors.items():
        data, kind = tensor if isinstance(tensor, tuple) else (tensor.astype(np.float32), None)
        writer.add_tensor(key, data, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return min(FIXTURES.glob(f"{name}-0*.gguf")) if splitting else FIXTURES / f"{name}.gguf"


def noise(shapes, layers):
    named = {key.replace("#", str(layer)): shape for layer in range(layers) for key, shape in shapes.items()}
    return {key: random.normal(0, 0.6, shape) for key, shape in named.items()}


def in_layer(kind="weight", **shapes):
    return {f"blk.#.{name}.{kind}": shape for name, shape in shapes.items()}


cases = []


def model(name, architecture, keys, shapes, layers=1, fixed={}, **splitting):
    tensors = noise({"token_embd.weight": (WORDS, WIDTH), "output_norm.weight": WIDTH} | shapes, layers)
    sizes = {"embedding_length": WIDTH, "feed_forward_length": INNER, "block_count": layers, "attention.head_count": HEADS}
    file = write(name, architecture, sizes | keys, tensors | fixed, **splitting)
    cases.append(dict(file=file.name, parameters=sum(tensor.size for tensor in tensors.values()), logits=logits_of(file)))


def llama3_divisors(theta, pairs, factor):
    """As convert_hf_to_gguf.py writes them."""
    turns = 8192 / (2 * math.pi * np.float32(theta) ** (np.arange(pairs, dtype=np.float32) / pairs))
    kept = np.clip((turns - 1) / 3, 0, 1)
    return 1 / ((1 - kept) / factor + kept)


def attention(head):
    return in_layer(attn_q=(HEADS * head, WIDTH), attn_k=(head, WIDTH), attn_v=(head, WIDTH), attn_output=(WIDTH, HEADS * head))


def head_keys(head):
    return {"attention.key_length": head, "attention.value_length": head}


def decoders():
    keys = {"attention.head_count_kv": 1, "attention.layer_norm_rms_epsilon": 1e-5, "rope.freq_base": 50.0}
    norms, output = in_layer(attn_norm=WIDTH, ffn_norm=WIDTH), {"output.weight": (WORDS, WIDTH)}
    mlp = in_layer(ffn_gate=(INNER, WIDTH), ffn_up=(INNER, WIDTH), ffn_down=(WIDTH, INNER))
    dense = norms | attention(HEAD) | mlp
    biases = in_layer("bias", attn_q=WIDTH, attn_k=HEAD, attn_v=HEAD)
    model("llama", "llama", keys, dense | output, layers=2)
    model("llama-split", "llama", keys | {"rope.scaling.factor": 2.0}, dense | biases | in_layer("bias", attn_output=WIDTH),
          split_max_tensors=8)
    divisors = {"rope_freqs.weight": llama3_divisors(500000, 32, 32)}
    model("llama3", "llama", keys | head_keys(64) | {"rope.freq_base": 500000.0}, dense | attention(64), fixed=divisors)
    model("llama-own-frequencies", "llama", keys, dense, fixed={"rope_freqs.weight": np.array([1.7, 3.1])})
    experts = in_layer(ffn_gate_inp=(3, WIDTH), ffn_gate_exps=(3, INNER, WIDTH), ffn_up_exps=(3, INNER, WIDTH),
                       ffn_down_exps=(3, WIDTH, INNER))
    routed = keys | dict(expert_count=3, expert_used_count=2)
    model("mixtral", "llama", routed, norms | attention(HEAD) | experts | output)
    yarn = {"rope.scaling.type": "yarn", "rope.scaling.factor": 4.0, "rope.scaling.original_context_length": 16}
    model("qwen2", "qwen2", keys | yarn, dense | biases)
    normed = attention(6) | in_layer(attn_q_norm=6, attn_k_norm=6)
    model("qwen3", "qwen3", keys | head_keys(6), dense | normed | output)
    model("qwen3moe", "qwen3moe", routed | head_keys(6) | dict(expert_feed_forward_length=INNER), norms | normed | experts | output)
    gemma = dense | in_layer(post_attention_norm=WIDTH, post_ffw_norm=WIDTH)
    window = {"attention.sliding_window": 3}
    model("gemma2", "gemma2", keys | window | dict(attn_logit_softcapping=0.5, final_logit_softcapping=2.0), gemma, layers=2)
    linear = {"rope.scaling.type": "linear", "rope.scaling.factor": 2.0}
    model("gemma3", "gemma3", keys | window | linear | head_keys(6), gemma | normed, layers=6)
    fused = in_layer(attn_qkv=(WIDTH + 2 * HEAD, WIDTH), attn_output=(WIDTH, WIDTH), ffn_up=(2 * INNER, WIDTH), ffn_down=(WIDTH, INNER))
    long = {"rope.dimension_count": 2, "rope.scaling.attn_factor": 1.2, "rope.scaling.original_context_length": 512}
    factors = {"rope_factors_short.weight": np.array([1.5]), "rope_factors_long.weight": np.array([4.0])}
    model("phi3", "phi3", keys | window | long, norms | fused | output, fixed=factors)


def gpts():
    keys = {"attention.layer_norm_epsilon": 1e-5}
    weights = in_layer(attn_norm=(WIDTH,), ffn_norm=(WIDTH,), attn_qkv=(3 * WIDTH, WIDTH), attn_output=(WIDTH, WIDTH),
                       ffn_up=(INNER, WIDTH), ffn_down=(WIDTH, INNER))
    shapes = weights | {key.replace("weight", "bias"): shape[0] for key, shape in weights.items()} | {"output_norm.bias": WIDTH}
    model("gpt2", "gpt2", keys, shapes | {"position_embd.weight": (64, WIDTH)})
    model("gptneox", "gptneox", keys | {"use_parallel_residual": True, "rope.dimension_count": 2}, shapes | {"output.weight": (WORDS, WIDTH)})


def blocks():
    """Random bytes, so that every bit shows. They are drawn again until the scales are ordinary numbers."""
    tensors, values = {}, {}
    for name in "Q4_0 Q4_1 Q5_0 Q5_1 Q8_0 Q2_K Q3_K Q4_K Q5_K Q6_K IQ4_NL IQ4_XS".split():
        while name not in values or not 1 < np.abs(values[name]).max(axis=1).min() <= np.abs(values[name]).max() < 1e4:
            tensors[name] = (random.integers(0, 256, (2, gguf.GGML_QUANT_SIZES[TYPES[name]][1]), np.uint8), TYPES[name])
            with np.errstate(all="ignore"):
                values[name] = gguf.dequantize(*tensors[name])
    write("blocks", "none", {}, tensors)
    return {name: [float(f"{value:.6g}") for value in tensor.flatten()] for name, tensor in values.items()}


def quantised():
    """llama.cpp would round the activations too, so its logits are those of the same weights in float32."""
    keys = {"embedding_length": 32, "feed_forward_length": 32, "block_count": 1, "attention.head_count": HEADS,
            "attention.layer_norm_rms_epsilon": 1e-5}
    matrices = dict.fromkeys("attn_q attn_k attn_v attn_output ffn_gate ffn_up ffn_down".split(), (32, 32))
    plain = noise({"output_norm.weight": 32} | in_layer(attn_norm=32, ffn_norm=32), 1)
    kinds = [TYPES[name] for name in "Q8_0 Q4_0 Q4_1 Q5_0 Q5_1 Q4_0 F16 BF16".split()]
    weights = noise({"token_embd.weight": (WORDS, 32)} | in_layer(**matrices), 1)
    packed = {key: (gguf.quantize(tensor.astype(np.float32) / 2, kind), kind) for (key, tensor), kind in zip(weights.items(), kinds)}
    twin = write("twin", "llama", keys, plain | {key: gguf.dequantize(*tensor) for key, tensor in packed.items()})
    stored = gguf.GGUFReader(write("quantised", "llama", keys, plain | packed)).tensors
    counts = dict(weights=sum(int(tensor.n_elements) for tensor in stored), bits=sum(8 * int(tensor.n_bytes) for tensor in stored))
    cases.append(dict(file="quantised.gguf", **counts, logits=logits_of(twin)))
    twin.unlink()


FIXTURES.mkdir(exist_ok=True)
llama_cpp.llama_backend_init()
for group in (decoders, gpts, quantised):
    group()
(FIXTURES / "expected.json").write_text(json.dumps(dict(ids=IDS, cases=cases, blocks=blocks()), separators=(",", ":")) + "\n")
print(f"{len(cases)} cases from llama-cpp-python {llama_cpp.__version__}")
