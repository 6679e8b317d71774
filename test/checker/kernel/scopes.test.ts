/** References, definitions, fixed points and stated conclusions. */
import { describe, expect, it } from "vitest";
import closure from "../../../rules/closure.json" with { type: "json" };
import gates from "../../../rules/gates.json" with { type: "json" };
import { step } from "../../support/assembler.js";
import { accepts, analysisOf, claiming, expectRejected, factsOf, HERE, rejects, stagesOf, twins } from "./harness.js";

const negation = [step("out", "negate", ["u"])];

describe("steps", () => {
  it("stand under their op's rule", () =>
    twins(
      (s, rule) => s.add("exp", [s.input()], { ...HERE, rule }),
      "exponential",
      "polynomial",
      "the rule exponential",
    ));

  const arities = Object.values(closure).flatMap(({ steps }) => Object.entries(steps));

  it.each(arities)("%s takes %j premises", (op, [least, most]) => {
    for (const count of [least - 1, most === null ? -1 : most + 1].filter((wrong) => wrong >= 0)) {
      const write = (s) => s.add(op, Array(count).fill(s.input()));
      expect(() => analysisOf(write)).toThrow(`${op} doesn't take ${count} premises`);
    }
    expect(() => analysisOf((s) => s.add(op, Array(least).fill("nowhere"), { id: "?" }))).not.toThrow("doesn't take");
  });

  it("with too few premises are rejected in a signed certificate", () =>
    twins((s, count) => s.add("add", Array(count).fill(s.input()), HERE), 2, 1, "add doesn't take 1 premises"));

  it("have a known op and a well-formed id", () => {
    expect(() => analysisOf((s) => s.add("constructor", [], { rule: "leaf" }))).toThrow("no such op");
    for (const id of ["a:1", ":a", ""]) expect(() => analysisOf((s) => s.input([1], { id }))).toThrow("is not an id");
  });

  it("have unique ids", () =>
    twins((s, id) => s.add("negate", [s.input([1], { id })], HERE), "other", "it", 'the id "it" is used twice'));

  it("share no name between inputs and parameters", () => {
    const write = (s, name) => s.add("add", [s.input([1], { name: "a" }), s.parameter([1], { ...HERE, name })]);
    return twins(write, "b", "a", 'the name "a" is used twice');
  });

  it("are found by their path and labels", () => {
    const write = (s) => s.call("std:rms-norm", [s.input(), s.constant("0")], { id: "norm", label: "layer 3" });
    return rejects(write, "norm (layer 3)/scale", "rule root, op rsqrt: the argument must be positive");
  });
});

describe("conclusions", () => {
  // exp of a square: within [1, inf), not finite, in R_exp, and of degree 1.
  const exact = { shape: [2], range: "[1, inf)", finite: false, structure: "R_exp", degree: "1" };
  const stating = (s, is) => s.add("exp", [s.add("power", [s.parameter([2])], { exponent: 2 })], { ...HERE, is });

  it.each([
    { range: "(0, inf)" },
    { structure: "R_Pfaff" },
    { structure: "R_an,exp" },
    { degree: "2" },
    { degree: null },
  ])("may be weaker: %j", (weaker) => accepts((s) => stating(s, { ...exact, ...weaker })));

  it.each([
    [{ shape: [1, 2] }, "the stated shape is [1, 2], and replay gives [2]"],
    [{ shape: [] }, "the stated shape"],
    [{ range: "(1, inf)" }, "the stated range is (1, inf), and replay gives [1, inf)"],
    [{ range: "[1, 1e+300]" }, "the stated range"],
    [{ finite: true }, "stated to be finite"],
    [{ structure: "R_an" }, "the stated structure is R_an, and replay gives R_exp"],
    [{ degree: "0" }, "the stated degree is 0, and replay gives 1"],
  ])("may not be stronger: %j", (stronger, message) => twins(stating, exact, { ...exact, ...stronger }, message));

  it.each([[[]], [[exact, exact]]])("are one a result (%#)", (bad) => twins(stating, [exact], bad, "must state 1"));

  it("may be left off a leaf, but must hold if they are stated", () => {
    const bare = (s) => {
      s.derivation.push(step("x", "iota", [], { length: 1 }));
      s.parameter();
    };
    expect(analysisOf(bare).parameters).toBe(1n);
    expect(() => analysisOf((s) => s.parameter([1], { is: { degree: "0" } }))).toThrow("the stated degree is 0");
  });

  it("stand on every other top-level step, and on none in a definition", () => {
    const bare = (s) => void s.derivation.push(step("y", "negate", [s.input()]));
    expect(() => analysisOf(bare)).toThrow("must state 1 conclusions");
    const inner = (s) => s.call(s.define("f", ["u"], [{ ...negation[0], conclusions: [] }]), [s.input()]);
    expect(() => analysisOf(inner)).toThrow("states no conclusions");
  });

  it("that are weak don't weaken later steps", () =>
    accepts((s) => s.add("log", [s.constant("2", { is: { range: "(-inf, inf)" } })], { is: { finite: true } })));
});

