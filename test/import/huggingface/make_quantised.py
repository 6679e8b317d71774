"""Writes fixtures/quantised-cases.json and its folders.

    pip install torch transformers peft accelerate bitsandbytes && pip install --no-deps autoawq
    python test/import/huggingface/make_quantised.py

transformers writes the bitsandbytes folders, and loads those and the tiled FP8 one. AutoAWQ unpacks the AWQ one. The
rest are packed here from random codes. The expected outputs are those of the unpacked weights in float32.
"""
import importlib.util
import json
import runpy
import shutil
import tempfile
from pathlib import Path

import bitsandbytes
import torch
import transformers
from make_fixtures import FIXTURES, GROUPED, IDS, TEXT, cases, load, record, scramble, write_rows
from safetensors.torch import load_file, save_file

# Importing the package itself needs an older transformers.
dequantize_awq = runpy.run_path(Path(importlib.util.find_spec("awq").origin).parent / "utils/packing_utils.py")["dequantize_gemm"]

SIZES = dict(GROUPED, hidden_size=16, intermediate_size=32, head_dim=16, num_attention_heads=2, num_key_value_heads=1)
GROUP = 8
UNCOUNTED = ("quant_map", "weight_format", "bitsandbytes__fp4")


def plain_model(folder, class_name, sizes):
    kind = getattr(transformers, class_name)
    model = kind(kind.config_class(**sizes))
    scramble(class_name, model.parameters())
    model.save_pretrained(folder)
    (Path(folder) / "generation_config.json").unlink()


def finish(name, class_name, source, unpacked, scalars, bits):
    """Records the outputs of the model in `source`, with the `unpacked` weights in place of its own."""
    file = Path(source) / "model.safetensors"
    save_file(load_file(file) | {key: value.float().contiguous() for key, value in unpacked.items()}, file, metadata={"format": "pt"})
    record(name, load(class_name, source), IDS, scalars, folder=name, bits=bits)


