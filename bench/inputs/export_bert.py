"""Exports BERT-base with random weights to one ONNX file: python export_bert.py OUT"""
import sys

import torch
from transformers import BertConfig, BertForSequenceClassification

torch.manual_seed(0)
model = BertForSequenceClassification(BertConfig()).eval()
# The exporter stores equal tensors once and drops zeros, and a new model's biases are all 0.
for parameter in model.parameters():
    torch.nn.init.normal_(parameter, std=0.02)
names = ["input_ids", "attention_mask", "token_type_ids"]
torch.onnx.export(
    model,
    tuple(torch.ones(1, 128, dtype=torch.long) for _ in names),
    sys.argv[1],
    input_names=names,
    output_names=["logits"],
    external_data=False,
)
