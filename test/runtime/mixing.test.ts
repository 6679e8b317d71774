import { describe, expect, it } from "vitest";
import { bytesSource } from "../../src/base/source.js";
import { Batching } from "../../src/runtime/batching.js";
import { readRelease } from "../../src/runtime/onnx/graph.js";
import { mayMixRows } from "../../src/runtime/onnx/mixing.js";
import { ints, model, weights } from "../import/onnx/write.js";

const stored = {
  first: ints([0]),
  second: ints([1]),
  last: ints([-1]),
  beforeLast: ints([-2]),
  zero: ints([0], []),
  one: ints([1], []),
  none: ints([]),
  w: weights(4, 4),
  b: weights(4),
};
const mixes = (nodes, rest = {}) => {
  const file = bytesSource(model({ inputs: { x: ["batch", 4] }, stored, nodes, ...rest }), "m.onnx");
  return mayMixRows(readRelease({ file }).model);
};

describe("a graph's operators", () => {
  it.each([
    ["axes in an attribute", [["y = ReduceMax(x)", { axes: [0] }]]],
    ["axes in an input", ["y = ReduceMax(x, first)"]],
    ["axes in a constant", [["a = Constant()", { value: ints([1, 0]) }], "y = ReduceMax(x, a)"]],
    ["a negative axis", ["y = ReduceMax(x, beforeLast)"]],
    ["no axes", ["y = ReduceMax(x)"]],
    ["an empty list of axes", ["y = ReduceMax(x, none)"]],
    ["computed axes", ["a = Sub(second, second)", "y = ReduceMax(x, a)"]],
    ["the last axis of a vector", [["v = ReduceSum(x, second)", { keepdims: 0 }], "y = Softmax(v)"]],
    ["the last axis after a product with a vector", ["v = MatMul(x, b)", "y = ReduceMax(v, last)"]],
    ["the last axis after a squeeze", ["c = ReduceSum(x, last)", "v = Squeeze(c)", "y = Softmax(v)"]],
    ["a softmax", [["y = Softmax(x)", { axis: 0 }]]],
    ["a running sum", ["y = CumSum(x, zero)"]],
    ["argmax's default axis", ["y = ArgMax(x)"]],
    ["a layer normalisation", [["y = LayerNormalization(x, b)", { axis: -2 }]]],
    ["batch statistics", [["y = BatchNormalization(x, b, b, b, b)", { training_mode: 1 }]]],
    ["a transpose", ["t = Transpose(x)", "y = ReduceMean(t, second)"]],
    ["a stated transpose", ["r = Relu(x)", ["t = Transpose(r)", { perm: [1, 0] }], "y = ReduceMean(t, second)"]],
    ["an axis put first", ["u = Unsqueeze(x, first)", "y = ReduceMean(u, second)"]],
    ["flattening all", [["f = Flatten(x)", { axis: 0 }], "y = ReduceMean(f, second)"]],
    ["a reshape to one row", [["s = Constant()", { value_ints: [1, -1] }], "y = Reshape(x, s)"]],
    ["picking a row", ["y = Gather(x, zero)"]],
    ["slicing rows", ["y = Slice(x, first, second)"]],
    ["joining rows", [["y = Concat(x, x)", { axis: 0 }]]],
    ["a product over rows", ["y = MatMul(w, x)"]],
    ["a product of transposed rows", [["y = Gemm(x, w)", { transA: 1 }]]],
    ["a sum by an equation", [["y = Einsum(x)", { equation: "bi->i" }]]],
    ["the batch's size", ["s = Shape(x)", "n = Gather(s, zero)", ["f = Cast(n)", { to: 1 }], "y = Add(x, f)"]],
    [
      "that size, counted from the end",
      ["s = Shape(x)", "n = Gather(s, beforeLast)", "g = Gather(b, n)", "y = Add(x, g)"],
    ],
    ["an operator that isn't listed", ["y = Trilu(x)"]],
    ["an operator of another domain", ["y = local:Relu(x)"]],
    ["a stored value for each place in the batch", ["c = ReduceSum(x, second)", "y = Mul(c, w)"]],
    ["a bias for each place in the batch", ["y = Gemm(x, w, w)"]],
    ["a vector of rows against a column of them", [["v = ReduceSum(x, second)", { keepdims: 0 }], "y = Add(x, v)"]],
    ["padding the batch", [["p = Constant()", { value_ints: [1, 0, -1, 0] }], "y = Pad(x, p)"]],
    [
      "stored values dealt out to the rows",
      ["s = Shape(x)", "n = Gather(s, first)", ["to = Concat(n, last)", { axis: 0 }], "y = Reshape(w, to)"],
    ],
    [
      "a reshape that puts the batch last",
      [
        "s = Shape(x)",
        "n = Gather(s, first)",
        ["to = Concat(last, n)", { axis: 0 }],
        "r = Reshape(x, to)",
        "y = Transpose(r)",
      ],
    ],
    ["the number of values", ["n = Size(x)", ["f = Cast(n)", { to: 1 }], "y = Div(x, f)"]],
  ])("may mix rows by %s", (_, nodes) => expect(mixes(nodes)).toBe(true));

  it("keep rows apart in a pipeline that joins encoded columns", () => {
    const nodes = [
      "c = ai.onnx.ml:ArrayFeatureExtractor(x, first)",
      ["h = ai.onnx.ml:OneHotEncoder(c)", { cats_int64s: [1, 2] }],
      ["y = Concat(h, h)", { axis: -1 }],
    ];
    expect(mixes(nodes, { domains: { "ai.onnx.ml": 3 } })).toBe(false);
  });

  it("may mix rows in a function, whose names are its own", () => {
    const functions = { Top: { inputs: ["x", "second"], nodes: ["y = ReduceMax(x, second)"] } };
    expect(mixes(["y = local:Top(x, first)"], { functions, domains: { local: 1 } })).toBe(true);
  });

  it.each([
    ["axes in an input", ["y = ReduceMax(x, second)"]],
    ["axes in a constant", [["a = Constant()", { value_ints: [-1] }], "y = ReduceMax(x, a)"]],
    ["a classifier's softmax", ["h = MatMul(x, w)", "s = Add(h, b)", "r = Relu(s)", "y = Softmax(r)"]],
    ["a spelled-out normalisation", ["m = ReduceMean(x, last)", "c = Sub(x, m)", "y = ReduceMean(c, last)"]],
    ["an axis before the last of three", ["u = Unsqueeze(x, last)", "y = ReduceSum(u, beforeLast)"]],
    ["a running sum along a row", ["y = CumSum(x, one)"]],
    ["stored batch statistics", ["y = BatchNormalization(x, b, b, b, b)"]],
    ["a transposed weight", ["t = Transpose(w)", "y = MatMul(x, t)"]],
    ["a look-up", [["i = Cast(x)", { to: 7 }], "y = Gather(w, i)"]],
    ["attention", ["u = Unsqueeze(x, last)", ["t = Transpose(u)", { perm: [0, 2, 1] }], "y = MatMul(u, t)"]],
    ["a row's own length", ["s = Shape(x)", "n = Gather(s, one)", ["f = Cast(n)", { to: 1 }], "y = Div(x, f)"]],
    [
      "the batch's size as a shape",
      ["s = Shape(x)", "n = Gather(s, first)", ["to = Concat(n, last)", { axis: 0 }], "y = Reshape(x, to)"],
    ],
    ["the batch on another axis for a while", ["t = Transpose(x)", "m = ReduceMax(t, first)", "y = Transpose(m)"]],
    ["a constant for each row", ["s = Shape(x)", "e = Expand(b, s)", "y = Add(x, e)"]],
  ])("keep rows apart with %s", (_, nodes) => expect(mixes(nodes)).toBe(false));
});

describe("a trial", () => {
  async function scored(score) {
    const sizes = [];
    const run = async (rows) => {
      sizes.push(rows.length);
      return { shape: [1, 1], values: Float64Array.from(rows, (row) => score(row, rows)) };
    };
    return { values: [...(await new Batching(4).score(8, run)).values], sizes };
  }

  it("finds an effect of the other rows that is far below the tolerance", async () => {
    const { values } = await scored((row, rows) => row + 1e-9 * (Math.max(...rows) - row));
    expect(values).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  });

  it("keeps batching where only the batch's size moves the last bits", async () => {
    const { values, sizes } = await scored((row, rows) => row + 2 ** -30 * rows.length);
    expect(values).toEqual([0, 1, 2, 3, 4, 5, 6, 7].map((row) => row + 2 ** -28));
    expect(sizes.filter((size) => size === 4)).toHaveLength(3);
  });
});
