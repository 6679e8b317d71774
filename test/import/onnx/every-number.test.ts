/**
 * No stored number can take an arbitrary value and stay held fixed without a condition. By default this tries a sample.
 * With TAMECERT_EVERY_NUMBER=1 it tries every tensor and attribute, and prints what became of them.
 */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { describeShared, shared } from "../../support/shared.js";
import { Mutator, seeded } from "./mutation.js";
import { fixture, readJson } from "./support.js";

const isFull = Boolean(process.env.TAMECERT_EVERY_NUMBER);
const SAMPLE = 6;
/** The importer looks at no entry of a weight, and a tree's lists run to thousands. Of those, a few entries are tried. */
const [MOST_ENTRIES, FEW_ENTRIES] = [128, 2];

function modelsIn(folder) {
  return readdirSync(folder).flatMap((name) => {
    if (!existsSync(join(folder, name, "case.json"))) return [];
    const { model = "model.onnx", dims } = readJson(folder, name, "case.json");
    return model.endsWith(".onnx") ? [[name, join(folder, name, model), dims]] : [];
  });
}

function trials(mutator: Mutator, random) {
  const below = (count) => Math.floor(random() * count);
  const { holders } = mutator;
  if (!isFull) {
    const fixed = new Set(mutator.original.ledger.flatMap(({ name, role }) => (role === "fixed" ? name : [])));
    const held = holders.filter(({ name, type, size }) => fixed.has(name) && (type.includes("float") || size > 8));
    const from = (at) => (at % 3 > 0 && held.length > 0 ? held : holders);
    const picked = Array.from({ length: holders.length && SAMPLE }, (_, at) => from(at)[below(from(at).length)]);
    return picked.map((holder) => [holder, below(holder.size)]);
  }
  return holders.flatMap((holder) => {
    const isLong = holder.size > (mutator.isCounted(holder) || holder.attribute ? 8 : MOST_ENTRIES);
    const length = isLong ? FEW_ENTRIES : holder.size;
    return Array.from({ length }, (_, at) => [holder, isLong && at > 0 ? below(holder.size) : at]);
  });
}

function check(name, path, dims) {
  const [mutator, random] = [new Mutator(path, dims), seeded(11)];
  if (!mutator.original) return;
  const outcomes = trials(mutator, random).map(([holder, index]) => ({
    at: `${holder.name}[${index}]`,
    outcome: mutator.outcome(holder, index, random),
  }));
  const tally = {};
  for (const { outcome } of outcomes) tally[outcome] = (tally[outcome] ?? 0) + 1;
  if (isFull) process.stderr.write(`${JSON.stringify({ name, holders: mutator.holders.length, ...tally })}\n`);
  expect(outcomes.filter(({ outcome }) => outcome === "held fixed")).toEqual([]);
}

const TIMEOUT = isFull ? 3_600_000 : 120_000;

describe("an arbitrary number in a fixture", () => {
  it.each(modelsIn(fixture()))("%s: is counted, declared or refused", check, TIMEOUT);
});

describeShared("an arbitrary number in the corpus", () => {
  const models = ["exports", "wild", "measured", "misread"].flatMap((group) => modelsIn(shared("corpus", group)));
  it.each(models)("%s: is counted, declared or refused", check, TIMEOUT);
});
