/** Our counts against the libraries' own, on generated models and rows. TAMECERT_SEED picks others. */
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { evaluate } from "../../src/index.js";
import { decodePicture } from "../../src/runtime/preprocess/picture.js";
import { FILTERS, resized } from "../../src/runtime/preprocess/resize.js";
import { scored } from "../runtime/support.js";
import { saved, succeeding } from "../support/rows.js";

const python = process.env.TAMECERT_PYTHON;
if (!python && process.env.TAMECERT_REQUIRE_SHARED) throw new Error("TAMECERT_PYTHON must name a Python here");
if (!python) process.stderr.write("skipped: the differential test needs TAMECERT_PYTHON\n");

async function generated(script) {
  const at = saved({});
  const words = ["-B", join(import.meta.dirname, script), at(), process.env.TAMECERT_SEED ?? "1"];
  await promisify(execFile)(python, words, { env: { ...process.env, OMP_NUM_THREADS: "1" } });
  return JSON.parse(readFileSync(at("cases.json"), "utf8"));
}

const cases = python ? (await Promise.all(["tables.py", "media.py"].map(generated))).flat() : [];
const having = (field) => cases.filter((each) => field in each).map((each) => [each.name, each]);

describe.skipIf(!python)("the model's own library", () => {
  it("gave cases", () => expect(cases.length).toBeGreaterThan(100));

  it.each(having("errors"))("counts as we do: %s", async (_, { model, data, options, examples, errors }) => {
    const result = await succeeding(evaluate(model, { data, ...options }));
    expect([Number(result.examples), Number(result.errors)]).toEqual([examples, errors]);
  });

  it.each(having("cautions"))("has cause for just these cautions: %s", async (_, { model, data, cautions }) => {
    expect((await scored(model, data)).cautions).toEqual(cautions);
  });

  it.each(having("lastScores"))("ranks rows as our scores do: %s", async (_, { model, data, lastScores }) => {
    const { runner, rows } = await scored(model, data);
    if (!lastScores) return expect(runner.givesOnlyAnswers).toBe(true);
    const ours = rows.map((row) => row.at(-1));
    const reversed = ours.filter((own, a) =>
      ours.some((other, b) => own < other && lastScores[a] > lastScores[b] + 0.01),
    );
    expect([runner.givesOnlyAnswers, reversed]).toEqual([undefined, []]);
  });

  it.each(having("resample"))("resizes as we do: %s", (_, { width, height, pixels, size, resample, expected }) => {
    const picture = { width, height, channels: 3, pixels: Buffer.from(pixels, "hex") };
    expect(Buffer.from(resized(picture, ...size, FILTERS[resample]).pixels).toString("hex")).toBe(expected);
  });

  it.each(having("picture"))("has our pixels: %s", async (_, { picture, width, pixels }) => {
    const ours = await decodePicture(readFileSync(picture), 3, 0);
    expect([ours.width, Buffer.from(ours.pixels).toString("hex")]).toEqual([width, pixels]);
  });
});
