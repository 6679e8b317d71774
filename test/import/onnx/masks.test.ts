import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compact, patternOf } from "../../../src/import/onnx/patterns.js";
import { certify } from "../../../src/index.js";
import { storedValue } from "../../../src/interpreter/stored.js";
import { Builder } from "../../../src/program/builder.js";
import { expectClose, problem, run, verdictOf } from "./support.js";
import { bools, floats, ints, model, weights } from "./write.js";

const LOWEST = -3.4028234663852886e38;
const table = (rows, columns, entry) =>
  Array.from({ length: rows * columns }, (_, at) => entry(Math.floor(at / columns), at % columns));

const attending = (fill, ...after) => ({
  inputs: { x: [2, 2], keep: { type: "bool", shape: [2, 2] } },
  stored: { zero: floats(0), fill: floats(fill), half: floats(0.5) },
  nodes: ["m = Where(keep, zero, fill)", "t = Transpose(m)", "s = Add(x, t)", "p = Softmax(s)", ...after],
});
const feeds = { x: [1, 2, 3, 3], keep: [0, 0, 1, 0] };

describe("masks of −∞", () => {
  it("make the masked softmax, whose empty row IsNaN finds", async () => {
    const guarded = (fill) => attending(-Infinity, "bad = IsNaN(p)", `y = Where(bad, ${fill}, p)`);
    expect(run(guarded("zero"), feeds).y.data).toEqual([0, 1, 0, 0]);
    expect(run(guarded("half"), feeds).y.data).toEqual([0, 1, 0.5, 0.5]);
    expect(await verdictOf(guarded("zero"))).toEqual({ parameters: 0, structure: "R_exp", allow: [] });
  });

  it("are not confused with the lowest float, which leaves a wholly masked row even", () => {
    expect(run(attending(LOWEST, "y = Identity(p)"), feeds).y.data).toEqual([0, 1, 0.5, 0.5]);
  });

  it.each([
    [["y = Exp(s)"], [0, Math.E ** 2, Math.E ** -3, 0]],
    [["y = Max(s, one)"], [1, 2, 1, 1]],
    [[["y = ArgMax(s)", { axis: 1 }]], [1, 0]],
    [
      ["d = Div(s, one)", "y = Softmax(d)"],
      [0, 1, 1, 0],
    ],
    [["y = IsInf(s)"], [1, 0, 0, 1]],
    [["y = Less(s, one)"], [1, 0, 1, 1]],
    [
      ["l = LogSoftmax(s)", "y = Exp(l)"],
      [0, 1, 1, 0],
    ],
  ])("pass through %j", async (nodes, expected) => {
    const stored = { keep: bools([0, 1, 1, 0], [2, 2]), fill: floats(-Infinity), one: floats(1) };
    const spec = { inputs: { x: [2, 2] }, stored, nodes: ["s = Where(keep, x, fill)", ...nodes] };
    expectClose(run(spec, { x: [5, 2, -3, 7] }).y.data, expected);
    expect((await verdictOf(spec)).allow).toEqual([]);
  });

  const greatest = (keep, ...after) => ({
    inputs: { x: [2, 2] },
    stored: { keep: bools(keep, [2, 2]), fill: floats(-Infinity), axis: ints([1]), floor: floats(-9) },
    nodes: ["s = Where(keep, x, fill)", "top = ReduceMax(s, axis)", ...after],
  });

  it("stay −∞ in the greatest of a wholly masked row", () => {
    expect(run(greatest([0, 0, 1, 0], "y = Max(top, floor)"), { x: [5, 2, -3, 7] }).y.data).toEqual([-9, -3]);
  });

  it("leave the greatest a real number under a causal mask", async () => {
    const spec = greatest([1, 0, 1, 1], "y = Tanh(top)");
    expectClose(run(spec, { x: [1, 2, -3, 0.5] }).y.data, [Math.tanh(1), Math.tanh(0.5)]);
    expect((await verdictOf(spec)).allow).toEqual([]);
  });

  it("are refused where −∞ itself would reach an output", async () => {
    const { errors } = await certify(model(attending(-Infinity, "y = Tanh(s)")), { unsigned: true });
    expect(errors).toEqual([problem("unprovable", /Infinity is not a real number/)]);
  });

  it("leave the rest of a stored bias a parameter", async () => {
    const spec = {
      inputs: { x: [2, 2] },
      stored: { b: floats([0.3, -Infinity, 0.7, 0.7], [2, 2]) },
      nodes: ["s = Add(x, b)", "y = Softmax(s)"],
    };
    expect(await verdictOf(spec)).toMatchObject({ parameters: 4, allow: [] });
    expect(run(spec, { x: [0, 0, 0, 0] }).y.data).toEqual([1, 0, 0.5, 0.5]);
  });
});

