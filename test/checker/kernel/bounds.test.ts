import { describe, expect, it } from "vitest";
import { growth, holdoutHolds, realGap, storedGap } from "../../../checker/kernel/bounds.js";
import { analysisOf, claiming, expectRejected, expectValid, network, toNumber } from "./harness.js";
import oracle from "./oracle.json" with { type: "json" };

function sinesAfterRelu(s) {
  const hidden = s.call("std:relu", [s.parameter([3], { range: "[-12, 12]" })]);
  s.add("sin", [hidden], { k: "4" });
}

function boostedTrees(s) {
  const fields = { numeric: 3, categories: [5, 3], trees: 4, splits: 30 };
  const leaves = s.route([s.input([5]), s.input([5], { type: "bool" })], fields);
  const scores = s.add("gather", [s.parameter([34]), leaves], { axis: 0, is: { shape: [4] } });
  s.add("sum", [scores], { axes: [0], is: { shape: [1] } });
}

const halfSpaces = network("relu", [10, 1]);
const lessOne = (count) => `${BigInt(count) - 1n}`;

describe.each([
  ["wide sigmoid", network("sigmoid", [1e12, 1e12, 1]), [1], "vc"],
  ["wide relu in one stage", network("relu", [1e12, 1e12, 1]), [2], "vc"],
  ["half-spaces", halfSpaces, [1], "vc"],
  ["sines after a relu", sinesAfterRelu, [1, 2], "pseudo"],
  ["boosted trees", boostedTrees, [1, 2], "vc"],
])("%s, against mpmath", (name, write, stages, kind) => {
  const { bits, K, N, stored, at } = oracle.classes[name];
  const stating = (bound, real, least) =>
    claiming(write, { bits, dimension: { kind, bound, stages }, samples: { real, stages, stored: least } });

  it("passes with the least K and N, and fails with one less", async () => {
    await expectValid(stating(K, N, stored));
    await expectRejected(stating(lessOne(K), N, stored), "claims.dimension.bound", `K = ${lessOne(K)}`);
    await expectRejected(stating(K, lessOne(N), stored), "claims.samples.real", `gap at ${lessOne(N)} examples`);
    await expectRejected(stating(K, N, lessOne(stored)), "claims.samples.stored", `gap at ${lessOne(stored)} examples`);
  });

  it("bounds H and both gaps from above, and closely", () => {
    const analysis = analysisOf(write);
    for (const [count, exact] of Object.entries(at)) {
      const m = BigInt(count);
      const ours = [growth(analysis, m, stages), realGap(analysis, m, stages, "0.05"), storedGap(analysis, m, "0.05")];
      ours.forEach(({ numerator, denominator }, index) => {
        const [bound, truth] = [numerator << BigInt(oracle.scale), BigInt(exact[index]) * denominator];
        expect(bound).toBeGreaterThan(truth);
        expect(bound - truth).toBeLessThan(truth >> 64n);
      });
    }
  });
});

it("decides witnesses of more than 60 digits", () => {
  expect(oracle.classes["wide sigmoid"].K.length).toBeGreaterThan(60);
});

it("gives each choice of stages its own H, in any order of asking", () => {
  const analysis = analysisOf(network("relu", [4, 3, 1]));
  const values = [[1, 2], [2], [1, 2]].map((stages) => toNumber(growth(analysis, 1000n, stages)));
  const warren = (W, beta, M) => 1 + W * Math.log2((2 * Math.E * beta * M) / W);
  expect(values[0]).toBeCloseTo(warren(15, 1, 3000) + warren(19, 2, 1000), 9);
  expect(values[1]).toBeCloseTo(warren(19, 2, 1000 * 2 ** 3 * 4), 9);
  expect(values[2]).toBe(values[0]);
});

describe("classes of known dimension", () => {
  function leastK(write, stages) {
    const analysis = analysisOf(write);
    for (let K = 0; ; K++) if (toNumber(growth(analysis, BigInt(K + 1), stages)) < K + 1) return K;
  }

  it.each([1, 2, 10])("half-spaces of %i dimensions shatter one point more than that", (d) => {
    expect(leastK(network("relu", [d, 1]), [1])).toBeGreaterThanOrEqual(d + 1);
  });

  it("intervals shatter 2 points", () => {
    const interval = (s) => {
      const x = s.input();
      s.add("min", [s.add("subtract", [x, s.parameter()]), s.add("subtract", [s.parameter(), x])]);
    };
    expect(leastK(interval, [1, 2])).toBeGreaterThanOrEqual(2);
  });

  // The largest d with C(d, ⌊d/2⌋) ≤ 2p, for p features.
  it.each([
    [1, 2],
    [3, 4],
    [10, 6],
  ])("stumps on %i features shatter %i points", (p, d) => {
    const stump = (s) => s.add("gather", [s.parameter([2], { type: "bool" }), s.route([s.input([p])])], fields);
    const fields = { axis: 0, is: { shape: [1] } };
    expect(leastK(stump, [1])).toBeGreaterThanOrEqual(d);
  });

  it("a table of n bits shatters exactly n points", () => {
    const fields = { axis: 0, is: { shape: [] } };
    const table = (s) => s.add("gather", [s.parameter([9], { type: "bool" }), s.input([], { type: "int8" })], fields);
    expect(leastK(table, [])).toBe(9);
  });

  it("a single function shatters nothing", () => {
    expect(leastK((s) => s.input(), [])).toBe(0);
  });
});

describe("a held-out set", () => {
  const holding = (samples, loss, bound) => claiming(halfSpaces, { holdout: { samples, loss, bound } });

  it.each(oracle.holdout)("of %s with loss %s proves %s, and no less", async (samples, loss, least, less) => {
    await expectValid(holding(samples, loss, least));
    const message = `loss of ${loss} on ${samples} examples doesn't prove the bound ${less}`;
    await expectRejected(holding(samples, loss, less), "claims.holdout", message);
  });

  it.each([
    ["1", "1", true],
    ["0.5", "1", true],
    ["0.5", "1.1", false],
    ["1.1", "1", false],
    ["0.9", "0.1", false],
    ["0.5", "0.5", false],
    ["0", "0", false],
  ])("with loss %s and bound %s gives %s", (loss, bound, holds) => {
    expect(holdoutHolds(analysisOf(halfSpaces), 1000n, loss, bound, "0.05")).toBe(holds);
  });

  it("pays for trees whose sizes came from the data", () => {
    const [samples, loss, least] = oracle.holdout[0];
    expect(holdoutHolds(analysisOf(boostedTrees), BigInt(samples), loss, least, "0.05")).toBe(false);
  });
});
