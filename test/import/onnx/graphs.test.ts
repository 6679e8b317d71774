import { describe, expect, it } from "vitest";
import { certified } from "../../support/certified.js";
import { expectClose, load, problem, problemsOf, rolesOf, run, verdictOf } from "./support.js";
import { bools, floats, ints, model, Stored, weights } from "./write.js";

const x = { x: [1, 2] };
const refused = (spec, options = {}) => problemsOf(() => load({ inputs: x, ...spec }, options));

describe("graphs", () => {
  it("need not be sorted", () => {
    expect(run({ inputs: x, nodes: ["y = Sub(a, b)", "b = Neg(a)", "a = Relu(x)"] }, { x: [-1, 3] }).y.data).toEqual([
      0, 6,
    ]);
  });

  it("may list initializers as inputs", () => {
    const { program } = load({
      inputs: { w: [2, 2], ...x },
      stored: { w: weights(2, 2) },
      nodes: ["y = MatMul(x, w)"],
    });
    expect(program.inputs.map(({ operation }) => operation.name)).toEqual(["x"]);
  });

  it.each([
    [["a = Add(x, y)", "y = Relu(a)"], /depends on its own output/],
    [["y = Relu(nowhere)"], /nothing defines "nowhere"/],
    [["y = Relu(x)", "y = Neg(x)"], /defined twice/],
    [["y = MatMul(x, x)"], /"y_node" \(MatMul\).*no matrix product/],
  ])("are refused as damaged: %j", (nodes, message) => {
    expect(refused({ nodes })).toEqual([problem("unreadable", message)]);
  });

  it("have all their unsupported nodes listed at once, even those after the first", () => {
    const then_branch = { nodes: ["t = Third(x)"], outputs: ["t"] };
    const nodes = [
      "a = First(x)",
      "b = other.domain:Second(a)",
      ["c = Relu(x)", { novel: 1 }],
      ["d = If(b)", { then_branch }],
      "y = Add(c, d)",
    ];
    expect(refused({ nodes }).map(({ code, at }) => `${code} ${at}`)).toEqual(
      ["a", "b", "c", "t"].map((name) => `unsupported ${name}_node`),
    );
  });

  it("are refused at an opset that is too new to know", () => {
    expect(refused({ opset: 99, nodes: ["y = Relu(x)"] })).toEqual([problem("unsupported", /opset 99/)]);
  });

  it("end in the standard gate itself, so that the head is dropped", async () => {
    const spec = {
      opset: 11,
      inputs: x,
      stored: { w: weights(2, 3) },
      nodes: ["h = MatMul(x, w)", "p = Softmax(h)", "y = Identity(p)"],
    };
    expect((await certified(model(spec))).certificate.statement.predicate.task.head).toBe("std:softmax");
  });

  it("may cast a float input to an index, but not an unbounded trainable value", async () => {
    const embedding = (from) => ({
      inputs: x,
      stored: { table: weights(5, 3), s: floats([1, 2]) },
      nodes: ["scaled = Mul(x, s)", [`i = Cast(${from})`, { to: 6 }], "y = Gather(table, i)"],
    });
    expect(await verdictOf(embedding("x"))).toEqual({ parameters: 15, structure: "R_alg", allow: [] });
    await expect(verdictOf(embedding("scaled"))).rejects.toThrow(/unprovable.*floor needs a bounded argument/);
  });

  it("run with an empty cache", () => {
    const spec = {
      inputs: { past: [1, 0], x: [1, 2] },
      nodes: ["t = Neg(past)", ["y = Concat(t, x)", { axis: 1 }]],
      outputs: ["y", "t"],
    };
    expect(run(spec, { past: [], x: [1, 2] })).toEqual({
      y: { shape: [1, 2], data: [1, 2] },
      t: { shape: [1, 0], data: [] },
    });
  });

  it("pass strings through", () => {
    const spec = {
      inputs: { x: { type: "string", shape: [1] } },
      stored: { s: new Stored("string", [2], ["a", "b"]) },
      nodes: [["y = Concat(s, x)", { axis: 0 }], "same = Equal(x, s)"],
      outputs: ["y", "same"],
    };
    expect(run(spec, { x: ["b"] })).toMatchObject({ y: { data: ["a", "b", "b"] }, same: { data: [0, 1] } });
  });
});

