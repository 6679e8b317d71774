"""Writes fixtures/: tiny models of seeded noise, and what transformers and PEFT compute from them.

    pip install torch transformers peft && python test/import/huggingface/make_fixtures.py

A case is a folder, or a folder with some keys of its config changed. Every case is read back from disk before it is run.
"""
import json
import shutil
import tempfile
import zlib
from pathlib import Path

import peft
import torch
import transformers

FIXTURES = Path(__file__).parent / "fixtures"
OUTPUTS = "logits start_logits end_logits prediction_logits seq_relationship_logits last_hidden_state pooler_output pred_boxes".split()

SIZES = dict(hidden_size=8, num_hidden_layers=1, num_attention_heads=2)
TEXT = dict(SIZES, vocab_size=10, max_position_embeddings=16, pad_token_id=1, bos_token_id=2, eos_token_id=3)
WIDE = dict(TEXT, intermediate_size=6)
GROUPED = dict(WIDE, num_attention_heads=4, num_key_value_heads=2, head_dim=4)
DISTILBERT = dict(TEXT, hidden_dim=6)
VIT = dict(SIZES, intermediate_size=6, image_size=[5, 6], patch_size=[2, 3], num_channels=2)
GEMMA = dict(GROUPED, num_hidden_layers=3, sliding_window=3, query_pre_attn_scalar=7)
EXPERTS = dict(GROUPED, num_experts_per_tok=2)

IDS = dict(input_ids=[[2, 7, 4, 9, 0, 5]])
PADDED = dict(input_ids=[[2, 7, 4, 9, 1, 1]])
MASKED = dict(PADDED, attention_mask=[[1, 1, 1, 1, 0, 0]])
PAIR = dict(MASKED, token_type_ids=[[0, 0, 1, 1, 0, 0]])
PIXELS = dict(pixel_values=[[[[(7 * c + 5 * y + 3 * x) % 11 / 4 - 1 for x in range(6)] for y in range(5)] for c in range(2)]])

cases = []


def scramble(name, parameters):
    """Far from the usual start, so that every tensor shows in the outputs."""
    torch.manual_seed(zlib.crc32(name.encode()))
    for parameter in parameters:
        parameter.data.normal_(0, 0.6)


def scramble_statistics(model):
    """Convolutions and gains are scaled too, so that a deep stack stays within float32's digits."""
    for name, tensor in model.state_dict().items():
        if name.endswith(("running_var", "normalization.weight")):
            tensor.uniform_(0.5, 1.5)
        elif name.endswith(("running_mean", "normalization.bias")):
            tensor.normal_(0.1, 0.3)
        elif name.endswith("convolution.weight"):
            tensor.mul_(2 / tensor[0].numel() ** 0.5)


def load(class_name, folder, **more):
    eager = dict(attn_implementation="eager", experts_implementation="eager")
    model = getattr(transformers, class_name).from_pretrained(folder, **eager, **more)
    for module in model.modules():
        # transformers 5.27 leaves this table on the meta device. Without one, the module computes it again.
        if type(module).__name__ == "TrOCRSinusoidalPositionalEmbedding":
            module.weights = None
    return model


def plain(tensor):
    return {"shape": list(tensor.shape), "data": [float(f"{value:.6g}") for value in tensor.flatten().tolist()]}


def record(name, model, inputs, parameters, **fields):
    tensors = {key: torch.tensor(value) for key, value in inputs.items()}
    with torch.no_grad():
        result = model.eval()(**tensors)
    outputs = {key: plain(result[key]) for key in OUTPUTS if key in result}
    feeds = {key: plain(tensor) for key, tensor in tensors.items()}
    cases.append(dict(name=name, **fields, parameters=parameters, inputs=feeds, outputs=outputs))


def count_of(model):
    """Its parameters, and the stored buffers that may have been learned, such as batch norm's statistics."""
    stored = model.state_dict()
    buffers = [buffer for name, buffer in model.named_buffers() if name in stored and buffer.is_floating_point()]
    return model.num_parameters() + sum(buffer.numel() for buffer in buffers if buffer.any())


def variant(name, folder, inputs=IDS, without=(), **changes):
    config = json.loads((FIXTURES / folder / "config.json").read_text())
    config = {key: value for key, value in config.items() if key not in without} | changes
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(FIXTURES / folder, copy, dirs_exist_ok=True)
        (Path(copy) / "config.json").write_text(json.dumps(config))
        model = load(config["architectures"][0], copy)
        record(name, model, inputs, count_of(model), folder=folder, without=list(without), changes=changes)


