/** A plan from the library, through a certificate, to an audit and a diff. */
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { evidenceOf, upgrade } from "../../checker/format/index.js";
import { deriveResults } from "../../src/claims/intervals/index.js";
import { audit, certify, diff, evaluate, plan as firstPlan, size, verify } from "../../src/index.js";
import { seeded } from "../import/onnx/mutation.js";
import { floats, model } from "../import/onnx/write.js";
import { workspace } from "../support/cli.js";
import { csv, saved, succeeding } from "../support/rows.js";

const random = seeded(11);
const rowsOf = (count) =>
  csv(
    "id,sex,a,b,y",
    ...Array.from({ length: count }, (_, id) => {
      const y = Number(random() < 0.4);
      return [id, id % 3 ? "f" : "m", ...[0, 1].map(() => (2 * y - 1 + 3 * (random() - 0.5)).toFixed(3)), y];
    }),
  );
const logistic = (...weights) =>
  model({
    inputs: { x: ["batch", 2] },
    stored: { w: floats(weights, [2, 1]) },
    nodes: ["s = MatMul(x, w)", "y = Sigmoid(s)"],
  });
const twoClass = model({
  inputs: { x: ["batch", 2] },
  stored: { w: floats([0, 1.25, 0, 1.25], [2, 2]) },
  nodes: ["s = MatMul(x, w)", "y = Softmax(s)"],
});
const at = saved({
  "new.onnx": logistic(1.25, 1.25),
  "old.onnx": logistic(1.25, 0.01),
  "two.onnx": twoClass,
  "d.csv": rowsOf(600),
  "other.csv": rowsOf(600),
});

const planOf = (...metrics) => ({ tamecert: "plan/1", metrics });
const PLAN = planOf(
  { metric: "recall", by: ["sex"], atLeast: 0.7 },
  { metric: "accuracy", versus: "champion", atLeast: 0 },
  { metric: "auc" },
  { metric: "brier" },
  { metric: "calibration-error" },
);
const files = { test: at("d.csv"), champion: at("old.onnx") };
const made = succeeding(certify(at("new.onnx"), { ...files, plan: PLAN, unsigned: true }));

