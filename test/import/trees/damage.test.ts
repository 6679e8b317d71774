import { readdirSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Refusal } from "../../../src/base/errors.js";
import { derive } from "../../../src/index.js";
import { runModel } from "../../../src/pipeline/run.js";
import { FIXTURES, fixture, rowsOf } from "./support.js";

const SETTINGS = { seed: 4, numRuns: Number(process.env.TAMECERT_DAMAGE_RUNS ?? 60) };
const WORDS = ["0", "1", "2", "-1", "-2", "0.5", "2147483647", "4294967296", "9007199254740993", "1e308", "1e999", ""];

const place = fc.noBias(fc.nat(2 ** 30));
const cut = place.map((at) => (bytes) => bytes.subarray(0, at % bytes.length));

const overwritten = (patches) =>
  fc.array(fc.tuple(place, patches), { minLength: 1, maxLength: 3 }).map((edits) => (bytes) => {
    const copy = Buffer.from(bytes);
    for (const [at, patch] of edits) Buffer.from(patch).copy(copy, at % copy.length);
    return copy;
  });

/** In text this makes huge counts, and children that form cycles. */
const renumbered = fc.tuple(place, fc.constantFrom(...WORDS)).map(([at, word]) => (bytes) => {
  const text = bytes.toString("latin1");
  const numbers = [...text.split("end of trees")[0].matchAll(/-?\d[\d.E-]*/gi)];
  const { index, 0: number } = numbers[at % numbers.length] ?? { index: 0, 0: "" };
  return Buffer.from(text.slice(0, index) + word + text.slice(index + number.length), "latin1");
});

const flipped = overwritten(fc.uint8Array({ minLength: 1, maxLength: 1 }));
/** In binary formats a small byte makes cycles, and the others huge lengths. */
const lengthened = overwritten(
  fc.constantFrom([0], [1], [2], [0x7f, 0xff, 0xff, 0xff], [0xff, 0xff, 0xff, 0xff, 0x07]),
);

describe("a damaged model ends in a result or a refusal", () => {
  const models = readdirSync(FIXTURES).filter((name) => !name.endsWith(".rows.json"));
  it.each(models)("%s", { timeout: 500 * SETTINGS.numRuns }, async (name) => {
    const [bytes, { inputs }] = [fixture(name), rowsOf(name)];
    const endsWell = async (damage) => {
      const model = damage(bytes);
      try {
        runModel(model, inputs);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
      const { errors = [] } = await derive(model);
      expect(errors.filter(({ code }) => code === "internal")).toEqual([]);
    };
    await fc.assert(fc.asyncProperty(fc.oneof(cut, flipped, lengthened, renumbered), endsWell), SETTINGS);
  });
});