def fixture(name, class_name, sizes, inputs=IDS, saving={}, **settings):
    kind = getattr(transformers, class_name)
    model = kind(kind.config_class(**sizes | settings))
    scramble(name, model.parameters())
    scramble_statistics(model)
    model.save_pretrained(FIXTURES / name, **saving)
    (FIXTURES / name / "generation_config.json").unlink(missing_ok=True)
    variant(name, name, inputs)


def adapter(name, base, class_name, inputs=IDS, loading={}, vocabulary=None, **settings):
    def base_model():
        model = load(class_name, FIXTURES / base, **loading)
        if vocabulary:
            torch.manual_seed(0)
            model.resize_token_embeddings(vocabulary, mean_resizing=False)
        return model

    model = peft.get_peft_model(base_model(), peft.LoraConfig(r=2, lora_alpha=3, **settings))
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    scramble(name, trained)
    model.save_pretrained(FIXTURES / name)
    (FIXTURES / name / "README.md").unlink(missing_ok=True)
    file = FIXTURES / name / "adapter_config.json"
    config = json.loads(file.read_text()) | {"base_model_name_or_path": base}
    if isinstance(config["target_modules"], list):
        config["target_modules"].sort()
    file.write_text(json.dumps(config, indent=2) + "\n")
    again = peft.PeftModel.from_pretrained(base_model(), FIXTURES / name)
    record(name, again, inputs, sum(parameter.numel() for parameter in trained), folder=name, base=base)


def encoders():
    fixture("bert", "BertModel", WIDE, PAIR, num_hidden_layers=2)
    fixture("bert-masked", "BertForMaskedLM", WIDE, PAIR)
    fixture("bert-pretraining", "BertForPreTraining", WIDE, PAIR)
    fixture("bert-classifier", "BertForSequenceClassification", WIDE, PAIR, num_labels=3)
    fixture("bert-tagger", "BertForTokenClassification", WIDE, PAIR, num_labels=3)
    fixture("bert-answers", "BertForQuestionAnswering", WIDE, PAIR)
    variant("bert with no mask or types", "bert")
    variant("bert as a decoder", "bert-masked", architectures=["BertLMHeadModel"], is_decoder=True)
    variant("bert with another class's head stored", "bert-pretraining", architectures=["BertForMaskedLM"])
    variant("bert with its prefix stored", "bert-classifier", architectures=["BertModel"])
    fixture("roberta-masked", "RobertaForMaskedLM", WIDE, MASKED, type_vocab_size=1, hidden_act="relu")
    fixture("roberta-classifier", "RobertaForSequenceClassification", WIDE, MASKED)
    variant("roberta padded on the left", "roberta-classifier", dict(input_ids=[[1, 1, 4, 1, 5]]))
    variant("xlm-roberta", "roberta-masked", model_type="xlm-roberta", architectures=["XLMRobertaForMaskedLM"])
    variant("camembert", "roberta-masked", model_type="camembert", architectures=["CamembertForMaskedLM"])
    fixture("distilbert-masked", "DistilBertForMaskedLM", DISTILBERT, MASKED)
    fixture("distilbert-classifier", "DistilBertForSequenceClassification", DISTILBERT, MASKED)
    fixture("vit", "ViTModel", VIT, PIXELS, qkv_bias=False, pooler_output_size=3, pooler_act="sigmoid")
    fixture("vit-classifier", "ViTForImageClassification", VIT, PIXELS, dict(save_original_format=False), num_labels=3)


