import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { runModel } from "../../../src/pipeline/run.js";
import { certified } from "../../support/certified.js";
import {
  audit,
  change,
  countOf,
  emptyFolder,
  expectOutputs,
  expectRefusal,
  fixture,
  load,
  notesOf,
  readJson,
} from "./support.js";

/** What sentence-transformers computed; see make_embedders.py. */
const cases = readJson(fixture("embedder-cases.json"));

function copyOf(name, file, changes) {
  const folder = emptyFolder();
  cpSync(fixture(name), folder, { recursive: true });
  if (typeof changes === "function")
    writeFileSync(join(folder, file), JSON.stringify(changes(readJson(join(folder, file)))));
  else if (file) change(join(folder, file), changes);
  return folder;
}

describe("a sentence embedder", () => {
  it.each(cases)("$name has sentence-transformers' vector and count", async ({ name, inputs, outputs, parameters }) => {
    const { sentence_embedding } = runModel(fixture(name), inputs);
    expectOutputs({ sentence_embedding }, outputs);
    const { summary } = await certified(fixture(name));
    expect(summary).toMatchObject({ task: "regression", output: "sentence_embedding", parameters: String(parameters) });
    expect(summary.conditions.filter(({ kind }) => kind !== "literal")).toEqual([]);
  });

  it("takes its length from max_seq_length", () => {
    expect(load(fixture("embedder-old")).record.options.dims).toEqual({ sequence: 12 });
  });

  it("is audited with its modules, whose configs and weights are bound", async () => {
    const model = copyOf("embedder-dense");
    const { certificate, summary } = await certified(model);
    expect(summary.subjects.map(({ name }) => name)).toContain("2_Dense/model.safetensors");
    expect(audit(certificate, { model }).ok).toBe(true);
    change(join(model, "1_Pooling/config.json"), { pooling_mode: "cls" });
    expect(audit(certificate, { model })).toMatchObject({ errors: [{ code: "digest", at: "1_Pooling/config.json" }] });
  });

  it("is the transformer alone where its weights are named, as release 1 read it", async () => {
    const model = fixture("embedder-old");
    const alone = load(join(model, "model.safetensors"));
    expect(alone.outputs.map(({ name }) => name)).toEqual(["last_hidden_state", "pooler_output"]);
    expect(notesOf(alone)).toMatch(/transformer alone/);
    const { certificate } = await certified(join(model, "model.safetensors"));
    certificate.statement.subject.length = 2;
    certificate.statement.predicate.import.version = "1";
    expect(audit(certificate, { model }).ok).toBe(true);
  });

  it("is a plain model if it lists only its transformer", () => {
    const model = load(copyOf("embedder-old", "modules.json", (steps) => steps.slice(0, 1)));
    expect([model.declared, countOf(model)]).toEqual([undefined, cases[0].parameters]);
  });

  it("takes no padding on the left if it is causal", () => {
    const row = (...data) => ({ shape: [1, data.length], data });
    const inputs = { input_ids: row(1, 2), attention_mask: row(0, 1) };
    expect(() => runModel(fixture("embedder-causal"), inputs)).toThrow(/on the right only/);
  });

  it.each([
    ["modules.json", (steps) => steps.with(2, { ...steps[2], type: "own.Dense" }), /"own.Dense".*name its safetensors/],
    ["modules.json", (steps) => steps.with(3, { ...steps[3], name: "2" }), /one name/],
    ["modules.json", (steps) => steps.with(1, { ...steps[1], path: ".git/pooling" }), /not a plain subfolder/],
    ["modules.json", (steps) => steps.with(1, { ...steps[1], path: "gone" }), /config.json is missing/],
    ["1_Pooling/config.json", { pooling_mode: "mean" }, /in_features is 48, and the step before gives 8/],
    ["1_Pooling/config.json", { pooling_layers: 2 }, /pooling_layers/],
    ["2_Dense/config.json", { activation_function: "own.Tanh" }, /"own.Tanh"/],
    ["2_Dense/config.json", { module_input_name: "token_embeddings" }, /module_input_name/],
    ["sentence_bert_config.json", { config_args: { num_hidden_layers: 1 } }, /config_args/],
    ["config_sentence_transformers.json", { model_type: "SparseEncoder" }, /SparseEncoder/],
  ])("is refused for what %s holds (%#)", (file, changes, message) => {
    expectRefusal(copyOf("embedder-dense", file, changes), "unsupported", message);
  });

  it("is refused if a module's weights are missing", () => {
    const folder = copyOf("embedder-dense");
    rmSync(join(folder, "3_Dense/model.safetensors"));
    expect(() => load(folder)).toThrow(/"3_Dense.linear.weight" is missing/);
  });
});
