import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { NO_OPTIONS } from "../../../src/import/index.js";
import { runModel } from "../../../src/pipeline/run.js";
import {
  caseNamed,
  change,
  copyOf,
  countOf,
  editTensors,
  expectOutputs,
  expectRefusal,
  fixture,
  INDEX,
  load,
  notesOf,
  problemsOf,
  readJson,
  sharded,
  zeros,
} from "./support.js";

/** What transformers and PEFT made of renamed tensors; see make_loading.py. */
const rows = readJson(fixture("loading.json"));
const ADAPTER = "adapter_model.safetensors";

function renamed({ name, pattern, to }, file) {
  const from = new RegExp(pattern);
  const rename = (tensors) =>
    new Map(
      [...tensors]
        .filter(([key]) => to !== null || !from.test(key))
        .map(([key, tensor]) => [key.replace(from, to), tensor]),
    );
  return editTensors(copyOf(name), rename, file);
}

describe("against transformers' missing and unexpected keys", () => {
  it.each(rows.filter(({ missing, unexpected }) => missing > 0 || unexpected > 0))(
    "$name is refused with $pattern as $to",
    (row) => {
      expect(problemsOf(renamed(row))[0].code).toBe("unsupported");
    },
  );

  it.each(rows.filter(({ missing, unexpected }) => missing === 0 && unexpected === 0))(
    "$name is read with $pattern as $to",
    (row) => {
      const [folder, { inputs, outputs }] = [renamed(row), caseNamed(row.name)];
      expectOutputs(runModel(folder, inputs), outputs);
    },
  );
});

describe("against what PEFT loads", () => {
  it.each(rows.filter(({ isSame }) => isSame === false))("$name is refused with $pattern as $to", (row) => {
    const base = fixture(caseNamed(row.name).base);
    expect(problemsOf(renamed(row, ADAPTER), { base })[0].code).toBe("unsupported");
  });

  it("refuses a mix of transformers 4's names and 5's, which neither loads", () => {
    const folder = renamed({ name: "lora-vit", pattern: "vit\\.layers", to: "vit.encoder.layer" }, ADAPTER);
    expect(problemsOf(folder, { base: fixture("vit") })[0].message).toMatch(/has no place in the adapter/);
  });

  it("reads an adapter of transformers 4 as that loads it, and says so", () => {
    const older = (name) =>
      name
        .replace("vit.layers", "vit.encoder.layer")
        .replace("q_proj", "attention.query")
        .replace("mlp.fc2", "output.dense");
    const folder = editTensors(
      copyOf("lora-vit", { target_modules: ".*(query|\\d\\.output\\.dense)" }),
      (tensors) => new Map([...tensors].map(([name, tensor]) => [older(name), tensor])),
      ADAPTER,
    );
    const [{ inputs, outputs, parameters }, base] = [caseNamed("lora-vit"), fixture("vit")];
    expectOutputs(runModel(folder, inputs, { options: NO_OPTIONS, base }), outputs);
    const model = load(folder, { base });
    expect([countOf(model), notesOf(model)]).toEqual([parameters, expect.stringContaining("name of transformers 4")]);
  });

  it("takes PEFT's own targets where the config has none", () => {
    const folder = copyOf("lora", { target_modules: null });
    expect(problemsOf(folder, { base: fixture("llama") }).at(-1).message).toMatch(/down_proj.*has no place/);
  });

  it("lets a saved embedding's original overwrite the head that is tied to it", () => {
    const folder = editTensors(
      copyOf("lora-saved", { modules_to_save: ["embed_tokens", "norm"] }),
      (tensors) => {
        for (const name of tensors.keys()) if (name.includes("lm_head")) tensors.delete(name);
        tensors.set("base_model.model.model.embed_tokens.weight", zeros(10, 8));
        tensors.set("base_model.model.model.embed_tokens.original_module.weight", zeros(10, 8));
      },
      ADAPTER,
    );
    const base = fixture("llama");
    expect(countOf(load(folder, { base }))).toBe(caseNamed("lora-saved").parameters + 80);
    const { logits } = runModel(folder, caseNamed("lora-saved").inputs, { options: NO_OPTIONS, base });
    expect(logits.data.every((logit) => logit === 0)).toBe(true);
  });

  it("says that the base which the adapter names may be another", () => {
    const base = fixture("llama");
    expect(notesOf(load(fixture("lora"), { base }))).toMatch(/base_model_name_or_path is "llama"/);
    expect(notesOf(load(copyOf("lora", { base_model_name_or_path: base }), { base }))).not.toMatch(/base_model_name/);
  });
});

it("refuses an untied head that lacks its own bias", () => {
  const folder = editTensors(copyOf("bert-masked", { tie_word_embeddings: false }), (tensors) =>
    tensors.set("cls.predictions.decoder.weight", zeros(10, 8)),
  );
  expectRefusal(folder, "unsupported", /"cls.predictions.decoder.bias" is missing/);
});

describe("a dtype that rounds the weights as they load", () => {
  it.each([{ dtype: "bfloat16" }, { dtype: undefined, torch_dtype: "float16" }])("is refused in %j", (changes) => {
    expectRefusal(copyOf("llama", changes), "unsupported", /stored as float32, and transformers rounds it/);
  });

  it("is refused in an index", () => {
    const folder = sharded("llama");
    change(join(folder, "config.json"), { dtype: undefined });
    change(join(folder, INDEX), { metadata: { dtype: "float16" } });
    expectRefusal(folder, "unsupported", /rounds it/);
  });

  it("is refused where the first tensor decides it", () => {
    const half = { dtype: "BF16", shape: [10, 8], bytes: Buffer.alloc(160) };
    const folder = editTensors(copyOf("llama", { dtype: undefined }), (tensors) =>
      tensors.set("model.embed_tokens.weight", half),
    );
    expectRefusal(folder, "unsupported", /rounds it to the model's dtype, bfloat16/);
  });

  it("passes where no value changes", () => {
    const folder = editTensors(copyOf("llama", { dtype: "bfloat16" }), (tensors) => {
      for (const { bytes } of tensors.values()) for (let at = 0; at < bytes.length; at += 4) bytes.writeUInt16LE(0, at);
    });
    expect(countOf(load(folder))).toBe(caseNamed("llama").parameters);
  });
});