describe("an audit of results", () => {
  /** A forger states other counts, and derives what follows from them, so the checker has nothing to object to. */
  async function audited(change) {
    const certificate = structuredClone((await made).certificate);
    const { test, plan } = evidenceOf(upgrade(certificate.statement));
    change(test, (name) =>
      test.leaves.find((leaf) => Object.entries(name).every(([key, value]) => leaf.name[key] === value)),
    );
    test.results = deriveResults(plan.metrics, { plan, delta: "0.05", test }, test.leaves);
    await succeeding(verify(certificate, { noSignature: true }));
    return succeeding(audit(certificate, { ...files, noSignature: true, model: at("new.onnx"), plan: PLAN }));
  }
  const moved = (target, field, step) =>
    Object.assign(target, { [field]: String(Number((Number(target[field]) + step).toFixed(12))) });

  it("gives the signer's figures", async () =>
    expect((await audited(() => {})).test.results).toEqual((await made).summary.test.results));

  it.each([
    [/the mean of the leaf.*brier/, (_, leaf) => moved(leaf({ value: "brier" }), "mean", -0.001)],
    [/the variance of the leaf.*brier/, (_, leaf) => moved(leaf({ value: "brier" }), "variance", -0.001)],
    [/the products of the leaf.*misranked/, (_, leaf) => moved(leaf({ value: "misranked" }), "products", -0.0002)],
    [/the error of the leaf.*calibration/, (_, leaf) => moved(leaf({ value: "calibration" }), "error", -0.02)],
    [/the ones of the leaf.*wins/, (_, leaf) => moved(leaf({ of: "wins" }), "ones", 1)],
    [/groups by "sex" are not the data's/, ({ groupings }) => Object.assign(groupings[0].groups[0], { values: ["x"] })],
    [/for the unit's column/, (test) => Object.assign(test, { unit: "a" })],
    [/ROC curve has a point/, ({ curves }) => Object.assign(curves, { roc: [["0", "200"], curves.roc.at(-1)] })],
    [/calibration diagram is wrong/, ({ curves }) => moved(curves.calibration[2], "probability", 0.005)],
  ])("rejects with %s", (expected, change) =>
    expect(audited(change)).rejects.toThrow(new RegExp(`^\\[recount\\].*${expected.source}`)),
  );

  it("needs the champion", async () =>
    expect(
      succeeding(audit((await made).certificate, { noSignature: true, model: at("new.onnx"), test: files.test })),
    ).rejects.toThrow(/\[usage\].*`champion`/));
});

describe("a goal that is not met", () => {
  const plan = planOf({ metric: "recall", atLeast: 0.999 });

  it("is a failure that still has the results and the certificate", async () => {
    const evaluated = await evaluate(at("new.onnx"), { data: files.test, plan, drop: ["sex"] });
    expect(evaluated).toMatchObject({ ok: false, errors: [{ code: "policy" }], results: [{ status: "failed" }] });
    expect(evaluated.errorCount).toBe((await made).summary.test.errors);
    const { ok, certificate } = await certify(at("new.onnx"), {
      test: files.test,
      plan,
      drop: ["sex"],
      unsigned: true,
    });
    const verdicts = [["all"], ["unmet"]].map((allow) => verify(certificate, { noSignature: true, allow }));
    expect([ok, ...(await Promise.all(verdicts)).map((verdict) => verdict.ok)]).toEqual([false, false, true]);
  });
});

describe("a plan", () => {
  it.each([
    [
      /`threshold` contradicts the plan, whose "threshold" is 0.3/,
      { plan: { ...planOf(), threshold: 0.3 }, threshold: 0.4 },
    ],
    [/`plan` names "sexx".*Did you mean "sex"/, { plan: planOf({ metric: "error", by: ["sexx"] }) }],
    [/"class" is "2", which is no class/, { plan: planOf({ metric: "recall", class: 2 }), drop: ["sex"] }],
    [/top-k is for a multiclass task/, { plan: planOf({ metric: "top-k", k: 2 }), drop: ["sex"] }],
    [
      /its weight is .*"max" of 0.5/,
      { plan: { ...planOf({ metric: "error" }), weight: { column: "id", max: 0.5 } }, drop: ["sex"] },
    ],
    [/auc has no interval here/, { plan: planOf({ metric: "auc" }), unit: "sex" }],
  ])("is refused with %s", (expected, options) =>
    expect(succeeding(evaluate(at("new.onnx"), { data: files.test, ...options }))).rejects.toThrow(expected),
  );

  it("holds nothing that was inferred, and comes back through `like`", async () => {
    const { summary, text } = await made;
    expect(Object.keys(summary.plan)).toEqual(["metrics"]);
    writeFileSync(at("old.json"), text);
    expect((await succeeding(certify(at("new.onnx"), { ...files, like: at("old.json"), unsigned: true }))).text).toBe(
      text,
    );
  });

  it("is drafted from the columns, runs as it is, and is never overwritten", async () => {
    const { plan } = await succeeding(firstPlan(at("new.onnx"), { data: files.test }));
    expect(plan).toMatchObject({ label: "y", unit: "id", positive: "1" });
    expect((await succeeding(evaluate(at("new.onnx"), { data: files.test, plan }))).results.at(-1)).toMatchObject({
      metric: "recall",
      by: ["sex"],
    });
    const cli = workspace();
    const line = `plan ${at("new.onnx")} --data ${files.test} --out plan.json`;
    expect([cli.tamecert(line).status, cli.tamecert(line).status]).toEqual([0, 2]);
    expect(JSON.parse(readFileSync(cli.at("plan.json"), "utf8"))).toEqual(plan);
  });
});

describe("diff", () => {
  const certified = async (name, options = {}) =>
    (await succeeding(certify(at(name), { test: files.test, drop: ["sex"], unsigned: true, ...options }))).certificate;
  const against = async (name, options) =>
    succeeding(diff(await certified("new.onnx"), await certified(name, options)));
  const worseIn = ({ changes }) => changes.filter(({ worse }) => worse).map(({ what }) => what);

  it("finds a binary model and its two-class twin alike", async () =>
    expect(await against("two.onnx")).toMatchObject({ comparable: true, worse: false }));

  it("compares each class's error and each result", async () =>
    expect(worseIn(await against("old.onnx"))).toEqual(
      expect.arrayContaining(['error on the class "1"', expect.stringContaining("AUC")]),
    ));

  it.each([
    ["test data", { test: at("other.csv") }],
    ["reading", { threshold: 0.5001 }],
    ["reading", { features: ["b", "a"] }],
  ])("can't compare across other %s", async (what, options) => {
    const { comparable, worse, changes } = await against("new.onnx", options);
    expect([comparable, worse, changes[0]]).toMatchObject([false, true, { topic: "not comparable", what }]);
  });
});

// By scipy.stats.binom, over every n up to Hoeffding's.
it.each([
  [185, { atLeast: 0.85, expect: 0.92 }],
  [1106, { atMost: 0.05, expect: 0.03, power: 0.9 }],
  [3967, { atLeast: 0.99, expect: 0.995, delta: 0.01 }],
  [4984, { atMost: 0.5, expect: 0.48 }],
])("size gives %i cases for %j", async (cases, options) => expect((await succeeding(size(options))).cases).toBe(cases));

it("size refuses a goal that the model isn't expected to beat", () =>
  expect(succeeding(size({ atLeast: 0.9, expect: 0.85 }))).rejects.toThrow(/doesn't beat the goal/));
