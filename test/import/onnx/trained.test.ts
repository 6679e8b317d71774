import { describe, expect, it } from "vitest";
import { certify } from "../../../src/index.js";
import { expectClose, load, problem, rolesOf, run, verdictOf } from "./support.js";
import { floats, ints, type ModelSpec, model, weights } from "./write.js";

const x = { x: [1, 4] };
const ids = { x: { type: "int64", shape: [1, 4] } };
const LEARNED = Math.fround(0.7312958);
const learned = floats(LEARNED);
const identity = floats([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], [4, 4]);
const refusalOf = async (spec: ModelSpec, options = {}) =>
  (await certify(model(spec), { unsigned: true, ...options })).errors;

describe("values that follow no rule", () => {
  const onPositive = (...nodes) => ["u = Exp(x)", ...nodes];

  it.each<[string, number, Omit<ModelSpec, "inputs">]>([
    ["a vector of exponents", 4, { stored: { p: weights(4) }, nodes: onPositive("y = Pow(u, p)") }],
    ["one exponent", 1, { stored: { p: learned }, nodes: onPositive("y = Pow(u, p)") }],
    [
      "an exponent behind a softplus",
      1,
      { stored: { s: learned }, nodes: onPositive("p = Softplus(s)", "y = Pow(u, p)") },
    ],
    ["a clip bound", 1, { stored: { low: learned }, nodes: ["y = Clip(x, low)"] }],
    ["a temperature", 1, { stored: { t: learned }, nodes: ["y = Div(x, t)"] }],
    [
      "an offset under a logarithm",
      1,
      { stored: { t: learned }, nodes: ["a = Abs(x)", "b = Add(a, t)", "y = Log(b)"] },
    ],
    [
      "a table that is cast to a condition",
      4,
      { stored: { s: weights(4) }, nodes: [["c = Cast(s)", { to: 9 }], "n = Neg(x)", "y = Where(c, x, n)"] },
    ],
    [
      "a gate's one score",
      1,
      {
        stored: { s: learned, half: floats(0.5) },
        nodes: ["g = Sigmoid(s)", "c = Greater(g, half)", "n = Neg(x)", "y = Where(c, x, n)"],
      },
    ],
  ])("are counted as %s", async (_, parameters, spec) => {
    expect(await verdictOf({ inputs: x, ...spec })).toMatchObject({ parameters, allow: [] });
  });

  it("keep both branches of an If that they decide", async () => {
    const branch = (weight) => ({ nodes: [`h = MatMul(x, ${weight})`], outputs: ["h"] });
    const spec = {
      inputs: x,
      stored: { s: learned, zero: floats(0), v: weights(4, 2), w: weights(4, 2) },
      nodes: ["c = Greater(s, zero)", ["y = If(c)", { then_branch: branch("v"), else_branch: branch("w") }]],
    };
    expect(await verdictOf(spec)).toMatchObject({ parameters: 17 });
  });

  it.each([LEARNED, -LEARNED])("keep their sign as the divisor %d, and the ledger says so", (t) => {
    const spec = { inputs: x, stored: { t: floats(t) }, nodes: ["y = Div(x, t)"] };
    expect(load(spec).ledger).toMatchObject([{ role: "parameter", why: expect.stringMatching(/only its sign/) }]);
    expectClose(run(spec, { x: [1, -2, 0, 5] }).y.data, [1 / t, -2 / t, 0, 5 / t]);
  });

  const positions = { a: floats(0), n: floats(4), d: floats(1) };
  const products = Array.from({ length: 12 }, (_, at) => Math.floor(at / 4) * Math.fround(Math.sin((at % 4) + 1)));

  it.each<[string, ModelSpec]>([
    ["a factor", { inputs: x, stored: { w: learned }, nodes: ["t = Tanh(x)", "p = Mul(t, w)", "y = Sin(p)"] }],
    ["an angle", { inputs: x, stored: { w: learned }, nodes: ["s = Sin(w)", "y = Mul(x, s)"] }],
  ])("need a range as %s in a sine", async (_, spec) => {
    expect(await refusalOf(spec)).toEqual([problem("unprovable", /parameter "w"/)]);
  });

  it.each<[string, ModelSpec]>([
    [
      "frequencies on the left of a product",
      {
        inputs: ids,
        stored: { w: weights(3, 1) },
        nodes: [["t = Cast(x)", { to: 1 }], "p = MatMul(w, t)", "y = Sin(p)"],
      },
    ],
    ["folded angles", { inputs: x, stored: { w: floats(products, [3, 4]) }, nodes: ["s = Sin(w)", "y = Mul(x, s)"] }],
    ...[weights(4), learned].map((w): [string, ModelSpec] => [
      "frequencies on positions",
      {
        inputs: x,
        stored: { ...positions, w },
        nodes: ["r = Range(a, n, d)", "p = Mul(r, w)", "s = Sin(p)", "y = Add(x, s)"],
      },
    ]),
    [
      "frequencies in order on an integer input",
      {
        inputs: ids,
        stored: { w: floats([0.9123457, 0.4, 0.2, 0.03712349]) },
        nodes: [["t = Cast(x)", { to: 1 }], "p = Mul(t, w)", "y = Sin(p)"],
      },
    ],
  ])("are declared as %s, and counted once they have a range", async (_, spec) => {
    expect(await verdictOf(spec)).toMatchObject({ parameters: 0, allow: ["frozen"] });
    expect(rolesOf(spec, { ranges: [{ name: "w", low: "-3", high: "3" }] }).w).toBe("parameter");
  });
});

describe("values that follow a rule", () => {
  it("are counted as an identity matrix that goes into a weight", () => {
    const spec = { inputs: x, stored: { e: identity, d: weights(4, 4) }, nodes: ["w = Add(e, d)", "y = MatMul(x, w)"] };
    expect(rolesOf(spec).e).toBe("parameter");
  });

  it("are counted as the indices of an embedding's codebook", () => {
    const stored = { book: weights(3), k: ints([2, 0, 1, 1, 0, 2, 2, 0], [4, 2]) };
    expect(rolesOf({ inputs: ids, stored, nodes: ["w = Gather(book, k)", "y = Gather(w, x)"] }).k).toBe("parameter");
  });

  it("are counted as the cut of a rule on an integer input, but not as a mask's 0", () => {
    const cutAt = (cut) => {
      const stored = { cut: ints(cut), a: learned, b: learned };
      return rolesOf({ inputs: ids, stored, nodes: ["c = Greater(x, cut)", "y = Where(c, a, b)"] }).cut;
    };
    expect([cutAt(37), cutAt(0)]).toEqual(["parameter", "fixed"]);
  });
});