describe("each opset's own meaning", () => {
  it("aligns a legacy broadcast at its axis", () => {
    const spec = {
      opset: 6,
      inputs: { x: [1, 2, 2] },
      stored: { b: floats([10, 20]) },
      nodes: [["y = Add(x, b)", { broadcast: 1, axis: 1 }]],
    };
    expect(run(spec, { x: [1, 2, 3, 4] }).y.data).toEqual([11, 12, 23, 24]);
  });

  it.each([
    [11, 0.25],
    [13, 0.5],
  ])("gives Softmax at opset %i its axes", (opset, share) => {
    const spec = { opset, inputs: { x: [1, 2, 2] }, nodes: [["y = Softmax(x)", { axis: 1 }]] };
    expect(run(spec, { x: [0, 0, 0, 0] }).y.data).toEqual([share, share, share, share]);
  });

  it.each([
    ["Div", [49, -49, 7, -7], [49, 49, -2, 2], [1, -1, -3, -3]],
    ["Mod", [49, -49, 7, -7], [49, 49, -2, 2], [0, 0, -1, 1]],
    ["Add", [100, -100, 127, 0], [100, -100, 1, 0], [-56, 56, -128, 0]],
  ])("computes %s of int8 as C does, or Python for Mod", (op, a, b, expected) => {
    const int8 = { type: "int8", shape: [4] };
    expectClose(run({ inputs: { a: int8, b: int8 }, nodes: [`y = ${op}(a, b)`] }, { a, b }).y.data, expected, 0);
  });

  it("lets the later of two scattered updates win", () => {
    const spec = {
      inputs: { x: [3], i: { type: "int64", shape: [3] }, u: [3] },
      nodes: ["y = ScatterElements(x, i, u)"],
    };
    expect(run(spec, { x: [1, 2, 3], i: [0, -1, 0], u: [7, 8, 9] }).y.data).toEqual([9, 2, 8]);
  });
});

describe("dimensions", () => {
  const shapeOf = (shape, dims = {}) =>
    load({ inputs: { x: shape }, nodes: ["y = Relu(x)"] }, { dims }).outputs[0].tensor.shape;

  it.each([[-1], [null], [0], ["N"], ["batch_size"]])("takes a leading %j for a batch of 1", (length) => {
    expect(shapeOf([length, 3])).toEqual([1, 3]);
  });

  it("names an unnamed one after its input and axis", () => {
    expect(problemsOf(() => shapeOf([-1, -1]))).toEqual([problem("usage", /--dim x\.1=N/)]);
    expect(shapeOf([-1, -1], { "x.1": 7, batch: 2 })).toEqual([2, 7]);
  });

  it.each([[["steps", 3]], [["T", "batch"]], [["n", "n"]]])("doesn't guess the first of %j", (shape) => {
    expect(problemsOf(() => shapeOf(shape))).toEqual([problem("usage", new RegExp(`--dim ${shape[0]}=N`))]);
  });

  it("takes an input that decides a shape as a constant in a run, and refuses to certify it", () => {
    const spec = { inputs: { x: [2, 2], n: { type: "int64", shape: [1] } }, nodes: ["y = Reshape(x, n)"] };
    expect(run(spec, { x: [1, 2, 3, 4], n: [4] }).y.shape).toEqual([4]);
    expect(refused(spec)).toEqual([problem("unsupported", /depends on the data/)]);
  });
});

describe("functions", () => {
  const functions = {
    Layer: { inputs: ["u", "w"], nodes: ["h = MatMul(u, w)", ["y = LeakyRelu(h)", { alpha: { reference: "slope" } }]] },
  };
  const twice = {
    inputs: x,
    functions,
    stored: { v: floats([1, 0, 0, 1], [2, 2]), w: floats([2, 0, 0, 2], [2, 2]) },
    nodes: [
      ["h = local:Layer(x, v)", { slope: 0.5 }],
      ["y = local:Layer(h, w)", { slope: 0.5 }],
    ],
  };

  it("take the call's attributes, and become one definition", async () => {
    expect(run(twice, { x: [-8, 3] }).y.data).toEqual([-4, 6]);
    const { definitions } = (await certified(model(twice))).certificate.statement.predicate;
    expect(definitions.map(({ name }) => name)).toEqual(["std:leaky-relu", "Layer"]);
  });

  it.each([
    ["", "Sin"],
    ["", "Det"],
    ["com.microsoft", "Anything"],
  ])("are refused under the name %j %s, which a runtime may have its own operator for", (domain, name) => {
    const shadow = { [name]: { domain, inputs: ["u"], nodes: ["y = Identity(u)"] } };
    const spec = { inputs: x, functions: shadow, nodes: [`y = ${domain}:${name}(x)`] };
    expect(problemsOf(() => load(spec))).toEqual([problem("unsupported", /may run its own operator/)]);
  });

  it("may have another opset than the model, unless a node then means something else", () => {
    const at11 = (body) => ({
      inputs: x,
      functions: { F: { opset: 11, inputs: ["u"], nodes: [body] } },
      nodes: ["y = local:F(x)"],
    });
    expect(run(at11("y = Add(u, u)"), { x: [1, -2] }).y.data).toEqual([2, -4]);
    expect(problemsOf(() => load(at11("y = Softmax(u)")))).toEqual([problem("unsupported", /opset, 11, .* 20/)]);
  });
});

