import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { derive } from "../../../src/index.js";
import { copyOf, fixture, INDEX, packed, readJson, SHARDS, sharded } from "./support.js";

const SEED = 20_26;

/** Writes each damaged form of a file in turn. Each must end in a result or a refusal, and some in a refusal. */
async function survives(folder, file, damaged, { model = folder, base, runs = 80 } = {}) {
  let refusals = 0;
  const property = fc.asyncProperty(damaged, async (contents) => {
    writeFileSync(join(folder, file), contents);
    const result = await derive(model, { base });
    if (result.ok) return;
    refusals++;
    expect(result.errors.filter(({ code }) => code === "internal")).toEqual([]);
  });
  await fc.assert(property, { seed: SEED, numRuns: runs });
  expect(refusals).toBeGreaterThan(0);
}

function damagedBytes(bytes, within = bytes.length) {
  const cut = fc.nat(bytes.length - 1).map((length) => bytes.subarray(0, length));
  const flipped = fc.array(fc.tuple(fc.nat(within - 1), fc.nat(7)), { minLength: 1, maxLength: 3 }).map((flips) => {
    const copy = Buffer.from(bytes);
    for (const [at, bit] of flips) copy[at] ^= 1 << bit;
    return copy;
  });
  return fc.oneof(cut, flipped);
}

const ODD = [
  0,
  1,
  -1,
  0.5,
  3,
  2 ** 31,
  2 ** 53,
  1e300,
  1e-320,
  null,
  true,
  "",
  "constructor",
  [],
  [2 ** 31, 2 ** 31],
  {},
];

const pathsIn = (value) =>
  value !== null && typeof value === "object"
    ? Object.entries(value).flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])])
    : [];

/** The JSON with one of its values, at any depth, replaced by an odd one. */
function damagedJson(json) {
  return fc.tuple(fc.constantFrom(...pathsIn(json)), fc.constantFrom(...ODD)).map(([path, value]) => {
    const copy = structuredClone(json);
    path.slice(0, -1).reduce((inner, key) => inner[key], copy)[path.at(-1)] = value;
    return JSON.stringify(copy);
  });
}

const damagedText = (path) => fc.oneof(damagedBytes(readFileSync(path)), damagedJson(readJson(path)));

function damagedSafetensors(path) {
  const bytes = readFileSync(path);
  const start = 8 + Number(bytes.readBigUInt64LE());
  const header = JSON.parse(bytes.toString("utf8", 8, start));
  const lengths = fc.constantFrom(0n, 1n, 99_999_999n, 2n ** 32n, 2n ** 64n - 1n).map((length) => {
    const copy = Buffer.from(bytes);
    copy.writeBigUInt64LE(length);
    return copy;
  });
  const entries = damagedJson(header).map((text) => packed(text, bytes.subarray(start)));
  return fc.oneof(damagedBytes(bytes, start), lengths, entries);
}

describe("damaged files", () => {
  it("a shard", async () => {
    const folder = sharded("mixtral");
    await survives(folder, SHARDS[0], damagedSafetensors(join(folder, SHARDS[0])), { runs: 200 });
  });

  it("an index", async () => {
    const folder = sharded("llama");
    await survives(folder, INDEX, damagedText(join(folder, INDEX)));
  });

  it.each(
    `bert-classifier roberta-masked vit gpt2 gpt-neox qwen3-moe gemma3 phi3 t5 deberta detr timm-grouped wav2vec2`.split(
      " ",
    ),
  )("the config of %s, with its weights and alone", async (name) => {
    const [folder, path] = [copyOf(name), fixture(name, "config.json")];
    await survives(folder, "config.json", damagedText(path), { runs: 30 });
    await survives(folder, "config.json", damagedJson(readJson(path)), { model: join(folder, "config.json") });
  });

  it.each([
    ["adapter_config.json", damagedText],
    ["adapter_model.safetensors", damagedSafetensors],
  ])("%s", async (file, damage) => {
    const folder = copyOf("lora-classifier");
    await survives(folder, file, damage(join(folder, file)), { base: fixture("roberta-masked") });
  });
});
