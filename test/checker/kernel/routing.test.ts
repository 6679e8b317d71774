import { describe, expect, it } from "vitest";
import { growth, storedGap } from "../../../checker/kernel/bounds.js";
import {
  analysisOf,
  claiming,
  expectRejected,
  expectValid,
  factsOf,
  HERE,
  stagesOf,
  toNumber,
  twins,
} from "./harness.js";

const route = (s, fields) => s.route([s.input([4])], { ...HERE, ...fields });

describe("tree routing", () => {
  it("numbers the leaves of all the trees, and is a level even at degree 0", () => {
    const facts = factsOf((s) => route(s, { trees: 3, depth: 2 }));
    expect(facts).toMatchObject({ shape: [3], range: "[0, 11]", finite: true, degree: 0, level: 1 });
  });

  it.each([
    [{ trees: 3, depth: 2 }, 9, 9 * (2 + 32)],
    [{ trees: 3, splits: 5, threshold: "float64" }, 5, 13 + 5 * (2 + 64)],
    [{ splits: 0 }, 0, 1],
    [{ numeric: 0, categories: [2, 7, 1, 3] }, 1, 2 + 32 + 7],
    [{ scaler: { size: 8, type: "float16" } }, 9, 34 + 8 * 16],
  ])("with %j stores %i parameters in %i bits", (fields, parameters, bits) => {
    expect(analysisOf((s) => route(s, fields))).toMatchObject({ parameters: BigInt(parameters), bits: BigInt(bits) });
  });

  it.each([
    [{ trees: 0, is: { shape: [1] } }, "trees must be at least 1"],
    [{ depth: 0 }, "depth must be at least 1"],
    [{ splits: -1 }, "splits must be at least 0"],
    [{ depth: undefined }, "exactly one of depth and splits"],
    [{ depth: 1, splits: 1 }, "exactly one of depth and splits"],
    [{ numeric: -1, categories: [2, 2, 2, 2, 2] }, "numeric must be at least 0"],
    [{ numeric: 3, categories: [0] }, "categories must be at least 1"],
    [{ numeric: 3 }, "it reads one vector [3], and not [4]"],
    [{ threshold: "bool" }, "the threshold's type must be real"],
    [{ scaler: { size: 0, type: "float32" } }, "a scaler's size must be at least 1"],
    [{ name: "x0" }, 'the name "x0" is used twice'],
  ])("rejects %j", (bad, message) => twins(route, {}, bad, message));

  it("needs features of degree 0", () =>
    twins((s, leaf) => s.route([s[leaf]([4])], HERE), "input", "parameter", "must have degree 0"));

  it.each([
    [{ type: "float32" }, "the mask must take finitely many values"],
    [{ shape: [1] }, "it reads one vector [4], and not [1]"],
  ])("rejects the mask %j", (bad, message) => {
    const write = (s, fields) => s.route([s.input([4]), s.input([4], { type: "bool", ...fields })], HERE);
    return twins(write, {}, bad, message);
  });

  it("counts in H only if it is upstream of the loss, and is always stored", () => {
    const analysis = analysisOf((s) => {
      route(s, { splits: 3 });
      s.input();
    });
    expect(toNumber(growth(analysis, 100n, []))).toBe(0);
    expect(analysis.parameters).toBe(3n);
  });

  it.each([
    [{ depth: 1 }, Math.log2(2 * 101 + 2 ** 3 + 2 ** 5)],
    [{ splits: 1 }, Math.log2(2 * 101 + 2 * 2 ** 5) + 3],
  ])("with %j counts categories as given, or at the most if they came from the data", (size, bits) => {
    const analysis = analysisOf((s) => route(s, { numeric: 2, categories: [5, 3], ...size }));
    expect(toNumber(growth(analysis, 100n, [1]))).toBeCloseTo(bits, 12);
  });

  it("divides δ once for each routing whose size came from the data", () => {
    const analysis = analysisOf((s) => {
      for (const size of [{ splits: 1 }, { splits: 2, trees: 2 }, { depth: 2 }]) s.route([s.input([4])], size);
    });
    const delta = 0.05 / (2 * 3 * 1 * 2) / (3 * 4 * 2 * 3);
    const gap = Math.sqrt((Number(analysis.bits) * Math.LN2 + Math.log(2 / delta)) / 2000);
    expect(toNumber(storedGap(analysis, 1000n, "0.05"))).toBeCloseTo(gap, 12);
  });
});

describe("a level with a routing", () => {
  // Tests on level 1; a routing and a test on level 2; the last test on level 3.
  function write(s) {
    const bit = s.add("step", [s.parameter()]);
    s.add("add", [s.route([bit]), s.add("abs", [s.add("multiply", [bit, s.parameter()])])]);
  }
  const staged = (stages) => claiming(write, { dimension: { kind: "vc", bound: "1000", stages } });

  it("still pays for its ordinary tests", () => {
    expect(stagesOf(write).map(({ s, W }) => [s, W])).toEqual([
      [1, 1],
      [1, 2],
      [1, 2],
    ]);
  });

  it.each([[[2, 3]], [[1, 3]], [[3]]])("is a stage of its own, unlike in %j", async (stages) => {
    await expectValid(staged([1, 2, 3]));
    await expectRejected(staged(stages), "claims.dimension.bound", "a stage of its own");
  });
});
