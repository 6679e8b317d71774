"""`python media.py FOLDER SEED` writes ONNX models of texts and images, counted through tokenizers, Pillow and transformers."""

import json
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
import onnx
import pandas as pd
import transformers
from cases import Cases
from onnx import helper, numpy_helper
from PIL import Image
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers.image_utils import load_image

cases = Cases(*sys.argv[1:])
random = cases.random
transformers.logging.set_verbosity_error()
CLASSES = 4
WORDS = ["Café", "naïve", "GOOD", "films", "don't", "日本語", "😀", "Привет", "a-b", "42.5", "e\u0301te", "unseenword", "[SEP]", " ", "\n", "!"]


def save_model(place: Path, nodes: list, inputs: list, **stored: np.ndarray) -> None:
    output = helper.make_tensor_value_info("logits", 1, ["batch", CLASSES])
    graph = helper.make_graph(nodes, "model", inputs, [output], [numpy_helper.from_array(value, name) for name, value in stored.items()])
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), place / "model.onnx")


def sentences(count: int) -> list[str]:
    return [" ".join(random.choice(WORDS, random.integers(1, 9))) + "." for _ in range(count)]


def trained(kind: str) -> Tokenizer:
    marks = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"] if kind == "bytes" else ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]"]
    settings = {"special_tokens": marks, "show_progress": False}
    if kind == "bytes":
        tokenizer, trainer = Tokenizer(models.BPE()), trainers.BpeTrainer(vocab_size=330, initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), **settings)
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    else:
        if kind == "unigram":
            tokenizer, trainer = Tokenizer(models.Unigram()), trainers.UnigramTrainer(vocab_size=90, unk_token="[UNK]", **settings)
            tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.NFKC(), pre_tokenizers.Metaspace()
        else:
            tokenizer, trainer = Tokenizer(models.WordPiece(unk_token="[UNK]")), trainers.WordPieceTrainer(vocab_size=110, **settings)
            tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(lowercase=False), pre_tokenizers.BertPreTokenizer()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    tokenizer.train_from_iterator([text.replace("unseenword", "") for text in sentences(100)], trainer)
    return tokenizer


def texts(name: str, kind: str, longest: int, is_pair: bool, settings: dict | None = None, config: dict | None = None) -> None:
    """With `settings`, the library is transformers. Without them it is tokenizers."""
    place, tokenizer = cases.place(name), trained(kind)
    tokenizer.enable_truncation(longest if settings is None else 5)
    tokenizer.save(str(place / "tokenizer.json"))
    rows = pd.DataFrame({"first": sentences(100), **({"second": [*sentences(90), *[""] * 10]} if is_pair else {})})
    if settings is None:
        encoded = [(each.ids, each.type_ids) for each in (tokenizer.encode(*row) for row in rows.to_numpy())]
        tokenizer.no_truncation()
        cut = sum(len(tokenizer.encode(*row)) > longest for row in rows.to_numpy())
    else:
        (place / "tokenizer_config.json").write_text(json.dumps(settings))
        (place / "config.json").write_text(json.dumps(config or {"model_type": "bert"}))
        auto = transformers.AutoTokenizer.from_pretrained(place)
        given = [auto(*row, truncation=True, max_length=longest, return_token_type_ids=True) for row in rows.to_numpy()]
        encoded = [(each["input_ids"], each["token_type_ids"]) for each in given]
        cut = sum(len(auto(*row)["input_ids"]) > longest for row in rows.to_numpy())
    # Each token's scores depend on its place and its type too, so that any other encoding soon gives another answer.
    words, types = random.normal(size=(400, CLASSES)).astype(np.float32), random.normal(size=(2, CLASSES)).astype(np.float32)
    nodes = [
        helper.make_node("Gather", ["words", "input_ids"], ["own"]),
        helper.make_node("Gather", ["types", "token_type_ids"], ["side"]),
        helper.make_node("Add", ["own", "side"], ["each"]),
        helper.make_node("CumSum", ["each", "axis"], ["running"]),
        helper.make_node("Sin", ["running"], ["wave"]),
        helper.make_node("ReduceMean", ["wave"], ["logits"], axes=[1], keepdims=0),
    ]
    inputs = [helper.make_tensor_value_info(each, 7, ["batch", "sequence"]) for each in ("input_ids", "token_type_ids")]
    save_model(place, nodes, inputs, words=words, types=types, axis=np.array(1))
    answers = [np.sin((words[ids] + types[sides]).cumsum(0)).mean(0).argmax() for ids, sides in encoded]
    cases.add(name, "model.onnx", "data.jsonl", rows, answers, cautions=[{"kind": "cut-texts", "count": str(cut)}])


def deep_png(path: Path, channels: int) -> None:
    """Pillow reads 16 bits a channel, but writes them only for grey."""
    samples = random.integers(0, 2**16, (11, 14, channels)).astype(">u2")
    header = struct.pack(">IIBBBBB", 14, 11, 16, {2: 4, 3: 2, 4: 6}[channels], 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(b"".join(b"\0" + line.tobytes() for line in samples)), b"IEND"]
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks))


