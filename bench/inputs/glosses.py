"""Writes a linear head on frozen all-MiniLM-L6-v2 as ONNX, before and after training, with its WordNet glosses.

    python glosses.py FOLDER

It downloads the encoder, and reads WordNet from Debian's wordnet-base.
"""

import csv
import os
import random
import shutil
import sys
from collections import defaultdict
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

ENCODER = "Xenova/all-MiniLM-L6-v2"
NOUNS = Path("/usr/share/wordnet/data.noun")
# The lexicographer's files of animals, artifacts, people and plants.
CLASSES = ["05", "06", "18", "20"]
TRAIN, TEST, WIDTH = 20_000, 5_000, 384


def glosses():
    lines = [line for line in NOUNS.read_text().splitlines() if not line.startswith(" ")]
    rows = [(line.split("|", 1)[1].strip(), CLASSES.index(line.split()[1])) for line in lines if line.split()[1] in CLASSES]
    random.Random(0).shuffle(rows)
    return rows[:TRAIN], rows[TRAIN : TRAIN + TEST]


def classifier(weight, bias):
    model = onnx.load(hf_hub_download(ENCODER, "onnx/model.onnx"))
    graph = model.graph
    # No row is padded, so the mean over all of its tokens is the masked mean.
    graph.node.append(helper.make_node("ReduceMean", [graph.output[0].name], ["pooled"], axes=[1], keepdims=0))
    graph.node.append(helper.make_node("Gemm", ["pooled", "head.weight", "head.bias"], ["logits"], transB=1))
    graph.initializer.append(numpy_helper.from_array(weight.astype(np.float32), "head.weight"))
    graph.initializer.append(numpy_helper.from_array(bias.astype(np.float32), "head.bias"))
    del graph.output[:]
    graph.output.append(helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch_size", len(CLASSES)]))
    return model


def embedded(texts):
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.no_padding()
    session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"))
    tokens, by_length = [encoding.ids for encoding in tokenizer.encode_batch(texts)], defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    vectors = np.zeros((len(texts), WIDTH), np.float32)
    for rows in by_length.values():
        for start in range(0, len(rows), 64):
            some = rows[start : start + 64]
            ids = np.array([tokens[row] for row in some])
            feeds = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors[some] = session.run(None, feeds)[0].mean(1)
    return vectors


def write(folder):
    train, test = glosses()
    for name in ("untrained", "trained"):
        (folder / name).mkdir(parents=True)
        for file in ("tokenizer.json", "tokenizer_config.json", "config.json"):
            shutil.copyfile(hf_hub_download(ENCODER, file), folder / name / file)
    for name, rows in (("train", train), ("test", test)):
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("text", "label"), *rows])
    onnx.save(classifier(np.zeros((len(CLASSES), WIDTH)), np.zeros(len(CLASSES))), folder / "untrained" / "model.onnx")
    texts, labels = zip(*train)
    head = LogisticRegression(max_iter=1000).fit(embedded(texts), labels)
    onnx.save(classifier(head.coef_, head.intercept_), folder / "trained" / "model.onnx")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
