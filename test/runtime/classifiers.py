"""Makes tiny classifiers and rows for transformers.test.ts, and prints the errors that transformers' own pipelines find.

Usage: python classifiers.py FOLDER
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np
import peft
import tokenizers
import torch
import transformers as hf
from PIL import Image

out = Path(sys.argv[1])
torch.manual_seed(0)
random = np.random.default_rng(0)
LABELS = ["low", "middle", "high"]
SIZES = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8, "initializer_range": 1.0}
NAMED = {"id2label": dict(enumerate(LABELS)), "label2id": {name: index for index, name in enumerate(LABELS)}}

recorded = json.loads(Path(__file__).with_name("recorded.json").read_text())["tokenizer"]
tokenizer = hf.PreTrainedTokenizerFast(
    tokenizer_object=tokenizers.Tokenizer.from_str(json.dumps(recorded)),
    pad_token="[PAD]",
    model_max_length=12,
    model_input_names=["input_ids", "token_type_ids", "attention_mask"],
)
bert = hf.BertForSequenceClassification(hf.BertConfig(vocab_size=12, max_position_embeddings=12, **SIZES, **NAMED)).eval()
bert.save_pretrained(out / "bert")
tokenizer.save_pretrained(out / "bert")


def sentence():
    return " ".join(random.choice(["good", "bad", "films", "not", "very"], random.integers(1, 14)))


def text_errors(model, rows):
    classify = hf.pipeline("text-classification", model=model, tokenizer=tokenizer, truncation=True)
    inputs = [{"text": row[0], "text_pair": row[1]} if len(row) == 3 else row[0] for row in rows]
    return sum(answer["label"] != row[-1] for answer, row in zip(classify(inputs), rows))


errors = {}
texts = [[sentence(), random.choice(LABELS)] for _ in range(40)]
pairs = [[sentence(), *row] for row in texts]
for name, header, rows in [("texts", ["text"], texts), ("pairs", ["first", "second"], pairs)]:
    with (out / f"{name}.csv").open("w", newline="") as file:
        csv.writer(file).writerows([[*header, "label"], *rows])
    errors[name] = text_errors(bert, rows)

adapted = peft.get_peft_model(bert, peft.LoraConfig(task_type="SEQ_CLS", r=2, init_lora_weights=False, lora_alpha=16)).eval()
adapted.save_pretrained(out / "adapter")
errors["adapter"] = text_errors(adapted.merge_and_unload(), texts)

vit = hf.ViTForImageClassification(hf.ViTConfig(image_size=8, patch_size=4, **SIZES, **NAMED)).eval()
vit.save_pretrained(out / "vit")
hf.ViTImageProcessor(size={"height": 8, "width": 8}).save_pretrained(out / "vit")
classify = hf.pipeline("image-classification", model=str(out / "vit"))
errors["images"] = 0
for index in range(12):
    path = out / "images" / LABELS[index % 3] / f"{index}.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(random.integers(0, 256, (3, 3, 3), np.uint8)).resize((11, 9 + index)).save(path)
    errors["images"] += classify(str(path))[0]["label"] != LABELS[index % 3]
print(json.dumps(errors))