def decoders():
    fixture("gpt2", "GPT2LMHeadModel", TEXT, num_hidden_layers=2, n_inner=6, scale_attn_by_inverse_layer_idx=True)
    variant("gpt2 with unscaled scores", "gpt2", scale_attn_weights=False, scale_attn_by_inverse_layer_idx=False)
    fixture("gpt2-classifier", "GPT2ForSequenceClassification", TEXT, PADDED, n_inner=6)
    variant("gpt2 with no padding token", "gpt2-classifier", PADDED, pad_token_id=None)
    fixture("gpt-neox", "GPTNeoXForCausalLM", WIDE, rotary_pct=0.5)
    variant("gpt-neox of version 4", "gpt-neox", without=["rope_parameters"], rotary_pct=1, rotary_emb_base=30)
    agreeing = dict(rotary_pct=1, partial_rotary_factor=1, rotary_emb_base=30, rope_theta=30)
    variant("gpt-neox with both names of its settings", "gpt-neox", without=["rope_parameters"], **agreeing)
    variant("gpt-neox in sequence", "gpt-neox", use_parallel_residual=False)
    fixture("gpt-neox-tagger", "GPTNeoXForTokenClassification", WIDE, rotary_pct=0.5, attention_bias=False)
    fixture("llama", "LlamaForCausalLM", GROUPED, num_hidden_layers=2, tie_word_embeddings=True)
    fixture("llama-long", "LlamaModel", WIDE, head_dim=16, num_key_value_heads=1, attention_bias=True, mlp_bias=True)
    fixture("llama-classifier", "LlamaForSequenceClassification", GROUPED, PADDED, num_labels=1)
    fixture("llama-tagger", "LlamaForTokenClassification", GROUPED, num_labels=3)
    fixture("llama-answers", "LlamaForQuestionAnswering", GROUPED)
    fixture("mistral", "MistralForCausalLM", GROUPED, sliding_window=3)
    fixture("mixtral", "MixtralForCausalLM", EXPERTS, num_local_experts=3, sliding_window=4)
    fixture("qwen2", "Qwen2ForCausalLM", GROUPED, num_hidden_layers=2)
    sliding = dict(use_sliding_window=True, sliding_window=2)
    variant("qwen2 sliding, of version 4", "qwen2", without=["layer_types"], max_window_layers=1, **sliding)
    variant("qwen2 with layer_types", "qwen2", layer_types=["sliding_attention", "full_attention"], **sliding)
    variant("qwen2 with a window turned off", "qwen2", without=["layer_types"], max_window_layers=0, sliding_window=2)
    fixture("qwen3", "Qwen3ForCausalLM", GROUPED, attention_bias=True)
    experts = dict(EXPERTS, num_experts=4, moe_intermediate_size=3)
    fixture("qwen3-moe", "Qwen3MoeForCausalLM", experts, num_hidden_layers=2, decoder_sparse_step=2, norm_topk_prob=True)
    fixture("qwen3-moe-fused", "Qwen3MoeForCausalLM", experts, IDS, dict(save_original_format=False), **sliding)
    fixture("gemma2", "Gemma2ForCausalLM", GEMMA, num_hidden_layers=2, attn_logit_softcapping=0.5, final_logit_softcapping=2.0)
    variant("gemma2 of version 4", "gemma2", without=["layer_types", "tie_word_embeddings"], hidden_act="relu")
    variant("gemma2 with no caps", "gemma2", attn_logit_softcapping=None, final_logit_softcapping=None)
    ropes = dict(rope_theta=50.0, rope_local_base_freq=5.0, rope_scaling=dict(rope_type="linear", factor=2.0))
    fixture("gemma3", "Gemma3ForCausalLM", GEMMA, sliding_window_pattern=3, final_logit_softcapping=2.0, **ropes)
    old = ["layer_types", "rope_parameters", "_sliding_window_pattern"]
    variant("gemma3 of version 4", "gemma3", without=old, sliding_window_pattern=2, **ropes)
    yarn = dict(ropes, rope_scaling=dict(rope_type="yarn", factor=4.0), max_position_embeddings=512)
    variant("gemma3 with a first length that it ignores", "gemma3", without=old, original_max_position_embeddings=4, **yarn)
    both_ways = dict(architectures=["Gemma3TextModel"], use_bidirectional_attention=True, sliding_window=5)
    variant("gemma3 looking both ways", "gemma3", MASKED, **both_ways)
    fixture("phi3", "Phi3ForCausalLM", WIDE, num_key_value_heads=1, sliding_window=4, partial_rotary_factor=0.5)
    factors = dict(type="su", short_factor=[1.5], long_factor=[4.0])
    old = dict(without=["rope_parameters"], partial_rotary_factor=0.5, rope_scaling=factors)
    variant("phi3 of version 4, within its first length", "phi3", original_max_position_embeddings=6, **old)
    variant("phi3 of version 4, past its first length", "phi3", original_max_position_embeddings=5, **old)


