import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { describe, expect, it } from "vitest";
import { upgrade } from "../../../checker/format/index.js";
import { schemaText } from "../../../scripts/architecture/schema.js";
import { PAGES, withTables } from "../../../scripts/architecture/tables.js";
import { verify } from "../../../src/index.js";
import { certified } from "../../support/certified.js";
import { root } from "../../support/shared.js";
import { exampleNames, linear, network, readJson, summaryOf } from "./support.js";

const readText = (...path) => readFileSync(join(root, ...path), "utf8");

describe("what scripts/write-architecture-docs.ts writes is current", () => {
  it("the schema", () => {
    expect(readText("examples/architecture-1.schema.json")).toBe(schemaText());
  });

  it.each(PAGES)("%s", async (page) => {
    expect(readText(page)).toBe(await withTables(readText(page)));
  });
});

describe("the schema", () => {
  const isValid = new Ajv({ strictTypes: false }).compile(JSON.parse(schemaText()));

  it("accepts every example and fixture", () => {
    const names = [...exampleNames, ...readdirSync(join(root, "examples/refused")).map((name) => `refused/${name}`)];
    const fixtures = readJson("test/import/architecture/fixtures.json").map(({ architecture }) => architecture);
    expect([...names.map((name) => readJson("examples", name)), ...fixtures].filter((file) => !isValid(file))).toEqual(
      [],
    );
  });

  it.each([
    ["a missing field", { gate: "linear" }],
    ["an unknown field", { gate: "relu", units: 3 }],
    ["a wrong value, under an alias", { gate: "dense", units: 0 }],
    ["a mistake inside a block", { gate: "residual", nodes: [{ gate: "conv", channels: 2 }] }],
  ])("rejects %s", (_, node) => {
    expect(isValid(network([node]))).toBe(false);
  });
});

it("every JSON sample in docs/reference/architecture.md is certified", async () => {
  const samples = [...readText("docs/reference/architecture.md").matchAll(/```json\n(.*?)```/gs)].map(([, text]) =>
    JSON.parse(text),
  );
  const [whole, shared, block, composed, chain, series, declared, loss, ...others] = samples;
  const files = [
    whole,
    network(shared, { inputs: { x: { shape: [2], type: "uint8" } } }),
    network([block], { inputs: { x: { shape: [2, 4] } } }),
    network([{ gate: "layer" }, { gate: "bilinear", inputs: ["0", "x"] }], { gates: composed }),
    network([linear(1), { gate: "phi" }], { gates: chain }),
    network([linear(1), { gate: "sigmoid" }, { gate: "i0" }], { gates: series }),
    network([{ gate: "expression", expression: "beta(1 + sigmoid(x), 2)" }, linear(1)], { gates: declared }),
    network([linear(1)], { gates: loss, loss: "welsch" }),
  ];
  const summaries = await Promise.all(files.map((file) => summaryOf(file)));
  expect(summaries.map(({ parameters }) => Number(parameters))).toEqual([2410, 8192, 12 * 88, 21 + 80, 5, 5, 5, 5]);
  expect(others).toEqual([]);
});

describe.each(exampleNames)("examples/%s", (name) => {
  it("has a signed certificate that is accepted, and bounds no smaller than today's", async () => {
    const [folder, model] = [join(root, "certificates/examples"), join(root, "examples", name)];
    const keys = readdirSync(join(folder, "keys")).map((key) => readFileSync(join(folder, "keys", key), "utf8"));
    const verdict = await verify(join(folder, `${name}.tamecert.json`), { keys, model, allow: ["all"] });
    expect(verdict).toMatchObject({ ok: true, checked: { signature: true, proof: true, files: true } });
    const today = await summaryOf(readText("examples", name));
    expect(today.parameters).toBe(verdict.parameters);
    expect(BigInt(today.dimension.bound ?? 0)).toBeLessThanOrEqual(BigInt(verdict.dimension.bound ?? 0));
  });

  it("gives the predicate that was released", async () => {
    const { certificate } = await certified(join(root, "examples", name));
    const { subject, predicate } = upgrade(readJson("certificates/examples", `${name}.tamecert.json`).statement);
    // Version 1 kept its remarks in an input's label.
    const derivation = predicate.derivation.map(({ label, ...step }) =>
      label === "task guessed" ? step : { ...step, label },
    );
    expect(certificate.statement.subject).toEqual(subject);
    expect(certificate.statement.predicate).toEqual({ ...predicate, derivation });
  });
});
