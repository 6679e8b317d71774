"""Evaluates a released text classifier and a released image model, and compares each count with Python's own.

Each is run as a Hugging Face folder and as its ONNX export. Usage, after `npm run build`:

    python scripts/measure-released.py FOLDER

It needs torch, transformers, torchvision, pillow and onnx, and Debian's wordnet-base and dataset-fashion-mnist. Neither
model was trained for these labels, so the errors are high: what is tested is that the counts agree.
"""

import csv
import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import torch
import transformers
from huggingface_hub import snapshot_download
from PIL import Image

out = Path(sys.argv[1])
TAMECERT = Path(__file__).parent.parent / "dist/tamecert.mjs"


def glosses():
    """WordNet's lexicographer files 12 and 21, feelings and possessions, stand in for the two sentiments."""
    labels = {"12": "NEGATIVE", "21": "POSITIVE"}
    lines = Path("/usr/share/wordnet/data.noun").read_text().splitlines()
    rows = [(line.split("| ", 1)[1].strip(), labels[line[9:11]]) for line in lines if line[0] != " " and line[9:11] in labels][::5]
    with (out / "glosses.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    return out / "glosses.csv", rows


def clothes():
    """Three of Fashion-MNIST's classes, under the names of the nearest ImageNet ones, as JPEG files."""
    names = {0: "jersey, T-shirt, tee shirt", 5: "sandal", 7: "running shoe"}
    folder = Path("/usr/share/datasets/fashion-mnist")
    images, labels = (gzip.decompress((folder / f"t10k-{kind}-ubyte.gz").read_bytes()) for kind in ("images-idx3", "labels-idx1"))
    rows = []
    for index, label in enumerate(labels[8:208]):
        if label in names:
            path = out / "clothes" / names[label] / f"{index}.jpg"
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(255 - np.frombuffer(images, np.uint8, 784, 16 + 784 * index).reshape(28, 28)).save(path)
            rows.append((str(path), names[label]))
    return out / "clothes", rows


def exported(model, folder, example, name):
    path = out / name / "model.onnx"
    path.parent.mkdir(exist_ok=True)
    axes = {key: {0: "batch", 1: "sequence"} if value.dim() == 2 else {0: "batch"} for key, value in example.items()}
    torch.onnx.export(model, (), path, kwargs=example, input_names=list(example), output_names=["logits"], dynamic_axes=axes, dynamo=False)
    for file in Path(folder).glob("*.json"):
        shutil.copy(file, path.parent)
    return path


def compare(name, task, data, rows):
    folder = snapshot_download(name, allow_patterns=["*.json", "*.txt", "model.safetensors"], ignore_patterns=["*/*"])
    classify = transformers.pipeline(task, model=folder)
    answers = [classify(given)[0]["label"] for given, _ in rows]
    errors = sum(answer != label for answer, (_, label) in zip(answers, rows))
    if classify.tokenizer:
        example = {key: value for key, value in classify.tokenizer(["a b", "c"], padding=True, return_tensors="pt").items() if key != "token_type_ids"}
    else:
        example = {"pixel_values": torch.zeros(2, 3, 224, 224)}
    onnx = exported(classify.model, folder, example, task)
    if classify.tokenizer:
        classify.tokenizer.backend_tokenizer.no_padding()
        classify.tokenizer.backend_tokenizer.save(str(onnx.parent / "tokenizer.json"))
    agrees = True
    for model in (folder, onnx):
        words = ["node", TAMECERT, "evaluate", model, "--data", data, "--python", sys.executable, "--json"]
        found = json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=False).stdout)
        print(name, found.get("runtime"), f"{found['errors']} of {len(rows)} wrong; Python finds {errors}", flush=True)
        agrees &= found["errors"] == str(errors)
    return agrees


out.mkdir(parents=True, exist_ok=True)
results = [
    compare("distilbert/distilbert-base-uncased-finetuned-sst-2-english", "text-classification", *glosses()),
    compare("microsoft/resnet-50", "image-classification", *clothes()),
]
sys.exit(not all(results))
