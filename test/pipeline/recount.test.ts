/** What an audit lets pass, and what two sets may not share. */
import { expect, it } from "vitest";
import { audit, certify, evaluate, verify } from "../../src/index.js";
import { csv, echo, saved, succeeding } from "../support/rows.js";

const table = (header, rowOf) => csv(header, ...Array.from({ length: 20 }, (_, id) => rowOf(id)));
/** Rows 0 and 1, a negative and a positive, are a near tie. */
const scores = (second) => table("id,score", (id) => [id, id === 1 ? second : 0.2 + id / 30]);
const at = saved({
  "m.bin": "weights",
  "m.onnx": echo(1),
  "d.csv": table("id,y", (id) => [id, id % 2]),
  "above.csv": scores(0.200001),
  "below.csv": scores(0.199999),
  "far.csv": scores(0.19),
  "train.csv": table("image_id,patient_id,a,y", (id) => [id, id, id, id]),
  "test.csv": table("image_id,patient_id,a,y", (id) => [100 + id, 15 + id, id + 0.5, id]),
  "clustered.csv": table("patientid,a,y", (id) => [id % 4, id, id]),
  "sites.csv": table("site_id,a,y", (id) => [id % 2, id, id]),
  "ages.csv": table("age,a,y", (id) => [id < 10 ? -999 : 30, id, id]),
});
const checks = { noSignature: true, allow: ["all"] };
const regression = { task: "regression", scale: 10, unsigned: true };

it("lets one pair of near scores turn in a small set's AUC, and no other", async () => {
  const signing = { test: at("d.csv"), predictions: at("above.csv"), evidenceOnly: true, unsigned: true };
  const { certificate } = await succeeding(certify(at("m.bin"), signing));
  const audited = (name) =>
    succeeding(audit(certificate, { ...checks, model: at("m.bin"), test: at("d.csv"), predictions: at(name) }));
  // Of the 100 pairs, 55 are in order, and 54 with the tie turned.
  expect((await audited("below.csv")).test.results.at(-1).estimate).toBeCloseTo(0.54, 9);
  await expect(audited("far.csv")).rejects.toThrow(/\[recount\].*misranked/);
});

it("compares a training set's measured errors", async () => {
  const { certificate } = await succeeding(certify(at("m.onnx"), { ...regression, train: at("train.csv") }));
  certificate.statement.predicate.evidence.train.residuals.mae = "4.5";
  await succeeding(verify(certificate, checks));
  await expect(
    succeeding(audit(certificate, { ...checks, model: at("m.onnx"), train: at("train.csv") })),
  ).rejects.toThrow(/4.5 for the MAE.*4.75/);
});

it("refuses sets that share a value of their second column of ids", () =>
  expect(
    succeeding(certify(at("m.onnx"), { ...regression, train: at("train.csv"), test: at("test.csv") })),
  ).rejects.toThrow(/5 test rows have a value of "patient_id"/));

it("knows an identifier that is written as one word", () =>
  expect(succeeding(evaluate(at("m.onnx"), { data: at("clustered.csv"), task: "regression" }))).rejects.toThrow(
    /"patientid".*looks like an identifier/,
  ));

it("takes a site for a subgroup, but still asks whether a patient's rows are one unit", async () => {
  const by = (name, column) => succeeding(evaluate(at("m.onnx"), { data: at(name), task: "regression", by: [column] }));
  await expect(by("clustered.csv", "patientid")).rejects.toThrow(/"patientid".*looks like an identifier/);
  expect((await by("sites.csv", "site_id")).results.at(-1).groups).toHaveLength(2);
});

it("tells apart more combinations of two columns than fit in a byte", async () => {
  const cells = Array.from({ length: 3000 }, (_, id) => [id % 20, Math.floor(id / 20) % 15, id, id]);
  const data = saved({ "d.csv": csv("u,v,a,y", ...cells) })("d.csv");
  const plan = { tamecert: "plan/1", metrics: [{ metric: "mae", by: ["u", "v"] }] };
  const { results } = await succeeding(evaluate(at("m.onnx"), { data, plan }));
  expect(results[0].groups.map(({ rows }) => rows)).toEqual(Array(300).fill("10"));
});

it("puts the number that stands for a missing value into no band", async () => {
  const plan = { tamecert: "plan/1", missing: -999, bands: { age: [25] }, metrics: [{ metric: "mae", by: ["age"] }] };
  const { results } = await succeeding(evaluate(at("m.onnx"), { data: at("ages.csv"), plan }));
  expect(results[0].groups.map(({ group }) => group)).toEqual([[">=25"], [""]]);
});
