import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { releaseFiles } from "../../../src/import/huggingface/index.js";
import { verify } from "../../../src/index.js";
import { certified } from "../../support/certified.js";
import { audit, copyOf, expectRefusal, fixture, load, notesOf } from "./support.js";

function add(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(join(folder, name, ".."), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

const empty = (...names) => Object.fromEntries(names.map((name) => [name, "{}"]));
const namesOf = (files) => files.map(({ name }) => name);
const OPEN = { noSignature: true, allow: ["frozen"] };

const COMPANIONS = `1_Pooling/config.json added_tokens.json additional_chat_templates/tools.jinja chat_template.jinja
  generation_config.json merges.txt preprocessor_config.json sentence_bert_config.json special_tokens_map.json
  spiece.model tokenizer.4.0.json tokenizer.json tokenizer.model.v3 tokenizer_config.json vocab.txt`.split(/\s+/);

/** The certificate that release 1 wrote for the same folder. */
function asRelease1(certificate) {
  const copy = structuredClone(certificate);
  copy.statement.subject = copy.statement.subject.filter(({ name }) => !COMPANIONS.includes(name));
  copy.statement.predicate.import.version = "1";
  return copy;
}

describe("the files that change what a loader computes", () => {
  it("are subjects, unlike a card, a log, or the files of another model", () => {
    const others = empty("README.md", "trainer_state.json", "onnx/model.onnx", "onnx/tokenizer.json");
    const model = load(add(copyOf("llama"), { ...empty(...COMPANIONS), ...others }));
    expect(namesOf(model.files)).toEqual(["config.json", "model.safetensors", ...COMPANIONS]);
    expect(notesOf(model)).toMatch(/doesn't cover "onnx\/model.onnx" and "onnx\/tokenizer.json"/);
  });

  it.each([...COMPANIONS, "model.safetensors.index.fp16.json", "modules.json"])(
    "reject when %s is added",
    async (name) => {
      const model = copyOf("llama");
      const { certificate } = await certified(model);
      add(model, { [name]: "[]" });
      for (const check of name === "tokenizer.json" ? [verify, audit] : [verify]) {
        expect(await check(certificate, { ...OPEN, model })).toMatchObject({ errors: [{ code: "digest", at: name }] });
        expect((await check(certificate, { ...OPEN, model, ignore: [name] })).ok).toBe(true);
      }
    },
  );

  it("reject when one is swapped", async () => {
    const model = add(copyOf("llama"), empty("tokenizer.json"));
    const { certificate } = await certified(model);
    add(model, { "tokenizer.json": "[]" });
    expect(audit(certificate, { ...OPEN, model })).toMatchObject({ errors: [{ at: "tokenizer.json" }] });
  });

  it("are listed for a family that is not read, with the weights of its modules", () => {
    const modules = JSON.stringify([{ name: "0", type: "own.Dense", path: "head" }]);
    const weights = readFileSync(fixture("llama", "model.safetensors"));
    const files = {
      ...empty("vocab.txt", "head/config.json"),
      "modules.json": modules,
      "head/model.safetensors": weights,
    };
    expect(namesOf(releaseFiles(add(copyOf("llama", { model_type: "mamba" }), files)))).toEqual(
      "config.json modules.json model.safetensors head/config.json head/model.safetensors vocab.txt".split(" "),
    );
  });
});

describe("a certificate of release 1", () => {
  it("passes an audit without its tokenizer", async () => {
    const model = add(copyOf("llama"), empty(...COMPANIONS));
    expect(audit(asRelease1((await certified(model)).certificate), { ...OPEN, model }).ok).toBe(true);
  });

  it("is no longer one if it lists a companion", async () => {
    const model = add(copyOf("llama"), empty("vocab.txt"));
    const { certificate } = await certified(model);
    certificate.statement.predicate.import.version = "1";
    add(model, empty("tokenizer.json"));
    expect(await verify(certificate, { ...OPEN, model })).toMatchObject({ errors: [{ at: "tokenizer.json" }] });
  });

  it.each(["config.json", "model.safetensors.index.fp16.json"])("rejects %s beside its adapter", async (name) => {
    const [model, base] = [copyOf("lora"), fixture("llama")];
    const certificate = asRelease1((await certified(model, { base })).certificate);
    add(model, empty(name));
    expect(audit(certificate, { ...OPEN, model, base })).toMatchObject({
      errors: [{ code: "digest", at: name }],
    });
  });
});

describe("a config beside an adapter", () => {
  const base = fixture("llama");

  it("is a subject", () => {
    expect(namesOf(load(add(copyOf("lora"), empty("config.json")), { base }).files)).toContain("config.json");
  });

  it.each([".git/x.safetensors", "x.safetensors"])("may not point to %s", (name) => {
    const model = add(copyOf("lora"), { "config.json": JSON.stringify({ transformers_weights: name }) });
    expectRefusal(model, "unsupported", /transformers_weights/, { base });
  });
});

describe("transformers_weights", () => {
  it("is followed", async () => {
    const model = copyOf("llama", { transformers_weights: "own.safetensors" });
    renameSync(join(model, "model.safetensors"), join(model, "own.safetensors"));
    const { certificate, summary } = await certified(model);
    expect(namesOf(summary.subjects)).toEqual(["config.json", "own.safetensors"]);
    expect(audit(certificate, { ...OPEN, model }).ok).toBe(true);
  });

  it("rules out any other weights", () => {
    const model = copyOf("llama", { transformers_weights: "own.safetensors" });
    add(model, { "own.safetensors": readFileSync(join(model, "model.safetensors")) });
    expectRefusal(join(model, "model.safetensors"), "unsupported", /never loads "model.safetensors"/);
  });
});
