"""Writes fixtures/family-cases.json and its folders: families with a decoder beside an encoder, images, or sound.

    pip install torch transformers peft timm && python test/import/huggingface/make_families.py
"""
import json
import math

import timm
import torch
import transformers
from make_fixtures import FIXTURES, MASKED, PAIR, SIZES, WIDE, adapter, cases, fixture, plain, variant, write_rows
from safetensors.torch import load_file, save_file


def signal(*shape):
    return (torch.arange(math.prod(shape)) * 7 % 23 / 8 - 1.25).reshape(1, *shape).tolist()


def text(length, padding=0):
    ids = [2] + [4 + index * index % 6 for index in range(length - padding - 2)] + [3] + [1] * padding
    return dict(input_ids=[ids], attention_mask=[[int(token != 1) for token in ids]])


ANSWER = dict(decoder_input_ids=[[2, 5, 8, 6]])
TOKENS = dict(vocab_size=10, pad_token_id=1, bos_token_id=2, eos_token_id=3, decoder_start_token_id=2)
DECODER = dict(d_model=8, decoder_layers=2, decoder_attention_heads=4, decoder_ffn_dim=5)
STACKS = dict(DECODER, encoder_layers=1, encoder_attention_heads=2, encoder_ffn_dim=6)


def change_tensors(folder, **tensors):
    file = FIXTURES / folder / "model.safetensors"
    save_file(load_file(file) | tensors, file, metadata={"format": "pt"})


def t5():
    sizes = dict(TOKENS, d_model=8, d_kv=3, d_ff=6, num_layers=1, num_heads=2)
    near = dict(relative_attention_num_buckets=8, relative_attention_max_distance=6)
    long = text(9, 2) | dict(decoder_input_ids=text(9)["input_ids"])
    fixture("t5", "T5ForConditionalGeneration", sizes, long, num_decoder_layers=2, **near)
    variant("t5 with no head", "t5", long, architectures=["T5Model"])
    variant("t5's encoder alone", "t5", text(9, 2), architectures=["T5EncoderModel"])
    fixture("flan-t5", "T5ForConditionalGeneration", sizes, long, feed_forward_proj="gated-gelu", tie_word_embeddings=False)
    cases.pop()
    change_tensors("flan-t5", **{"lm_head.weight": torch.randn(10, 8)})
    variant("flan-t5", "flan-t5", long)
    old = ["scale_decoder_outputs", "dense_act_fn", "is_gated_act"]
    variant("flan-t5 of version 4", "flan-t5", long, without=old, tie_word_embeddings=False)
    fixture("t5-classifier", "T5ForSequenceClassification", sizes, text(6, 2), num_labels=3)
    fixture("t5-tagger", "T5ForTokenClassification", sizes, text(6, 2), num_labels=3)
    fixture("t5-answers", "T5ForQuestionAnswering", sizes, text(6, 2))
    adapter("lora-t5", "t5", "T5ForConditionalGeneration", long, task_type="SEQ_2_SEQ_LM", target_modules=["q", "wo"])


def bart():
    sizes = dict(TOKENS, **STACKS, max_position_embeddings=8)
    fixture("bart", "BartForConditionalGeneration", sizes, text(6, 2) | ANSWER, scale_embedding=True)
    variant("bart with no input for its decoder", "bart", text(6, 2))
    variant("bart with no head", "bart", text(6, 2) | ANSWER, architectures=["BartModel"])
    fixture("bart-classifier", "BartForSequenceClassification", sizes, text(6, 2))
    variant("bart with no labels named", "bart-classifier", text(6), without=["id2label", "label2id"])
    fixture("bart-answers", "BartForQuestionAnswering", sizes, text(6, 2))


def sound():
    sizes = dict(TOKENS, **STACKS, num_mel_bins=3, max_source_positions=5, max_target_positions=6, classifier_proj_size=4)
    mel = dict(input_features=signal(3, 10))
    fixture("whisper", "WhisperForConditionalGeneration", sizes, mel | ANSWER, scale_embedding=True)
    fixture("whisper-classifier", "WhisperForAudioClassification", sizes, mel, num_labels=3)
    convolutions = dict(conv_dim=[3, 4], conv_kernel=[5, 3], conv_stride=[3, 2], num_conv_pos_embedding_groups=2)
    sizes = dict(SIZES, **convolutions, intermediate_size=6, vocab_size=5, classifier_proj_size=4)
    wave = dict(input_values=signal(48))
    fixture("wav2vec2", "Wav2Vec2ForCTC", sizes, wave, num_conv_pos_embeddings=4)
    variant("wav2vec2 with no head", "wav2vec2", wave, architectures=["Wav2Vec2Model"])
    stable = dict(do_stable_layer_norm=True, feat_extract_norm="layer", conv_bias=True, mask_time_prob=0.0)
    fixture("wav2vec2-classifier", "Wav2Vec2ForSequenceClassification", sizes, wave, num_conv_pos_embeddings=3, **stable)


