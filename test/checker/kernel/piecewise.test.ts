import { describe, expect, it } from "vitest";
import { accepts, factsOf, HERE, stagesOf, twins } from "./harness.js";

/** Of degree 3, with shape [2, 4] and within [-8, 27). */
const cubic = (s) => s.add("power", [s.parameter([2, 4], { range: "[-2, 3)" })], { exponent: 3 });
const one = (s) => s.constant("1");

describe("piecewise steps", () => {
  it.each([
    ["step", [], {}, [2, 4], "[0, 1]", 0, 8],
    ["max", [one], {}, [2, 4], "[1, 27)", 3, 8],
    ["min", [one], {}, [2, 4], "[-8, 1]", 3, 8],
    ["max", [(s) => s.input([5, 1, 1])], {}, [5, 2, 4], "[-8, inf)", 3, 40],
    ["abs", [], {}, [2, 4], "[0, 27)", 3, 8],
    ["positive", [], {}, [2, 4], "(0, 27)", 3, 8],
    ["reduce-max", [], { axis: 1 }, [2, 1], "[-8, 27)", 3, 12],
    ["argmax", [], { axis: 1 }, [2, 1], "[0, 3]", 0, 12],
    ["ranks", [], { axis: 0 }, [2, 4], "[0, 1]", 0, 4],
    ["floor", [], { low: "-8", high: "27" }, [2, 4], "[-8, 27]", 0, 8 * 35],
    ["floor", [], { low: "-10", high: "30" }, [2, 4], "[-8, 27]", 0, 8 * 40],
  ])("%s pays for its tests (%#)", (op, others, fields, shape, range, degree, tests) => {
    const write = (s) => s.add(op, [cubic(s), ...others.map((other) => other(s))], { ...fields, is: { shape } });
    expect(factsOf(write)).toMatchObject({ range, degree, finite: degree === 0, level: 1, structure: "R_alg" });
    expect(stagesOf(write)[0]).toMatchObject({ s: tests, W: 8, beta: 3 });
  });

  it.each([
    ["[2, 3]", "[2, 3]"],
    ["[-2, 0]", "[1, 1]"],
    ["[-2, 0.5]", "(0, 1]"],
    ["[0, 3]", "(0, 3]"],
  ])("positive takes %s to %s", (range, expected) => {
    expect(factsOf((s) => s.add("positive", [s.input([1], { range })])).range).toBe(expected);
  });

  it("degree 0 is free", () => {
    const write = (s) => s.add("abs", [s.input()]);
    expect(factsOf(write)).toMatchObject({ degree: 0, level: 0, finite: false });
    expect(stagesOf(write)).toEqual([]);
  });

  it("a step with no test to make is no level", () => {
    expect(factsOf((s) => s.add("reduce-max", [s.parameter([3, 1])], { axis: 1 })).level).toBe(0);
  });

  const select = (s, type) =>
    s.add("select", [s.input([3, 1, 1], { type }), cubic(s), s.constant("30")], { ...HERE, is: { shape: [3, 2, 4] } });

  it("select makes no test of its own", () => {
    expect(factsOf((s) => select(s, "int8"))).toMatchObject({ range: "[-8, 30]", degree: 3, level: 0 });
  });

  it("select needs a finite selector", () => twins(select, "bool", "float32", "the selector must take finitely many"));

  it.each(["reduce-max", "argmax", "ranks"])("%s needs an axis", (op) =>
    twins((s, axis) => s.add(op, [s.input([1])], { ...HERE, axis }), 0, 1, "has no axis 1"),
  );
});

describe("floor", () => {
  const floor = (s, { range = "[-1.5, 2.5]", ...bounds }) =>
    s.add("floor", [s.input([1], { range })], { ...HERE, ...bounds });
  const bounds = { low: "-2", high: "2" };

  it.each([
    [{ low: "-2" }, "must name low and high"],
    [{ high: "2" }, "must name low and high"],
    [{ ...bounds, low: "-1" }, "must be bounded by -1 and 2, and their range is [-2, 2]"],
    [{ ...bounds, high: "1" }, "must be bounded"],
    [{ ...bounds, range: "[0, inf)" }, "their range is [0, inf)"],
    [{ ...bounds, range: "(-inf, 0]" }, "their range is (-inf, 0]"],
  ])("rejects %j, even at degree 0", (bad, message) => twins(floor, bounds, bad, message));

  it("needs no bounds on a finite argument", () =>
    accepts((s) => s.add("floor", [s.add("frozen", [], { name: "f", shape: [], range: "(-inf, inf)" })])));
});
