import { describe, expect, it } from "vitest";
import * as formulas from "../../../src/import/onnx/roles/formulas.js";
import { isShort } from "../../../src/import/onnx/roles/short-numbers.js";
import { root } from "../../support/shared.js";
import { seeded } from "./mutation.js";
import { readJson } from "./support.js";

const recorded = readJson(root, "test", "import", "onnx", "tables", "tables.json");
const table = (values, type = "int64", shape = [values.length]) => ({ values: Float64Array.from(values), shape, type });
const listOf = (length, entry) => Array.from({ length }, (_, at) => entry(at));

describe("short numbers", () => {
  const written = [1e-5, -0.125, 255, 1 / 255, Math.SQRT2, 1536 ** -0.5, 2 * Math.PI, Math.PI / 180, 2 ** -23];
  it.each([...written, Math.log(16), Math.log(511 / 128), 1.001e-5])("include %d", (value) =>
    expect(isShort(Math.fround(value), "float32")).toBe(true),
  );

  it("include under 1 in 500 arbitrary float32 numbers, and under 1 in 50 float16 ones", () => {
    const random = seeded(1);
    const singles = listOf(20_000, () => Math.fround(Math.exp(10 * random() - 5)));
    expect(singles.filter((value) => isShort(value, "float32")).length).toBeLessThan(singles.length / 500);
    const halves = listOf(14 * 1024, (at) => (1 + (at % 1024) / 1024) * 2 ** (Math.floor(at / 1024) - 7));
    expect(halves.filter((value) => isShort(value, "float16")).length).toBeLessThan(halves.length / 50);
  });
});

describe("a ladder of frequencies", () => {
  it.each(Object.entries<number[]>(recorded.ladders))("is made again: %s, but not with one rung moved", (_, rungs) => {
    expect(formulas.ladder(table([...rungs, ...rungs], "float32"))).toBeDefined();
    for (const at of [0, 1, rungs.length - 1])
      expect(formulas.ladder(table(rungs.with(at, Math.fround(rungs[at] * 0.9713)), "float32"))).toBeUndefined();
  });

  it("needs a short base, and an even arrangement of its rungs", () => {
    const from = (base) => listOf(8, (at) => Math.fround(base ** (-at / 8)));
    expect(formulas.ladder(table(from(5000), "float32"))).toEqual([1, 5000]);
    expect(formulas.ladder(table(from(5127.31), "float32"))).toBeUndefined();
    expect(formulas.ladder(table([...from(5000), ...from(5000).slice(3, 6)], "float32"))).toBeUndefined();
  });
});

describe("tables of indices", () => {
  it.each(Object.entries<number[]>(recorded.buckets))("are the buckets of T5's %s only if all agree", (_, values) => {
    expect(formulas.buckets(table(values, "int64", [24, 24]))).toEqual([32, 128]);
    expect(formulas.buckets(table(values.with(23 * 24, 3), "int64", [24, 24]))).toBeUndefined();
  });

  it.each([
    [[5, 7, 9], true],
    [[0, 3, 1, 4, 2, 5], true],
    [[3, 17], false],
    [[7, 2, 9, 4], false],
    [[1, 2, 4, 5, 9], false],
  ])("%j is a range: %s", (values, isRange) => expect(formulas.range(table(values)) !== undefined).toBe(isRange));

  it("are a band along a line only with one edge", () => {
    const inRuns = (length) =>
      table(
        listOf(96, (at) => Math.floor(at / length) % 2),
        "bool",
      );
    expect([formulas.band(inRuns(48)), formulas.band(inRuns(32))]).toEqual([[0, 1, 48], undefined]);
  });
});
