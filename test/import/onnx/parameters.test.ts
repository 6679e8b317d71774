import { describe, expect, it } from "vitest";
import { certify } from "../../../src/index.js";
import { expectClose, load, problem, rolesOf, run, verdictOf } from "./support.js";
import { bools, floats, ints, type ModelSpec, message, model, weights } from "./write.js";

const x = { x: [1, 4] };
const refusalOf = async (spec: ModelSpec, options = {}) =>
  (await certify(model(spec), { unsigned: true, ...options })).errors;

describe("what is counted", () => {
  it.each<[string, number, Omit<ModelSpec, "inputs">]>([
    ["a learned scalar", 1, { stored: { s: floats(0.3) }, nodes: ["y = Mul(x, s)"] }],
    ["a scalar that is still 1", 1, { stored: { s: floats(1) }, nodes: ["y = Mul(x, s)"] }],
    ["weights in a Constant node", 12, { nodes: [["w = Constant()", { value: weights(4, 3) }], "y = MatMul(x, w)"] }],
    [
      "a list of floats in a Constant node",
      4,
      { nodes: [["b = Constant()", { value_floats: [0.1, 0.5, 0.2, 0.9] }], "y = Add(x, b)"] },
    ],
    [
      "integers in even steps",
      4,
      { stored: { k: ints([0, 1, 2, 3]) }, nodes: [["w = Cast(k)", { to: 1 }], "y = Mul(x, w)"] },
    ],
    [
      "an identity matrix in a weight slot",
      16,
      { stored: { w: floats([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], [4, 4]) }, nodes: ["y = MatMul(x, w)"] },
    ],
    [
      "one tensor used twice",
      16,
      { stored: { w: weights(4, 4) }, nodes: ["h = MatMul(x, w)", "t = Transpose(w)", "y = MatMul(h, t)"] },
    ],
    [
      "two equal tensors",
      32,
      { stored: { v: weights(4, 4), w: weights(4, 4) }, nodes: ["h = MatMul(x, v)", "y = MatMul(h, w)"] },
    ],
    [
      "ConstantOfShape in a weight slot",
      12,
      { stored: { n: ints([3, 4]) }, nodes: ["w = ConstantOfShape(n)", "t = Transpose(w)", "y = MatMul(x, t)"] },
    ],
    ["ConstantOfShape as a bias", 4, { stored: { n: ints([4]) }, nodes: ["b = ConstantOfShape(n)", "y = Add(x, b)"] }],
    [
      "scores that only decide a mask",
      5,
      {
        stored: { s: weights(4), t: floats(0.1), zero: floats(0) },
        nodes: ["above = Greater(x, s)", "h = Mul(x, t)", "y = Where(above, h, zero)"],
      },
    ],
    [
      "stored scores that prune",
      4,
      { stored: { s: weights(4), zero: floats(0) }, nodes: ["kept = Greater(s, zero)", "y = Where(kept, x, zero)"] },
    ],
    [
      "stored scores that choose an index",
      4,
      { stored: { s: weights(4) }, nodes: ["i = ArgMax(s)", ["y = Gather(x, i)", { axis: 1 }]] },
    ],
    [
      "a slope on positions",
      1,
      {
        stored: { s: floats(0.2), a: floats(0), n: floats(4), d: floats(1) },
        nodes: ["p = Range(a, n, d)", "b = Mul(p, s)", "y = Add(x, b)"],
      },
    ],
  ])("%s: %i", async (_, parameters, spec) => {
    expect(await verdictOf({ inputs: x, ...spec })).toMatchObject({ parameters, allow: [] });
  });

  it("counts a codebook's indices and a pruning mask, when they make a layer's weights", () => {
    const stored = {
      book: weights(3),
      codes: ints([2, 0, 0, 1, 2, 2, 0, 1], [4, 2]),
      kept: bools([1, 0, 1, 1, 0, 0, 1, 0], [4, 2]),
      scale: floats(0.1),
    };
    const nodes = ["picked = Gather(book, codes)", "w = Where(kept, picked, scale)", "y = MatMul(x, w)"];
    expect(Object.values(rolesOf({ inputs: x, stored, nodes }))).toEqual(Array(4).fill("parameter"));
  });

  it("takes no infinity for a parameter", async () => {
    const spec = (...nodes) => ({ inputs: x, stored: { top: floats(Infinity) }, nodes });
    expect(await refusalOf(spec("y = Add(x, top)"))).toEqual([problem("unprovable", /Infinity is not a real number/)]);
    const harmless = spec(
      "h = Min(top, x)",
      "isFinite = Less(h, top)",
      ["one = Cast(isFinite)", { to: 1 }],
      "y = Add(h, one)",
    );
    expect(await verdictOf(harmless)).toMatchObject({ parameters: 0, allow: [] });
    expect(run(harmless, { x: [1, 2, 3, 4] }).y.data).toEqual([2, 3, 4, 5]);
  });

  it("counts integer thresholds that steer a select", async () => {
    const spec = {
      inputs: { x: { type: "int64", shape: [1, 4] } },
      stored: { t: ints([7, 2, 9, 4]), a: floats(0.5), b: floats(-0.5) },
      nodes: ["c = Greater(x, t)", "y = Where(c, a, b)"],
    };
    expect(rolesOf(spec)).toEqual({ t: "parameter", a: "parameter", b: "parameter" });
  });

  it("counts a sparse initializer as the dense tensor", async () => {
    const sparse = message([1, floats([2, 3]).bytes("w")], [2, ints([0, 1, 3, 0], [2, 2]).bytes()], [3, 4], [3, 2]);
    const spec = { inputs: x, nodes: ["y = MatMul(x, w)"], fields: [[15, sparse]] };
    expect(await verdictOf(spec)).toMatchObject({ parameters: 8 });
    expect(run(spec, { x: [1, 10, 100, 1000] }).y.data).toEqual([3000, 2]);
  });

  it("lists what reaches no output, and doesn't ask whether its operator is known", () => {
    const spec = {
      inputs: x,
      stored: { idle: weights(3) },
      nodes: [["c = Constant()", { value: weights(2) }], "z = Mystery(idle, c)", "y = Relu(x)"],
    };
    expect(rolesOf(spec)).toEqual({ idle: "unused", c: "unused" });
  });
});

