import { describe, expect, it } from "vitest";
import { decodeStatement } from "../../../checker/format/statement.js";
import { halfPlanes } from "../../../scripts/vectors/sample.js";
import { step } from "../../support/assembler.js";
import { analysisOf, factsOf, HERE, rejects, stagesOf, twins } from "./harness.js";

/** Σ uⁿ = 1/(1 − u). */
const GEOMETRIC = { centre: "0", first: 0, stride: 1, initial: "1", p: ["1"], q: ["1"], reach: "0.5", terms: 4 };
const EXP = { q: ["1", "1"], terms: 60 };
const HALF = "[-0.5, 0.5]";

const series = (s, fields, range = HALF) =>
  s.add("series", [s.input([1], { range })], { ...HERE, ...GEOMETRIC, ...fields });
const endsOf = (fields, range) =>
  factsOf((s) => series(s, fields, range))
    .range.slice(1, -1)
    .replaceAll("inf", "Infinity")
    .split(",")
    .map(Number);

describe("a series' range", () => {
  it("is its constant term, give or take the other terms and a geometric tail", () => {
    expect(factsOf((s) => series(s, {}))).toMatchObject({ range: "[0, 2]", structure: "R_an", degree: 0 });
    expect(endsOf({ terms: 1 })).toEqual([0, 2]);
    expect(endsOf({ first: 2, initial: "-3" })).toEqual([-1.5, 1.5]);
    expect(endsOf({ centre: "7/2", p: ["1"], q: ["-1"] }, "[3, 4]")).toEqual([0, 2]);
  });

  it.each([
    ["exp 10", { ...EXP, reach: "10" }, Math.exp(10)],
    ["sinh 3", { first: 1, stride: 2, q: ["2", "3", "1"], reach: "3", terms: 20 }, Math.sinh(3)],
    ["−ln(1 − 0.9)", { first: 1, p: ["0", "1"], q: ["1", "1"], reach: "0.9", terms: 400 }, Math.LN10],
    ["(1 − 0.5)⁻³", { p: ["3", "1"], q: ["1", "1"], terms: 80 }, 8],
    ["(1 + 100)³, which ends", { p: ["3", "-1"], q: ["1", "1"], reach: "100" }, 101 ** 3],
  ])("reaches %s, where all its terms are positive", (_, fields, value) => {
    expect(endsOf(fields)[1] / value).toBeCloseTo(1, 12);
  });

  it("holds the sum however early the tail starts", () => {
    for (const terms of [10, 11, 15, 20]) {
      expect(endsOf({ ...EXP, reach: "10", terms })[1]).toBeGreaterThan(Math.exp(10));
    }
  });

  it("is all the reals where the bound overflows", () => {
    expect(endsOf({ ...EXP, reach: "1000", terms: 2000 })).toEqual([-Infinity, Infinity]);
  });
});

describe("a series' side conditions", () => {
  it.each([
    [{ reach: "0.9999999999999999" }, { reach: "1" }, "strictly inside the radius"],
    [{ stride: 2, q: ["9"], reach: "2.9999999999999996" }, { stride: 2, q: ["9"], reach: "3" }, "strictly inside"],
    [{}, { reach: "0.49999999999999994" }, "must be within 0.49999999999999994 of 0"],
    [{}, { centre: "1e-30" }, "must be within"],
    [{}, { reach: "-1" }, "must be within"],
    [{ p: ["-3", "1"] }, { p: ["-4", "1"] }, "the radius is 0"],
    [{ q: ["-5", "2"], terms: 9 }, { q: ["-6", "2"], terms: 9 }, "Q is 0 at the index 3"],
    [{ q: ["-3", "1"], stride: 2 }, { q: ["-3", "1"], stride: 2, first: 1 }, "Q is 0 at the index 3"],
    [{ p: ["-2", "1"], q: ["-3", "1"] }, { p: ["-3", "1"], q: ["-3", "1"] }, "Q is 0 at the index 3"],
    [{ q: ["1000000000", "1"] }, { q: ["-1000000000", "1"] }, "no zero from the index 4 on"],
    [{ q: ["-3", "1"], first: 4 }, { q: ["-4", "1"] }, "no zero from the index 4 on"],
    // (n − 1000)² is positive at the start of the tail, and in the end.
    [{ q: ["1000000", "2000", "1"] }, { q: ["1000000", "-2000", "1"] }, "no zero from"],
    [{ ...EXP, reach: "10", terms: 10 }, { ...EXP, reach: "10", terms: 9 }, "fall geometrically from the index 9"],
    // The ratio is small at the start of the tail and in the end, and 50 at n = 100.
    [{ p: ["1", "1"], q: ["10000", "1", "1"] }, { p: ["1", "20000"], q: ["10000000", "1", "1"] }, "fall geometrically"],
    [{}, { p: [] }, "p must end with"],
    [{}, { q: ["1", "0"] }, "q must end with"],
    [{}, { initial: "0" }, "must not be 0"],
    [{}, { first: -1 }, "at least 0"],
    [{}, { stride: 0 }, "at least 0"],
    [{}, { terms: 0 }, "at least 0"],
  ])("accepts %j and rejects %j", (good, bad, message) => twins(series, good, bad, message));

  it.each([
    ["firstIndex", { first: 1024 }, { first: 1025 }],
    ["seriesStride", { stride: 16 }, { stride: 17 }],
    ["seriesTerms", { terms: 65_536 }, { terms: 65_537 }],
    ["ratioLength", { q: Array(16).fill("1") }, { q: Array(17).fill("1") }],
    ["work", {}, { terms: 2 ** 50 }],
  ])("has the limit %s", (name, good, bad) => twins(series, good, bad, name, "limit"));

  it("rejects an unbounded argument, and an open end at the radius", async () => {
    await rejects((s) => series(s, { ...EXP, reach: "1e+308" }, "[0, inf)"), "it", "must be within");
    await rejects((s) => series(s, { reach: "1" }, "(-1, 1)"), "it", "strictly inside");
  });

  it("needs convergence of a finite argument too, which adds nothing to the structure", async () => {
    const write = (s, value) => s.add("series", [s.constant(value)], { ...HERE, ...GEOMETRIC });
    await twins(write, "0.5", "2", "must be within");
    expect(factsOf((s) => write(s, "0.5"))).toMatchObject({ finite: true, structure: "R_alg" });
  });

  it("counts the coefficients of distinct series with the literals", () => {
    const many = (count) => (s) => {
      const x = s.input([1], { range: HALF });
      for (let n = 1; n <= count; n++) {
        for (const terms of [1, 2]) s.add("series", [x], { ...GEOMETRIC, initial: `${n}`, terms });
      }
    };
    expect([256, 257].map((count) => analysisOf(many(count)).excessCoefficients)).toEqual([0, 1028]);
  });
});

