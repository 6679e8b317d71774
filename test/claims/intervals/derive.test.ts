import { describe, expect, it } from "vitest";
import { verify } from "../../../checker/index.js";
import { leavesNeeded } from "../../../checker/kernel/index.js";
import { STUDIES } from "../../../scripts/vectors/planned.js";
import { signed } from "../../../scripts/vectors/sample.js";
import { deriveResults } from "../../../src/claims/intervals/index.js";
import oracle from "./oracle.json";

describe.each(Object.entries(oracle))("the study %s", (name, expected) => {
  it("has scikit-learn's estimates, and intervals just outside those worked out with SciPy", async () => {
    const { test } = await verify(signed(STUDIES[name]()), { noSignature: true, allow: ["all"] });
    expect(test.results).toHaveLength(expected.length);
    for (const [index, { estimate, lower, upper }] of expected.entries()) {
      const result = test.results[index];
      expect(result.estimate, `estimate ${index}`).toBeCloseTo(estimate, 9);
      expect([result.lower === null, result.upper === null]).toEqual([lower === null, upper === null]);
      for (const outward of [lower - result.lower, result.upper - upper]) {
        expect(outward, `ends ${index}`).toBeGreaterThan(-1e-12);
        expect(outward, `ends ${index}`).toBeLessThan(3e-6);
      }
    }
  });
});

function endsOf(metric, counts, plan = {}, delta = "0.05") {
  const setting = { plan, delta, test: { tries: "1", groupings: [] } };
  const leaves = leavesNeeded([metric], setting).map((leaf) => ({ ...leaf, copies: counts.count, ...counts }));
  const [{ interval }] = deriveResults([metric], setting, leaves);
  return [interval.lower.bound, interval.upper.bound];
}

describe("a derivation", () => {
  const accuracy = { metric: "accuracy" };

  it.each([
    // With no ones, the upper end is 1 − 0.025^(1/n).
    ["0", "10", ["0", "0.3084972"]],
    ["10", "10", ["0.6915028", "1"]],
    ["0", "1000000000", ["0", "0.00000000368888"]],
    ["0", "0", ["0", "1"]],
  ])("of %s in %s is in plain decimals", (ones, count, ends) =>
    expect(endsOf(accuracy, { ones, count })).toEqual(ends),
  );

  it("keeps an RMSE that is small beside its scale", () => {
    const counts = { count: "1000000000", mean: "0.000001", variance: "0", uncapped: { measured: "1", over: "0" } };
    const [lower, upper] = endsOf({ metric: "rmse" }, counts, { scale: "1000" }).map(Number);
    // With no variance, the mean's upper end is μ + (1 − μ)·(1 − 0.025^(1/n)).
    expect(upper).toBeCloseTo(1000 * Math.sqrt(1e-6 + Math.log(40) / 1e9), 4);
    // The lower end rests on the variance of 10⁻¹² that rounding could hide, as in Bernstein's inequality.
    expect(lower).toBeCloseTo(1000 * Math.sqrt(1e-6 - Math.sqrt((2e-12 * Math.log(40)) / 1e9)), 5);
  });

  it("takes a δ far below any double's square", () => {
    const [, upper] = endsOf(accuracy, { ones: "0", count: "1000" }, {}, "2e-320");
    expect(Number(upper)).toBeCloseTo(1 - 10 ** -0.32, 6);
  });

  it("needs its leaves", () => {
    expect(() =>
      deriveResults([accuracy], { plan: {}, delta: "0.05", test: { tries: "1", groupings: [] } }, []),
    ).toThrow(/No rate leaf/);
  });
});