describe("stored masks", () => {
  const n = 96;
  const causal = (yes, no) => table(n, n, (row, column) => (column <= row && row - column < 40 ? yes : no));

  it.each([
    ["truth values", bools(causal(1, 0), [1, n, n]), ["s = Where(b, x, fill)"]],
    ["floats that are tested", floats(causal(1, 0), [1, n, n]), ["off = Equal(b, zero)", "s = Where(off, fill, x)"]],
    ["−∞ to add", floats(causal(0, -Infinity), [1, n, n]), ["s = Add(x, b)"]],
    ["the lowest float to add", floats(causal(0, LOWEST), [1, n, n]), ["s = Add(x, b)"]],
  ])("of %s are built from iota", async (_, b, nodes) => {
    const spec = {
      inputs: { x: [1, n, n] },
      stored: { b, zero: floats(0), fill: floats(-Infinity) },
      nodes: [...nodes, "y = Softmax(s)"],
    };
    expect(await verdictOf(spec)).toMatchObject({ parameters: 0, allow: [] });
    const even = table(n, n, (row, column) => (column <= row && row - column < 40 ? 1 / Math.min(row + 1, 40) : 0));
    expectClose(run(spec, { x: causal(0, 0) }).y.data, even);
  });

  it("that follow no rule are counted", async () => {
    const b = bools(
      weights(n, n).data.map((value) => Number(value > 0)),
      [n, n],
    );
    const spec = { inputs: { x: [n, n] }, stored: { b, zero: floats(0) }, nodes: ["y = Where(b, x, zero)"] };
    expect(await verdictOf(spec)).toMatchObject({ parameters: n * n, allow: [] });
  });
});

describe("what is computed from positions alone", () => {
  it("follows float32, and may discard log 0", async () => {
    const stored = {
      a: ints(0),
      n: ints(20),
      one: ints(1),
      eight: floats(8),
      base: floats(Math.log(16)),
      near: ints(8),
      rows: weights(16),
    };
    const buckets = [
      ...["p = Range(a, n, one)", ["f = Cast(p)", { to: 1 }], "r = Div(f, eight)", "l = Log(r)", "q = Div(l, base)"],
      ...[
        "m = Mul(q, eight)",
        ["k = Cast(m)", { to: 7 }],
        "far = Add(k, near)",
        "small = Less(p, near)",
        "i = Where(small, p, far)",
      ],
    ];
    const spec = { inputs: { x: [20] }, stored, nodes: [...buckets, "b = Gather(rows, i)", "y = Add(x, b)"] };
    // T5's buckets for the distances 0 to 19. In binary64, distance 16 would fall just short of bucket 10.
    const expected = [0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8, 8, 9, 9, 9, 9, 10, 10, 10, 10];
    expectClose(
      run(spec, { x: expected.map(() => 0) }).y.data,
      expected.map((bucket) => stored.rows.data[bucket]),
    );
    expect(await verdictOf(spec)).toEqual({ parameters: 16, structure: "R_alg", allow: [] });
  });
});

describe("compact tables", () => {
  it("hold exactly the numbers that they were given", () => {
    const small = fc.integer({ min: -3, max: 3 });
    const rules = fc.tuple(small, small, small, fc.integer({ min: 0, max: 4 }));
    const entries =
      ([a, b, c, kind]) =>
      (row, column) =>
        [
          a * row + b * column + c,
          Number(column - row > a),
          column > a + 3 ? b : c,
          (row * column + a) % 3,
          row * (column + 0.5),
        ][kind];
    const side = fc.integer({ min: 1, max: 12 });
    fc.assert(
      fc.property(side, side, rules, (rows, columns, rule) => {
        const once = table(rows, columns, entries(rule));
        const builder = new Builder();
        const { shape, data } = storedValue(compact(builder, [...once, ...once], [2, rows, 1, columns]));
        expect(shape).toEqual([2, rows, 1, columns]);
        expectClose(Array.from(data), [...once, ...once], 0);
      }),
      { seed: 4, numRuns: 400 },
    );
  });

  it("find no rule in a mask with one entry changed", () => {
    const values = Float64Array.from(table(9, 9, (row, column) => Number(column <= row)));
    expect(patternOf(values, [9, 9])?.kind).toBe("banded");
    expect(patternOf(values.with(66, 0), [9, 9])).toBeUndefined();
  });
});

describe("values that are no real numbers", () => {
  const stored = { zero: floats(0), fill: floats(-Infinity), seven: floats(7) };
  const masking = (...nodes) => ({
    inputs: { x: [2, 2] },
    stored,
    nodes: ["kept = Greater(x, zero)", "m = Where(kept, x, fill)", ...nodes],
  });

  it("finds an empty softmax row after it is scaled and moved", () => {
    const spec = masking(
      "p = Softmax(m)",
      "s = Mul(p, seven)",
      "t = Transpose(s)",
      "n = IsNaN(t)",
      "y = Where(n, seven, t)",
    );
    expectClose(run(spec, { x: [-1, -2, 3, -4] }).y.data, [7, 7, 7, 0]);
  });

  it.each([
    ["Equal", [1, 0, 0, 1]],
    ["Greater", [0, 1, 0, 0]],
    ["LessOrEqual", [1, 0, 1, 1]],
  ])("compares -inf on both sides of %s", async (op, expected) => {
    const spec = masking("t = Transpose(m)", `c = ${op}(m, t)`, ["y = Cast(c)", { to: 1 }]);
    expect(run(spec, { x: [-1, 2, -3, 4] }).y.data).toEqual(expected);
    expect(await verdictOf(spec)).toMatchObject({ allow: [] });
  });
});