describe("a declared function", () => {
  const declared = (s, domain) =>
    s.add("analytic", [s.input([2, 1], { range: "(0, 1)" }), s.input([3], { range: "[2, 3]" })], {
      ...HERE,
      name: 'a "beta"',
      domain,
      is: { shape: [2, 3] },
    });
  const BOX = ["[0, 1]", "[2, 4]"];

  it("broadcasts, has no known range, and is a condition that names its box", () => {
    const write = (s) => declared(s, BOX);
    expect(factsOf(write)).toMatchObject({ shape: [2, 3], range: "(-inf, inf)", structure: "R_an", degree: 0 });
    expect(analysisOf(write).conditions.at(-1)).toEqual({
      kind: "analytic",
      at: "it",
      detail: 'the function "a \\"beta\\"" is analytic around [0, 1] × [2, 4]',
    });
  });

  it.each([
    [["[0, 1]"], "a range for each premise"],
    [["(0, 1]", "[2, 4]"], "closed and bounded"],
    [["[0, 1]", "[2, inf)"], "closed and bounded"],
    [["[0, 1]", "[2.5, 4]"], "argument 2 must lie in [2.5, 4]"],
  ])("rejects the domain %j", (bad, message) => twins(declared, BOX, bad, message));

  it("is a condition inside a definition too", () => {
    const body = [step("f", "analytic", ["u"], { name: "f", domain: [HALF] })];
    const write = (s) => s.add("call", [s.constant("0")], { ...HERE, definition: s.define("d", ["u"], body) });
    expect(analysisOf(write).conditions.at(-1)).toMatchObject({ kind: "analytic", at: "it/f" });
  });

  it("is no condition that version 1 knows", () => {
    const statement = halfPlanes();
    statement.predicate.claims.conditions = ["analytic"];
    expect(() => decodeStatement(statement)).toThrow("claims.conditions[0]");
  });
});

describe.each([
  ["series", GEOMETRIC],
  ["analytic", { name: "f", domain: [HALF] }],
])("the count after %s", (op, fields) => {
  const moved = (s) => s.add(op, [s.parameter([1], { range: HALF })], fields);

  it("has no number where a real parameter reaches the argument, even behind a test", () => {
    expect(factsOf(moved).degree).toBeNull();
    expect(analysisOf((s) => s.add("step", [moved(s)])).hasNumber).toBe(false);
  });

  it("is that of the rest where none does", () => {
    const write = (s) => s.add("multiply", [s.add(op, [s.input([1], { range: HALF })], fields), s.parameter()]);
    expect(stagesOf(write)).toEqual([{ s: 1, t: 0, W: 1, a: 0, q: 0, g: 0, alpha: 1, beta: 1 }]);
    expect(analysisOf(write).hasNumber).toBe(true);
  });

  it("has a number again once it is reparameterised", () => {
    expect(analysisOf((s) => s.add("reparameterise", [moved(s)]))).toMatchObject({
      hasNumber: true,
      structure: "R_an",
    });
  });
});