describe("what a role holds fixed", () => {
  const norm = {
    inputs: x,
    stored: { two: floats(2), epsilon: floats(1e-5), gain: floats(0.7) },
    nodes: [
      "g = Mul(x, gain)",
      "s = Pow(g, two)",
      "m = ReduceMean(s)",
      "v = Add(m, epsilon)",
      "r = Sqrt(v)",
      "y = Div(g, r)",
    ],
  };

  it("holds an exponent and a spelled-out epsilon, and not a scalar before them", async () => {
    expect(rolesOf(norm)).toEqual({ two: "fixed", epsilon: "fixed", gain: "parameter" });
    expect(await verdictOf(norm)).toEqual({ parameters: 1, structure: "R_alg", allow: [] });
  });

  it("lets --trainable win, by the reading node's name", async () => {
    expect(await verdictOf(norm, { trainable: ["v_node"] })).toMatchObject({ parameters: 2, allow: ["partial"] });
  });

  it("lets --frozen match the reading node's name", () => {
    expect(rolesOf(norm, { frozen: ["g_*"] }).gain).toBe("frozen");
  });

  it("holds a single divisor, but counts a vector of them", async () => {
    const dividing = (d) => verdictOf({ inputs: x, stored: { d }, nodes: ["y = Div(x, d)"] });
    expect(await dividing(floats(-8))).toMatchObject({ parameters: 0, allow: [] });
    expect(await dividing(weights(4))).toMatchObject({ parameters: 4, allow: ["partial"] });
  });

  it("holds no number that wouldn't help", () => {
    expect(rolesOf({ inputs: x, stored: { s: floats(3) }, nodes: ["d = Mul(x, s)", "y = Div(x, d)"] })).toEqual({
      s: "parameter",
    });
  });

  it("counts a number once if it is both a factor and an exponent, and says so", () => {
    const { ledger } = load({ inputs: x, stored: { two: floats(2) }, nodes: ["s = Pow(x, two)", "y = Mul(s, two)"] });
    expect(ledger).toMatchObject([{ role: "parameter", why: expect.stringMatching(/reaches arithmetic.*exponent/) }]);
  });

  it("reads a stored variance as not negative", async () => {
    const stored = { variance: floats([0.5, 2, 0, 1.5]), epsilon: floats(1e-3) };
    const spec = { inputs: x, stored, nodes: ["v = Add(variance, epsilon)", "r = Sqrt(v)", "y = Div(x, r)"] };
    expect(await verdictOf(spec)).toMatchObject({ parameters: 4, allow: [] });
  });

  it("keeps whole exponents algebraic, for negative bases too", async () => {
    const spec = { inputs: x, stored: { n: floats([1, 2, 3, 2]) }, nodes: ["y = Pow(x, n)"] };
    expect(await verdictOf(spec)).toEqual({ parameters: 0, structure: "R_alg", allow: ["frozen"] });
    expect((await verdictOf({ ...spec, stored: { n: floats([1, 2, 3, 4]) } })).allow).toEqual([]);
    expect(run(spec, { x: [-2, -2, -2, 3] }).y.data).toEqual([-2, 4, -8, 9]);
  });
});

