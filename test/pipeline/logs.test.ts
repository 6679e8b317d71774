/** A log whose answers were sampled, from its certificate to its audit. */
import { expect, it } from "vitest";
import { evidenceOf, upgrade } from "../../checker/format/index.js";
import { deriveResults } from "../../src/claims/intervals/index.js";
import { audit, certify } from "../../src/index.js";
import { csv, saved, succeeding } from "../support/rows.js";

/** As lm-evaluation-harness writes it. */
const logOf = (passes, isSampled = true) =>
  csv(
    ...Array.from({ length: 100 }, (_, id) =>
      JSON.stringify({
        doc_id: id,
        doc: { question: `${id}+1` },
        target: `${id + 1}`,
        arguments: {
          gen_args_0: { arg_0: `${id}+1`, arg_1: { do_sample: isSampled, temperature: Number(isSampled) } },
        },
        resps: [["1"]],
        filtered_resps: ["1"],
        filter: "none",
        metrics: ["exact_match"],
        doc_hash: `${id}`,
        target_hash: `${id}`,
        exact_match: Number(id < passes),
      }),
    ),
  );
const NAME = "samples_sums_2026-01-01T00-00-00.000000.jsonl";
const logs = { 70: logOf(70), 75: logOf(75), 30: logOf(30), greedy: logOf(80, false) };
const at = saved({
  "new.bin": "new",
  "old.bin": "old",
  "mine.jsonl": logs[70],
  ...Object.fromEntries(Object.entries(logs).map(([folder, log]) => [`${folder}/${NAME}`, log])),
});
const log = (folder) => at(`${folder}/${NAME}`);
const certified = (options) =>
  succeeding(certify(at("new.bin"), { test: log(70), evidenceOnly: true, unsigned: true, ...options }));
const audited = (certificate, options) =>
  succeeding(
    audit(certificate, { model: at("new.bin"), test: log(70), noSignature: true, allow: ["all"], ...options }),
  );

it("need only overlap with another run", async () => {
  const { certificate } = await certified();
  expect((await audited(certificate, { predictions: log(75) })).test.results[0].estimate).toBe(0.75);
  await expect(audited(certificate, { predictions: log(30) })).rejects.toThrow(/\[recount\]/);
});

it.each(["test", "predictions"])("may have another name as `%s`", async (role) => {
  const { certificate } = await certified();
  expect((await audited(certificate, { [role]: at("mine.jsonl") })).test.log.task).toBe("sums");
});

it("need only overlap where it is the champion's", async () => {
  const files = { test: log("greedy"), champion: at("old.bin") };
  const { certificate } = await certified({ ...files, championPredictions: log(70) });
  const { test } = await audited(certificate, { ...files, predictions: files.test, championPredictions: log(75) });
  expect(test.results[1].estimate).toBeCloseTo(0.05, 9);
});

it("must agree exactly with the log that it names", async () => {
  const { certificate } = await certified();
  const { test, plan } = evidenceOf(upgrade(certificate.statement));
  test.leaves[0].ones = "75";
  test.results = deriveResults([test.results[0].metric], { plan, delta: "0.05", test }, test.leaves);
  await expect(audited(certificate)).rejects.toThrow(/\[recount\].*75.*70/);
});

it.each([
  [/\[usage\] The metric accuracy needs/, { plan: { tamecert: "plan/1", metrics: [{ metric: "accuracy" }] } }],
  [/\[usage\] `threshold` needs/, { threshold: 0.5 }],
  [/\[usage\] `task` needs/, { task: "binary" }],
])("is refused with %s", (expected, options) => expect(certified(options)).rejects.toThrow(expected));
