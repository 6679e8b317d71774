import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { runModel } from "../../../src/pipeline/run.js";
import { certified } from "../../support/certified.js";
import { root } from "../../support/shared.js";
import { audit, emptyFolder, expectRefusal, load, problemsOf, readJson, withRole } from "../huggingface/support.js";

const fixture = (name) => join(root, "test/import/gguf/fixtures", name);
/** From llama.cpp; see make_fixtures.py. */
const { ids, cases } = readJson(fixture("expected.json"));
const PARTS = ["llama-split-00001-of-00002.gguf", "llama-split-00002-of-00002.gguf"];

function written(bytes) {
  const path = join(emptyFolder(), "model.gguf");
  writeFileSync(path, bytes);
  return path;
}

/** A copy with one text replaced by another of its length. */
const edited = (name, from, to) =>
  written(Buffer.from(readFileSync(fixture(name), "latin1").replace(from, to), "latin1"));

describe("against llama.cpp", () => {
  it.each(cases)("$file has its logits", ({ file, logits }) => {
    const { data } = runModel(fixture(file), { input_ids: { shape: [1, ids.length], data: ids } }).logits;
    // ggml looks GELU up in a table of float16.
    const tolerance = /^g/.test(file) ? 3e-3 : 3e-5;
    expect(Math.max(...logits.map((logit, index) => Math.abs(logit - data[index])))).toBeLessThan(
      tolerance * Math.max(...logits.map(Math.abs)),
    );
  });

  it.each(cases.filter(({ parameters }) => parameters))(
    "$file is certified with its count",
    async ({ file, parameters }) => {
      const { summary } = await certified(fixture(file));
      expect(summary.parameters).toBe(String(parameters));
      expect(summary.conditions.some(({ kind }) => kind === "frozen")).toBe(/own-frequencies|phi3/.test(file));
    },
  );
});

describe("a quantised file", () => {
  const { weights, bits } = cases.find(({ file }) => file === "quantised.gguf");

  it("counts each weight and each scale, in the bits that are stored", async () => {
    const { summary } = await certified(fixture("quantised.gguf"));
    const scales = 10 + 32 * (1 + 2 + 1 + 2 + 1);
    expect(summary).toMatchObject({ parameters: String(weights + scales), bits: String(bits) });
  });

  it("freezes a weight's scales with it", () => {
    const frozen = withRole(load(fixture("quantised.gguf"), { frozen: ["blk.0.attn_k.weight"] }), "frozen");
    expect(frozen.map(({ name }) => name)).toEqual(["", ".scale", ".offset"].map((end) => `blk.0.attn_k.weight${end}`));
  });
});

describe("a split file", () => {
  function folderOfParts() {
    const folder = emptyFolder();
    for (const name of PARTS) cpSync(fixture(name), join(folder, name));
    return folder;
  }

  it("is read whole, whichever part or folder is named, and is audited", async () => {
    const folder = folderOfParts();
    for (const name of ["", ...PARTS]) expect(load(join(folder, name)).files.map((file) => file.name)).toEqual(PARTS);
    expect(audit((await certified(folder)).certificate, { model: join(folder, PARTS[0]) }).ok).toBe(true);
  });

  it("is refused with a part missing, misplaced or renamed", () => {
    const folder = folderOfParts();
    cpSync(fixture(PARTS[0]), join(folder, PARTS[1]));
    expectRefusal(join(folder, PARTS[0]), "unreadable", /doesn't belong/);
    rmSync(join(folder, PARTS[1]));
    expectRefusal(join(folder, PARTS[0]), "unreadable", /00002-of-00002.gguf.*no such file/);
    expectRefusal(written(readFileSync(fixture(PARTS[0]))), "unreadable", /one of 2 parts/);
  });
});

it.each([
  ["llama.gguf", "llama", "mamba", "unsupported", /"mamba", which is not supported.*qwen2/],
  ["llama.gguf", "rope.freq_base", "rope.new_thing", "unsupported", /llama.rope.new_thing may change/],
  ["llama.gguf", "tokenizer.ggml.model", "prism.hadamard.axis_", "unsupported", /prism.hadamard/],
  ["llama.gguf", "blk.1.ffn_up", "blk.2.ffn_up", "unsupported", /"blk.1.ffn_up.weight" is missing/],
  ["llama.gguf", "blk.1.ffn_up", "blk.0.ffn_up", "unreadable", /stored twice/],
  ["llama.gguf", "block_count\x04\0\0\0\x02", "block_count\x04\0\0\0\x01", "unsupported", /no place for "blk.1/],
  ["llama.gguf", "GGUF\x03\0\0\0", "GGUF\0\0\0\x03", "unsupported", /big-endian/],
  ["llama.gguf", /(?<=output_norm.weight.{12})\0/s, "\x10", "unsupported", /IQ2_XXS.*Q4_K/],
])("refuses %s with a changed header (%#)", (name, from, to, code, message) => {
  expectRefusal(edited(name, from, to), code, message);
});

it("refuses a file that is cut short anywhere", () => {
  const whole = readFileSync(fixture("llama.gguf"));
  for (let length = 5; length < whole.length; length += 97) {
    expect(problemsOf(written(whole.subarray(0, length)))[0].code).toBe("unreadable");
  }
});

it("never fails unexpectedly on a damaged header", () => {
  const whole = readFileSync(fixture("qwen3moe.gguf"));
  const path = written(whole);
  for (let at = 4; at < 1500; at += 3) {
    writeFileSync(path, Buffer.from(whole).fill(whole[at] ^ (1 << (at % 8)), at, at + 1));
    try {
      load(path);
    } catch (error) {
      expect(error.problems, `byte ${at}: ${error}`).toBeDefined();
    }
  }
});
