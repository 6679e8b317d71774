"""Writes recorded.json: what tokenizers, Pillow and transformers' image processors give.

Run `python test/runtime/record.py` with transformers, pillow and torchvision installed.
"""

import base64
import io
import json
from pathlib import Path

import numpy as np
import transformers
from PIL import Image
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

random = np.random.default_rng(0)

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "good", "bad", "film", "##s", "not", "very", "!", "cafe"]
tokenizer = Tokenizer(models.WordPiece({word: index for index, word in enumerate(WORDS)}, unk_token="[UNK]"))
tokenizer.normalizer = normalizers.BertNormalizer()
tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
tokenizer.post_processor = processors.TemplateProcessing(
    single="[CLS] $A [SEP]", pair="[CLS] $A [SEP] $B:1 [SEP]:1", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
)
plain = json.loads(tokenizer.to_str())
LONG, SHORT = "very very good films not bad ! Café", "not good"
TEXTS = [["Good films!"], [""], ["zebra"], [LONG], [SHORT, SHORT], [LONG, SHORT], [SHORT, LONG], [LONG, LONG], [LONG, f"bad {LONG}"]]
encodings = []
for longest, side in [(8, "right"), (9, "right"), (8, "left")]:
    tokenizer.enable_truncation(longest, direction=side)
    for texts in TEXTS:
        encoded = tokenizer.encode(*texts)
        encodings.append({"longest": longest, "side": side, "texts": texts, "ids": encoded.ids, "types": encoded.type_ids})


def saved(image, kind):
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


noise = Image.fromarray(random.integers(0, 256, (13, 18, 3), np.uint8))
see_through = Image.fromarray(random.integers(0, 256, (3, 4, 4), np.uint8))
small = noise.crop((0, 0, 10, 9))
files = {
    "PNG": saved(small, "PNG"),
    "JPEG": saved(small, "JPEG"),
    "grey PNG": saved(see_through.convert("L"), "PNG"),
    "PNG with a palette": saved(see_through.convert("RGB").quantize(4), "PNG"),
    "transparent PNG": saved(see_through, "PNG"),
}
pictures = [
    {
        "name": name,
        "file": base64.b64encode(file).decode(),
        **{mode: base64.b64encode(Image.open(io.BytesIO(file)).convert(mode).tobytes()).decode() for mode in ("RGB", "L")},
    }
    for name, file in files.items()
]

PROCESSORS = {
    "ViT": {"size": {"height": 4, "width": 5}},
    "Bit": {"size": {"shortest_edge": 6}, "crop_size": {"height": 5, "width": 5}},
    "ConvNext": {"size": {"shortest_edge": 4}, "crop_pct": 0.75, "resample": 3},
    "DeiT": {"size": {"height": 20, "width": 24}, "crop_size": {"height": 3, "width": 4}, "resample": 1},
}
processed = []
for name, settings in PROCESSORS.items():
    processor = getattr(transformers, f"{name}ImageProcessorPil")(**settings)
    values = processor(images=noise, return_tensors="np")["pixel_values"][0]
    config = json.loads(processor.to_json_string())
    processed.append({"config": config, "shape": values.shape, "values": np.round(values.astype(float), 5).ravel().tolist()})

recorded = {
    "tokenizer": plain,
    "encodings": encodings,
    "pictures": pictures,
    "noise": base64.b64encode(saved(noise, "PNG")).decode(),
    "processed": processed,
}
Path(__file__).with_name("recorded.json").write_text(json.dumps(recorded, separators=(",", ":")) + "\n")
