"""Writes fixtures/loading.json: what transformers and PEFT make of fixtures whose tensors are renamed.

    python test/import/huggingface/make_loading.py

For a model it records transformers' own missing and unexpected keys. For an adapter it records whether PEFT still
gives the outputs that it gave before.
"""
import json
import re
import shutil
import tempfile
from pathlib import Path

import peft
import torch
import transformers
from make_fixtures import FIXTURES, write_rows
from safetensors.torch import load_file, save_file

CASES = {case["name"]: case for file in FIXTURES.glob("*cases.json") for case in json.loads(file.read_text())}

# Each is a pattern and what its first match becomes. None drops the tensor.
FOR_EVERY_MODEL = [(r"^(?!model\.)", "model."), (r"^\w+\.", ""), (r"^\w+\.", "model."), (r"^\w+\.", "transformer.")]
FOR_SOME_MODELS = [
    (r"Norm\.weight", "Norm.gamma"),
    (r"norm\.weight", "norm.gamma"),
    ("^embed_out", "lm_head"),
    ("^embed_out", "gpt_neox.embed_out"),
    ("^embed_out", "gpt_neox.lm_head"),
    ("^lm_head", "model.lm_head"),
    ("block_sparse_moe", "mlp"),
    (r"\.w1\.", ".gate_proj."),
    (r"0\.gate_proj", "0.w1"),
    (r"vit\.layers", "vit.encoder.layer"),
    (r"attention\.attention\.query", "attention.q_proj"),
    (r"0\.output\.dense", "0.o_proj"),
    (r"attention\.o_proj", "attention.mlp.fc2"),
    (r"predictions\.bias", "predictions.decoder.bias"),
    (r"predictions\.bias", None),
    (r"\.weight_g$", ".parametrizations.weight.original0"),
    (r"\.weight_v$", ".parametrizations.weight.original1"),
    (r"num_batches_tracked", None),
    (r"final_logits_bias", None),
    (r"shared\.", "encoder.embed_tokens."),
]
FOR_ADAPTERS = [
    (r"^base_model\.model\.", ""),
    (r"^base_model\.model\.\w+\.", "base_model.model."),
    (r"^base_model\.model\.", "base_model.model.model."),
    (r"\.base_layer\.", "."),
    (r"query\.bias", "query.base_layer.bias"),
    (r"\.lora_A", ".base_layer.lora_A"),
    (r"vit\.layers", "vit.encoder.layer"),
    (r"LayerNorm\.bias", "LayerNorm.beta"),
    ("lm_head.lora", "embed_out.lora"),
]


def renamed(case, file, edits):
    """A copy of the folder for each edit that changes a name."""
    tensors = load_file(FIXTURES / case["folder"] / file)
    for pattern, to in edits:
        kept = {name: tensor for name, tensor in tensors.items() if to is not None or not re.search(pattern, name)}
        changed = {re.sub(pattern, to or "", name, count=1): tensor for name, tensor in kept.items()}
        if changed.keys() == tensors.keys() or len(changed) < len(kept):
            continue
        with tempfile.TemporaryDirectory() as copy:
            shutil.copytree(FIXTURES / case["folder"], copy, dirs_exist_ok=True)
            save_file(changed, Path(copy) / file, metadata={"format": "pt"})
            yield dict(name=case["name"], pattern=pattern, to=to), copy


def class_of(folder):
    return getattr(transformers, json.loads((FIXTURES / folder / "config.json").read_text())["architectures"][0])


def model_rows(case):
    for row, copy in renamed(case, "model.safetensors", FOR_EVERY_MODEL + FOR_SOME_MODELS):
        try:
            _, info = class_of(case["folder"]).from_pretrained(copy, output_loading_info=True)
        except RuntimeError:  # It stacks experts as it loads, and raises if one is missing.
            continue
        missing = [key for key in info["missing_keys"] if not key.endswith("num_batches_tracked")]
        yield row | dict(missing=len(missing), unexpected=len(info["unexpected_keys"]))


def adapter_rows(case):
    inputs = {name: torch.tensor(value["data"]).long().reshape(value["shape"]) for name, value in case["inputs"].items()}
    for row, copy in renamed(case, "adapter_model.safetensors", FOR_ADAPTERS):
        try:
            model = peft.PeftModel.from_pretrained(class_of(case["base"]).from_pretrained(FIXTURES / case["base"]), copy)
            logits = model.eval()(**inputs).logits.flatten()
            is_same = torch.allclose(logits, torch.tensor(case["outputs"]["logits"]["data"]), atol=1e-4)
        except KeyError:
            is_same = False
        yield row | dict(isSame=is_same)


def is_plain_model(name, case):
    folder = FIXTURES / name
    if name != case["folder"] or "base" in case or (folder / "modules.json").exists() or not folder.is_dir():
        return False
    config = json.loads((folder / "config.json").read_text())
    return "architectures" in config and "quantization_config" not in config


ADAPTERS = "lora lora-embeddings lora-saved lora-gpt2 lora-biases lora-token-rows lora-neox-head".split()
rows = [row for name, case in sorted(CASES.items()) if is_plain_model(name, case) for row in model_rows(case)]
write_rows("loading.json", rows + [row for name in ADAPTERS for row in adapter_rows(CASES[name])])
