import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { runModel } from "../../src/pipeline/run.js";
import {
  caseNamed,
  copyOf,
  countOf,
  emptyFolder,
  expectRefusal,
  fixture,
  load,
  notesOf,
  problemsOf,
} from "../import/huggingface/support.js";
import { certified } from "../support/certified.js";
import { describeShared, shared } from "../support/shared.js";

function configOf(fields) {
  const path = join(emptyFolder(), "config.json");
  writeFileSync(path, JSON.stringify(fields));
  return path;
}

describe("a config alone", () => {
  it("certifies the architecture, and says that no weights are bound", async () => {
    const { certificate, notes } = await certified(fixture("llama", "config.json"));
    expect(certificate.statement.subject.map(({ name }) => name)).toEqual(["config.json"]);
    expect(certificate.statement.predicate.import.weights).toBe(false);
    expect(notes.join()).toMatch(/no weights are bound/);
  });

  it.each([
    [{ dtype: "bfloat16" }, 16],
    [{ dtype: undefined, torch_dtype: "float16" }, 16],
    [{ dtype: undefined }, 32],
  ])("takes its parameters' type from %j", async (changes, bits) => {
    const { summary } = await certified(join(copyOf("llama", changes), "config.json"));
    expect(Number(summary.bits)).toBe(bits * caseNamed("llama").parameters);
  });

  // Each count is num_parameters() of the class in transformers 5.27, built from its config class's defaults.
  it.each([
    ["bert", "BertForMaskedLM", 109_514_298, 512],
    ["roberta", "RobertaForMaskedLM", 124_696_665, 510],
    ["xlm-roberta", "XLMRobertaModel", 109_482_240, 510],
    ["camembert", "CamembertModel", 109_482_240, 510],
    ["distilbert", "DistilBertForMaskedLM", 66_985_530, 512],
    ["vit", "ViTForImageClassification", 85_800_194, undefined],
    ["gpt2", "GPT2LMHeadModel", 124_439_808, 1024],
    ["gpt_neox", "GPTNeoXForCausalLM", 20_554_567_680, 2048],
    ["llama", "LlamaForCausalLM", 6_738_415_616, 2048],
    ["mistral", "MistralForCausalLM", 7_241_732_096, 131072],
    ["mixtral", "MixtralForCausalLM", 46_702_792_704, 131072],
    ["qwen2", "Qwen2ForCausalLM", 12_049_846_272, 32768],
    ["qwen3", "Qwen3ForCausalLM", 12_049_461_248, 32768],
    ["qwen3_moe", "Qwen3MoeForCausalLM", 15_350_731_776, 32768],
    ["gemma2", "Gemma2ForCausalLM", 2_614_341_888, 8192],
    ["gemma3_text", "Gemma3ForCausalLM", 2_628_658_432, 131072],
    ["phi3", "Phi3ForCausalLM", 3_821_079_552, 4096],
  ])("has transformers' defaults for %s", (type, name, parameters, longest) => {
    const model = load(configOf({ model_type: type, architectures: [name] }));
    expect([countOf(model), model.record.options.dims.sequence]).toEqual([parameters, longest]);
  });

  it("writes equal layers once, within the default conditions", async () => {
    const path = configOf({ model_type: "llama", architectures: ["LlamaForCausalLM"], num_hidden_layers: 40 });
    const { certificate, summary } = await certified(path);
    const { definitions, derivation } = certificate.statement.predicate;
    const calledBy = (name) => definitions.find((d) => d.name === name).steps.map((step) => step.definition);
    expect(derivation.filter((step) => step.definition === "layer").map(({ label }) => label)[39]).toBe(
      "model.layers.39",
    );
    expect(calledBy("layer")).toEqual(expect.arrayContaining(["attention", "mlp"]));
    expect(calledBy("attention")).toContain("std:masked-softmax");
    expect(summary.conditions.map(({ kind }) => kind)).toEqual(["literal"]);
  });
});

describe("DETR on a timm backbone", () => {
  const older = (changes) =>
    join(copyOf("detr", { backbone_config: null, num_channels: 3, ...changes }), "config.json");
  const backbone_kwargs = { in_chans: 3, out_indices: [1, 2, 3, 4] };

  it.each([{}, { backbone_kwargs }])("has ResNet-50's parameters and statistics with %j", (changes) => {
    const inBackbone = load(older(changes)).ledger.filter(({ name }) => name.includes("backbone"));
    // timm's resnet50 has 25,557,032 parameters, 2,049,000 of them in its head, and 53,120 running statistics.
    expect(inBackbone.reduce((total, { size }) => total + Number(size), 0)).toBe(25_557_032 - 2_049_000 + 53_120);
  });

  it("is refused where versions of transformers build different backbones", () => {
    expectRefusal(older({ backbone_kwargs, dilation: true }), "unsupported", /output_stride/);
  });
});

