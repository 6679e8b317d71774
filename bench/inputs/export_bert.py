"""Exports BERT-base with random weights to one ONNX file: python export_bert.py OUT"""
import sys

import torch
from transformers import BertConfig, BertForSequenceClassification

torch.manual_seed(0)
model = BertForSequenceClassification(BertConfig()).eval()
tokens = torch.ones(1, 128, dtype=torch.long)
torch.onnx.export(
    model,
    (tokens, torch.ones_like(tokens)),
    sys.argv[1],
    input_names=["input_ids", "attention_mask"],
    output_names=["logits"],
    external_data=False,
)
