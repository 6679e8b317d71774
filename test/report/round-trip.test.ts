import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { planned, release, STUDIES } from "../../scripts/vectors/planned.js";
import { signed } from "../../scripts/vectors/sample.js";
import { cycloneDx } from "../../src/report/exports/cyclonedx.js";
import { decimal } from "../../src/report/exports/guarantees.js";
import { modelIndex } from "../../src/report/exports/model-index.js";
import { reportOn } from "./support.js";

const python = process.env.TAMECERT_PYTHON;
if (!python && process.env.TAMECERT_REQUIRE_SHARED) throw new Error("The round trips need TAMECERT_PYTHON");
if (!python) process.stderr.write("skipped: the round trip through huggingface_hub needs TAMECERT_PYTHON\n");

const RESAVE = `
import sys
from huggingface_hub import ModelCard
card = ModelCard("---\\n" + sys.stdin.read() + "---\\n")
assert card.data.eval_results
print(card.data.to_yaml())`;

const resultIn = (text) => parse(text, { version: "1.1" })["model-index"][0].results[0];
const absent = () => planned({ metrics: [{ metric: "recall", by: ["sex"], groups: [["M"], ["X"]], atLeast: "0.1" }] });

it.skipIf(!python)(
  "huggingface_hub keeps every result, interval and proviso of a model-index",
  async () => {
    for (const statement of [release(), absent()]) {
      const written = await modelIndex(await reportOn(signed(statement)));
      const { stdout, stderr } = spawnSync(python, ["-c", RESAVE], { input: written, encoding: "utf8" });
      expect(stdout, stderr).toContain("model-index");
      expect(resultIn(stdout)).toEqual(resultIn(written));
    }
  },
  60_000,
);

it("a model-index holds its provisos and intervals as data", async () => {
  const { dataset, metrics } = resultIn(await modelIndex(await reportOn(signed(release()))));
  expect(Object.values(dataset.args).join(" ")).toMatch(/2 of 3 goals.*threshold 0\.5.*signer's word.*Assumed/);
  // 99 of 117, with SciPy's exact interval.
  const args = {
    class: "1",
    goal: "met",
    at_least: 0.7,
    lower: expect.closeTo(0.7678, 3),
    upper: expect.closeTo(0.9062, 3),
  };
  expect(metrics[0]).toMatchObject({ type: "recall", value: 0.846154, args });
});

it("both exports carry a result that has no figure", async () => {
  const report = await reportOn(signed(absent()));
  expect(resultIn(await modelIndex(report)).metrics[0]).toMatchObject({
    value: "no figure",
    args: { goal: "undecided" },
  });
  expect(cycloneDx(report)).toMatch(/"value": "no figure",\s+"slice": "test: recall.*goal undecided/);
});

it("CycloneDX keeps each result and proviso for a reader that drops the model card", async () => {
  const report = await reportOn(signed(STUDIES.binary()));
  const [{ modelCard, properties }] = JSON.parse(cycloneDx(report)).components;
  const sorted = properties.toSorted((a, b) => a.name.localeCompare(b.name));
  const valuesOf = (kind) =>
    sorted.filter(({ name }) => name.startsWith(`tamecert:${kind}:`)).map(({ value }) => value);
  expect(valuesOf("proviso")).toEqual(modelCard.considerations.technicalLimitations);
  expect(valuesOf("result").filter((value) => !value.includes(", where "))).toHaveLength(
    report.summary.test.results.length,
  );
});

it.each([
  [1e-7, "0.0000001"],
  [1e30, `1${"0".repeat(30)}`],
  [-0.025, "-0.025"],
])("%d is written with no exponent", (value, text) => expect(decimal(value)).toBe(text));
