import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { NO_OPTIONS } from "../../../src/import/index.js";
import { runModel } from "../../../src/pipeline/run.js";
import { certified } from "../../support/certified.js";
import { describeShared, shared } from "../../support/shared.js";
import { cases, copyOf, countOf, expectOutputs, fixture, load, readJson } from "./support.js";

const folderOf = ({ folder, changes, without = [] }) =>
  copyOf(folder, { ...Object.fromEntries(without.map((key) => [key, undefined])), ...changes });

describe("against transformers and PEFT", () => {
  it.each(cases)("$name has their outputs and parameter count", (example) => {
    const [folder, base] = [folderOf(example), example.base && fixture(example.base)];
    expectOutputs(runModel(folder, example.inputs, { options: NO_OPTIONS, base }), example.outputs);
    expect(countOf(load(folder, { base }))).toBe(example.parameters);
    if (!base) expect(countOf(load(join(folder, "config.json")))).toBe(example.parameters);
  });

  it.each(cases.filter(({ name, folder }) => name === folder))(
    "$name is certified",
    async ({ name, base, parameters }) => {
      const { summary } = await certified(fixture(name), { base: base && fixture(base) });
      const expected = [...(base ? ["frozen"] : []), "literal", ...(name.startsWith("dora") ? ["partial"] : [])];
      expect([...new Set(summary.conditions.map(({ kind }) => kind))].sort()).toEqual(expected);
      expect(summary.parameters).toBe(String(parameters));
    },
  );
});

describeShared("the exported Hugging Face folders", () => {
  it("match transformers", () => {
    const names = readdirSync(shared("corpus/exports")).filter((name) => name.startsWith("hf-"));
    expect(names.length).toBeGreaterThan(10);
    for (const name of names) {
      const at = (...parts) => shared("corpus/exports", name, ...parts);
      expectOutputs(runModel(at(), readJson(at("inputs.json"))), readJson(at("outputs.json")));
      expect(countOf(load(at()))).toBe(readJson(at("case.json")).frameworkParameters);
    }
  });
});
