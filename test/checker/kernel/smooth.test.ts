import { describe, expect, it } from "vitest";
import { accepts, analysisOf, factsOf, HERE, rejects, stagesOf, twins } from "./harness.js";

/** Of degree 4, with shape [3] and within [1, 16]. */
const quartic = (s) => s.add("power", [s.parameter([3], { range: "[1, 2]" })], { exponent: 4 });
const on = (op, fields) => (s, range) => s.add(op, [s.input([1], { range })], { ...HERE, ...fields });

describe("smooth steps", () => {
  it.each([
    ["reciprocal", {}, "R_alg", "[0.0625, 1]", 1, { q: 0, g: 3, alpha: 1, beta: 5 }],
    ["rsqrt", {}, "R_alg", "[0.25, 1]", 1, { q: 0, g: 3, alpha: 1, beta: 6 }],
    ["exp", {}, "R_exp", "(2.718281828459045, 8886110.520507874)", 1, { q: 3, g: 0, alpha: 1, beta: 4 }],
    ["log", {}, "R_exp", "[0, 2.7725887222397816)", 1, { q: 3, g: 3, alpha: 1, beta: 4 }],
    ["sin", { k: "6" }, "R_an", "[-1, 1]", 7, { q: 6, g: 6, alpha: 3, beta: 7 }],
    ["cos", { k: "6" }, "R_an", "[-1, 1]", 7, { q: 6, g: 6, alpha: 3, beta: 7 }],
  ])("%s is lifted", (op, fields, structure, range, degree, letters) => {
    const write = (s) => s.add(op, [quartic(s)], fields);
    expect(factsOf(write)).toMatchObject({ shape: [3], structure, range, degree, level: 0, finite: false });
    expect(stagesOf(write)).toEqual([{ s: 3, t: 0, W: 3, a: 3, ...letters }]);
  });

  it.each(["reciprocal", "rsqrt", "log"])("%s needs a positive argument", (op) =>
    twins(on(op), "(0, 1]", "[0, 1]", `op ${op}: the argument must be positive, and its range is [0, 1]`),
  );

  it("positivity is needed of a finite argument too", () =>
    twins((s, value) => s.add("reciprocal", [s.constant(value)], HERE), "2", "0", "must be positive"));

  it.each([
    ["sin", "[-6.000000000000001, 6]"],
    ["cos", "[-6, 6.000000000000001]"],
    ["sin", "(-inf, inf)"],
  ])("%s rejects %s for k = 2", (op, range) => twins(on(op, { k: "2" }), "[-6, 6]", range, "bounded by 3k = 6"));

  it.each([undefined, "0"])("sin rejects k = %s", (bad) =>
    twins((s, k) => on("sin", { k })(s, "[0, 0]"), "1", bad, "must name a k ≥ 1"),
  );

  it("degree 0 costs nothing, and still adds to the structure", () => {
    const write = (s) => s.add("add", [s.add("exp", [s.input()]), s.parameter()]);
    expect(factsOf((s) => s.add("exp", [s.input()]))).toMatchObject({ degree: 0, structure: "R_exp" });
    expect(stagesOf(write)).toMatchObject([{ a: 0, q: 0 }]);
  });

  it.each(["exp", "sin"])("%s of a finite step is semi-algebraic", (op) => {
    const write = (s) => s.add(op, [s.input([1], { type: "int64" })]);
    expect(factsOf(write)).toMatchObject({ finite: true, structure: "R_alg", degree: 0 });
  });

  it.each([
    [["exp", "sin"], "R_an,exp"],
    [["std:erf"], "R_Pfaff"],
    [["std:erf", "sin"], "P(R_an)"],
  ])("%j lie in %s", (ops, structure) => {
    const write = (s) => {
      const x = s.input([1], { range: "[0, 1]" });
      const parts = ops.map((op) =>
        op.startsWith("std:") ? s.call(op, [x]) : s.add(op, [x], op === "sin" ? { k: "1" } : {}),
      );
      s.add("concatenate", parts, { axis: 0, is: { shape: [ops.length] } });
    };
    expect(analysisOf(write).structure).toBe(structure);
  });
});

