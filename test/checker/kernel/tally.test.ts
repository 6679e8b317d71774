/** The letters of each stage, worked by hand from docs/reference/theory.md, section 3. */

import { describe, expect, it } from "vitest";
import { growth } from "../../../checker/kernel/bounds.js";
import { analysisOf, network, stagesOf, toNumber } from "./harness.js";

const polynomial = { a: 0, q: 0, g: 0, alpha: 1 };

describe("stages", () => {
  const relu = network("relu", [4, 3, 2, 5]);

  it("count the parameters upstream of their own and earlier tests", () => {
    expect(stagesOf(relu, [1, 2, 3])).toEqual([
      { ...polynomial, s: 3, t: 0, W: 15, beta: 1 },
      { ...polynomial, s: 2, t: 0, W: 23, beta: 2 },
      { ...polynomial, s: 5, t: 0, W: 38, beta: 3 },
    ]);
  });

  it("pay for the ways through their lower levels", () => {
    expect(stagesOf(relu, [3])).toEqual([{ ...polynomial, s: 10, t: 5, W: 38, beta: 3 }]);
    expect(stagesOf(relu, [1, 3])[1]).toEqual({ ...polynomial, s: 7, t: 2, W: 38, beta: 3 });
  });

  it("keep earlier equations' degrees, and forget earlier tests'", () => {
    const after = (first) => (s) => {
      const bit = s.add("step", [first(s, s.add("power", [s.parameter([2], { range: "[0, 1]" })], { exponent: 9 }))]);
      s.add("multiply", [bit, s.parameter()]);
    };
    const high = after((_s, u) => u);
    expect(stagesOf(high).map(({ beta }) => beta)).toEqual([9, 1]);
    expect(stagesOf(high, [2])[0].beta).toBe(9);
    const sine = after((s, u) => s.add("sin", [u], { k: "1" }));
    expect(stagesOf(sine)[1]).toEqual({ s: 2, t: 0, W: 3, a: 2, q: 4, g: 4, alpha: 3, beta: 9 });
  });

  it("add up the steps of one level, and take the highest degrees", () => {
    const write = (s) => {
      const w = s.parameter([2], { range: "[1, 2]" });
      const parts = [s.add("log", [w]), s.add("cos", [w], { k: "4" }), s.add("rsqrt", [w])];
      s.add(
        "concatenate",
        parts.map((part) => s.add("step", [part])),
        { axis: 0, is: { shape: [6] } },
      );
    };
    expect(stagesOf(write)).toEqual([{ s: 6, t: 0, W: 2, a: 6, q: 6, g: 8, alpha: 3, beta: 5 }]);
  });

  it.each([0, 1])("count a shared parameter once, from the lowest test that reads it (order %i)", (order) => {
    const write = (s) => {
      const w = s.parameter([2]);
      const deep = s.add("step", [s.parameter([2])]);
      const branches = [() => s.add("step", [w]), () => s.add("abs", [s.add("add", [w, deep])])];
      s.add(
        "add",
        (order ? branches.toReversed() : branches).map((branch) => branch()),
      );
    };
    expect(stagesOf(write).map(({ s, W }) => [s, W])).toEqual([
      [4, 4],
      [2, 4],
      [2, 4],
    ]);
  });
});

describe("what is not counted", () => {
  it("a step that is not upstream of the loss, though it is stored", () => {
    const write = (s) => {
      s.add("abs", [s.add("abs", [s.parameter([7])])]);
      s.parameter([3], { type: "bool" });
      s.parameter();
    };
    expect(stagesOf(write)).toEqual([{ ...polynomial, s: 1, t: 0, W: 1, beta: 1 }]);
    expect(analysisOf(write)).toMatchObject({ parameters: 11n, bits: 259n });
  });

  it("whatever feeds only a reparameterised step", () => {
    const write = (s) => {
      const total = s.add("sum", [s.add("exp", [s.add("abs", [s.parameter([2, 9])])])], {
        axes: [1],
        is: { shape: [2, 1] },
      });
      s.add("reparameterise", [total]);
    };
    expect(stagesOf(write)).toEqual([{ ...polynomial, s: 2, t: 0, W: 2, beta: 1 }]);
    expect(analysisOf(write).parameters).toBe(18n);
  });

  it("a parameter that no test reads", () => {
    expect(stagesOf((s) => s.add("power", [s.add("exp", [s.parameter()])], { exponent: 0 }))).toEqual([]);
  });
});

it("discrete parameters cost lg n bits each, whatever their range", () => {
  const write = (s) => {
    const parts = [{ type: "choice:3" }, { type: "choice:3" }, { type: "uint8", range: "[0, 1]" }];
    s.add(
      "concatenate",
      parts.map((fields) => s.parameter([2], fields)),
      { axis: 0, is: { shape: [6] } },
    );
  };
  expect(toNumber(growth(analysisOf(write), 5n, []))).toBeCloseTo(4 * Math.log2(3) + 16, 12);
});
