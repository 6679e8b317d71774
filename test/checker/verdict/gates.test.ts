import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { examine } from "../../../checker/node/index.js";
import {
  changed,
  description,
  evidenceOnly,
  REFERENCE,
  TEST_ROWS,
  TRAINING_ROWS,
  test,
  testAlone,
  trainAlone,
} from "../../../scripts/vectors/evidence.js";
import { edited, MODEL, signed, subjectOf } from "../../../scripts/vectors/sample.js";
import { checked, folderOf, outcome } from "../support.js";

const folder = folderOf({ "m/model.txt": MODEL, "r.txt": REFERENCE, "a.csv": TEST_ROWS, "b.csv": TRAINING_ROWS });
const [model, reference, testSet, trainingSet] = ["m/model.txt", "r.txt", "a.csv", "b.csv"].map((name) =>
  join(folder, name),
);
const verdictOf = (changes, options = {}) => checked(signed(changed(...changes)), { allow: ["reference"], ...options });

describe("the files of evidence", () => {
  it("stay unchecked where they aren't given, and a description is then not used", async () => {
    expect(await verdictOf([], { model })).toMatchObject({
      checked: { files: true, data: false, recount: false, description: false },
      test: { examples: "872", errors: "78", bound: 0.10698, vacuous: false },
      train: { bound: 0.31015, routes: { real: 0.27028, stored: 0.31015, described: null } },
    });
  });

  it("match by digest, whatever their names", async () => {
    expect(await verdictOf([], { model, reference, test: testSet, train: trainingSet })).toMatchObject({
      checked: { data: true, recount: false, description: true },
      train: { bound: 0.26953, describedBits: "56" },
    });
    expect(await verdictOf([], { test: testSet })).toMatchObject({
      checked: { data: false },
      test: { checked: { data: true } },
    });
  });

  it("void a description if any is ignored, or lies beside the model unlisted", async () => {
    const beside = folderOf({ "model.txt": MODEL, "tokenizer.json": "{}" });
    expect((await verdictOf([], { model: beside, reference })).train.routes.described).toBeNull();
    expect((await verdictOf([], { model, reference, ignore: ["*.py"] })).train.routes.described).toBeNull();
  });

  it.each([
    ["condition reference.txt", [], { allow: [] }],
    ["condition predicate", [testAlone, evidenceOnly()], {}],
    ["digest test.csv", [], { test: trainingSet }],
    ["digest reference.txt", [], { reference: model }],
    ["digest --train", [testAlone], { train: trainingSet }],
    ["digest --reference", [testAlone], { reference }],
    ["proof evidence.train.description", [description({ bits: "55" })], { model, reference }],
    [
      "proof evidence.train.description",
      [description({ pools: [], pieces: [{ from: "0", length: "21" }] })],
      { model, reference },
    ],
  ])("give %s", async (expected, changes, options) =>
    expect(outcome(await verdictOf(changes, options))).toBe(expected),
  );

  it("in a folder may leave out no part", async () => {
    const parts = [testAlone, test({ data: [subjectOf("part-0.csv", "0"), subjectOf("part-1.csv", "1")] })];
    const against = async (files) =>
      outcome(await verdictOf(parts, { test: folderOf({ "part-0.csv": "0", ...files }) }));
    expect(await against({ "part-1.csv": "1", _SUCCESS: "", ".part-1.csv.crc": "" })).toBe("valid");
    expect(await against({ "part-1.csv": "1", "_bad.csv": "2" })).toBe("digest _bad.csv");
    expect(await against({})).toBe("digest part-1.csv");
  });
});

describe("the gates", () => {
  const lowConfidence = (_, { predicate }) => Object.assign(predicate.claims, { delta: "0.5" });
  const entropy = (_, { predicate }) => Object.assign(predicate.task, { loss: "cross-entropy" });
  const regression = [
    testAlone,
    evidenceOnly({ kind: "regression", output: "score", loss: "squared", scale: "40" }),
    test({ errors: undefined, loss: "0.09", bound: "0.1156", parts: [] }),
  ];

  it.each([
    ["valid", [], { maxLoss: "0.10698" }],
    ["policy --max-loss", [], { maxLoss: 0.10697 }],
    // Taking the better of two guarantees would double the chance of failure.
    ["policy --max-loss", [test({ bound: "0.9" })], { maxLoss: 0.5, model, reference }],
    ["valid", [trainAlone], { maxLoss: 0.27, model, reference }],
    ["policy --max-loss", [trainAlone], { maxLoss: 0.27, model }],
    ["policy --max-loss", [trainAlone], { maxLoss: 0.32 }],
    ["valid", [trainAlone], { maxLoss: 0.32, allow: ["reference", "architecture"] }],
    ["policy --max-loss", [trainAlone], { maxLoss: 0.28, allow: ["all"] }],
    ["policy --delta", [lowConfidence], { maxLoss: 0.5 }],
    ["policy --delta", [lowConfidence], { maxPartLoss: 0.5, by: ["y"] }],
    ["valid", [lowConfidence], { maxLoss: 0.5, delta: 0.5 }],
    ["valid", [], { maxPartLoss: 0.14335, by: ["Y"] }],
    ["policy --max-part-loss", [], { maxPartLoss: 0.14, by: ["y"] }],
    ["policy --max-part-loss", [], { maxPartLoss: 1, by: ["y", "sex"] }],
    ["valid", [], { task: "binary", label: "Y" }],
    ["policy --task; policy --label", [], { task: "multiclass", label: "z" }],
    ["policy --scale", [], { scale: 1 }],
    ["policy --scale", regression, { maxLoss: 1, allow: ["all"] }],
    ["valid", regression, { maxLoss: 0.12, scale: "4e1", allow: ["evidence-only"] }],
    ["policy --epsilon", regression, { epsilon: 0.5, allow: ["all"] }],
    ["policy --loss", [...regression, entropy], { maxLoss: 1, scale: 40, allow: ["all"] }],
    ["valid", [...regression, entropy], { maxLoss: 1, scale: 40, loss: "cross-entropy", allow: ["all"] }],
    ["policy --loss", [], { loss: "squared" }],
    ["usage --max-loss", [], { maxLoss: "15" }],
    ["usage --by", [], { maxPartLoss: 0.2 }],
    ["usage --task", [], { task: "ranking" }],
    ["usage python", [], { python: "python3" }],
  ])("give %s for %#", async (expected, changes, options) =>
    expect(outcome(await verdictOf(changes, options))).toBe(expected),
  );

  it("take no typed holdout", async () => {
    const typed = edited(({ predicate }) =>
      Object.assign(predicate.claims, { holdout: { samples: "1000000", loss: "0", bound: "0.001" } }),
    );
    expect(outcome(await checked(typed, { maxLoss: 0.5, label: "y" }))).toBe("policy --label; policy --max-loss");
  });

  it.each([
    [[], false],
    [["train"], false],
    [["test"], true],
  ])("in an audit take only what was recounted: %j", async (recounted, passes) => {
    const audit = async () => ({ imported: true, recounted, notes: [], fields: {} });
    for (const gate of [{ maxLoss: 0.5 }, { maxPartLoss: 0.5, by: ["y"] }]) {
      const { ok } = await examine(signed(changed()), { noSignature: true, allow: ["all"], model, ...gate }, { audit });
      expect(ok).toBe(passes);
    }
  });
});