describe("definitions", () => {
  /** Twelve results: −u, and then u again and again. */
  function many(s, reference) {
    const definition = s.define("many", ["u"], negation, ["out", ...Array(11).fill("u")]);
    s.call(definition, [s.constant("2")], { id: "many", is: Array(12).fill({}) });
    s.add("abs", [s.constant("7")]);
    s.add("negate", [reference], HERE);
  }

  it.each([
    ["many", "[2, 2]"],
    ["many:1", "[-2, -2]"],
    ["many:11", "[-2, -2]"],
    ["s3", "[-7, -7]"],
  ])("may have several results: %s", (reference, range) => {
    expect(factsOf((s) => many(s, reference)).range).toBe(range);
  });

  it.each(["many:12", "s0:1"])("have no result %s", (bad) => twins(many, "many:11", bad, "no earlier result"));

  it.each(["many:0", "many:01", "many:1:1", " many"])("are not referred to as %j", (reference) => {
    expect(() => analysisOf((s) => many(s, reference))).toThrow("no earlier result");
  });

  it.each([0, 2])("take one premise for each formal, and not %i", (bad) => {
    const write = (s, count) => s.call(s.define("f", ["u"], negation), Array(count).fill(s.input()), HERE);
    return twins(write, 1, bad, `"f" takes 1 premises, and is given ${bad}`);
  });

  it.each([
    [
      "a repeated name",
      [
        ["f", ["u"], negation],
        ["f", ["u"], negation],
      ],
      "f",
      "definition: its name is used twice",
    ],
    ["a repeated formal", [["f", ["u", "u"], negation]], "f", 'the id "u" is used twice'],
    ["a step named as a formal", [["f", ["u"], [step("u", "negate", ["u"])]]], "f/u", 'the id "u" is used twice'],
    ["no result", [["f", ["u"], negation, []]], "f", "it must have a result"],
    ["an unknown result", [["f", ["u"], negation, ["s0"]]], "f", "no earlier result"],
    [
      "an unused one",
      [
        ["f", ["u"], negation],
        ["g", ["u"], negation],
      ],
      "g",
      "never used",
    ],
    ["an unknown standard gate", [["std:f", ["u"], negation]], "std:f", "no such standard gate"],
    ["a missing one", [], "s1", '"f" is no earlier definition'],
  ])("rejects %s", (_name, definitions, at, message) => {
    const write = (s) => {
      for (const definition of definitions) s.define(...definition);
      s.call("f", [s.input()]);
    };
    return rejects(write, at, message);
  });

  it("are counted once for each call", () => {
    const write = (s) => s.call("std:relu", [s.call("std:relu", [s.parameter([3])])]);
    expect(stagesOf(write).map(({ s }) => s)).toEqual([3, 3, 3]);
  });

  it.each(gates.map(({ definition }) => [definition.name, definition]))("%s replays", (name, { premises, results }) => {
    const write = (s) => {
      const given = premises.map(() => s.parameter([1], { range: "[1, 2]" }));
      s.call(name, given, { is: results.map(() => ({})) });
    };
    expect(factsOf(write).shape).toEqual([1]);
  });

  it.each([
    ["std:sigmoid", "(0, 1)", { a: 2, q: 1 }],
    ["std:tanh", "(-1, 1)", { a: 2, q: 1 }],
    ["std:softplus", "(0, inf)", { a: 2, q: 2 }],
    ["std:softmax", "(0, 1]", { a: 2, q: 1 }],
    ["std:erf", "(-inf, inf)", { a: 1, q: 2, alpha: 2 }],
    ["std:atan", "(-inf, inf)", { a: 1, q: 2, alpha: 3 }],
  ])("%s lies in %s", (name, range, letters) => {
    const write = (s) => s.call(name, [s.parameter()]);
    expect(factsOf(write).range).toBe(range);
    expect(stagesOf(write)).toMatchObject([letters]);
  });
});

