/** Leaves, projections and polynomial steps: what each gives, and each side condition beside its accepted twin. */
import { describe, expect, it } from "vitest";
import { accepts, analysisOf, factsOf, HERE, rejects, twins } from "./harness.js";

const within = (s, range, shape = [1]) => s.parameter(shape, { range });
const index = (s, shape, type = "int8") => s.input(shape, { type });

describe("leaves", () => {
  const plain = { finite: true, readsInput: false, structure: "R_alg", degree: 0, level: 0 };

  it.each([
    ["a real input", (s) => s.input([2]), { range: "(-inf, inf)", finite: false, readsInput: true }],
    ["a discrete input", (s) => index(s, [2]), { range: "[-128, 127]", readsInput: true }],
    ["a real parameter", (s) => within(s, "(0, 1]", [2]), { range: "(0, 1]", finite: false, degree: 1 }],
    ["a discrete parameter", (s) => s.parameter([2], { type: "choice:3" }), { range: "[0, 2]" }],
    ["a constant", (s) => s.add("constant", [], { shape: [2], values: ["3", "-0.5"] }), { range: "[-0.5, 3]" }],
    ["a frozen leaf", (s) => s.add("frozen", [], { name: "f", shape: [2], range: "[1, 2)" }), { range: "[1, 2)" }],
    ["iota", (s) => s.add("iota", [], { length: 2, is: { shape: [2] } }), { range: "[0, 1]" }],
  ])("%s", (_name, write, facts) => {
    expect(factsOf(write)).toEqual({ ...plain, shape: [2], ...facts });
  });

  it.each([
    ...[4, 8, 16, 32, 64].map((bits) => [`float${bits}`, bits, "(-inf, inf)"]),
    ["bfloat16", 16, "(-inf, inf)"],
    ["bool", 1, "[0, 1]"],
    ["int2", 2, "[-2, 1]"],
    ["uint4", 4, "[0, 15]"],
    ["uint16", 16, "[0, 65535]"],
    ["int32", 32, "[-2147483648, 2147483647]"],
    ["int64", 64, "[-9223372036854776000, 9223372036854776000)"],
    ["choice:1", 0, "[0, 0]"],
    ["choice:1025", 11, "[0, 1024]"],
  ])("%s has %i bits and the range %s", (type, bits, range) => {
    const write = (s) => s.parameter([2, 3], { type });
    expect(analysisOf(write)).toMatchObject({ parameters: 6n, bits: BigInt(6 * bits) });
    expect(factsOf(write).range).toBe(range);
  });

  it.each(["int3", "choice:0", "choice:2x", "a-choice:2"])("there is no type %s", (type) => {
    expect(() => analysisOf((s) => s.input([1], { type }))).toThrow(`there is no type "${type}"`);
  });

  it("a range lies within its type's", () =>
    twins(
      (s, range) => s.input([1], { ...HERE, type: "uint8", range }),
      "[0, 255]",
      "[-1, 255]",
      "not within [0, 255]",
    ));

  it("a range is not empty", () =>
    twins((s, range) => s.add("frozen", [], { ...HERE, name: "f", shape: [], range }), "[1, 1]", "[1, 1)", "is empty"));

  it("axes has an entry for each axis", () =>
    twins((s, axes) => s.input([1, 2], { ...HERE, axes }), [null, null], [null], "an entry for each axis"));

  it("a constant's values fill its shape", () =>
    twins((s, shape) => s.constant("1", { ...HERE, shape }), [1, 1], [2, 1], "1 values don't fill the shape [2, 1]"));

  it("a dimension is at least 1", () =>
    twins((s, length) => s.add("iota", [], { ...HERE, length, is: { shape: [1] } }), 1, 0, "[0] has a dimension"));
});

describe("reparameterising", () => {
  it("keeps the shape, range and structure, and starts the count afresh", () => {
    const write = (s) => s.add("reparameterise", [s.add("exp", [s.add("abs", [s.parameter([2])])])]);
    expect(factsOf(write)).toEqual({
      shape: [2],
      range: "[1, inf)",
      finite: false,
      readsInput: false,
      structure: "R_exp",
      degree: 1,
      level: 0,
    });
  });

  it("needs a premise that reads no input", () => {
    const write = (s, leaf) => s.add("reparameterise", [s.add("add", [s[leaf](), s.parameter()])], HERE);
    return twins(write, "parameter", "input", "rule reparameterise, op reparameterise: its premise must read no input");
  });
});

/** The op on a parameter of shape [4, 6] within [1, 2), stated to give `shape`. */
const on46 = (op, shape) => (s, fields) =>
  s.add(op, [within(s, "[1, 2)", [4, 6])], { ...HERE, ...fields, is: { shape } });