describe("config keys", () => {
  it.each([
    ["bert", { position_embedding_type: "relative_key" }, /position_embedding_type/],
    ["bert", { add_cross_attention: true }, /add_cross_attention/],
    ["bert", { pruned_heads: { 0: [1] } }, /pruned_heads/],
    ["bert", { hidden_act: "gleu" }, /"gleu".*Did you mean/],
    ["bert", { num_attention_heads: 3 }, /doesn't divide/],
    ["bert", { architectures: ["BertForMultipleChoice"] }, /BertForMultipleChoice/],
    ["bert", { architectures: ["GPT2Model"] }, /GPT2Model/],
    ["gpt2", { hidden_size: 16 }, /hidden_size and n_embd/],
    ["gemma2", { use_bidirectional_attention: true }, /use_bidirectional_attention/],
    ["gemma3", { attn_logit_softcapping: 5 }, /attn_logit_softcapping/],
    ["gemma3", { layer_types: ["full_attention"] }, /has 1 layers, not 3/],
    ["llama", { model_type: "mamba" }, /"mamba" is not supported.*llama.*--evidence-only.*ONNX/],
    ["llama", { model_type: undefined }, /model_type is missing.*--evidence-only/],
    [
      "timm-basic",
      { architecture: "vit_small_patch16_224" },
      /"vit_small_patch16_224" is not supported.*--evidence-only/,
    ],
    ["llama", { model_type: "own", auto_map: { AutoModel: "own.Model" } }, /remote code/],
    ["llama", { quantization_config: { quant_method: "hqq" } }, /quantised by "hqq"/],
    ["llama", { transformers_weights: ".git/other.safetensors" }, /transformers_weights/],
    ["llama", { configuration_files: ["config.4.json"] }, /configuration_files/],
    ["llama", { attribute_map: { num_hidden_layers: "_n" }, _n: 1 }, /attribute_map/],
    ["gpt2", { attribute_map: {} }, /attribute_map/],
    ["llama", { _rope_type_labels: ["a"] }, /_rope_type_labels/],
    ["llama", { text_config: { a: 1 } }, /text_config/],
    ["llama", { attn_implementation: "someone/kernel" }, /attn_implementation/],
    ["bert", { is_causal: true }, /is_causal/],
    ["gemma3", { is_causal: true, use_bidirectional_attention: true }, /is_causal/],
    ["gpt-neox", { rope_parameters: null, rotary_pct: 0.5, rope_theta: 3 }, /rope_theta is ignored/],
    ["gpt-neox", { rope_parameters: null, partial_rotary_factor: 1 }, /partial_rotary_factor is ignored/],
    ["gemma3", { rope_parameters: null, rope_scaling: { type: "linear", factor: 2 } }, /"rope_type"/],
    ["gemma3", { rope_scaling: { rope_type: "yarn", factor: 2, truncate: false } }, /truncate is ignored/],
    ["llama", { is_causal: false }, /is_causal/],
    ["llama", { sliding_window: 4 }, /sliding_window/],
    ["llama", { residual_multiplier: 0.2 }, /residual_multiplier/],
    ["llama", { rope_interleaved: true }, /rope_interleaved/],
    ["llama", { partial_rotary_factor: 0.5 }, /partial_rotary_factor/],
    ["llama", { rope_scaling: { type: "spiral" } }, /"spiral".*yarn/],
    ["llama", { rope_scaling: { type: "linear", factor: 2, mrope_section: [1, 1] } }, /rope_scaling.mrope_section/],
    ["llama", { rope_scaling: { type: "linear", factor: 1e-300 } }, /not finite/],
    ["llama", { layer_types: ["full_attention", "linear_attention"] }, /other than full or sliding/],
    ["mistral", { layer_types: ["full_attention"] }, /doesn't agree with sliding_window/],
    ["phi3", { rope_scaling: { type: "su", short_factor: [1, 1, 1], long_factor: [1] } }, /has 3 numbers/],
  ])("refuses %s with %j", (name, changes, message) => {
    expectRefusal(copyOf(name, changes), "unsupported", message);
  });

  it("lists every key that it can't read", () => {
    const problems = problemsOf(copyOf("llama", { alibi: true, clip_qkv: 8 }));
    expect(problems.map(({ at }) => at)).toEqual(["alibi", "clip_qkv"]);
  });

  it.each([
    [{ hidden_size: "8" }, /hidden_size must be a whole number/],
    [{ num_hidden_layers: 1e9 }, /num_hidden_layers must be a whole number from 1 to 2,048/],
    [{ rms_norm_eps: 0 }, /rms_norm_eps must be a finite number above 0/],
  ])("names the field in %j", (changes, message) => {
    expectRefusal(copyOf("llama", changes), "unreadable", message);
  });

  it("passes harmless keys in silence", () => {
    const harmless = { _name_or_path: "x", max_length: 20, unsloth_version: "1", attn_pdrop: 0.1, mask_token_id: 4 };
    const off = {
      output_attentions: false,
      rope_interleaved: false,
      sliding_window: null,
      pruned_heads: {},
      partial_rotary_factor: 1,
    };
    expect(notesOf(load(copyOf("llama", { ...harmless, ...off }), { dims: { sequence: 4 } }))).toBe("");
  });

  it("announces other keys, and remote code for a family that it knows", () => {
    const notes = notesOf(load(copyOf("llama", { trained_by: "us", auto_map: { AutoModel: "own.Model" } })));
    expect(notes).toMatch(/Ignored in "config.json".*"trained_by"/);
    expect(notes).toMatch(/auto_map.*transformers' own "llama"/);
  });

  it("reads a byte-order mark and a bare Infinity", () => {
    const path = join(copyOf("llama"), "config.json");
    writeFileSync(path, `\uFEFF${readFileSync(path, "utf8").replace("{", '{"time_step_limit": [0, Infinity],')}`);
    expect(countOf(load(path))).toBe(caseNamed("llama").parameters);
  });

  it("reads a config that names no class as the bare model", () => {
    const model = load(copyOf("llama", { architectures: undefined }));
    expect(model.outputs.map(({ name }) => name)).toEqual(["last_hidden_state"]);
    expect(notesOf(model)).toMatch(/names no class/);
  });

  it.each([
    ["regression", "regression"],
    ["multi_label_classification", "binary"],
    ["single_label_classification", "multiclass"],
  ])("takes the task from problem_type %s", async (problem, task) => {
    expect((await certified(copyOf("bert-classifier", { problem_type: problem }))).summary.task).toBe(task);
  });
});

describe("the inputs", () => {
  it.each([
    ["bert", 16],
    ["roberta-masked", 14],
  ])("of %s default to the longest sequence, which is announced", (name, longest) => {
    const model = load(fixture(name));
    expect(model.record.options.dims).toEqual({ sequence: longest });
    expect(notesOf(model)).toMatch(new RegExp(`length is ${longest}.*--dim sequence`));
  });

  it("may pass the config's length only where positions are not a table", () => {
    expectRefusal(fixture("gpt2"), "usage", /17 tokens.*positions for 16/, { dims: { sequence: 17 } });
    expect(load(fixture("llama"), { dims: { sequence: 17 } }).outputs[0].tensor.shape).toEqual([1, 17, 10]);
  });

  it("include a mask and token types only where they matter", async () => {
    const inputsOf = async (name) => Object.keys((await certified(fixture(name))).summary.inputs);
    expect(await inputsOf("bert")).toEqual(["input_ids", "attention_mask", "token_type_ids"]);
    expect(await inputsOf("roberta-masked")).toEqual(["input_ids", "attention_mask"]);
    expect(await inputsOf("llama")).toEqual(["input_ids"]);
  });

  it("may be a single token", async () => {
    for (const name of ["gpt2-classifier", "roberta-masked", "gemma3", "mixtral"]) {
      const { summary } = await certified(fixture(name), { dims: { sequence: 1 } });
      expect(summary.parameters).toBe(String(caseNamed(name).parameters));
    }
  });

  it("are never clamped or dropped by run", () => {
    const row = (...data) => ({ shape: [1, data.length], data });
    const run = (inputs) => () => runModel(fixture("llama"), inputs);
    expect(run({ input_ids: row(1, 10) })).toThrow(/from 0 to 9, not 10/);
    expect(run({ input_ids: row(1, 2), attention_mask: row(0, 1) })).toThrow(/no input "attention_mask"/);
    expect(run({ input_ids: row(1, 2), attention_mask: row(1, 1), position_ids: row(0, 1) })).not.toThrow();
  });
});

describeShared("released configs", () => {
  it("have transformers' parameter counts, or are refused as other families", () => {
    const rows = readFileSync(shared("corpus/hf-configs/parameters.tsv"), "utf8").trim().split("\n").slice(1);
    const others = ["deepseek-v3", "gemma-3-27b", "gpt-oss-20b", "nemotron-h-56b"];
    for (const [name, , parameters] of rows.map((line) => line.split("\t"))) {
      const path = shared("corpus/hf-configs", name, "config.json");
      if (others.includes(name)) expectRefusal(path, "unsupported", /model_type/);
      else expect(countOf(load(path)), name).toBe(Number(parameters));
    }
  });
});
