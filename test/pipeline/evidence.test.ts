import { describe, expect, it } from "vitest";
import { asOption, spell } from "../../checker/base/index.js";
import { secondOpinion } from "../../src/audit/second-opinion.js";
import { adviceOnTraining } from "../../src/claims/advice.js";
import { loadModel } from "../../src/import/index.js";
import { audit, certify, importModel, verify } from "../../src/index.js";
import { floats, model, weights } from "../import/onnx/write.js";
import { csv, echo, saved, succeeding } from "../support/rows.js";

const rowsOf = (count, from) =>
  csv(
    "a,b,group,y",
    ...Array.from(
      { length: count },
      (_, row) => `${row + from},${row % 2 ? 5000 : -1},${row % 3 ? "x" : "z"},${row % 10 === 0 ? 1 : row % 2}`,
    ),
  );
const at = saved({ "m.onnx": echo(2), "test.csv": rowsOf(300, 0), "train.csv": rowsOf(2000, 298) });
const [path, test, train] = ["m.onnx", "test.csv", "train.csv"].map(at);
const made = succeeding(certify(path, { test, train, by: ["group"], unsigned: true }));

async function audited(change, options = {}) {
  const certificate = structuredClone((await made).certificate);
  change(certificate.statement.predicate.evidence);
  return succeeding(audit(certificate, { noSignature: true, model: path, test, train, ...options }));
}

describe("a certificate with evidence", () => {
  it("is version 3, as one without is", async () => {
    const plain = await succeeding(certify(path, { unsigned: true }));
    expect([await made, plain].map(({ certificate }) => certificate.statement.predicateType.slice(-2))).toEqual([
      "v3",
      "v3",
    ]);
  });

  it("says that the task is a guess, unless it was given", async () => {
    const others = await Promise.all(
      [{}, { task: "multiclass" }].map((options) => succeeding(certify(path, { unsigned: true, ...options }))),
    );
    expect([await made, ...others].map(({ summary }) => summary.taskIsGuess)).toEqual([true, true, undefined]);
  });

  it("records the counts, and the test rows that were trained on", async () => {
    expect((await made).summary).toMatchObject({
      test: { examples: "300", errors: "30", overlap: "1", vacuous: false },
      train: { examples: "2000", errors: "200", vacuous: false },
      checked: { files: true, data: true, description: true, recount: false },
    });
  });

  it("has the same bytes twice, and from a model that was imported before", async () => {
    const again = await succeeding(certify(await importModel(path), { test, train, by: ["group"], unsigned: true }));
    expect(again.text).toBe((await made).text);
  });

  it.each([
    [/`label` needs `test` or `train`/, { label: "y" }],
    [/`evidenceOnly` needs/, { evidenceOnly: true }],
    [/`reference` needs `train`/, { test, reference: path }],
    [/`predictions` needs just one/, { test, train, predictions: test }],
    [/`samples` is for the proof/, { test, by: ["group"], evidenceOnly: true, samples: 10 }],
    [/not one row of the data/, { test, by: ["group"], dims: { batch: 4 } }],
  ])("is refused with %s", (expected, options) =>
    expect(succeeding(certify(path, { unsigned: true, ...options }))).rejects.toThrow(expected),
  );

  it("says what would help where the training data says nothing", async () => {
    const few = saved({ "few.csv": rowsOf(40, 0) })("few.csv");
    const { notes, summary } = await succeeding(certify(path, { train: few, drop: ["group"], unsigned: true }));
    expect([summary.train.vacuous, notes.join()]).toEqual([
      true,
      expect.stringMatching(/A test set would.*about \d+ examples/),
    ]);
  });

  it("names `compress` only for a model that it takes", () => {
    const description = { bits: "9000", reference: [] };
    const set = { examples: "1000", errors: "10", baseline: "0.5", routes: { stored: "1" }, description };
    const advice = (isBooster) =>
      spell(adviceOnTraining(set, { delta: "0.05", reading: {} }, undefined, isBooster)[0], asOption);
    expect(advice(false)).toMatch(/from 9,0\d\d bits to under \d+, with the base .* `tamecert compress`\.$/);
    expect(advice(true)).toMatch(/from 9,0\d\d bits to under \d+, with fewer trees and leaves\.$/);
  });
});

