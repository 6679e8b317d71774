import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { chooseFeatures } from "../../src/measure/features.js";
import { InputFiller } from "../../src/measure/inputs.js";
import { categoriesOf } from "../../src/runtime/boosters/xgboost-categories.js";
import { Categories, missingTextOf } from "../../src/runtime/categories.js";
import { openRunner } from "../../src/runtime/index.js";

const dataOf = (...columns) => ({
  files: [{ name: "d.csv" }],
  columns: columns.map((column) => (typeof column === "string" ? { name: column } : column)),
});
const runnerOf = (...slots) => ({
  slots: slots.map((slot) => ({ kind: "numbers", size: 1, ...(typeof slot === "string" ? { name: slot } : slot) })),
  namesFeatures: slots.some((slot) => typeof slot === "string"),
});
async function chosen(data, runner, reading = {}, aside = []) {
  const features = await chooseFeatures(data, runner, { reading, label: -1, aside });
  return { ...features, names: features.wanted.map(({ index }) => data.columns[index].name) };
}

describe("a named feature", () => {
  it("is found as skl2onnx rewrote its name", async () => {
    const { names } = await chosen(dataOf("2nd größe", "loan.size"), runnerOf("loan_size", "_2nd_größe"));
    expect(names).toEqual(["loan.size", "2nd größe"]);
  });

  it("is not guessed among two columns", () =>
    expect(chosen(dataOf("a-b", "a.b", "c"), runnerOf("a_b", "c"))).rejects.toThrow(/either could be "a_b"/));

  it("takes the column of its very name, which no other feature then shares", async () => {
    expect((await chosen(dataOf("b", "B"), runnerOf("B", "b"))).names).toEqual(["B", "b"]);
    await expect(chosen(dataOf("b"), runnerOf("B", "b"))).rejects.toThrow(/The model takes "B", and/);
  });

  it("is renamed where it is fed from another column", async () => {
    const { renamed } = await chosen(dataOf("A", "b", "c"), runnerOf("a", "b"), { features: ["A", "c"] });
    expect(renamed).toEqual([{ feature: "b", column: "c" }]);
  });

  it("may be an index or an identifier", async () =>
    expect((await chosen(dataOf({ name: "day", isIndex: true }, "id"), runnerOf("id", "day"), {}, [1])).names).toEqual([
      "id",
      "day",
    ]));
});

describe("by position", () => {
  const data = dataOf("a", { name: "day", isIndex: true }, "id", "b");

  it("an index or an identifier is no feature, unless it is named", async () => {
    expect(await chosen(data, runnerOf({}, {}), {}, [2])).toMatchObject({ names: ["a", "b"], setAside: [2] });
    expect((await chosen(data, runnerOf({}, {}), { features: ["day", "id"] }, [2])).names).toEqual(["day", "id"]);
  });

  it("an ignored column may be there or not", async () => {
    const runner = runnerOf({ isIgnored: true }, {});
    expect((await chosen(dataOf("key", "a"), runner)).names).toEqual(["a"]);
    expect((await chosen(dataOf("a"), runner)).names).toEqual(["a"]);
  });
});

it("a number may stand for a missing value, and a feature with no other is empty", async () => {
  const filler = new InputFiller(await chosen(dataOf("a", "b"), runnerOf("a", "b")), ["a", "b"], -999);
  const columns = [
    [1, -999],
    [-999, NaN],
  ].map((values) => ({ kind: "numbers", width: 1, values: Float64Array.from(values) }));
  expect(filler.inputsOf(columns, 2).map(({ values }) => [...values])).toEqual([
    [1, NaN],
    [NaN, NaN],
  ]);
  expect([filler.cautions, columns[0].values[1]]).toEqual([[{ kind: "empty-feature", column: "b" }], -999]);
});

describe("a category", () => {
  const found = (isTyped, ...texts) =>
    new Categories({ names: ["a", " b"], unseenIsMissing: true }, isTyped).find(texts);

  it("of typed text is exact", () =>
    expect(found(true, "a", "a ", "b", "", "NA", null)).toEqual([
      0,
      "unseen",
      "unseen",
      "unseen",
      "unseen",
      "missing",
    ]));

  it("of a text file may have spaces around it", () =>
    expect(found(false, " a", "b", " NA", "c")).toEqual([0, 1, "missing", "unseen"]));

  it("in other letter case is a fault", () =>
    expect(found(true, "A")).toEqual([{ fault: expect.stringContaining('Spell it "a"') }]));

  it.each([
    [["a", "nan"], "nan"],
    [["a", "None"], "None"],
    [["None", "Stone"], ""],
    [["Brick", "None"], { fault: expect.stringContaining("could be that word") }],
  ])("for a missing cell, among %j, is %j", (list, text) => expect(missingTextOf({ lists: [list] })).toEqual(text));

  it("that XGBoost cut short is recovered only where that is certain", () => {
    // As XGBoost 3.2 stores these four names.
    const names = ["Казань", "Москва", "Омск", "Сочи"];
    const coding = { offsets: [0, 6, 12, 16, 20], values: [...Buffer.from(names.join("")).subarray(0, 20)] };
    const codesOf = (texts) => {
      const codes = categoriesOf(coding, "m").recover(texts);
      return texts.map((text) => codes.get(text));
    };
    expect(codesOf(names.toReversed())).toEqual([3, 2, 1, 0]);
    expect(codesOf(["Сочи", "Москва", "Казань"])).toEqual([undefined, 1, 0]);
  });
});

it("a booster's threshold is turned into its margin", () => {
  // Its objective is 1 / (1 + exp(-2 · margin)).
  const { programThreshold } = openRunner(join(import.meta.dirname, "boosters/fixtures/lightgbm-binary.txt"), {});
  expect([0.5, 0.8, 0].map(programThreshold)).toEqual([0, expect.closeTo(Math.LN2, 12), -Infinity]);
});
