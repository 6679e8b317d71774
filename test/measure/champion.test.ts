/** A champion's classes and threshold, which need not be the model's. */
import { expect, it } from "vitest";
import { audit, certify, evaluate } from "../../src/index.js";
import { model } from "../import/onnx/write.js";
import { csv, saved, succeeding } from "../support/rows.js";

const classifier = (classes, slopes) =>
  model({
    inputs: { x: ["batch", 1] },
    domains: { "ai.onnx.ml": 3 },
    outputs: ["label", "y"],
    nodes: [
      [
        "label, y = ai.onnx.ml:LinearClassifier(x)",
        {
          classlabels_strings: classes,
          coefficients: { floats: slopes },
          intercepts: { floats: [0, 0] },
          post_transform: "SOFTMAX",
        },
      ],
    ],
  });
const ids = Array.from({ length: 40 }, (_, id) => id);
const rows = (names) => csv("a,label", ...ids.map((id) => [id - 19.5, names[Number(id >= 20)]]));
// Both are right on every row.
const at = saved({
  "new/m.onnx": classifier(["no", "yes"], [0, 4]),
  "old/m.onnx": classifier(["yes", "no"], [4, 0]),
  "old.joblib": Uint8Array.of(0x80, 4, 1, 2, 3),
  "answers.csv": csv("prediction", ...ids.map((id) => (id >= 20 ? "yes" : "no"))),
  "gaps.csv": csv("a,score", ...ids.map((id) => [id - 19.5, id === 6 ? "" : Number(id >= 20) * 0.8 + 0.1])),
  "d.csv": rows(["no", "yes"]),
  "renamed.csv": rows(["ham", "spam"]),
});
const plan = (fields) => ({ tamecert: "plan/1", metrics: [{ metric: "agreement" }], ...fields });
const agreement = async (fields, options = {}) => {
  const given = { data: at("d.csv"), champion: at("old/m.onnx"), plan: plan(fields), ...options };
  return (await succeeding(evaluate(at("new/m.onnx"), given))).results[0].estimate;
};

it("matches classes in another order, also where the data has other names for them", async () =>
  expect([await agreement({}), await agreement({ classes: ["ham", "spam"] }, { data: at("renamed.csv") })]).toEqual([
    1, 1,
  ]));

it("never puts the model's threshold on the other class's score", async () => {
  await expect(agreement({ threshold: 0.1 })).rejects.toThrow(/"championThreshold"/);
  expect(await agreement({ threshold: 0.1, championThreshold: 0.9 })).toBe(1);
});

it("says so where the threshold is not on the positive class's score", async () => {
  const given = { data: at("d.csv"), plan: plan({ threshold: 0.3, positive: "no", metrics: [{ metric: "recall" }] }) };
  expect((await succeeding(evaluate(at("new/m.onnx"), given))).notes.join()).toMatch(/score of "yes".*give 0.7\./);
});

it("takes a champion's answers as they are, whatever the model's threshold", async () => {
  const answers = { champion: at("old.joblib"), championPredictions: at("answers.csv") };
  // At 0.1 the model also says yes to −0.5, whose probability is 0.119.
  expect(await agreement({ threshold: 0.1 }, answers)).toBe(39 / 40);
});

it("doesn't count a gap in the champion's predictions as its error", async () => {
  const gaps = { champion: at("old.joblib"), championPredictions: at("gaps.csv") };
  const metrics = [{ metric: "accuracy", versus: "champion" }];
  await expect(agreement({ metrics }, gaps)).rejects.toThrow(/row 7 of the data is empty/);
});

it("leaves AUC out of the default comparison with a champion that gives only answers", async () => {
  const given = { data: at("d.csv"), champion: at("old.joblib"), championPredictions: at("answers.csv") };
  const { results } = await succeeding(evaluate(at("new/m.onnx"), given));
  const compared = results.filter(({ versus }) => versus).map(({ metric }) => metric);
  expect(compared).toEqual(["accuracy", "recall", "specificity", "precision", "f1"]);
});

it("audits without a champion that no metric uses", async () => {
  const files = { test: at("d.csv"), champion: at("old/m.onnx") };
  const metrics = [{ metric: "accuracy" }];
  const made = await succeeding(certify(at("new/m.onnx"), { ...files, plan: plan({ metrics }), unsigned: true }));
  expect(made.notes.join()).toMatch(/it is not compared/);
  const audited = await succeeding(audit(made.certificate, { ...files, model: at("new/m.onnx"), noSignature: true }));
  expect(audited.checked.recount).toBe(true);
});
