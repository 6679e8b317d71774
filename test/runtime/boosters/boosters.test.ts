import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openData } from "../../../src/data/index.js";
import { openEntry } from "../../../src/import/entry.js";
import { openBooster } from "../../../src/runtime/boosters/index.js";
import { FIXTURES, readJson, refusalOf } from "../../import/trees/support.js";
import { stump, xgboostModel } from "../../import/trees/written.js";
import { describeShared, root, shared } from "../../support/shared.js";

const OWN = join(root, "test/runtime/boosters/fixtures");
const CASES = process.env.TAMECERT_TREE_CASES;
const opened = (model) => openBooster(openEntry(model));
const edited = (name, from, to) => Buffer.from(readFileSync(join(OWN, name), "utf8").replace(from, to));

/** A few units in the last place of the library's own type. */
function expectClose({ library }, ours, theirs) {
  const tolerance = library === "xgboost" ? 4e-7 : 1e-15;
  expect(ours.length).toBe(theirs.length);
  const far = theirs.flatMap((value, at) =>
    Math.abs(ours[at] - value) <= tolerance * Math.max(1, Math.abs(value)) ? [] : [[at, ours[at], value]],
  );
  expect(far.slice(0, 4)).toEqual([]);
}

const argmaxes = (scores, width) =>
  Array.from({ length: scores.length / width }, (_, row) => {
    const own = [...scores.subarray(row * width, (row + 1) * width)];
    return own.indexOf(Math.max(...own));
  });

describe("on values at thresholds, missing values and stray codes", () => {
  const recorded = Object.entries(readJson(join(CASES ?? OWN, "predictions.json")));
  it.each(recorded.filter(([name]) => !name.includes("quantiles")))("%s predicts as its library", (name, theirs) => {
    const path = join(CASES ?? FIXTURES, name);
    const { inputs, outputs } = readJson(`${path}.rows.json`);
    const [rows, width] = inputs.X.shape;
    const booster = opened(path);
    const columns = booster.features.map((_, feature) =>
      Float64Array.from({ length: rows }, (_, row) => inputs.X.data[row * width + feature] ?? NaN),
    );
    expectClose(booster, booster.margins(columns, rows), outputs.margin.data);
    const scores = booster.predict(columns, rows);
    if (name.includes("softmax")) expect(argmaxes(scores, booster.width)).toEqual(theirs);
    else if (name.includes("hinge")) expect([...scores.map((score) => score > booster.threshold)]).toEqual(theirs);
    else expectClose(booster, scores, theirs);
  });
});

describe("trained on a pandas frame", () => {
  const frames = readJson(join(OWN, "frames.json"));

  it.each(Object.entries(frames.predictions))("%s predicts as its library", (name, theirs) => {
    const booster = opened(join(OWN, name));
    const columns = Object.values(frames.columns).map((values, feature) => {
      const { categories } = booster.features[feature];
      return Float64Array.from(values, (value) => (value === null ? NaN : (categories?.indexOf(value) ?? value)));
    });
    expectClose(booster, booster.predict(columns, theirs.length), theirs);
  });

  it.each([
    ["xgboost-estimator.json", "net pay", "error"],
    ["lightgbm-binary.txt", "net_pay", "missing"],
  ])("%s knows its features", (name, first, unseenCategory) => {
    const features = [
      { name: first },
      { name: "size", categories: ["S", "M", "L"] },
      { name: "tree", categories: ["oak", "NA", "elm", "ash"] },
      { name: "only", categories: ["same"] },
      { name: "floor", categories: [10, 20, 30] },
    ];
    const booster = opened(join(OWN, name));
    expect(booster.features).toEqual(features);
    expect(booster).toMatchObject({ task: "binary", width: 1, threshold: 0.5, unseenCategory });
  });

  it("says which rounds it uses", () => {
    expect(opened(join(OWN, "xgboost-estimator.json")).unusedRounds).toBeGreaterThan(0);
    expect(opened(join(OWN, "xgboost-booster.json")).notes).toEqual([expect.stringMatching(/^All \d rounds/)]);
  });
});

it("gives made-up names as none, and is no runtime for other files", () => {
  expect(opened(join(FIXTURES, "lightgbm-classes.txt")).features).toEqual([{}, {}, {}, {}]);
  expect([opened(join(FIXTURES, "onnx-tree.onnx")), opened(FIXTURES)]).toEqual([undefined, undefined]);
});

it.each([
  [/can't be reproduced/, edited("lightgbm-binary.txt", "sigmoid:2", "sigmoid:-2")],
  [
    /which features they belong to/,
    edited("lightgbm-binary.txt", /pandas_categorical:.*/, 'pandas_categorical:[["a","b","c","d"]]'),
  ],
  [/best_iteration is 50/, edited("xgboost-estimator.json", /"best_iteration":"\d+"/, '"best_iteration":"50"')],
  [/several quantiles/, xgboostModel([stump(1, 2)], { objective: "reg:quantileerror", num_target: "2" })],
])("refuses what it can't match: %s", (message, model) => {
  expect(refusalOf(() => opened(model)).message).toMatch(message);
});

describeShared("the Adult models", () => {
  async function scored(name, half, label) {
    const place = shared("corpus/measured", name);
    const known = readJson(join(place, "case.json"));
    const booster = opened(join(place, known.model));
    const data = await openData(shared("corpus/measured/adult", `${half}.csv.gz`));
    const want = (name, isText) => ({
      index: data.columns.findIndex((column) => column.name === name),
      kind: isText ? "texts" : "numbers",
    });
    const wanted = [want(label, true), ...booster.features.map(({ name, categories }) => want(name, categories))];
    const pairs = [];
    for await (const { rows, columns } of data.batches(wanted)) {
      const [labels, ...features] = columns;
      const coded = features.map(({ codes, values }, at) =>
        codes ? Float64Array.from(codes, (code) => booster.features[at].categories.indexOf(values[code])) : values,
      );
      for (const [row, score] of booster.predict(coded, rows).entries())
        pairs.push([score, labels.values[labels.codes[row]]]);
    }
    expect(pairs.length).toBe(known[half].examples);
    return { pairs, known: known[half] };
  }

  it.each(
    ["adult-lightgbm", "adult-xgboost"].flatMap((name) => [
      [name, "train"],
      [name, "test"],
    ]),
  )("%s errs as often as in its library, on %s", async (name, half) => {
    const { pairs, known } = await scored(name, half, "income");
    expect(pairs.filter(([score, label]) => score > 0.5 !== (label === ">50K")).length).toBe(known.errors);
  });

  it("adult-regression has its library's loss", async () => {
    const { pairs, known } = await scored("adult-regression", "test", "age");
    const loss = pairs.reduce((sum, [score, age]) => sum + Math.min(1, ((score - age) / 40) ** 2), 0) / pairs.length;
    expect(loss).toBeCloseTo(known.loss, 12);
  });
});