def pictures() -> list[Path]:
    place = cases.place("pictures")
    noise = lambda mode="RGB": Image.frombytes(mode, (14, 11), random.bytes(14 * 11 * len(mode)))
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif[0x0112] = orientation
        for suffix in ("jpg", "png", "webp"):
            noise().save(place / f"turned-{orientation}.{suffix}", exif=exif)
    noise("CMYK").save(place / "turned-CMYK.jpg", exif=exif)
    for mode, suffixes in {"CMYK": "jpg tif", "RGB": "bmp gif tif", "RGBA": "png bmp webp", "L": "jpg bmp gif", "LA": "png"}.items():
        for suffix in suffixes.split():
            noise(mode).save(place / f"{mode}.{suffix}")
    for suffix in ("png", "bmp"):
        noise().quantize(16).save(place / f"palette.{suffix}")
        noise().convert("1").save(place / f"one-bit.{suffix}")
    noise().quantize(16).save(place / "clear-palette.png", transparency=3)
    noise().save(place / "moving.gif", save_all=True, append_images=[noise()])
    deep = Image.fromarray(random.integers(0, 500, (11, 14), np.uint16))
    for suffix in ("png", "tif"):
        deep.save(place / f"deep-grey.{suffix}")
    deep.save(place / "deep-clear-grey.png", transparency=3)
    for channels in (2, 3, 4):
        deep_png(place / f"deep-{channels}.png", channels)
    return sorted(place.iterdir())


def images(name: str, files: list[Path], settings: dict) -> None:
    place = cases.place(name)
    (place / "preprocessor_config.json").write_text(json.dumps({"image_processor_type": f"{name}ImageProcessor", **settings}))
    processor = getattr(transformers, f"{name}ImageProcessorPil").from_pretrained(place)
    weights = random.normal(size=(CLASSES, 3, 3, 3)).astype(np.float32)
    nodes = [
        helper.make_node("Conv", ["pixel_values", "weights"], ["local"], strides=[3, 3]),
        helper.make_node("Sin", ["local"], ["wave"]),
        helper.make_node("ReduceMean", ["wave"], ["logits"], axes=[2, 3], keepdims=0),
    ]
    save_model(place, nodes, [helper.make_tensor_value_info("pixel_values", 1, ["batch", 3, "height", "width"])], weights=weights)
    # We refuse a transparent colour where a processor may make it white.
    files = [file for file in files if not (processor.do_convert_rgb and "clear" in file.name)]
    for index, file in enumerate(files):
        values = processor(images=load_image(str(file)), return_tensors="np")["pixel_values"][0]
        patches = np.lib.stride_tricks.sliding_window_view(values, (3, 3), (1, 2))[:, ::3, ::3]
        answer = np.sin(np.einsum("cyxij,kcij->kyx", patches, weights)).mean((1, 2)).argmax()
        folder = place / "data" / "abcd"[(answer + (index % 10 == 0)) % CLASSES]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / file.name).write_bytes(file.read_bytes())
    cases.expect(name, "model.onnx", "data", examples=len(files), errors=len(files[::10]), options={"classes": list("abcd")}, cautions=[])


for kind in ("pieces", "bytes", "unigram"):
    texts(f"{kind} alone", kind, 12, False)
    texts(f"{kind} in pairs", kind, 24, True)
BERT = {"tokenizer_class": "BertTokenizer", "model_max_length": 20}
texts("BERT in lower case", "pieces", 20, True, {**BERT, "do_lower_case": True, "truncation_side": "left"})
texts("BERT with no accents", "pieces", 20, True, {**BERT, "do_lower_case": False, "strip_accents": True, "tokenize_chinese_chars": False})
texts("BERT with split marks", "pieces", 9, False, {**BERT, "split_special_tokens": True}, {"model_type": "bert", "max_position_embeddings": 9})
texts("RoBERTa", "bytes", 24, True, {"add_prefix_space": True}, {"model_type": "roberta", "max_position_embeddings": 26})

files = pictures()
for file in files:
    image = load_image(str(file))
    cases.listed.append({"name": file.name, "picture": str(file), "width": image.width, "pixels": image.tobytes().hex()})
for _ in range(40):
    width, height, *size = random.integers(4, 40, 4).tolist()
    image, resample = Image.frombytes("RGB", (width, height), random.bytes(3 * width * height)), int(random.integers(1, 4))
    given = {"width": width, "height": height, "pixels": image.tobytes().hex(), "size": size, "resample": resample}
    cases.listed.append({"name": f"{width} by {height} to {size}", **given, "expected": image.resize(size, resample).tobytes().hex()})
for name in ("ViT", "DeiT", "Beit", "Siglip", "Bit", "CLIP", "MobileNetV1", "MobileNetV2", "ConvNext"):
    images(name, files, {"size": 12, "crop_size": 9})
cases.finish()
