import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { describe, expect, it } from "vitest";
import { verify } from "../../../checker/index.js";
import { vectors } from "../../../scripts/vectors/cases-v2.js";
import { root } from "../../support/shared.js";

const path = (name) => name && join(root, "certificates/vectors-v2", name);
const read = (name) => readFileSync(path(name), "utf8");
const parsed = (name) => JSON.parse(read(name));
const manifest = parsed("manifest.json");

describe("version 2's test vectors", () => {
  it.each(manifest.vectors)("$file", async ({ file, valid, code, allow, model, reference }) => {
    const verdict = await verify(path(file), {
      keys: [path(manifest.key)],
      allow,
      model: path(model),
      reference: path(reference),
    });
    expect(verdict).toMatchObject(valid ? { ok: true } : { ok: false, errors: [{ code }] });
  });

  it("are all in the manifest, and as scripts/write-vectors.ts writes them", () => {
    const files = ["accept", "reject"].flatMap((kind) => readdirSync(path(kind)).map((name) => `${kind}/${name}`));
    expect(manifest.vectors.map(({ file }) => file).sort()).toEqual(files.sort());
    expect(manifest.vectors.map(({ file }) => read(file))).toEqual(vectors.map(({ content }) => content));
  });
});

describe("version 2's JSON Schema", () => {
  const schema = parsed("../certificate-v2.schema.json");
  const validate = new Ajv({ strictTuples: false }).compile(schema);
  const errorsIn = (name) => (validate(parsed(name)) ? [] : validate.errors);
  const valid = ["accept", "../models-v2"].flatMap((folder) =>
    readdirSync(path(folder)).flatMap((name) => (name.endsWith(".json") ? [`${folder}/${name}`] : [])),
  );

  it.each(valid)("admits %s", (name) => expect(errorsIn(name)).toEqual([]));

  it.each([
    "evidence-in-version-1",
    "no-evidence",
    "neither-set",
    "unknown-field-in-evidence",
    "unknown-field-in-reading",
  ])("refuses %s", (name) => expect(errorsIn(`reject/${name}.json`)).not.toEqual([]));

  it("has version 1's definitions unchanged", () => {
    const { statement, predicate, ...shared } = parsed("../certificate-v1.schema.json").$defs;
    expect(schema.$defs).toMatchObject(shared);
  });
});
