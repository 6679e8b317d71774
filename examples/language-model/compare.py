"""Is a quantised copy of a language model as good as the original? Run it in an empty folder.

lm-evaluation-harness grades both on made-up sums, and tamecert signs the comparison of the two logs.
"""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import tamecert

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTIONS = 300
PLAN = {
    "dims": {"sequence": 16},
    "metrics": [
        {"metric": "pass-rate", "grade": "acc", "versus": "champion", "atLeast": -0.05},
        {"metric": "pass-rate", "grade": "acc"},
        {"metric": "pass-rate", "grade": "acc", "by": ["topic"]},
    ],
}


def write_questions() -> None:
    """Independent draws, as the intervals assume. So a sum may come up twice."""
    generator = random.Random(0)
    with open("questions.jsonl", "w") as file:
        for _ in range(QUESTIONS):
            left = generator.randint(2, 49)
            right = generator.randint(2, 12)
            topic, sign, answer = generator.choice([("add", "+", left + right), ("multiply", "*", left * right)])
            choices = [str(answer), str(answer + generator.choice([-2, -1, 1, 2]))]
            generator.shuffle(choices)
            question = {"question": f"{left} {sign} {right} =", "choices": choices, "label": choices.index(str(answer))}
            print(json.dumps({**question, "topic": topic}), file=file)


def save_models() -> None:
    """The copy's linear layers are rounded to 8 bits, with a scale for each row, and saved as floats to run anywhere."""
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    model.save_pretrained("original")
    for layer in model.model.layers.modules():
        if isinstance(layer, torch.nn.Linear):
            step = layer.weight.data.abs().amax(dim=1, keepdim=True) / 127
            layer.weight.data = (layer.weight.data / step).round() * step
    model.save_pretrained("quantised")
    for folder in ("original", "quantised"):
        AutoTokenizer.from_pretrained(MODEL).save_pretrained(folder)


def graded(folder: str) -> Path:
    task = ["--tasks", "sums", "--include_path", str(Path(__file__).parent)]
    model = ["--model", "hf", "--model_args", f"pretrained={folder}", "--device", "cpu", "--batch_size", "64"]
    log = ["--log_samples", "--output_path", f"logs/{folder}"]
    subprocess.run(
        [sys.executable, "-m", "lm_eval", *task, *model, *log], check=True, env={**os.environ, "HF_HUB_OFFLINE": "1"}
    )
    return max(Path("logs", folder).rglob("samples_sums_*.jsonl"))


write_questions()
save_models()
keys = tamecert.keygen("release")
log = graded("quantised")
champion = {"champion": "original", "champion_predictions": graded("original")}
try:
    signed = tamecert.certify("quantised", log, plan=PLAN, key=keys.private, **champion)
except tamecert.GoalsNotMet as unmet:
    # So few questions may not settle the goal. The certificate says so, and a release should stop here.
    print(unmet)
    signed = unmet.result
print(signed)

checks = {"key": keys.public, "model": "quantised", "test": log, "plan": PLAN, "allow": ["graded", "unmet"]}
audited = tamecert.audit("quantised.tamecert.json", predictions=log, **champion, **checks)
assert audited.json["structure"] and audited.json["checked"]["recount"]
