import { describe, expect, it } from "vitest";
import { runModel } from "../../../src/pipeline/run.js";
import { bytesOf, certifiedFile, errorsOf, linear, network, summaryOf } from "./support.js";

const using = (own) => network([linear(1), { gate: "own" }], { gates: { own } });
const link = (derivative, initial = 0) => ({ chain: [{ name: "f", derivative, initial }] });

describe("an expression", () => {
  it.each([
    ["-x^2", -9],
    ["2^x^2", 512],
    ["x**2 - x - 1", 5],
    ["12/x/2", 2],
    ["2*-x + .5e1", -1],
    ["x^-1*6", 2],
    ["(x + 1)^1.5", 8],
    ["x^x", 27],
    ["2·x − 1", 5],
    ["leaky-relu(-x, slope=0.5) + Leaky_ReLU(-x, slope=-1)", 1.5],
    ["x-relu(x)", 0],
    ["max(x, 4, -1) + min(x, 0)", 4],
    ["x/(x - 3) + log(-x) + sqrt(-x)", 0],
  ])("%s at x = 3 is %d", (expression, expected) => {
    const file = network([{ name: "y", gate: "expression", expression }], { inputs: { x: { shape: [] } } });
    expect(runModel(bytesOf(file), { x: { shape: [], data: [3] } }).y.data[0]).toBeCloseTo(expected, 10);
  });

  it.each([
    ["x/(1 + x^2)", "R_alg", false],
    ["(1 + x^2)^(-1/2)", "R_alg", false],
    ["sin(tanh(x))", "R_an,exp", false],
    ["1/x", "R_alg", true],
    ["log(x)", "R_exp", true],
  ])("%s is in %s, and partial: %s", async (expression, structure, isPartial) => {
    const summary = await summaryOf(using({ expression }));
    expect([summary.structure, summary.conditions.some(({ kind }) => kind === "partial")]).toEqual([
      structure,
      isPartial,
    ]);
  });

  it("hides a built-in gate of its name, and is never taken for the standard one", async () => {
    const file = network([linear(1), { gate: "sigmoid" }], { gates: { Sigmoid: { expression: "x^3" } } });
    const { summary, certificate } = await certifiedFile(file);
    expect(summary.structure).toBe("R_alg");
    expect(certificate.statement.predicate.task.head).toBeUndefined();
  });
});

describe("a chain", () => {
  async function compiled(own) {
    const { definitions } = (await certifiedFile(using(own))).certificate.statement.predicate;
    return definitions.find(({ name }) => name === "own").steps[0].links[0];
  }

  it.each([
    ["1 - 2*x*f", 0, { form: "linear", a: [["1"]], b: [["-2", "u"]], initial: "0" }],
    ["0.1*u", "-1/3", { form: "linear", a: [["1/10", "u"]], b: [], initial: "-1/3" }],
    ["(f + 1)^2 - f^2", 1e-7, { form: "linear", a: [["1"]], b: [["2"]], initial: "1/10000000" }],
    ["f*(1 - f)", 0.5, { form: "trapped", a: [["-1"]], p: ["0", "-1", "1"], between: ["0", "1"] }],
    ["(1 + x^2)*(3*f - 2)*(f + 1)*(f - 5)", 1, { form: "trapped", between: ["2/3", "5"] }],
  ])("compiles f' = %s from %s", async (derivative, initial, expected) => {
    expect(await compiled(link(derivative, initial))).toMatchObject(expected);
  });

  it.each([
    ["tan", link("1 + f^2")],
    ["1/(1 - x)", link("f^2", 1)],
    ["coth, which starts outside the roots", link("1 - f^2", 2)],
    ["Riccati's equation", link("x + f^2")],
    ["roots that move with x", link("x*f^2 - 1")],
    ["an enclosure that holds a root", { reals: { c: [0.5, 1] }, ...link("1 - f^2", "c") }],
    ["a pole", { chain: [{ name: "f", reciprocal: "1 - x^2" }] }],
  ])("refuses %s as not total", async (_, own) => {
    expect(await errorsOf(using(own))).toEqual([
      expect.objectContaining({ code: "unprovable", message: expect.stringContaining("not total") }),
    ]);
  });

  it("refuses sine and cosine, which need each other", async () => {
    const chain = [
      { name: "s", derivative: "c", initial: 0 },
      { name: "c", derivative: "-s", initial: 1 },
    ];
    const [error] = await errorsOf(using({ chain }));
    expect(error).toMatchObject({
      at: "gates.own.chain[0].derivative",
      message: expect.stringContaining("triangular"),
    });
  });

  it("costs what the built-in gate of the same chain does", async () => {
    const chain = [
      { name: "w", reciprocal: "1 + x^2" },
      { name: "f", derivative: "w", initial: 0 },
    ];
    const builtIn = await summaryOf(network([linear(1), { gate: "atan" }]));
    expect((await summaryOf(using({ chain }))).dimension).toEqual(builtIn.dimension);
  });
});

describe("an own loss", () => {
  const judgedBy = (expression, more = {}) =>
    network([linear(2)], { loss: "own", gates: { own: { inputs: ["y", "label"], expression, ...more } } });

  it.each(["min(1, abs(y - label))", "step(abs(y - label) - 0.1)", "squared-loss(y, label, scale=3)^2"])(
    "%s is accepted, as a condition",
    async (expression) => {
      const { conditions, dimension } = await summaryOf(judgedBy(expression));
      expect(conditions.map(({ kind }) => kind)).toContain("loss");
      expect(dimension).toEqual({ kind: "pseudo", bound: expect.stringMatching(/^\d+$/) });
    },
  );

  it.each(["(y - label)^2", "min(1, y - label)", "2*sigmoid(y - label)"])(
    "%s is refused for its range",
    async (expression) => {
      expect(await errorsOf(judgedBy(expression))).toEqual([
        expect.objectContaining({ code: "unprovable", message: expect.stringContaining("within [0, 1]") }),
      ]);
    },
  );

  it("may hold no parameter", async () => {
    const [error] = await errorsOf(judgedBy("sigmoid(a*(y - label))", { parameters: { a: {} } }));
    expect(error.message).toContain("a loss may have none");
  });
});
