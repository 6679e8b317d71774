"""Scores rows with the user's own transformers, for `tamecert evaluate`, `certify` and `audit`.

It runs in a folder that holds the certificate's subjects and nothing else. Each line of standard input is a request in
JSON, and gets one line in reply: REPLY, and then JSON.
"""

from __future__ import annotations

import base64
import io
import json
import os
import re
import sys
import warnings
from pathlib import Path

FOLDER = Path("model")
REPLY = "tamecert-reply:"
# transformers writes 10^30 where a tokenizer has no limit.
NO_LIMIT = 10**9


class Refusal(Exception):
    pass


def checkpoint_options(folder):
    """Names the variant, such as fp16, if the folder holds one in place of the plain weights."""
    names = " ".join(path.name for path in folder.iterdir())
    variant = re.search(r"\bmodel\.(\w+)\.safetensors|safetensors\.index\.(\w+)\.json", names)
    options = {"local_files_only": True, "trust_remote_code": False, "use_safetensors": True}
    return {**options, "variant": variant[1] or variant[2]} if variant else options


def class_of(transformers, config, adapter):
    if adapter.get("task_type") == "SEQ_CLS":
        return transformers.AutoModelForSequenceClassification
    if config.model_type == "timm_wrapper" and not config.architectures:
        return transformers.AutoModelForImageClassification
    named = (adapter.get("auto_mapping") or {}).get("base_model_class") or (config.architectures or [None])[0]
    if not named or not hasattr(transformers, named):
        raise Refusal(f"transformers {transformers.__version__} has no class {named!r}, and remote code is never run")
    return getattr(transformers, named)


def saved_head(names):
    """The tensors that an adapter replaces whole, by the names that they have in its base."""
    from safetensors import safe_open

    with safe_open(FOLDER / "adapter_model.safetensors", "pt") as saved:
        keys = saved.keys()
        shapes = {key.removeprefix("base_model.model."): saved.get_slice(key).get_shape() for key in keys}
    return {name: shape for name, shape in shapes.items() if "lora_" not in name and names.search(name)}


def adapted(model):
    """PEFT only warns of a factor that it can't find, and leaves that layer as the base has it."""
    import peft

    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*missing adapter keys")
        try:
            return peft.PeftModel.from_pretrained(model, FOLDER)
        except UserWarning:
            raise Refusal("PEFT doesn't find all of the adapter's tensors; use the transformers that it was saved with") from None


def longest_text(stated: float, positions: dict) -> int | None:
    """How many tokens a text keeps. src/runtime/preprocess/tokenizer.ts does the same."""
    count = positions.get("count")
    if stated >= NO_LIMIT:
        return count
    return int(min(stated, count) if count and not positions["areRelative"] else stated)