def encoders():
    fixture("mpnet", "MPNetModel", WIDE, text(140, 2), max_position_embeddings=142, hidden_size=4)
    fixture("mpnet-masked", "MPNetForMaskedLM", WIDE, MASKED)
    fixture("mpnet-classifier", "MPNetForSequenceClassification", WIDE, MASKED)
    v3 = dict(relative_attention=True, pos_att_type=["p2c", "c2p"], position_buckets=6, max_relative_positions=9,
              share_att_key=True, norm_rel_ebd="layer_norm", position_biased_input=False)
    fixture("deberta", "DebertaV2Model", WIDE, text(14, 2), num_hidden_layers=2, conv_kernel_size=3, conv_act="gelu", **v3)
    fixture("deberta-classifier", "DebertaV2ForSequenceClassification", WIDE, PAIR, num_labels=3, **v3)
    unshared = dict(relative_attention=True, pos_att_type="c2p|p2c", max_relative_positions=3, type_vocab_size=2)
    fixture("deberta-masked", "DebertaV2ForMaskedLM", WIDE, PAIR, **unshared)
    fixture("deberta-own-head", "DebertaV2ForMaskedLM", WIDE, MASKED, legacy=False)
    sizes = dict(WIDE, local_attention=4, cls_token_id=2, sep_token_id=3)
    fixture("modernbert", "ModernBertForMaskedLM", sizes, text(9, 1), num_hidden_layers=3)
    old = dict(global_attn_every_n_layers=2, global_rope_theta=50.0, local_rope_theta=5.0, position_embedding_type="absolute")
    variant("modernbert of version 4", "modernbert", text(9), without=["layer_types", "rope_parameters"], **old)
    biased = dict(norm_bias=True, attention_bias=True, mlp_bias=True, classifier_bias=True)
    fixture("modernbert-classifier", "ModernBertForSequenceClassification", sizes, MASKED, classifier_pooling="mean", **biased)
    variant("modernbert by its first token", "modernbert-classifier", MASKED, classifier_pooling="cls")
    for head in ("TokenClassification", "QuestionAnswering"):
        variant(f"modernbert for {head}", "modernbert-classifier", MASKED, architectures=[f"ModernBertFor{head}"])


def images():
    picture = dict(pixel_values=signal(2, 17, 20))
    sizes = dict(num_channels=2, embedding_size=4, hidden_sizes=[4, 8], depths=[2, 1])
    fixture("resnet", "ResNetModel", sizes, picture, layer_type="basic", hidden_act="gelu", downsample_in_first_stage=True)
    fixture("resnet-classifier", "ResNetForImageClassification", sizes, picture, hidden_sizes=[8, 12], num_labels=3)
    variant("resnet that strides early", "resnet-classifier", picture, downsample_in_bottleneck=True)
    dino = dict(SIZES, num_channels=2, image_size=6, patch_size=2, mlp_ratio=1)
    fixture("dinov2", "Dinov2Model", dino, dict(pixel_values=signal(2, 6, 6)))
    variant("dinov2 on another size of image", "dinov2", dict(pixel_values=signal(2, 5, 10)))
    fixture("dinov2-classifier", "Dinov2ForImageClassification", dino, dict(pixel_values=signal(2, 4, 4)), use_swiglu_ffn=True)
    backbone = transformers.ResNetConfig(**sizes, layer_type="basic", out_features=["stage2"])
    fixture("detr", "DetrForObjectDetection", STACKS, picture, backbone_config=backbone, num_channels=2, num_queries=3)
    variant("detr with its auxiliary loss", "detr", picture, auxiliary_loss=True)
    variant("detr with no head", "detr", picture, architectures=["DetrModel"])
    vision = dict(SIZES, model_type="vit", intermediate_size=6, image_size=4, patch_size=2, num_channels=2, hidden_size=6)
    reading = dict(pixel_values=signal(2, 4, 4), decoder_input_ids=[[2, 5, 1, 6]])
    for name, settings in {
        "trocr": dict(cross_attention_hidden_size=6),
        "trocr-sinusoids": dict(use_learned_position_embeddings=False, layernorm_embedding=False, scale_embedding=True,
                                tie_word_embeddings=False),
    }.items():
        decoder = dict(TOKENS, **DECODER, **settings, model_type="trocr", max_position_embeddings=6)
        encoder = dict(vision, model_type="vit" if name == "trocr" else "deit")
        fixture(name, "VisionEncoderDecoderModel", dict(encoder=encoder, decoder=decoder), reading)


def timm_resnet(name, architecture, **arguments):
    torch.manual_seed(0)
    model = timm.create_model(architecture, in_chans=1, num_classes=3, zero_init_last=False, **arguments)
    for key, tensor in model.state_dict().items():
        if key.endswith(("running_var", "running_mean", "bias")):
            tensor.uniform_(0.2, 0.8)
    timm.models.save_for_hf(model, FIXTURES / name, model_args=dict(arguments, in_chans=1), safe_serialization=True)
    again = timm.create_model(f"local-dir:{FIXTURES / name}", pretrained=True).eval()
    pixels = torch.tensor(signal(1, 20, 17))
    count = sum(tensor.numel() for tensor in again.state_dict().values() if tensor.is_floating_point())
    outputs = dict(logits=plain(again(pixels)))
    cases.append(dict(name=name, folder=name, parameters=count, inputs=dict(pixel_values=plain(pixels)), outputs=outputs))


def buckets():
    """The bucket of each distance, for released models' settings."""
    distances = torch.arange(600)
    t5_bucket = transformers.models.t5.modeling_t5.T5Attention._relative_position_bucket
    deberta_bucket = transformers.models.deberta_v2.modeling_deberta_v2.make_log_bucket_position
    tables = dict(
        encoder=t5_bucket(-distances, True), decoder=t5_bucket(-distances, False), deberta=deberta_bucket(distances, 256, 512)
    )
    compact = json.dumps({name: table.long().tolist() for name, table in tables.items()}, separators=(",", ":"))
    (FIXTURES / "buckets.json").write_text(compact + "\n")


for group in (t5, bart, sound, encoders, images, buckets):
    group()
timm_resnet("timm-basic", "resnet18", layers=[1, 2, 1, 1], channels=[3, 4, 4, 5])
timm_resnet("timm-grouped", "resnext50_32x4d", layers=[2, 1, 1, 1], channels=[2, 2, 3, 3], cardinality=2, base_width=64)
write_rows("family-cases.json", cases)