describe("Pfaffian chains", () => {
  const c = { name: "c", low: "1/2", high: "0.75" };
  const tanh = { name: "f", form: "trapped", a: [["1"]], p: ["1", "0", "-1"], between: ["-1", "1"], initial: "0" };
  const growth = { name: "f", form: "linear", a: [], b: [["1"]], initial: "1" };
  const bump = { name: "f", form: "reciprocal", a: [["1"], ["1", "u", "u"]] };
  const chain = (s, fields) => {
    const u = s.parameter([2], { range: "[-1, 2]" });
    return s.add("chain", [u], { ...HERE, reals: [c], links: [tanh], result: [["1", "f"]], ...fields });
  };
  const first = { ...tanh, name: "g" };

  it.each([
    ["tanh", [tanh], "(-1, 1)", 2],
    ["a trapped link with a factor", [{ ...tanh, a: [["1", "u", "c", "u"]], initial: "c" }], "(-1, 1)", 4],
    ["a logistic link", [{ ...tanh, p: ["0", "1/2", "-1"], between: ["0", "1/2"], initial: "0.25" }], "(0, 0.5)", 2],
    ["exp", [growth], "(0, inf)", 1],
    ["a multiple of exp", [{ ...growth, initial: "c", b: [["1", "u"], ["1"]] }], "(0, inf)", 2],
    ["zero", [{ ...growth, initial: "0" }], "(-inf, inf)", 1],
    ["a driven link", [{ ...growth, a: [["1", "u", "u", "u"]] }], "(-inf, inf)", 3],
    ["an integral", [{ ...growth, a: [["1"]], b: [] }], "(-inf, inf)", 1],
    ["1/(1 + u²)", [bump], "(0, 1]", 3],
    ["a constant's reciprocal", [{ ...bump, a: [["1", "c"]] }], "(1.3333333333333333, 2]", 2],
    ["1/(1 + tanh²)", [first, { ...bump, a: [["1"], ["1", "g", "g"]] }], "(0.5, 1]", 5],
    [
      "the reciprocal of a constant link",
      [
        { ...growth, name: "g", b: [] },
        { ...bump, a: [["1", "g"]] },
      ],
      "(0, inf)",
      2,
    ],
  ])("%s", (_name, links, range, alpha) => {
    const write = (s) => chain(s, { links });
    expect(factsOf(write)).toMatchObject({ range, degree: 1, structure: "R_Pfaff" });
    expect(stagesOf(write)).toEqual([{ s: 2, t: 0, W: 2, a: 2, q: 2 * links.length, g: 0, alpha, beta: 1 }]);
  });

  it.each([
    [[], "[0, 0]", 1],
    [[["2", "u", "c", "u"], ["-1"]], "[-1, 5]", 2],
    [[["0", "f", "f", "u"]], "[0, 0]", 3],
  ])("the result %j has the range %s and degree %i", (result, range, degree) => {
    expect(factsOf((s) => chain(s, { result }))).toMatchObject({ range, degree });
  });

  it.each([
    ["tan", { links: [{ ...tanh, p: ["1", "0", "1"] }] }, "-1 is not a root of p"],
    ["one false root", { links: [{ ...tanh, between: ["-1", "2"] }] }, "2 is not a root of p"],
    ["roots out of order", { links: [{ ...tanh, between: ["1", "-1"] }] }, "strictly between"],
    ["a start on the lower root", { links: [{ ...tanh, initial: "-1" }] }, "strictly between"],
    ["a start on the upper root", { links: [{ ...tanh, initial: "1" }] }, "strictly between"],
    ["a start that may be outside", { reals: [{ ...c, high: "1" }], links: [{ ...tanh, initial: "c" }] }, "strictly"],
    ["an empty p", { links: [{ ...tanh, p: [] }] }, "p must have a coefficient"],
    [
      "a link in its own a",
      { links: [{ ...growth, a: [["1", "f", "f"]] }] },
      '"f" is not u, a real or an earlier link',
    ],
    ["a link in its own b", { links: [{ ...growth, b: [["1", "f"]] }] }, '"f" is not u'],
    ["a later link", { links: [{ ...tanh, a: [["1", "g"]] }, first] }, '"g" is not u'],
    ["an unknown factor in the result", { result: [["1", "h"]] }, '"h" is not u'],
    [
      "a pole outside the premise's range",
      { links: [{ ...bump, a: [["5"], ["1", "u"]] }] },
      "link's a must be positive",
    ],
    ["no link", { links: [], result: [] }, "must have a link"],
    ["a link named u", { links: [{ ...tanh, name: "u" }] }, '"u" is used twice'],
    ["a link named as a real", { links: [{ ...tanh, name: "c" }] }, '"c" is used twice'],
    ["an empty enclosure", { reals: [{ ...c, low: "1" }] }, "low above high"],
    ["a real named as a number", { reals: [{ ...c, name: "2" }] }, "is a number"],
    ["a start at u", { links: [{ ...tanh, initial: "u" }] }, "neither a rational nor a real"],
  ])("rejects %s", (_name, bad, message) => twins(chain, {}, bad, message));

  const starting = (initial) => (s) => chain(s, { links: [{ ...growth, initial }] });

  it.each(["-120", "10/130", "0.125", "1e10", "1.5e-10"])("may start at %s", (initial) => accepts(starting(initial)));

  it.each(["1/0", "1/-2", "0x1", "x1", "01", "1e", ""])("may not start at %j", (initial) =>
    rejects(starting(initial), "it", "neither a rational nor a real"),
  );

  it("doesn't take a real that may be 0 for positive", () => {
    const write = (s) => chain(s, { reals: [{ ...c, low: "0" }], links: [{ ...growth, initial: "c" }] });
    expect(factsOf(write).range).toBe("(-inf, inf)");
  });
});