describe("projections", () => {
  const slice = { start: [3, 1], stride: [-1, 2], shape: [4, 3] };
  const windows = { axis: -1, length: 2, stride: 2, dilation: 3 };

  it.each([
    ["reshape", { shape: [2, 12] }, [2, 12]],
    ["transpose", { axes: [1, 0] }, [6, 4]],
    ["slice", slice, [4, 3]],
    ["broadcast", { shape: [5, 4, 6] }, [5, 4, 6]],
    ["windows", windows, [4, 2, 2]],
    ["windows", { axis: 0, length: 4, stride: 1, dilation: 1 }, [1, 6, 4]],
  ])("%s with %j", (op, fields, shape) => {
    expect(factsOf((s) => on46(op, shape)(s, fields))).toMatchObject({ shape, range: "[1, 2)", degree: 1, level: 0 });
  });

  it.each([
    ["reshape", { shape: [5, 5] }, "[4, 6] and [5, 5] differ in size"],
    ["transpose", { axes: [0, 0] }, "a permutation"],
    ["transpose", { axes: [0, -1] }, "a permutation"],
    ["transpose", { axes: [0, 1, 1] }, "a permutation"],
    ["slice", { ...slice, start: [3] }, "an entry for each axis"],
    ["slice", { ...slice, stride: [-1, 2, 1] }, "an entry for each axis"],
    ["slice", { ...slice, shape: [4] }, "an entry for each axis"],
    ["slice", { ...slice, stride: [-1, 0] }, "no stride may be 0"],
    ["slice", { ...slice, start: [4, 1] }, "out of bounds on axis 0"],
    ["slice", { ...slice, start: [2, 1] }, "out of bounds on axis 0"],
    ["slice", { ...slice, start: [3, 2] }, "out of bounds on axis 1"],
    ["slice", { ...slice, start: [3, -1] }, "out of bounds on axis 1"],
    ["broadcast", { shape: [4, 1] }, "[4, 6] doesn't broadcast to [4, 1]"],
    ["broadcast", { shape: [6] }, "doesn't broadcast to [6]"],
    ["broadcast", { shape: [8, 6] }, "[4, 6] and [8, 6] don't broadcast"],
    ["windows", { ...windows, length: 0 }, "at least 1"],
    ["windows", { ...windows, stride: 0 }, "at least 1"],
    ["windows", { ...windows, dilation: 0 }, "at least 1"],
    ["windows", { ...windows, dilation: 6 }, "longer than the axis"],
    ["windows", { ...windows, axis: 2 }, "[4, 6] has no axis 2"],
    ["windows", { ...windows, axis: -3 }, "has no axis -3"],
  ])("rejects %s with %j", (op, fields, message) => rejects((s) => on46(op, [1])(s, fields), "it", message));

  const gather = (s, type) =>
    s.add("gather", [within(s, "[1, 2)", [4, 6]), index(s, [2, 3], type)], {
      ...HERE,
      axis: -2,
      is: { shape: [2, 3, 6] },
    });

  it("gather has its table's range and degree", () => {
    expect(factsOf((s) => gather(s, "int8"))).toMatchObject({ range: "[1, 2)", degree: 1, finite: false });
  });

  it("gather needs a finite index", () => twins(gather, "int8", "float32", "the index must take finitely many values"));

  const concatenate = (s, shape) =>
    s.add("concatenate", [index(s, [2, 3], "bool"), within(s, "(4, 5)", shape)], {
      ...HERE,
      axis: -1,
      is: { shape: [2, 7] },
    });

  it("concatenate has the hull and the highest degree", () => {
    expect(factsOf((s) => concatenate(s, [2, 4]))).toMatchObject({ range: "[0, 5)", degree: 1 });
  });

  it.each([[[3, 4]], [[2, 1, 4]], [[4]]])("concatenate rejects %j beside [2, 3]", (shape) =>
    twins(concatenate, [2, 4], shape, "differ on another axis"),
  );

  it("concatenate rejects a length that is not exact", () => {
    const write = (s) => s.add("concatenate", [s.input([2 ** 53 - 1]), s.input([2])], { ...HERE, axis: 0 });
    return rejects(write, "it", "has a dimension outside");
  });
});