describe("sines", () => {
  const positions = { a: floats(0), n: floats(5), d: floats(1), column: ints([5, 1]) };
  const onPositions = (stored, ...nodes) => ({
    inputs: { x: [5, 3] },
    stored: { ...positions, ...stored },
    nodes: ["r = Range(a, n, d)", "p = Reshape(r, column)", ...nodes, "s = Sin(angle)", "y = Add(x, s)"],
  });

  it("holds frequencies that multiply only positions", async () => {
    const spec = onPositions({ f: floats([1, 0.1, 0.01], [1, 3]) }, "angle = MatMul(p, f)");
    expect(await verdictOf(spec)).toEqual({ parameters: 0, structure: "R_alg", allow: [] });
  });

  it("recognises positions times frequencies that the exporter multiplied out", async () => {
    const frequencies = [1, 0.1, 0.01].map(Math.fround);
    const table = Array.from({ length: 1500 }, (_, at) => Math.floor(at / 3) * frequencies[at % 3]);
    const spec = {
      inputs: { x: [500, 3] },
      stored: { angle: floats(table, [500, 3]) },
      nodes: ["s = Sin(angle)", "y = Add(x, s)"],
    };
    expect(await verdictOf(spec)).toEqual({ parameters: 0, structure: "R_alg", allow: [] });
    expectClose(run(spec, { x: table.map(() => 0) }).y.data, table.map(Math.sin));
  });

  it.each([
    ["a layer on positions", onPositions({ w: weights(1, 3), b: weights(3) }, "h = MatMul(p, w)", "angle = Add(h, b)")],
    [
      "weights that a length scales",
      {
        inputs: x,
        stored: { w: weights(4) },
        nodes: ["n = Size(x)", ["f = Cast(n)", { to: 1 }], "angle = Mul(w, f)", "s = Sin(angle)", "y = Add(x, s)"],
      },
    ],
    [
      "weights on an integer input",
      {
        inputs: { x: { type: "uint8", shape: [1, 1] } },
        stored: { w: weights(1, 4) },
        nodes: [["f = Cast(x)", { to: 1 }], "angle = MatMul(f, w)", "y = Sin(angle)"],
      },
    ],
    [
      "a layer's one weight",
      {
        inputs: { x: [1, 1] },
        stored: { w: weights(1, 1) },
        nodes: ["t = Tanh(x)", "angle = MatMul(t, w)", "y = Sin(angle)"],
      },
    ],
  ])("never holds %s", async (_, spec) => {
    expect(await refusalOf(spec)).toEqual([problem("unprovable", /parameter "w"/)]);
  });

  it("never holds a layer's one bias", async () => {
    const spec = {
      inputs: x,
      stored: { w: weights(4, 1), b: weights(1) },
      nodes: ["h = MatMul(x, w)", "angle = Add(h, b)", "y = Sin(angle)"],
    };
    expect(await refusalOf(spec, { ranges: { x: [-1, 1], w: [-1, 1] } })).toEqual([
      problem("unprovable", /parameter "b"/),
    ]);
  });

  it("refuses a --range that misses a number which stays a parameter", async () => {
    const spec = { inputs: x, stored: { s: floats(30) }, nodes: ["y = Mul(x, s)"] };
    expect(await refusalOf(spec, { ranges: { "*": [-1, 1] } })).toEqual([problem("usage", /"s".*outside/)]);
  });
});