class Scorer:
    def __init__(self, form, output, longest, positions):
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.form, self.output, self.longest = form, output, longest
        self.version = transformers.__version__
        self.base = FOLDER / "base" if (FOLDER / "base").is_dir() else FOLDER
        self.model = self.load(transformers).eval()
        if form == "texts":
            self.tokenizer = self.preprocessor(transformers.AutoTokenizer, "tokenizer", r"tokenizer\.json|vocab|\.model$")
            self.longest = longest or longest_text(self.tokenizer.model_max_length, positions)
        elif form == "image":
            settings = "config" if self.model.config.model_type == "timm_wrapper" else "processor_config"
            self.processor = self.preprocessor(transformers.AutoImageProcessor, "image processor", settings)

    def load(self, transformers):
        settings = FOLDER / "adapter_config.json"
        adapter = json.loads(settings.read_text("utf-8-sig")) if settings.exists() else {}
        config = transformers.AutoConfig.from_pretrained(self.base, local_files_only=True, trust_remote_code=False)
        head = saved_head(re.compile("classifier|score|pooler")) if adapter else {}
        last = [shape for name, shape in head.items() if re.search(r"(^classifier|^score|out_proj)\.weight$", name)]
        if last:
            config.num_labels = last[0][0]
        model, report = class_of(transformers, config, adapter).from_pretrained(
            self.base,
            config=config,
            output_loading_info=True,
            ignore_mismatched_sizes=bool(last),
            **checkpoint_options(self.base),
        )
        made_up = {*report["missing_keys"], *(key if isinstance(key, str) else key[0] for key in report["mismatched_keys"])}
        made_up = sorted(made_up - set(head))
        if made_up:
            raise Refusal(f"the files lack {', '.join(made_up[:4])}, which transformers would fill at random")
        if not adapter:
            return model
        return adapted(model)

    def preprocessor(self, loader, what, pattern):
        for folder in (FOLDER, self.base):
            if any(re.search(pattern, path.name) for path in folder.iterdir()):
                return loader.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
        raise Refusal(f"the folder holds no {what}; save the model's own into it with save_pretrained")

    def prepare(self, row):
        """One row's inputs, each with a batch of 1."""
        import torch

        if self.form == "texts":
            return dict(self.tokenizer(*row, truncation=self.longest is not None, max_length=self.longest, return_tensors="pt"))
        if self.form == "image":
            from PIL import Image, ImageOps

            image = ImageOps.exif_transpose(Image.open(io.BytesIO(base64.b64decode(row))))
            mode = "L" if getattr(self.model.config, "num_channels", 3) == 1 else "RGB"
            return dict(self.processor(images=image.convert(mode), return_tensors="pt"))
        tensors = {name: torch.tensor(value["data"], dtype=torch.float64).reshape(value["shape"]) for name, value in row.items()}
        return {name: tensor.long() if re.search("_ids$|mask$", name) else tensor.float() for name, tensor in tensors.items()}

    def hold(self, rows):
        """Keeps a batch's inputs, and gives a key for each row. Rows of one key need no padding to be run together."""
        self.rows = []
        for index, row in enumerate(rows):
            try:
                self.rows.append(self.prepare(row))
            except (OSError, ValueError) as error:
                return {"row": index, "fault": str(error).splitlines()[0]}
        keys = [str([tuple(tensor.shape) for tensor in row.values()]) for row in self.rows]
        return {"keys": keys, "cut": sum(map(self.is_cut, rows, self.rows))}

    def is_cut(self, row: list[str], inputs: dict) -> bool:
        if self.form != "texts" or self.longest is None or inputs["input_ids"].shape[-1] < self.longest:
            return False
        return len(self.tokenizer(*row, truncation=False)["input_ids"]) > self.longest

    def run(self, rows):
        import torch

        inputs = {name: torch.cat([self.rows[row][name] for row in rows]) for name in self.rows[rows[0]]}
        inputs = {name: tensor.to(self.model.dtype) if tensor.is_floating_point() else tensor for name, tensor in inputs.items()}
        with torch.inference_mode():
            outputs = self.model(**inputs)
        if self.output not in outputs:
            raise Refusal(f"the model gives {', '.join(outputs)}, and no {self.output}; a guarantee needs a classifier or regressor")
        scores = outputs[self.output].float()
        return {"shape": list(scores.shape[1:]), "values": base64.b64encode(scores.numpy().tobytes()).decode()}

    def feeds(self, row):
        return {"feeds": {name: {"shape": list(tensor.shape), "data": tensor.flatten().tolist()} for name, tensor in self.rows[row].items()}}


def serve(kind):
    # Whatever a library prints must not mix with the replies.
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    scorer = None
    for line in sys.stdin.buffer:
        method, arguments = json.loads(line)
        try:
            if method == "start":
                scorer = kind(**arguments)
                reply = {"version": scorer.version}
            else:
                reply = getattr(scorer, method)(**arguments)
        except ImportError as error:
            reply = {"missing": error.name or "", "error": " ".join(str(error).split())}
        except Exception as error:  # noqa: BLE001 (transformers raises all kinds, and each is reported)
            reply = {"error": " ".join(str(error).split()) or type(error).__name__}
        replies.write(REPLY + json.dumps(reply) + "\n")
        replies.flush()


if __name__ == "__main__":
    serve(Scorer)