describe("polynomial steps", () => {
  const cube = (s, range, shape) => s.add("power", [within(s, range, shape)], { exponent: 3 });

  it.each([
    ["add", "[2, 10)", 3],
    ["subtract", "(-1, 7]", 3],
    ["multiply", "[1, 16)", 4],
  ])("%s broadcasts", (op, range, degree) => {
    const write = (s) =>
      s.add(op, [cube(s, "[1, 2]", [3, 1]), within(s, "[1, 2)", [2, 1, 4])], { is: { shape: [2, 3, 4] } });
    expect(factsOf(write)).toMatchObject({ range, degree, level: 0 });
  });

  it.each([
    ["negate", {}, [4, 6], "(-2, -1]", 1],
    ["power", { exponent: 3 }, [4, 6], "[1, 8)", 3],
    ["power", { exponent: 0 }, [4, 6], "[1, 1]", 0],
    ["sum", { axes: [-1] }, [4, 1], "[6, 12)", 1],
    ["sum", { axes: [1, 0] }, [1, 1], "[24, 48)", 1],
    ["mean", { axes: [0] }, [1, 6], "[1, 2)", 1],
    ["cumsum", { axis: 0 }, [4, 6], "[1, 8)", 1],
  ])("%s with %j", (op, fields, shape, range, degree) => {
    expect(factsOf((s) => on46(op, shape)(s, fields))).toMatchObject({ shape, range, degree, finite: false });
  });

  it.each([
    ["power", [4, 6], { exponent: 64 }, { exponent: 65 }, "the exponent must be from 0 to 64"],
    ["power", [4, 6], { exponent: 0 }, { exponent: -1 }, "the exponent must be"],
    ["sum", [4, 1], { axes: [1] }, { axes: [] }, "at least one"],
    ["sum", [4, 1], { axes: [1] }, { axes: [1, -1] }, "distinct"],
    ["mean", [4, 1], { axes: [1] }, { axes: [2] }, "no axis 2"],
    ["cumsum", [4, 6], { axis: 1 }, { axis: 2 }, "no axis 2"],
  ])("%s to %j takes %j and not %j", (op, shape, good, bad, message) => twins(on46(op, shape), good, bad, message));

  it("premises must broadcast", () =>
    twins((s, shape) => s.add("add", [s.input([2, 3]), s.input(shape)], HERE), [3], [2], "don't broadcast"));

  const contract = (s, shape) =>
    s.add("contract", [cube(s, "[1, 2]", [7, 1, 2, 3]), within(s, "[1, 2)", shape)], {
      ...HERE,
      is: { shape: [7, 5, 2, 4] },
    });

  it("contract sums n products", () => {
    expect(factsOf((s) => contract(s, [5, 3, 4]))).toMatchObject({ range: "[3, 48)", degree: 4 });
  });

  it.each([
    [[5, 2, 4], "don't multiply"],
    [[3], "no axis -2"],
    [[2, 5, 3, 4], "don't broadcast"],
  ])("contract rejects %j", (shape, message) => twins(contract, [5, 3, 4], shape, message));

  const scatter = (s, { shape = [2, 3], type, length = 5 }) =>
    s.add("scatter-add", [within(s, "[1, 2)", [2, 3, 4]), index(s, shape, type)], {
      ...HERE,
      length,
      is: { shape: [5, 4] },
    });

  it("scatter-add may add nothing to a place, or everything", () => {
    expect(factsOf((s) => scatter(s, {}))).toMatchObject({ range: "[0, 12)", degree: 1 });
  });

  it.each([
    [{ type: "float32" }, "the index must take finitely many values"],
    [{ shape: [3, 2] }, "doesn't start with the index's shape"],
    [{ shape: [2, 3, 4, 1] }, "doesn't start with the index's shape"],
    [{ length: 0 }, "has a dimension outside"],
  ])("scatter-add rejects %j", (fields, message) => twins(scatter, {}, fields, message));
});

describe("tighter products", () => {
  it("a step times itself is a square, even through a definition", async () => {
    const times = (same) => (s) => {
      const x = s.input();
      const definition = s.define(
        "times",
        ["a", "b"],
        [{ id: "c", rule: "polynomial", op: "multiply", premises: ["a", "b"] }],
      );
      s.call(definition, [x, same ? x : s.input()], { ...HERE, is: { range: "[0, inf)" } });
    };
    await accepts(times(true));
    await rejects(times(false), "it", "the stated range is [0, inf), and replay gives (-inf, inf)");
  });

  function share({ range = "(0, inf)", total = "sum", via, over = "reciprocal", other = false }) {
    return factsOf((s) => {
      const u = s.input([2], { range });
      const sum = s.add(total, [other ? s.input([2], { range }) : u], { axes: [0], is: { shape: [1] } });
      s.add("multiply", [u, s.add(over, [via ? s.add(via, [sum]) : sum])]);
    }).range;
  }

  it.each([
    [{}, "(0, 1]"],
    [{ range: "[0, inf)", via: "positive" }, "[0, 1]"],
    [{ range: "[1, 2)" }, "(0.25, 1)"],
    [{ range: "[-1, inf)", via: "positive" }, "(-inf, inf)"],
    [{ other: true }, "(0, inf)"],
    [{ total: "mean" }, "(0, inf)"],
    [{ via: "abs" }, "(0, inf)"],
    [{ over: "rsqrt" }, "(0, inf)"],
  ])("a share with %j lies in %s", (variant, range) => {
    expect(share(variant)).toBe(range);
  });
});
