import { expect, it } from "vitest";
import { openData } from "../../src/data/index.js";
import { read, refusalOf, saved } from "./support.js";

const file = (...lines) => saved(lines.join("\r\n"), "data.jsonl");

it("takes an absent key, null and NaN for missing, and NA for a word", async () => {
  const path = file('\ufeff{"x": 1.5, "t": "NA"}', "", '{"t": "None"}', '{"x": NaN, "t": null}', '{"x": "2", "t": ""}');
  expect(await read(path)).toEqual({ x: [1.5, null, null, 2], t: ["NA", "None", null, ""] });
});

it("keeps the keys' order when the first row lacks one, or one is an integer", async () => {
  const { columns } = await openData(file('{"a": 1, "c": 1}', '{"a": 1, "b": "7", "7": 1, "c": 1}'));
  expect(columns.map(({ name }) => name)).toEqual(["a", "b", "7", "c"]);
});

it("reads nested lists as numbers of a width", async () => {
  const path = file('{"x": null}', '{"x": [[1, 2], [true, null]]}');
  expect((await openData(path)).columns).toEqual([{ name: "x", kind: "numbers", shape: [2, 2] }]);
  expect(await read(path)).toEqual({ x: [null, null, null, null, 1, 2, 1, null] });
});

it("keeps texts exactly", async () => {
  expect(await read(file('{"t": "a "}', '{"t": "a"}', '{"t": ""}'))).toEqual({ t: ["a ", "a", ""] });
});

it.each([
  [['{"x": 1}', "", '{"x": "forty"}'], /"data.jsonl", row 3, column "x": "forty" is not a number/],
  [['{"x": [1, 2]}', '{"x": [1]}'], /row 2, column "x": it holds a list of 1/],
  [['{"x": 1}', '{"x": [1]}'], /row 2, column "x": it holds a list of 1/],
  [['{"x": 1}', '{"x": 2'], /row 2: .* cut short/],
  [['[{"x": 1}]'], /row 1: .* one whole object a line/],
  [['{"x": "a"}', '{"x": 9007199254740993}'], /row 2, column "x": the number is too long/],
])("refuses %j", async (lines, message) => {
  expect(await refusalOf(file(...lines))).toMatch(message);
});

it("refuses a key that first shows after the columns were settled", async () => {
  const path = file(...Array(100).fill(JSON.stringify({ t: "a".repeat(100_000) })), '{"t": "b", "late": 1}');
  expect(await refusalOf(path)).toMatch(/row 101, column "late"/);
});
