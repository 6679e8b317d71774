/** Estimates equal scikit-learn's and fairlearn's, and rates' intervals SciPy's exact ones. record.py wrote them. */
import { describe, expect, it } from "vitest";
import { evaluate } from "../../src/index.js";
import { saved, succeeding } from "../support/rows.js";
import { studies, tables } from "./recorded.json";

const at = saved({
  model: "new",
  old: "old",
  ...Object.fromEntries(Object.entries(tables).map(([name, text]) => [`${name}.csv`, text])),
});
const binary = { label: "sick", threshold: 0.4, bands: { age: [30, 50] } };
const compared = { predictions: at("risk.csv"), champion: at("old"), championPredictions: at("oldRisk.csv") };
const SETUPS = {
  binary: [binary, compared],
  weighted: [{ ...binary, weight: { column: "weight", max: 4 } }, compared],
  multiclass: [{ label: "kind" }, { predictions: at("chances.csv") }],
  regression: [{ label: "price", scale: 50 }, { predictions: at("guess.csv") }],
  interval: [{ label: "price" }, { predictions: at("ends.csv") }],
};

const resultsOf = async (fields, options, metrics) =>
  (
    await succeeding(
      evaluate(at("model"), { data: at("rows.csv"), plan: { tamecert: "plan/1", ...fields, metrics }, ...options }),
    )
  ).results;

describe.each(Object.entries(studies))("%s", async (name, cases) => {
  const results = await resultsOf(
    ...SETUPS[name],
    cases.map(({ metric }) => metric),
  );

  it.each(cases.map((each, index) => [JSON.stringify(each.metric), each, results[index]]))(
    "%s",
    (_, expected, found) => {
      expect(found.estimate).toBeCloseTo(expected.estimate, 7);
      expect(found.lower).toBeLessThanOrEqual(found.estimate);
      expect(found.upper).toBeGreaterThanOrEqual(found.estimate);
      if (expected.lower === undefined) return;
      for (const outward of [expected.lower - found.lower, found.upper - expected.upper])
        expect(outward).toSatisfy((excess) => excess >= 0 && excess < 1e-5);
    },
  );
});

it("errors have no interval without a scale, and no upper end once one passes it", async () => {
  const maeAt = async (scale) =>
    (await resultsOf({ label: "price", scale }, SETUPS.regression[1], [{ metric: "mae" }]))[0];
  const estimate = expect.closeTo(studies.regression[0].estimate, 7);
  expect(await maeAt(undefined)).toMatchObject({ estimate, lower: null, upper: null });
  expect(await maeAt(10)).toMatchObject({ estimate, lower: expect.any(Number), upper: null });
});
