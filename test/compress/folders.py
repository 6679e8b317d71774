"""Trains tiny classifiers for transformers.test.ts, and saves each with what it was before.

Usage: python folders.py FOLDER
"""

import copy
import sys
from pathlib import Path

import numpy as np
import peft
import torch
import transformers as hf

out = Path(sys.argv[1])
torch.manual_seed(0)
torch.set_num_threads(1)
ids = torch.randint(1, 12, (1500, 4))
labels = (ids[:, 0] > 5).long()
np.savez(out / "train.npz", input_ids=ids.numpy(), label=labels.numpy())

sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16, "initializer_range": 0.2}
base = hf.BertForSequenceClassification(hf.BertConfig(vocab_size=12, max_position_embeddings=4, **sizes)).eval()
base.save_pretrained(out / "base")


def train(name, model, parameters):
    optimiser = torch.optim.Adam(parameters, 0.03)
    for _ in range(60):
        optimiser.zero_grad()
        model(input_ids=ids[:200], labels=labels[:200]).loss.backward()
        optimiser.step()
    model.save_pretrained(out / name)


head = copy.deepcopy(base)
train("head", head, head.classifier.parameters())
config = peft.LoraConfig(task_type="SEQ_CLS", r=2, target_modules=["value"], layers_to_transform=[2])
adapted = peft.get_peft_model(copy.deepcopy(base), config).eval()
train("adapter", adapted, [tensor for tensor in adapted.parameters() if tensor.requires_grad])
