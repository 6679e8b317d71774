import { appendFileSync, copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { demandWritable } from "../../src/cli/files.js";
import { workspace } from "../support/cli.js";
import { root } from "../support/shared.js";

const COMMANDS = {
  certificate: "certify digits.onnx --unsigned",
  dsse: "export c.json --format dsse",
  "model-index": "export c.json --format model-index",
  cyclonedx: "export c.json --format cyclonedx",
  text: "explain c.json --format text",
  markdown: "explain c.json --format markdown",
  html: "explain c.json --format html",
  diff: "diff c.json c.json",
};
const KINDS = [...Object.keys(COMMANDS), "coq", "model", "plan"];

function prepared() {
  const space = workspace();
  copyFileSync(join(root, "certificates/models-v2/booster.json"), space.at("c.json"));
  return space;
}

const kindsThatReplace = (path) =>
  KINDS.filter((kind) => {
    try {
      demandWritable(path, kind);
      return true;
    } catch (error) {
      expect(error.message).toMatch(/exists, and .* Name another place with --out, or delete it first/);
      return false;
    }
  });

describe("--out", { timeout: 120_000 }, () => {
  it.each([
    ...Object.entries(COMMANDS),
    ["diff", `${COMMANDS.diff} --json`],
    ["diff", `${COMMANDS.diff} --format markdown`],
  ])("lets only a %s replace what `%s` wrote", (kind, command) => {
    const { tamecert, at } = prepared();
    expect(tamecert(`${command} --out first`).status).toBe(0);
    expect(kindsThatReplace(at("first"))).toEqual([kind]);
  });

  it("replaces an empty file, and never a key, a model or someone else's file", () => {
    const { tamecert, at } = prepared();
    tamecert("keygen old");
    const files = {
      "README.md": "## Model\n\n**Ours.**\n",
      "index.html": "<!doctype html><p>Hello",
      "bom.json": '{"bomFormat": "CycloneDX"}',
      "other.json": JSON.stringify({ payload: btoa('{"predicateType": "https://slsa.dev/provenance/v1"}') }),
      "plan.json": '{"tamecert": "plan/1"}',
    };
    for (const [name, text] of Object.entries({ ...files, empty: "" })) writeFileSync(at(name), text);
    for (const name of [...Object.keys(files), "old.key", "old.pub", "siren.onnx"])
      expect(kindsThatReplace(at(name)), name).toEqual([]);
    expect(kindsThatReplace(at("empty"))).toEqual(KINDS);

    const key = readFileSync(at("old.key"));
    tamecert("keygen new");
    for (const command of [COMMANDS.certificate, COMMANDS.html, COMMANDS.diff, "sign c.json --key new.key"])
      expect(tamecert(`${command} --out old.key`).status, command).toBe(2);
    expect(readFileSync(at("old.key"))).toEqual(key);
  });

  it("keeps a model card that has grown around a report", () => {
    const { tamecert, at } = prepared();
    tamecert(`${COMMANDS.markdown} --out card.md`);
    appendFileSync(at("card.md"), "\n## Intended use\n");
    expect(kindsThatReplace(at("card.md"))).toEqual([]);
  });

  it.each(["missing/a.json", "digits.onnx/a.json", "a".repeat(300)])("finds that %s can't be written", (name) => {
    expect(() => demandWritable(workspace().at(name), "certificate")).toThrow(/Can't write/);
  });
});
