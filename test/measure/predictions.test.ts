/** Files of predictions as people save them: each is counted as it was meant, or refused. */
import { describe, expect, it } from "vitest";
import { audit, certify, evaluate } from "../../src/index.js";
import { floats, model } from "../import/onnx/write.js";
import { csv, saved, succeeding } from "../support/rows.js";

const PICKLE = Uint8Array.of(0x80, 4, 1, 2, 3);
const ids = Array.from({ length: 60 }, (_, id) => id);
const labelOf = (id) => Number(id % 3 === 0);
/** It is wrong on 6 rows. */
const answerOf = (id) => (id % 10 === 1 ? 1 - labelOf(id) : labelOf(id));
const chanceOf = (id) => (answerOf(id) ? 0.9 : 0.2) - id / 1000;
const confidenceOf = (id) => Math.max(chanceOf(id), 1 - chanceOf(id));
const table = (header, rowOf) => csv(header, ...ids.map(rowOf));
const named = (names) => table("age,label", (id) => [id, names[labelOf(id)]]);

function evaluated(predictions, options = {}, data = named([0, 1])) {
  const at = saved({ "m.joblib": PICKLE, "d.csv": data, "p.csv": predictions });
  return succeeding(evaluate(at("m.joblib"), { data: at("d.csv"), predictions: at("p.csv"), ...options }));
}

describe("with no model to run", () => {
  const secondFirst = (header) => table(header, (id) => [chanceOf(id), 1 - chanceOf(id)]);

  it.each([
    ["the label under another name", table("y_true,y_pred", (id) => [labelOf(id), chanceOf(id)])],
    ["a number beside the prediction", table("fold,prediction", (id) => [id % 5, chanceOf(id)])],
    ["numbered columns in another order", secondFirst("p1,p0")],
    ["classes in brackets", secondFirst("P(yes),P(no)"), named(["no", "yes"])],
    ["a class that ends in the other's name", secondFirst("prob_spam,prob_not_spam"), named(["not_spam", "spam"])],
    [
      "the label as a number",
      table("label,prob_no,prob_yes", (id) => [labelOf(id), 1 - chanceOf(id), chanceOf(id)]),
      named(["no", "yes"]),
    ],
  ])("they may have %s", async (_, predictions, data) =>
    expect((await evaluated(predictions, {}, data)).errors).toBe("6"),
  );

  it("a regression's copy of the label is no end of an interval", async () => {
    const predictions = table("y_true,y_pred", (id) => [labelOf(id), labelOf(id) + 0.25]);
    expect((await evaluated(predictions, { task: "regression" })).residuals.mae).toBe(0.25);
  });

  it.each([
    [/row 3.*another value here.*name it "prediction"/, table("label,score", (id) => [answerOf(id), confidenceOf(id)])],
    [/another value here.*another order/, table("label,score", (id) => [labelOf(59 - id), chanceOf(59 - id)])],
    [/confidence in each row's own answer/, table("prediction,score", (id) => [answerOf(id), confidenceOf(id)])],
    [/named for the first class/, table("prob_0", (id) => 1 - chanceOf(id))],
    [/don't look like one score for each class/, table("logit,probability", (id) => [id - 30, chanceOf(id)])],
    [/don't look like one score for each class/, table("p,latency", (id) => [chanceOf(id), 3.5])],
  ])("they are refused with %s", (expected, predictions) => expect(evaluated(predictions)).rejects.toThrow(expected));

  it("answers take no threshold", () =>
    expect(evaluated(table("prediction", answerOf), { threshold: 0.3 })).rejects.toThrow(/only answers/));

  it("a column of messages doesn't stop the run", async () => {
    const rows = ids.map((id) => JSON.stringify({ chat: [{ role: "user", text: `${id}` }], label: labelOf(id) }));
    const at = saved({ "m.joblib": PICKLE, "d.jsonl": csv(...rows), "p.csv": table("score", chanceOf) });
    const result = await succeeding(evaluate(at("m.joblib"), { data: at("d.jsonl"), predictions: at("p.csv") }));
    expect([result.errors, result.duplicates]).toEqual(["6", "0"]);
    expect(result.notes.join()).toMatch(/compared without "chat"/);
  });
});

describe("an auditor's own predictions", async () => {
  const reversed = (header, rowOf) => table(`id,${header}`, (id) => [59 - id, rowOf(59 - id)]);
  const at = saved({
    "m.joblib": PICKLE,
    "d.csv": table("id,label", (id) => [id, ["no", "yes"][labelOf(id)]]),
    "answers.csv": reversed("prediction", (id) => ["no", "yes"][answerOf(id)]),
    "one.csv": reversed("score", chanceOf),
    "two.csv": reversed("prob_yes,prob_no", (id) => [chanceOf(id), 1 - chanceOf(id)]),
  });

  it.each([
    ["answers.csv", "one.csv"],
    ["answers.csv", "two.csv"],
    ["two.csv", "one.csv"],
  ])("need not be laid out as %s was, but as %s", async (signers, auditors) => {
    const signing = { output: "y", test: at("d.csv"), predictions: at(signers), evidenceOnly: true, unsigned: true };
    const { certificate } = await succeeding(certify(at("m.joblib"), signing));
    const checks = { noSignature: true, allow: ["all"], model: at("m.joblib"), test: at("d.csv") };
    const { recounted } = await succeeding(audit(certificate, { ...checks, predictions: at(auditors) }));
    expect(recounted.test.errors).toBe("6");
  });
});

describe("a transformers head", () => {
  const logitOf = (id) => Math.log(chanceOf(id) / (1 - chanceOf(id)));
  const head = (...weights) =>
    model({
      inputs: { pixel_values: ["batch", 1] },
      stored: { w: floats(weights, [1, weights.length]) },
      nodes: ["logits = MatMul(pixel_values, w)"],
      outputs: ["logits"],
    });
  const at = saved({
    "one/m.onnx": head(1),
    "one/config.json": { id2label: { 0: "LABEL_0" } },
    "two/m.onnx": head(3, 4),
    "two/config.json": { id2label: { 0: "LABEL_0", 1: "LABEL_1" } },
    "d.csv": table("a,label", (id) => [logitOf(id), labelOf(id)]),
    "score.csv": table("score", chanceOf),
    "both.csv": table("s0,s1", (id) => [1 - chanceOf(id), chanceOf(id)]),
    "wrong.csv": table("score", (id) => chanceOf(id) + 0.05),
  });
  const plan = { tamecert: "plan/1", metrics: [{ metric: "brier" }] };
  const brier = ids.reduce((sum, id) => sum + (chanceOf(id) - labelOf(id)) ** 2, 0) / 60;
  const measured = (name, predictions) =>
    succeeding(evaluate(at(`${name}/m.onnx`), { data: at("d.csv"), predictions: at(predictions), plan }));

  it.each([
    ["one", "score.csv"],
    ["two", "score.csv"],
    ["two", "both.csv"],
  ])("with %s logits takes its pipeline's probabilities, as in %s", async (name, predictions) => {
    const { errors, results } = await measured(name, predictions);
    expect([errors, results[0].estimate]).toEqual(["6", expect.closeTo(brier, 9)]);
  });

  it("but not another model's", () => expect(measured("two", "wrong.csv")).rejects.toThrow(/\[recount\]/));
});
