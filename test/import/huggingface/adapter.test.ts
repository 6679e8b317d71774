import { cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { verify } from "../../../src/index.js";
import { certified } from "../../support/certified.js";
import {
  caseNamed,
  copyOf,
  countOf,
  editTensors,
  expectRefusal,
  fixture,
  load,
  problemsOf,
  withRole,
  zeros,
} from "./support.js";

const WEIGHTS = "adapter_model.safetensors";
const SUBJECTS = ["adapter_config.json", WEIGHTS, "base/config.json", "base/model.safetensors"];
const base = fixture("llama");
const edited = (name, edit) => editTensors(copyOf(name), (tensors) => void edit(tensors), WEIGHTS);
const filesOf = (path, options) => load(path, options).files.map(({ name }) => name);

describe("a LoRA adapter", () => {
  it("binds both sets of files, and holds its base as a condition", async () => {
    const model = fixture("lora");
    const { certificate, summary } = await certified(model, { base });
    expect(summary.subjects.map(({ name }) => name)).toEqual(SUBJECTS);
    const check = (more) => verify(certificate, { noSignature: true, model, base, ...more });
    expect(await check({})).toMatchObject({ ok: false, errors: [{ code: "condition" }] });
    expect(await check({ allow: ["frozen"] })).toMatchObject({ ok: true });
    const frozen = withRole(load(model, { base }), "frozen");
    expect(frozen.reduce((total, { size }) => total + Number(size), 0)).toBe(caseNamed("llama").parameters);
  });

  it("finds its base in base/ or beside it, whichever of its files is named", () => {
    const [nested, beside] = [copyOf("lora"), copyOf("lora")];
    cpSync(base, join(nested, "base"), { recursive: true });
    cpSync(base, beside, { recursive: true });
    for (const name of ["", "adapter_config.json", WEIGHTS]) expect(filesOf(join(nested, name))).toEqual(SUBJECTS);
    expect(filesOf(beside)).toEqual(SUBJECTS.map((name) => name.replace("base/", "")));
  });

  it("needs a base with weights, and --base needs an adapter", () => {
    const hollow = copyOf("llama");
    rmSync(join(hollow, "model.safetensors"));
    expectRefusal(fixture("lora"), "usage", /--base/);
    expectRefusal(fixture("lora"), "unreadable", /base model's weights/, { base: hollow });
    expectRefusal(base, "usage", /no adapter_config.json/, { base });
  });

  it("is never read from a pickle", () => {
    const folder = copyOf("lora");
    renameSync(join(folder, WEIGHTS), join(folder, "adapter_model.bin"));
    expectRefusal(folder, "unsupported", /"adapter_model.bin", a pickle/, { base });
  });

  it("counts a part of its base that --trainable names", () => {
    const model = load(fixture("lora"), { base, trainable: ["model.norm.weight"] });
    expect(countOf(model)).toBe(caseNamed("lora").parameters + 8);
  });

  it("counts saved embeddings that differ from the base's, once if they are tied", () => {
    const overwrite = (...modules) =>
      edited("lora-embeddings", (tensors) => {
        for (const module of modules) tensors.set(`base_model.model.${module}.base_layer.weight`, zeros(10, 8));
      });
    const model = load(overwrite("model.embed_tokens", "lm_head"), { base });
    expect(countOf(model)).toBe(caseNamed("lora-embeddings").parameters + 80);
    expectRefusal(overwrite("lm_head"), "unsupported", /different values/, { base });
  });

  it.each([
    ["a head that its task doesn't have", "score.weight"],
    ["factors for a module that it doesn't target", "model.layers.0.mlp.up_proj.lora_A.weight"],
  ])("may not hold %s", (_, name) => {
    const folder = edited("lora", (tensors) => tensors.set(`base_model.model.${name}`, zeros(2, 8)));
    expectRefusal(folder, "unsupported", /has no place in the adapter/, { base });
  });

  it.each([
    [{ r: 3 }, /has the shape/],
    [{ layers_to_transform: null }, /layers.0.*lora_[AB].weight" is missing/],
    [{ layers_pattern: "blocks" }, /has no place/],
    [{ modules_to_save: ["norm"] }, /"model.norm.weight" is missing from the adapter/],
    [{ peft_type: "IA3" }, /"IA3".*merge_and_unload/],
    [{ init_lora_weights: "pissa" }, /changes the base's weights/],
    [{ layer_replication: [[0, 2]] }, /layer_replication/],
    [{ trainable_token_indices: [1] }, /trainable_tokens_delta" is missing/],
    [{ trainable_token_indices: [1, 1] }, /each row once/],
    [{ trainable_token_indices: [10] }, /a row that its layer lacks/],
    [{ modules_to_save: [".*"] }, /not a module's name/],
    [{ target_modules: "\\A.*q_proj" }, /can't be matched/],
    [{ task_type: "SEQ_2_SEQ_LM" }, /no head for the adapter's task_type/],
    [{ task_type: "OTHER" }, /"OTHER"/],
    [{ target_modules: "(" }, /can't be matched/],
    [{ target_modules: "((.*)*)*!" }, /can't be matched/],
  ])("is refused with %j", (changes, message) => {
    const [first] = problemsOf(copyOf("lora", changes), { base });
    expect(first).toMatchObject({ code: "unsupported", message: expect.stringMatching(message) });
  });
});