describe("If", () => {
  const branches = {
    then_branch: { nodes: ["t = Mul(x, a)"], outputs: ["t"] },
    else_branch: { nodes: ["e = Mul(x, b)"], outputs: ["e"] },
  };
  const stored = { a: floats([2, 2]), b: floats([3, 3]), zero: floats(0), no: bools(0) };

  it("takes one branch on a static condition", () => {
    expect(rolesOf({ inputs: x, stored, nodes: [["y = If(no)", branches]] })).toMatchObject({
      a: "unused",
      b: "parameter",
    });
  });

  it("counts both on a condition that the data decides", async () => {
    const spec = { inputs: x, stored, nodes: ["s = ReduceSum(x)", "c = Greater(s, zero)", ["y = If(c)", branches]] };
    expect([run(spec, { x: [1, 1] }).y.data, run(spec, { x: [1, -2] }).y.data]).toEqual([
      [2, 2],
      [3, -6],
    ]);
    expect((await verdictOf(spec)).parameters).toBe(5);
  });
});

describe("Loop", () => {
  const bodyOf = (nodes, outputs) => ({
    inputs: { i: [], go: [], h: [1, 2] },
    nodes: ["next = Mul(h, w)", ...nodes],
    outputs,
  });
  const stored = { w: floats([2, 3]), n: ints(3), yes: bools(1), most: floats(10), first: ints(0) };

  it("shares its weights between trips, and collects their outputs", async () => {
    const spec = {
      inputs: x,
      stored,
      nodes: [["last, y = Loop(n, yes, x)", { body: bodyOf([], ["go", "next", "next"]) }]],
    };
    expect(run(spec, { x: [1, 1] }).y).toEqual({ shape: [3, 1, 2], data: [2, 3, 4, 9, 8, 27] });
    expect((await verdictOf(spec)).parameters).toBe(2);
  });

  it("may end early on the data, within its trip count", () => {
    const body = bodyOf(["s = ReduceSum(next)", "more = Less(s, most)"], ["more", "next"]);
    const spec = { inputs: x, stored, nodes: [["y = Loop(n, yes, x)", { body }]] };
    expect([run(spec, { x: [1, 1] }).y.data, run(spec, { x: [0.25, 0] }).y.data]).toEqual([
      [4, 9],
      [2, 0],
    ]);
    expect(refused({ stored, nodes: [["y = Loop(, yes, x)", { body }]] })).toEqual([
      problem("unsupported", /when to stop/),
    ]);
  });

  it("builds a sequence", () => {
    const body = {
      inputs: { i: [], go: [], list: [] },
      nodes: [["item = Gather(x, i)", { axis: 1 }], "longer = SequenceInsert(list, item, first)"],
      outputs: ["go", "longer"],
    };
    const nodes = [
      "none = SequenceEmpty()",
      ["all = Loop(n, yes, none)", { body }],
      ["y = ConcatFromSequence(all)", { axis: 0 }],
    ];
    expect(run({ inputs: { x: [1, 3] }, stored, nodes }, { x: [5, 6, 7] }).y.data).toEqual([7, 6, 5]);
  });
});

describe("shapes that depend on the data", () => {
  const selecting = (...nodes) => ({
    inputs: { x: [3, 2], keep: { type: "bool", shape: [3] } },
    stored: {
      w: floats([0, 1, 1, 0], [2, 2]),
      column: ints([3, 1]),
      whole: ints([3, 2]),
      flat: ints([-1]),
      first: ints([0]),
    },
    nodes: ["found = NonZero(keep)", "at = Transpose(found)", "rows = GatherND(x, at)", ...nodes],
  });
  const feeds = { x: [1, 2, 3, 4, 5, 6], keep: [1, 0, 1] };

  it.each([
    ["by rows", ["y = ScatterND(x, at, h)"]],
    [
      "by entries, as x[mask] = … is exported",
      [
        "k = Reshape(keep, column)",
        "wide = Expand(k, whole)",
        "all = NonZero(wide)",
        "each = Transpose(all)",
        "u = Reshape(h, flat)",
        "y = ScatterND(x, each, u)",
      ],
    ],
  ])("are lowered densely when written back %s", async (_, nodes) => {
    const spec = selecting("h = MatMul(rows, w)", ...nodes);
    expect(run(spec, feeds).y.data).toEqual([2, 1, 3, 4, 6, 5]);
    expect(await verdictOf(spec)).toMatchObject({ parameters: 4, allow: [] });
  });

  it.each([
    ["a mean of the rows", ["y = ReduceMean(rows, first)"]],
    ["a softmax across them", [["p = Softmax(rows)", { axis: 0 }], "y = ScatterND(x, at, p)"]],
    ["their count as a number", ["n = Shape(rows)", ["y = Cast(n)", { to: 1 }]]],
    ["their count, repeated", ["n = Shape(rows)", ["many = Constant()", { value_ints: [50] }], "y = Tile(n, many)"]],
    ["the first of them", ["y = Gather(rows, first)"]],
    ["the rows as an output", ["y = Relu(rows)"]],
  ])("are refused for %s", (_, nodes) => {
    expect(refused(selecting(...nodes))).toEqual([problem("unsupported", /depends on the data/)]);
  });
});
