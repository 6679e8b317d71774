import { describe, expect, it } from "vitest";
import { asOption, spell } from "../../checker/base/index.js";
import { evaluate } from "../../src/index.js";
import { classLabelsOf } from "../../src/measure/class-names.js";
import { csv, echo, saved, succeeding } from "../support/rows.js";

const texts = (...values) => ({ kind: "texts", codes: Int32Array.from(values.keys()), values });

/** The places of the labels, or the message that refuses them. */
function placesOf(labels, { count, own, given, ...column }) {
  try {
    const predictor = { reading: { classes: given }, classes: own };
    return [...classLabelsOf(predictor, count, { name: "y", ...column }).placesOf(texts(...labels))];
  } catch (error) {
    return error.fault ? spell(error.fault, asOption) : error.message;
  }
}

const STARS = ["1", "2", "3", "4", "5"];
const NUMBERS = ["0", "1", "2", "3", "4"];

describe("a label column is mapped once, one to one", () => {
  it.each([
    [[0, 1, 2, 3, 4], NUMBERS, { count: 5, classNames: STARS, given: STARS }],
    [[0, 1, 2, 3, 4], NUMBERS, { count: 5, classNames: STARS, own: STARS }],
    [[0, 1, 2, 3, 4], NUMBERS, { count: 5, classNames: STARS, own: NUMBERS, given: STARS }],
    [[0, 1, 2, 3, 4], NUMBERS, { count: 5, classNames: STARS, given: NUMBERS }],
    [[1, 0], ["0", "1"], { count: 2, classNames: ["pos", "neg"], own: ["NEG", "POS"] }],
    [[0, 1], ["0", "1"], { count: 2, classNames: ["neg", "pos"] }],
    [[1, 1, 1, 0], ["1", "1.0", "True", "false"], { count: 2 }],
    [[1, 0], ["a ", "a"], { count: 2, own: ["a", "a "] }],
    [[2, 11], ["02", "11"], { count: 12, isFolderName: true }],
    [[2, 9], ["2", "9"], { count: 10, isFolderName: true }],
  ])("to %j, from %j with %j", (expected, labels, situation) => expect(placesOf(labels, situation)).toEqual(expected));

  it.each([
    [/could mean either.*`classes`/, NUMBERS, { count: 5, classNames: STARS, own: NUMBERS }],
    [/could mean either/, NUMBERS, { count: 5, classNames: STARS }],
    [/could mean either/, ["0"], { count: 4, classNames: ["0", "1", "10", "2"] }],
    [/folders are numbered.*`classes`/, ["2"], { count: 12, isFolderName: true }],
    [/"1" and "01" would both be/, ["1", "01"], { count: 2 }],
    [/may rename them, but not reorder/, ["a"], { count: 2, own: ["a", "b"], given: ["b", "a"] }],
    [/not reorder/, ["0"], { count: 2, own: ["0", "1"], given: ["1", "0"] }],
    [/not reorder/, ["b"], { count: 3, own: ["a", "b", "c"], given: ["b", "x", "y"] }],
  ])("or refused with %s", (expected, labels, situation) => expect(placesOf(labels, situation)).toMatch(expected));
});

function evaluated(width, rows, options = {}) {
  const at = saved({ "d.jsonl": csv(...rows.map((row) => JSON.stringify(row))) });
  return succeeding(evaluate(echo(width), { data: at("d.jsonl"), ...options }));
}

it("one-hot labels are classes, and soft ones are refused", async () => {
  const rows = [
    { x: [3, 1, 0], y: [1, 0, 0] },
    { x: [3, 1, 0], y: [0, 0, 1] },
  ];
  expect((await evaluated(3, rows)).errors).toBe("1");
  await expect(evaluated(3, [{ x: [3, 1, 0], y: [0.5, 0.5, 0] }])).rejects.toThrow(/not one-hot.*cross-entropy/);
});

it("positions labelled -100 are left out, and a row of nothing else is refused", async () => {
  const rows = [
    { x: [1, 1, 1], y: [1, 0, -100] },
    { x: [1, -1, 1], y: [1, -100, -100] },
  ];
  expect((await evaluated(3, rows, { task: "binary" })).loss).toBe((1 / 2 + 0) / 2);
  await expect(evaluated(2, [{ x: [1, 1], y: [-100, -100] }], { task: "binary" })).rejects.toThrow(/all its labels/);
});