def words(codes, bits, axis):
    """Packs runs of codes along an axis into 32-bit words, from the lowest bits up."""
    runs = codes.long().movedim(axis, -1).unflatten(-1, (-1, 32 // bits))
    return (runs << bits * torch.arange(32 // bits)).sum(-1).movedim(-1, axis).int().contiguous()


def gptq(bits, is_first=True, is_fitted=False):
    def pack(outputs, inputs):
        codes, zeros = torch.randint(2**bits, (inputs, outputs)), torch.randint(2**bits, (inputs // GROUP, outputs))
        scales, groups = (torch.rand(zeros.shape) / 2**bits).half(), torch.arange(inputs) // GROUP
        groups = groups[torch.randperm(inputs)] if is_fitted else groups
        # As GPTQModel converts to the first format: a word at a time, with borrow.
        packed = words(zeros, bits, 1) - words(torch.full_like(zeros, is_first), bits, 1)
        stored = dict(qweight=words(codes, bits, 0), qzeros=packed, scales=scales, g_idx=groups.int())
        order = [(inputs, (inputs // GROUP - 1).bit_length())] if is_fitted else []
        sizes = [(codes.numel() + zeros.numel(), bits), (scales.numel(), 16), *order]
        return stored, (scales.float()[groups] * (codes - zeros[groups])).T, sizes

    return pack


def awq(outputs, inputs):
    codes, zeros = (torch.randint(-(2**31), 2**31, (rows, outputs // 8)).int() for rows in (inputs, inputs // GROUP))
    scales = (torch.rand(inputs // GROUP, outputs) / 16).half()
    sizes = [(8 * (codes.numel() + zeros.numel()), 4), (scales.numel(), 16)]
    return dict(qweight=codes, qzeros=zeros, scales=scales), dequantize_awq(codes, zeros, scales.float(), 4, GROUP).T, sizes


def fp8(end, tile=None, **others):
    def pack(outputs, inputs):
        rows, columns = tile(inputs) if tile else (outputs, inputs)
        codes, scales = (50 * torch.randn(outputs, inputs)).to(torch.float8_e4m3fn), torch.rand(outputs // rows, inputs // columns) / 50
        stored = {"weight": codes, end: scales if tile else scales.reshape(())} | {key: value.clone() for key, value in others.items()}
        sizes = [(codes.numel(), 8), (scales.numel() + len(others), 32)]
        return stored, codes.float() * scales.repeat_interleave(rows, 0).repeat_interleave(columns, 1), sizes

    return pack


def packed(name, pack, settings, beside=None, class_name="LlamaForCausalLM", sizes=SIZES):
    with tempfile.TemporaryDirectory() as source:
        plain_model(source, class_name, sizes)
        shutil.copytree(source, FIXTURES / name, dirs_exist_ok=True)
        tensors, unpacked, counts = {}, {}, []
        for key, tensor in load_file(FIXTURES / name / "model.safetensors").items():
            if tensor.ndim == 2 and ".layers." in key and not key.endswith(".gate.weight"):
                stored, unpacked[key], own = pack(*tensor.shape)
                tensors |= {key.removesuffix("weight") + end: value for end, value in stored.items()}
            else:
                tensors[key], own = tensor, [(tensor.numel(), 32)]
            counts += own
        save_file(tensors, FIXTURES / name / "model.safetensors", metadata={"format": "pt"})
        config = json.loads((FIXTURES / name / "config.json").read_text())
        fields = settings if beside else config | dict(quantization_config=settings)
        (FIXTURES / name / (beside or "config.json")).write_text(json.dumps(fields, indent=2) + "\n")
        finish(name, class_name, source, unpacked, sum(size for size, _ in counts), sum(size * bits for size, bits in counts))


def by_bitsandbytes(name, class_name="LlamaForCausalLM", sizes=SIZES, **settings):
    with tempfile.TemporaryDirectory() as source:
        plain_model(source, class_name, sizes)
        quantising = transformers.BitsAndBytesConfig(**settings)
        load(class_name, source, quantization_config=quantising, dtype=torch.float32, device_map="cpu").save_pretrained(FIXTURES / name)
        (FIXTURES / name / "generation_config.json").unlink()
        unpacked = {}
        for key, layer in load(class_name, FIXTURES / name, device_map="cpu").named_modules():
            if isinstance(layer, bitsandbytes.nn.Linear4bit):
                weight = bitsandbytes.functional.dequantize_4bit(layer.weight.data, layer.weight.quant_state)
                unpacked[f"{key}.weight"] = weight.T if class_name.startswith("GPT2") else weight
            elif isinstance(layer, bitsandbytes.nn.Linear8bitLt):
                unpacked[f"{key}.weight"] = bitsandbytes.functional.int8_vectorwise_dequant(layer.weight.data, layer.weight.SCB)
        scalars = bits = 0
        for key, tensor in load_file(FIXTURES / name / "model.safetensors").items():
            if key.endswith("bitsandbytes__nf4"):  # Of its settings, the offset of the nested scales counts.
                scalars, bits = scalars + 1, bits + 32
            elif key.rpartition(".")[2] not in UNCOUNTED:
                scalars += unpacked[key].numel() if key in unpacked else tensor.numel()
                bits += 8 * tensor.nbytes
        finish(name, class_name, source, unpacked, scalars, bits)


grouped = dict(group_size=GROUP, sym=False)
packed("gptq", gptq(4), dict(grouped, quant_method="gptq", bits=4, desc_act=False, damp_percent=0.01))
packed("gptq-beside", gptq(8, is_fitted=True), dict(grouped, bits=8, desc_act=True), "quantize_config.json")
packed("gptq-experts", gptq(2, False, True), dict(grouped, quant_method="gptq", bits=2, desc_act=True, checkpoint_format="gptq_v2"),
       class_name="MixtralForCausalLM", sizes=dict(SIZES, num_local_experts=3, num_experts_per_tok=2))
packed("awq", awq, dict(quant_method="awq", bits=4, group_size=GROUP, version="gemm", zero_point=True))
packed("awq-beside", awq, dict(w_bit=4, q_group_size=GROUP, version="GEMM", zero_point=True), "quant_config.json")
packed("fp8", fp8("weight_scale_inv", lambda _: (8, 4)), dict(quant_method="fp8", weight_block_size=[8, 4], fmt="e4m3"))
as_loaded = load("LlamaForCausalLM", FIXTURES / "fp8", dtype=torch.float32)(torch.tensor(IDS["input_ids"])).logits.flatten()
assert torch.allclose(as_loaded, torch.tensor(cases[-1]["outputs"]["logits"]["data"]), atol=1e-3)
packed("fp8-static", fp8("weight_scale", input_scale=torch.tensor(0.1)), dict(quant_method="fp8", activation_scheme="static"))
packed("fp8-rows", fp8("weight_scale", lambda inputs: (1, inputs)), dict(quant_method="fbgemm_fp8", activation_scale_ub=1200.0))
by_bitsandbytes("bnb-nf4", load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_use_double_quant=True)
by_bitsandbytes("bnb-fp4", "GPT2LMHeadModel", dict(TEXT, hidden_size=16, n_inner=6), load_in_4bit=True)
by_bitsandbytes("bnb-int8", load_in_8bit=True, llm_int8_skip_modules=["lm_head", "k_proj"])
write_rows("quantised-cases.json", cases)