describe("fixed points", () => {
  const body = [step("sum", "add", ["z", "v"]), step("out", "call", ["sum"], { definition: "std:tanh" })];
  function fixed(s, premise, { steps = body, results, ...fields } = {}) {
    s.include("std:tanh");
    const definition = s.define("F", ["z", "v"], steps, results);
    return s.add("fixed-point", [premise], { ...HERE, definition, shape: [1], ...fields });
  }

  it("have F's range and structure, read input and are not finite", () => {
    expect(factsOf((s) => fixed(s, s.constant("1")))).toEqual({
      shape: [1],
      range: "(-1, 1)",
      finite: false,
      readsInput: true,
      structure: "R_exp",
      degree: 0,
      level: 0,
    });
  });

  it("see z as unbounded, not finite and of degree 0", () => {
    const steps = [step("out", "call", ["z"], { definition: "std:tanh" })];
    const facts = factsOf((s) =>
      fixed(s, s.add("step", [s.add("sin", [s.parameter([1], { range: "[0, 1]" })], { k: "1" })]), { steps }),
    );
    expect(facts).toMatchObject({ range: "(-1, 1)", structure: "R_an,exp", degree: 0, level: 1 });
  });

  it("on premises of degree 0 leave a number", () => {
    const write = (s) => s.add("add", [fixed(s, s.input()), s.parameter()]);
    expect(analysisOf(write).hasNumber).toBe(true);
    expect(stagesOf(write)).toMatchObject([{ W: 1, a: 0 }]);
  });

  it.each([
    ["negate", null],
    ["exp", null],
    ["step", 0],
  ])("on a parameter give %s the degree %s, and no number", async (op, degree) => {
    const write = (s) => s.add(op, [fixed(s, s.parameter())]);
    expect(factsOf(write).degree).toBe(degree);
    expect(analysisOf(write).hasNumber).toBe(false);
    await accepts(write);
    const withNumber = claiming(write, { dimension: { kind: "vc", bound: "1000000", stages: [1] } });
    await expectRejected(withNumber, "claims.dimension.bound", "there is no number");
  });

  it("pass an unknown degree on from either premise", () => {
    expect(factsOf((s) => s.add("add", [fixed(s, s.parameter()), s.parameter()])).degree).toBe(null);
  });

  it("leave a number if they are not upstream of the loss", () => {
    const write = (s) => {
      fixed(s, s.parameter());
      s.parameter();
    };
    expect(analysisOf(write).hasNumber).toBe(true);
  });

  it.each([
    [{ is: { degree: "100" } }, "the stated degree is 100, and replay gives an unknown one"],
    [{ shape: [] }, "its result is [1], and z is []"],
    [{ results: ["out", "sum"] }, "must have one result"],
    [{ steps: [step("w", "reparameterise", ["v"]), ...body] }, "must not reparameterise"],
  ])("reject %j", (bad, message) => twins((s, fields) => fixed(s, s.parameter(), fields), {}, bad, message));

  it("reject reparameterising at any depth", () => {
    const write = (s, op) => {
      s.define("inner", ["u"], [step("out", op, ["u"])]);
      fixed(s, s.parameter(), { steps: [step("w", "call", ["v"], { definition: "inner" }), ...body] });
    };
    return twins(write, "negate", "reparameterise", "must not reparameterise");
  });
});
