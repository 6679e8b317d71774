"""Records what each folder's own library computes on one short input, for `scripts/released-folders.ts` to compare with.

    pip install torch transformers sentence-transformers timm
    python scripts/released_outputs.py .cache/models/*/*

It writes FOLDER.expected.json beside each folder.
"""
import json
import sys
from pathlib import Path

import timm
import torch
import transformers
from sentence_transformers import SentenceTransformer

OUTPUTS = "logits pred_boxes start_logits end_logits last_hidden_state pooler_output".split()


def text(config, length):
    """Ordinary tokens, then the end-of-text token that BART's classifier looks for."""
    ids = torch.randint(1000, 20000, (1, length))
    ids[0, -1] = getattr(config, "eos_token_id", None) or 102
    return ids


def inputs_for(config):
    answer = dict(decoder_input_ids=torch.randint(1000, 20000, (1, 3)))
    match config.model_type:
        case "whisper":
            return answer | dict(input_features=torch.randn(1, config.num_mel_bins, 2 * config.max_source_positions) / 2)
        case "wav2vec2":
            return dict(input_values=torch.randn(1, 4000))
        case "vision-encoder-decoder":
            return answer | dict(pixel_values=torch.randn(1, 3, config.encoder.image_size, config.encoder.image_size))
        case "vit":
            return dict(pixel_values=torch.randn(1, 3, config.image_size, config.image_size))
        case "resnet" | "dinov2" | "detr":
            return dict(pixel_values=torch.randn(1, 3, 70, 98))
    return dict(input_ids=text(config, 8)) | (answer if "Conditional" in config.architectures[0] else {})


def run(folder):
    """The model, its inputs and its outputs."""
    if (folder / "modules.json").exists():
        model = SentenceTransformer(str(folder)).eval()
        ids = text(model[0].auto_model.config, 8)
        inputs = dict(input_ids=ids, attention_mask=torch.ones_like(ids))
        return model, inputs, dict(sentence_embedding=model(dict(inputs))["sentence_embedding"])
    if "pretrained_cfg" in json.loads((folder / "config.json").read_text()):
        model, pixels = timm.create_model(f"local-dir:{folder}", pretrained=True).eval(), torch.randn(1, 3, 70, 98)
        return model, dict(pixel_values=pixels), dict(logits=model(pixels))
    config = transformers.AutoConfig.from_pretrained(folder)
    model = getattr(transformers, config.architectures[0]).from_pretrained(folder, dtype=torch.float32).eval()
    inputs = inputs_for(config)
    result = model(**inputs)
    return model, inputs, {name: result[name] for name in OUTPUTS if name in result}


def plain(tensors):
    return {name: dict(shape=list(tensor.shape), data=tensor.flatten().tolist()) for name, tensor in tensors.items()}


for folder in filter(Path.is_dir, map(Path, sys.argv[1:])):
    torch.manual_seed(0)
    with torch.no_grad():
        model, inputs, outputs = run(folder)
    parameters = sum(parameter.numel() for parameter in model.parameters())
    expected = dict(parameters=parameters, inputs=plain(inputs), outputs=plain(outputs))
    Path(f"{folder}.expected.json").write_text(json.dumps(expected))
    print(folder, flush=True)
