import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { describe, expect, it } from "vitest";
import { verify } from "../../../checker/index.js";
import closure from "../../../rules/closure.json";
import gates from "../../../rules/gates.json";
import { vectors } from "../../../scripts/vectors/cases.js";
import { edited } from "../../../scripts/vectors/sample.js";
import { root } from "../../support/shared.js";

const path = (name) => join(root, "certificates", name);
const read = (name) => readFileSync(path(name), "utf8");
const manifest = JSON.parse(read("vectors/manifest.json"));

describe("the test vectors", () => {
  it.each(manifest.vectors)("$file", async ({ file, valid, code, allow }) => {
    const verdict = await verify(path(`vectors/${file}`), { keys: [read(`vectors/${manifest.key}`)], allow });
    expect(verdict).toMatchObject(valid ? { ok: true } : { ok: false, errors: [{ code }] });
  });

  it("are all in the manifest, and as scripts/write-vectors.ts writes them", () => {
    const files = ["accept", "reject"].flatMap((kind) =>
      readdirSync(path(`vectors/${kind}`)).map((name) => `${kind}/${name}`),
    );
    expect(manifest.vectors.map(({ file }) => file).sort()).toEqual(files.sort());
    expect(manifest.vectors.map(({ file }) => read(`vectors/${file}`))).toEqual(vectors.map(({ content }) => content));
  });
});

describe("the JSON Schema", () => {
  const schema = JSON.parse(read("certificate-v1.schema.json"));
  const validate = new Ajv({ strictTuples: false }).compile(schema);
  const errorsIn = (certificate) => (validate(certificate) ? [] : validate.errors);
  const parsed = (name) => JSON.parse(read(name).replace(/^\ufeff/, ""));
  const certificates = readdirSync(path(""), { recursive: true }).filter(
    (name) =>
      name.endsWith(".json") &&
      !name.includes("reject") &&
      !/v[23]/.test(name) &&
      parsed(name).statement?.predicateType.endsWith("v1"),
  );

  it.each(certificates)("admits %s", (name) => expect(errorsIn(parsed(name))).toEqual([]));

  it("admits every standard gate", () => {
    const definitions = gates.map(({ definition }) => definition);
    expect(errorsIn(edited(({ predicate }) => Object.assign(predicate, { definitions })))).toEqual([]);
  });

  it("has, in its newest version, each step of rules/closure.json under its rule", () => {
    const inSchema = parsed("certificate-v3.schema.json").$defs.step.oneOf.flatMap(({ properties: { op, rule } }) =>
      (op.enum ?? [op.const]).map((name) => `${rule.const} ${name}`),
    );
    const inRules = Object.entries(closure).flatMap(([rule, { steps }]) =>
      Object.keys(steps).map((op) => `${rule} ${op}`),
    );
    expect(inSchema.sort()).toEqual(inRules.sort());
  });

  it.each([
    "unknown-version",
    "unknown-field",
    "unknown-step",
    "wrong-rule",
    "count-as-number",
    "subject-outside-folder",
    "no-subject",
    "missing-premise",
  ])("refuses %s", (name) => expect(errorsIn(parsed(`vectors/reject/${name}.json`))).not.toEqual([]));
});
