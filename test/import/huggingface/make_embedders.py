"""Writes fixtures/embedder-cases.json and its folders, with what sentence-transformers computes from them.

    pip install sentence-transformers peft && python test/import/huggingface/make_embedders.py

Each embedder is put on a copy of a fixture that make_fixtures.py or make_families.py wrote.
"""
import json
import shutil

import torch
import transformers
from make_fixtures import FIXTURES, MASKED, cases, plain, scramble, write_rows
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from tokenizers import Tokenizer
from tokenizers.models import WordLevel


def embedder(name, base, steps, inputs=MASKED, files={}):
    folder = FIXTURES / name
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(FIXTURES / base, folder)
    words = Tokenizer(WordLevel({"?": 0, "_": 1}, unk_token="?"))
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, pad_token="_").save_pretrained(folder)
    scramble(name, [parameter for step in steps for parameter in step.parameters()])
    SentenceTransformer(modules=[modules.Transformer(str(folder)), *steps]).save(str(folder), create_model_card=False)
    for file, fields in files.items():
        (folder / file).write_text(json.dumps(fields, indent=2) + "\n")
    model = SentenceTransformer(str(folder)).eval()
    tensors = {key: torch.tensor(value) for key, value in inputs.items()}
    vector = model(dict(tensors))["sentence_embedding"][..., : model.truncate_dim]
    count = sum(parameter.numel() for parameter in model.parameters())
    feeds = {key: plain(tensor) for key, tensor in tensors.items()}
    cases.append(dict(name=name, folder=name, parameters=count, inputs=feeds, outputs=dict(sentence_embedding=plain(vector))))


def old_module(index, name, path):
    return dict(idx=index, name=str(index), path=path, type=f"sentence_transformers.models.{name}")


old = {
    "modules.json": [old_module(0, "Transformer", ""), old_module(1, "Pooling", "1_Pooling"), old_module(2, "Normalize", "2_")],
    "sentence_bert_config.json": dict(max_seq_length=12, do_lower_case=False),
    "1_Pooling/config.json": dict(word_embedding_dimension=8, pooling_mode_mean_tokens=True, pooling_mode_cls_token=True),
}
embedder("embedder-old", "bert", [modules.Pooling(8)], files=old)
every = modules.Pooling(8, modules.Pooling.POOLING_MODES)
dense = [modules.Dense(48, 5), modules.Dense(5, 4, bias=False, activation_function=torch.nn.GELU(), use_residual=True)]
padded = dict(input_ids=[[1, 2, 7, 4, 9, 1]], attention_mask=[[0, 1, 1, 1, 1, 0]])
embedder("embedder-dense", "bert", [every, *dense, modules.LayerNorm(4), modules.Dropout(), modules.Normalize()], padded)
cut = {"config_sentence_transformers.json": dict(truncate_dim=5)}
embedder("embedder-causal", "qwen3", [modules.Pooling(8, "lasttoken"), modules.Normalize()], files=cut)
embedder("embedder-t5", "t5", [modules.Pooling(8)])
write_rows("embedder-cases.json", cases)