def rope_scalings():
    original = dict(original_max_position_embeddings=32)
    factors = dict(short_factor=[1.0 + pair / 8 for pair in range(8)], long_factor=[2.0 + pair for pair in range(8)])
    scalings = {
        "linear": dict(rope_type="linear", factor=3.0),
        "llama3": dict(rope_type="llama3", factor=8.0, low_freq_factor=1.0, high_freq_factor=4.0, **original),
        "yarn": dict(rope_type="yarn", factor=4.0, **original),
        "yarn with its options": dict(
            rope_type="yarn", factor=4.0, beta_fast=3.0, beta_slow=0.5, mscale=2.0, mscale_all_dim=0.5, truncate=False, **original
        ),
        "yarn with a given gain": dict(rope_type="yarn", factor=4.0, attention_factor=0.7, **original),
        "longrope": dict(rope_type="longrope", factor=4.0, original_max_position_embeddings=4, **factors),
    }
    for name, scaling in scalings.items():
        variant(f"rope: {name}", "llama-long", max_position_embeddings=128, rope_parameters=scaling | dict(rope_theta=100.0))
    old = dict(without=["rope_parameters"], rope_theta=20.0, rope_scaling=dict(type="dynamic", factor=2.0))
    variant("rope: dynamic, of version 4", "llama-long", max_position_embeddings=4, **old)
    variant("rope: dynamic, within its length", "llama-long", **old)


def activations():
    for name in sorted(set(transformers.activations.ACT2CLS) - {"laplace", "prelu", "xielu"}):
        variant(f"activation: {name}", "bert-tagger", dict(input_ids=[[2, 7]]), hidden_act=name)


def adapters():
    llama = dict(base="llama", class_name="LlamaForCausalLM", task_type="CAUSAL_LM")
    adapter("lora", **llama, target_modules=["q_proj", "down_proj"], use_rslora=True, layers_to_transform=[1])
    patterns = dict(rank_pattern={"k_proj": 1, r"layers\.1.*v_proj": 3}, alpha_pattern={"layers.0.self_attn.v_proj": 7})
    adapter("lora-patterns", **llama, target_modules=r".*\.[kvo]_proj", exclude_modules=["0.self_attn.o_proj"], **patterns)
    adapter("lora-embeddings", **llama, target_modules=["embed_tokens", "lm_head"])
    adapter("lora-saved", **llama, target_modules=["v_proj"], modules_to_save=["lm_head", "norm"])
    adapter("dora", **llama, target_modules=["v_proj", "up_proj"], use_dora=True)
    adapter("lora-gemma", "gemma2", "Gemma2ForCausalLM", target_modules=["embed_tokens"])
    gpt2 = dict(base="gpt2", class_name="GPT2LMHeadModel", task_type="CAUSAL_LM", fan_in_fan_out=True)
    adapter("lora-gpt2", **gpt2, target_modules=["c_attn", "c_proj"], bias="all")
    adapter("dora-gpt2", **gpt2, target_modules=["c_fc"], use_dora=True)
    three = dict(loading=dict(num_labels=3))
    adapter("lora-classifier", "roberta-masked", "RobertaForSequenceClassification", MASKED, **three,
            task_type="SEQ_CLS", target_modules=["query", "dense"], lora_bias=True)
    adapter("lora-biases", "bert-classifier", "BertForSequenceClassification", PAIR,
            task_type="SEQ_CLS", target_modules=["value"], bias="all")
    adapter("lora-own-biases", "bert", "BertForTokenClassification", PAIR, **three,
            task_type="TOKEN_CLS", target_modules=["value"], bias="lora_only")
    adapter("lora-vit", "vit", "ViTForImageClassification", PIXELS, **three,
            target_modules=["q_proj", "fc2"], modules_to_save=["classifier"])
    added = dict(inputs=dict(input_ids=[[2, 11, 4, 10]]), vocabulary=12, target_modules=["v_proj"])
    adapter("lora-added-tokens", **llama, **added, modules_to_save=["embed_tokens", "lm_head"])
    adapter("lora-token-rows", **llama, target_modules=["v_proj"], trainable_token_indices=[7, 2])
    rows = dict(embed_tokens=[4], lm_head=[9, 0])
    adapter("lora-token-rows-untied", **llama | dict(base="mistral", class_name="MistralForCausalLM"),
            target_modules=["v_proj"], trainable_token_indices=rows)
    adapter("lora-neox-head", "gpt-neox", "GPTNeoXForCausalLM", task_type="CAUSAL_LM", target_modules=["lm_head"])


def write_rows(file, rows):
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
    (FIXTURES / file).write_text(f"[\n{lines}\n]\n")
    print(f"{len(rows)} cases from transformers {transformers.__version__} and PEFT {peft.__version__}")


if __name__ == "__main__":
    for group in (encoders, decoders, rope_scalings, activations, adapters):
        group()
    write_rows("cases.json", cases)
