import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { verify } from "../../../src/index.js";
import { runModel } from "../../../src/pipeline/run.js";
import { certified } from "../../support/certified.js";
import {
  caseNamed,
  change,
  copyOf,
  countOf,
  editTensors,
  emptyFolder,
  expectOutputs,
  expectRefusal,
  fixture,
  INDEX,
  load,
  notesOf,
  packed,
  problemsOf,
  readJson,
  readTensors,
  SHARDS,
  sharded,
  withRole,
  writeTensors,
  zeros,
} from "./support.js";

const edited = (name, edit) => editTensors(copyOf(name), (tensors) => void edit(tensors));
const renamed = (name, rename) =>
  editTensors(copyOf(name), (tensors) => new Map([...tensors].map(([key, tensor]) => [rename(key), tensor])));
const filesOf = (path) => load(path).files.map(({ name }) => name);

function expectSameModel(path, name) {
  const { inputs, outputs, parameters } = caseNamed(name);
  expectOutputs(runModel(path, inputs), outputs);
  expect(countOf(load(path))).toBe(parameters);
}

describe("stored tensors", () => {
  it("are listed together when missing, misshapen or extra", () => {
    const folder = edited("llama", (tensors) => {
      tensors.delete("model.layers.1.mlp.up_proj.weight");
      tensors.set("model.norm.weight", zeros(2, 4));
      tensors.set("model.layers.0.self_attn.q_proj.bias", zeros(16));
    });
    expect(problemsOf(folder).map(({ code, message }) => `${code} ${message}`)).toEqual([
      expect.stringMatching(/^unsupported.*layers.1.mlp.up_proj.weight" is missing/),
      expect.stringMatching(/^unsupported.*"model.norm.weight" has the shape \[2, 4\].*calls for \[8\]/),
      expect.stringMatching(/^unsupported.*q_proj.bias" is stored, but has no place/),
    ]);
  });

  it("are not dropped by a config that names fewer layers or experts", () => {
    expect(problemsOf(copyOf("llama", { num_hidden_layers: 1 }))).toHaveLength(9);
    expect(problemsOf(copyOf("mixtral", { num_local_experts: 2 })).map(({ at }) => at)).toContain(
      "model.layers.0.block_sparse_moe.experts.2.w1.weight",
    );
  });

  it("give a refusal of bounded length", () => {
    expect(problemsOf(copyOf("llama", { num_hidden_layers: 1000 })).at(-1).message).toMatch(/belong together/);
  });

  it("may have legacy names, or no prefix", () => {
    const legacy = (key) =>
      key.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
    expectSameModel(renamed("bert-masked", legacy), "bert-masked");
    expectSameModel(
      renamed("gpt2", (key) => key.replace("transformer.", "")),
      "gpt2",
    );
  });

  it("may not be stored under two spellings", () => {
    const folder = edited("gpt2", (tensors) => tensors.set("ln_f.bias", zeros(8)));
    expectRefusal(folder, "unsupported", /stored twice.*"transformer.ln_f.bias".*"ln_f.bias"/);
  });

  it.each([
    ["gpt2", "transformer.h.0.attn.bias", /causal mask/],
    ["gpt-neox", "gpt_neox.layers.0.attention.rotary_emb.inv_freq", /rotary/],
    ["bert-tagger", "bert.embeddings.position_ids", /indices/],
    ["bert-tagger", "bert.pooler.dense.weight", /head/],
    ["llama-classifier", "lm_head.weight", /head/],
  ])("of %s may include %s, which is listed as unused", (name, extra, why) => {
    const model = load(edited(name, (tensors) => tensors.set(extra, zeros(4))));
    expect(withRole(model, "unused")).toMatchObject([{ name: extra, why: expect.stringMatching(why) }]);
    expect(notesOf(model)).toContain(extra);
    expect(countOf(model)).toBe(caseNamed(name).parameters);
  });

  it("may leave out a bare model's pooler", () => {
    const folder = edited("bert", (tensors) =>
      ["weight", "bias"].map((name) => tensors.delete(`pooler.dense.${name}`)),
    );
    expect(load(folder).outputs.map(({ name }) => name)).toEqual(["last_hidden_state"]);
  });

  it("count for the bits of their own type", async () => {
    const half = { dtype: "BF16", shape: [8], bytes: Buffer.alloc(16) };
    const { summary } = await certified(edited("llama", (tensors) => tensors.set("model.norm.weight", half)));
    expect(Number(summary.bits)).toBe(32 * caseNamed("llama").parameters - 16 * 8);
  });

  it.each(["I32", "F4"])("are refused when packed as %s", (dtype) => {
    const folder = edited("llama", (tensors) => tensors.set("model.norm.weight", { ...zeros(8), dtype }));
    expectRefusal(folder, "unsupported", /unquantised/);
  });

  it("of a layer's experts are one parameter, frozen whole or not at all", () => {
    const frozen = withRole(load(fixture("mixtral"), { frozen: ["*.experts.*.w1.weight"] }), "frozen");
    expect(frozen).toMatchObject([{ name: "model.layers.0.block_sparse_moe.experts.w1.weight", shape: [3, 6, 8] }]);
    expectRefusal(fixture("mixtral"), "usage", /all of it or none/, { frozen: ["*.experts.0.*"] });
  });
});

describe("a tied head", () => {
  const [EMBEDDING, HEAD] = ["model.embed_tokens.weight", "lm_head.weight"];

  it("counts once if it is stored as a copy", () => {
    const folder = edited("llama", (tensors) => tensors.set(HEAD, tensors.get(EMBEDDING)));
    expectSameModel(folder, "llama");
    expect(withRole(load(folder), "unused")).toMatchObject([{ name: HEAD, why: expect.stringMatching(/copy/) }]);
  });

  it("may be the only one that is stored", () => {
    expectSameModel(
      renamed("llama", (key) => (key === EMBEDDING ? HEAD : key)),
      "llama",
    );
  });

  it("is used, and counted apart, if it differs", () => {
    const { inputs, parameters } = caseNamed("llama");
    const folder = edited("llama", (tensors) => tensors.set(HEAD, zeros(10, 8)));
    expect(runModel(folder, inputs).logits.data.every((logit) => logit === 0)).toBe(true);
    expect(countOf(load(folder))).toBe(parameters + 80);
    expect(countOf(load(folder, { frozen: [HEAD] }))).toBe(parameters);
    expect(notesOf(load(folder))).toMatch(/differ/);
  });

  it("is missing if the config unties it", () => {
    expectRefusal(copyOf("llama", { tie_word_embeddings: false }), "unsupported", /"lm_head.weight" is missing/);
  });
});

describe("a folder", () => {
  it("is read in shards, whichever of its files is named", () => {
    const folder = sharded("llama");
    expectSameModel(folder, "llama");
    for (const name of ["", INDEX, SHARDS[1]])
      expect(filesOf(join(folder, name))).toEqual(["config.json", INDEX, ...SHARDS]);
  });

  it("is read through a cache's symbolic links", async () => {
    const cache = emptyFolder();
    cpSync(fixture("bert"), join(cache, "blobs"), { recursive: true });
    mkdirSync(join(cache, "snapshot"));
    for (const [index, name] of readdirSync(fixture("bert")).entries()) {
      renameSync(join(cache, "blobs", name), join(cache, "blobs", `${index}`));
      symlinkSync(`../blobs/${index}`, join(cache, "snapshot", name));
    }
    expect((await certified(join(cache, "snapshot"))).text).toBe((await certified(fixture("bert"))).text);
  });

  it("may hold its weights under another name, if there is no doubt", () => {
    const folder = copyOf("llama");
    renameSync(join(folder, "model.safetensors"), join(folder, "a.safetensors"));
    expect(filesOf(folder)).toEqual(["config.json", "a.safetensors"]);
    cpSync(join(folder, "a.safetensors"), join(folder, "b.safetensors"));
    expectRefusal(folder, "usage", /"a.safetensors" and "b.safetensors". Name the one/);
    expect(filesOf(join(folder, "b.safetensors"))).toEqual(["config.json", "b.safetensors"]);
  });

  function withFiles(files) {
    const folder = copyOf("llama");
    for (const [name, contents] of Object.entries(files)) {
      mkdirSync(join(folder, name, ".."), { recursive: true });
      if (contents === null) rmSync(join(folder, name));
      else writeFileSync(join(folder, name), contents);
    }
    return folder;
  }

  it("with no weights at all is an architecture", () => {
    const model = load(withFiles({ "model.safetensors": null, "training_args.bin": "x" }));
    expect([model.weights, notesOf(model)]).toEqual([false, expect.stringMatching(/no weights are bound/)]);
  });

  const whole = readFileSync(fixture("llama", "model.safetensors"));
  const overlapping = JSON.stringify({
    a: { dtype: "U8", shape: [2], data_offsets: [0, 2] },
    b: { dtype: "U8", shape: [2], data_offsets: [1, 3] },
  });

  it.each([
    [{ "model.safetensors": null, "pytorch_model.bin": "x" }, "unsupported", /pickle.*never opened.*save_pretrained/],
    [{ "model.safetensors": null, "onnx/model.onnx": "x" }, "unsupported", /Name the ONNX file/],
    [{ "model.safetensors": null, [SHARDS[0]]: whole }, "unreadable", /one shard, and its index/],
    [{ "model.safetensors": "version https://git-lfs.github.com/spec/v1\n" }, "unreadable", /git lfs pull/],
    [{ "model.safetensors": whole.subarray(0, -1) }, "unreadable", /"model.safetensors" is truncated/],
    [{ "model.safetensors": "not a model at all" }, "unreadable", /not a safetensors file/],
    [{ "model.safetensors": packed(overlapping, Buffer.alloc(3)) }, "unreadable", /"a" and "b" overlap/],
    [{ "config.json": null }, "unreadable", /has no config.json.*trained from.*torch.onnx.export/],
    [{ "model.safetensors": null, "model.gguf": "x" }, "unsupported", /Name the GGUF file/],
  ])("is refused with a way out (%#)", (files, code, message) => {
    expectRefusal(withFiles(files), code, message);
  });

  it.each([
    ["../model.safetensors", /outside its folder/],
    ["gone.safetensors", /gone.safetensors.*no such file/],
    [SHARDS[1], /where it is missing/],
  ])("is refused if its index puts a tensor in %s", (file, message) => {
    const folder = sharded("llama");
    const map = readJson(join(folder, INDEX)).weight_map;
    change(join(folder, INDEX), { weight_map: { ...map, [Object.keys(map)[0]]: file } });
    expectRefusal(folder, "unreadable", message);
  });

  it("is refused if a shard holds a tensor that its index leaves out", () => {
    const shard = join(sharded("llama"), SHARDS[0]);
    writeTensors(shard, readTensors(shard).set("model.hidden.weight", zeros(2)));
    expectRefusal(join(shard, ".."), "unsupported", /"model.hidden.weight" is stored/);
  });

  it.each([
    [["pytorch_model.bin", "README.md"]],
    [["a.py", "b.py", "c.py", "tf_model.h5", "onnx/a.onnx", "onnx/b.onnx", "original/x.safetensors", "y.safetensors"]],
  ])("with %j in it is certified with the options that verify it", async (names) => {
    const model = withFiles(Object.fromEntries(names.map((name) => [name, "x"])));
    const { certificate, notes } = await certified(model);
    const ignore = JSON.parse(/`ignore: (.*?)`/.exec(notes.join())[1]);
    expect((await verify(certificate, { noSignature: true, model })).ok).toBe(false);
    expect((await verify(certificate, { noSignature: true, model, ignore })).ok).toBe(true);
  });
});