describe("an audit", () => {
  it("counts again, and has the program agree with the runtime", async () => {
    expect(await audited(() => {}, { maxLoss: 0.2 })).toMatchObject({
      checked: { import: true, recount: true },
      recounted: { test: { errors: "30" }, train: { errors: "200" } },
      notes: expect.arrayContaining([expect.stringContaining("agrees with the runtime on 8")]),
    });
  });

  it.each([
    [
      /199 errors in all, and there are 200/,
      ({ train }) => Object.assign(train, { errors: "199", confusion: undefined }),
    ],
    [
      /2,001 examples in all/,
      ({ train }) => Object.assign(train, { examples: "2001", copies: "2001", confusion: undefined }),
    ],
    [/0.9 for the baseline/, ({ test }) => Object.assign(test, { baseline: "0.9" })],
    [/1 test rows are also in the training set/, ({ test }) => Object.assign(test, { overlap: "0" })],
    [
      /confusion matrix misplaces/,
      ({ train: { confusion } }) =>
        Object.assign(confusion, {
          counts: [
            ["800", "100"],
            ["100", "1000"],
          ],
        }),
    ],
    [
      /leaves out of its reading that "group"/,
      ({ reading }) => Reflect.deleteProperty(reading, "drop"),
      { train: undefined },
    ],
    [/"z" for the label's column/, ({ train }) => Object.assign(train, { label: "z" })],
  ])("rejects with %s", (expected, change, options) =>
    expect(audited(change, options)).rejects.toThrow(new RegExp(`^\\[recount\\].*${expected.source}`)),
  );

  it("rejects a program that the runtime doesn't bear out", async () => {
    const witness = async () => ({ feeds: { x: { shape: [1, 2], data: [1, 2] } }, expected: Float32Array.of(1.5, 3) });
    const measured = {
      set: { model: { run: { session: { witness } } } },
      drawn: [[], [], [], []],
      model: { rules: { task: { output: "y" } } },
    };
    const opinion = (data) => secondOpinion(loadModel(path), measured, () => ({ y: { shape: [1, 2], data } }));
    expect(await opinion([1.5, 3.0001])).toEqual({ rows: 4 });
    expect((await opinion([1.5, 3.1])).mismatch).toMatch(/on 4 of 4 rows it differs/);
  });
});

describe("a model that runs but can't be proved", () => {
  const sine = model({
    inputs: { x: ["batch", 2] },
    stored: { w: floats([0.00031, 0.00032]) },
    nodes: ["s = Mul(x, w)", "y = Sin(s)"],
  });
  const options = { test, by: ["group"], unsigned: true };

  it("is refused, with the way out", () =>
    expect(succeeding(certify(sine, options))).rejects.toThrow(/unprovable.*`evidenceOnly: true`/s));

  it("gets evidence alone, which must be allowed", async () => {
    const { certificate } = await succeeding(certify(sine, { ...options, evidenceOnly: true }));
    expect(Object.keys(certificate.statement.predicate)).toEqual(["remarks", "import", "task", "claims", "evidence"]);
    await expect(succeeding(verify(certificate, { noSignature: true }))).rejects.toThrow(/condition.*evidence-only/);
    const verdict = await succeeding(
      audit(certificate, { noSignature: true, model: sine, test, allow: ["evidence-only"] }),
    );
    expect(verdict).toMatchObject({
      structure: null,
      samples: null,
      test: { errors: "30" },
      checked: { import: false, recount: true },
    });
  });
});

describe("a base for a model that is no adapter", () => {
  const network = (backbone, head) =>
    model({
      inputs: { x: [1, 3] },
      stored: { backbone, head },
      nodes: ["h = MatMul(x, backbone)", "y = MatMul(h, head)"],
    });
  const other = (shape) =>
    floats(
      weights(...shape).data.map((value) => value + 0.01),
      shape,
    );
  const file = saved({
    "base.onnx": network(weights(3, 4), weights(4, 2)),
    "tuned.onnx": network(weights(3, 4), other([4, 2])),
    "merged.onnx": network(other([3, 4]), other([4, 2])),
  });
  const base = file("base.onnx");

  it("holds fixed just the tensors that are equal, and an audit confirms them", async () => {
    const { certificate, summary, notes } = await succeeding(certify(file("tuned.onnx"), { base, unsigned: true }));
    expect([summary.parameters, notes.join()]).toEqual(["8", expect.stringContaining("confirmed against the base")]);
    const verdict = await succeeding(
      audit(certificate, { noSignature: true, allow: ["frozen"], model: file("tuned.onnx"), base }),
    );
    expect(verdict.frozenConfirmed).toBe(1);
  });

  it("rejects a frozen tensor that differs, by name", async () => {
    const options = { frozen: ["backbone"], unsigned: true };
    await expect(succeeding(certify(file("merged.onnx"), { ...options, base }))).rejects.toThrow(
      /"backbone" is held frozen, and differs/,
    );
    const { certificate } = await succeeding(certify(file("merged.onnx"), options));
    const auditing = audit(certificate, { noSignature: true, allow: ["frozen"], model: file("merged.onnx"), base });
    await expect(succeeding(auditing)).rejects.toThrow(/\[import\].*"backbone"/);
  });
});
