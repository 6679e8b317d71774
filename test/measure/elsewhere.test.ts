/** Scores, answers and grades that were computed elsewhere, for a model that may never be opened. */
import { writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { audit, certify, evaluate, verify } from "../../src/index.js";
import { csv, echo, saved, succeeding } from "../support/rows.js";

const PICKLE = Uint8Array.of(0x80, 4, 1, 2, 3);
const ids = Array.from({ length: 60 }, (_, id) => id);
const labelOf = (id) => (id % 3 === 0 ? "yes" : "no");
const answerOf = (id, every = 10) => ((id % every === 1) === (labelOf(id) === "yes") ? "no" : "yes");
const chanceOf = (id) => (answerOf(id) === "yes" ? 0.9 : 0.2);
const table = (header, rowOf) => csv(header, ...ids.map(rowOf));
const DATA = table("id,label", (id) => `${id},${labelOf(id)}`);

function evaluated(predictions, options = {}, data = DATA) {
  const at = saved({ "m.joblib": PICKLE, "d.csv": data, "p.csv": predictions });
  return succeeding(evaluate(at("m.joblib"), { data: at("d.csv"), predictions: at("p.csv"), ...options }));
}

const plan = (...metrics) => ({ plan: { tamecert: "plan/1", metrics } });

describe("predictions for a model that can't be opened", () => {
  const classes = ["no", "yes"];

  it.each([
    ["answers", table("id,prediction", (id) => `${id},${answerOf(id)}`), {}],
    ["one probability", table("id,p", (id) => `${id},${chanceOf(id)}`), { classes }],
    [
      "a column named for each class",
      table("id,prob_yes,prob_no", (id) => `${id},${chanceOf(id)},${1 - chanceOf(id)}`),
      {},
    ],
    [
      "both probabilities, for a binary task",
      table("id,p0,p1", (id) => `${id},${1 - chanceOf(id)},${chanceOf(id)}`),
      { classes, task: "binary" },
    ],
    [
      "whole scores with a threshold",
      table("id,points", (id) => `${id},${1000 * chanceOf(id)}`),
      { classes, threshold: 600 },
    ],
    [
      "answers beside scores that say otherwise",
      table("id,score,prediction", (id) => `${id},0.1,${answerOf(id)}`),
      { classes },
    ],
    [
      "a copy of the label beside them",
      table("id,label,prediction", (id) => `${id},${labelOf(id)},${answerOf(id)}`),
      {},
    ],
  ])("may be %s", async (_, predictions, options) =>
    expect(await evaluated(predictions, options)).toMatchObject({ errors: "6", unopened: true, classes }),
  );

  it.each([
    [/auc needs scores/, table("id,prediction", (id) => `${id},${answerOf(id)}`), plan({ metric: "auc" })],
    [/no probability.*`threshold`/, table("id,score", (id) => `${id},${id - 30}`), { classes }],
    [
      /brier needs probabilities/,
      table("id,score", (id) => `${id},${id - 30}`),
      { classes, threshold: 0, ...plan({ metric: "brier" }) },
    ],
    [/answers "0" and "1", and the labels are "no" and "yes"/, table("id,prediction", (id) => `${id},${id % 2}`), {}],
    [/no column of scores or answers/, DATA, {}],
    [/"yes" is not one of the classes.*`classes`/, table("id,score", (id) => `${id},${chanceOf(id)}`), {}],
  ])("are refused with %s", (expected, predictions, options) =>
    expect(evaluated(predictions, options)).rejects.toThrow(expected),
  );

  it("need the model to be there", async () => {
    const at = saved({ "d.csv": DATA, "p.csv": table("id,prediction", (id) => `${id},no`) });
    await expect(succeeding(evaluate(at("typo"), { data: at("d.csv"), predictions: at("p.csv") }))).rejects.toThrow(
      /typo/,
    );
  });
});

describe("a folder that is never opened", async () => {
  const answers = (every) => table("id,prediction", (id) => `${id},${answerOf(id, every)}`);
  const at = saved({
    "m/a.bin": PICKLE,
    "m/sub/b.txt": "b",
    "m/.git/HEAD": "x",
    "d.csv": DATA,
    "p.csv": answers(10),
    "worse.csv": answers(5),
  });
  const signing = { test: at("d.csv"), predictions: at("p.csv"), unsigned: true };
  const made = () => succeeding(certify(at("m"), { ...signing, evidenceOnly: true }));
  const checks = { noSignature: true, allow: ["evidence-only"], model: at("m"), test: at("d.csv"), maxLoss: 0.25 };

  it("is bound whole, but for hidden files", async () => {
    const { summary } = await made();
    expect([summary.unopened, summary.subjects.map(({ name }) => name)]).toEqual([true, ["a.bin", "sub/b.txt"]]);
  });

  it("is audited from the auditor's own predictions, and passes no gate without them", async () => {
    const { certificate } = await made();
    expect((await succeeding(audit(certificate, { ...checks, predictions: at("p.csv") }))).checked.recount).toBe(true);
    await expect(succeeding(audit(certificate, { ...checks, predictions: at("worse.csv") }))).rejects.toThrow(
      /\[recount\].*6 for the errors.*12/,
    );
    await expect(succeeding(audit(certificate, checks))).rejects.toThrow(/\[policy\]/);
  });

  it("is another model with one more file", async () => {
    const { certificate } = await made();
    writeFileSync(at("m/extra.txt"), "c");
    await expect(succeeding(verify(certificate, checks))).rejects.toThrow(/\[digest\].*extra.txt/);
  });
});

describe("grades", () => {
  const graded = (gradeOf, metric, options = {}) => {
    const at = saved({ "m.bin": PICKLE, "d.csv": table("id,ok", (id) => `${id},${gradeOf(id)}`) });
    return succeeding(evaluate(at("m.bin"), { data: at("d.csv"), ...plan({ grade: "ok", ...metric }), ...options }));
  };

  it("need no label and no model that runs", async () => {
    const { results, bound, task } = await graded((id) => (id % 4) / 4, { metric: "mean-grade" });
    expect([results[0].estimate, bound, task]).toEqual([0.375, null, "graded"]);
  });

  it.each([
    [/pass-rate takes only 0 and 1/, () => 0.5, { metric: "pass-rate" }],
    [/not from 0 to 1/, () => 4, { metric: "mean-grade" }],
    [/it has no grade/, (id) => (id === 7 ? "" : 1), { metric: "pass-rate" }],
    [/no grade "okk".*Did you mean "ok"/, () => 1, { metric: "pass-rate", grade: "okk" }],
    [/Name that with `champion`/, () => 1, { metric: "pass-rate", versus: "champion" }],
  ])("are refused with %s", (expected, gradeOf, metric) => expect(graded(gradeOf, metric)).rejects.toThrow(expected));
});

describe("predictions for a model that runs are compared by their effect on the loss", () => {
  function rerun(width, data, predictions, options = {}) {
    const at = saved({ "d.csv": data, "p.csv": predictions });
    return succeeding(evaluate(echo(width), { data: at("d.csv"), predictions: at("p.csv"), ...options }));
  }
  // The model answers 1.5·a, which is 10 above each label.
  const prices = table("a,y", (id) => `${1000 + 2 * id},${1490 + 3 * id}`);
  const shifted = (shift) => table("prediction", (id) => 1500 + 3 * id + shift);

  it("so 0.5% of a price can be too much", async () => {
    await expect(rerun(1, prices, shifted(-7), { task: "regression" })).rejects.toThrow(/\[recount\]/);
    expect((await rerun(1, prices, shifted(0.01), { task: "regression" })).residuals.mae).toBeCloseTo(10.01, 6);
  });

  it("and so can a small change that turns an answer", () =>
    expect(
      rerun(
        2,
        table("a,b,y", (id) => `${1000 + id},${999 + id},1`),
        table("s0,s1", (id) => `${1.5 * (999 + id)},${1.5 * (1000 + id)}`),
      ),
    ).rejects.toThrow(/\[recount\]/));
});
