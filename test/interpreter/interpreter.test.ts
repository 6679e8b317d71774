import { describe, expect, it } from "vitest";
import { gateKernels } from "../../src/interpreter/gates.js";
import { applyStep } from "../../src/interpreter/index.js";
import { storedValue } from "../../src/interpreter/stored.js";
import { Builder } from "../../src/program/builder.js";
import { standardGates } from "../../src/program/standard.js";

const b = new Builder();
const numbers = (tensor) => Array.from(storedValue(tensor).data);
const near = (values, digits = 12) => values.map((value) => expect.closeTo(value, digits));
const m = b.constant([3, 1, 4, 1, 5, 5], [2, 3]);

describe("primitive steps, against worked values", () => {
  it.each([
    ["transpose", m.transpose([1, 0]), [3, 2], [3, 1, 1, 5, 4, 5]],
    ["slice backwards", m.slice(1, 2, 2, -2), [2, 2], [4, 3, 5, 1]],
    ["broadcast", m.slice(1, 0, 1).broadcast([2, 2]), [2, 2], [3, 3, 1, 1]],
    ["windows", b.iota(7).windows(0, 2, 2, 3), [2, 2], [0, 3, 2, 5]],
    ["gather, floored and clamped", m.gather(b.constant([-4, 1.9, 8]), 1), [2, 3], [3, 1, 4, 1, 5, 5]],
    ["concatenate", b.concatenate([m.slice(1, 2, 1), m], -1), [2, 4], [4, 3, 1, 4, 5, 1, 5, 5]],
    ["sum", m.sum(0), [1, 3], [4, 6, 9]],
    ["mean", m.slice(1, 0, 2).mean(0, 1), [1, 1], [2.5]],
    ["cumsum", m.cumsum(-1), [2, 3], [3, 4, 8, 1, 6, 11]],
    ["contract", m.contract(m.transpose([1, 0])), [2, 2], [26, 28, 28, 51]],
    ["batched contract", m.reshape([2, 1, 3]).contract(b.constant([1, 0, 2], [3, 1])), [2, 1, 1], [11, 11]],
    ["scatter-add", m.scatterAdd(b.constant([1, 7]), 2), [2, 3], [0, 0, 0, 4, 6, 9]],
    ["positive", m.sub(3).positive(), [2, 3], [1, 1, 1, 1, 2, 2]],
    ["select", m.sub(3).select(m, -1), [2, 3], [-1, -1, 4, -1, 5, 5]],
    ["reduce-max", m.reduceMax(0), [1, 3], [3, 5, 5]],
    ["argmax, ties to the first", m.argmax(1), [2, 1], [2, 1]],
    ["ranks, ties to the first", m.ranks(1), [2, 3], [1, 2, 0, 2, 0, 1]],
    ["floor", m.mul(-0.5).floor(), [2, 3], [-2, -1, -2, -1, -3, -3]],
  ])("%s", (_, tensor, shape, data) => {
    expect([tensor.shape, numbers(tensor)]).toEqual([shape, data]);
  });

  it.each([
    ["a reshape to another size", () => m.reshape([4, -1])],
    ["shapes that don't broadcast", () => m.add(b.iota(2))],
    ["a slice past the end", () => m.slice(1, 2, 2)],
    ["a window longer than its axis", () => m.windows(1, 4)],
    ["a product of unequal lengths", () => m.contract(m)],
    ["a repeated axis", () => m.sum(1, -1)],
  ])("refuses %s", (_, make) => expect(make).toThrow(/\[/));
});

describe("gates with a kernel of their own", () => {
  const u = { shape: [2, 4], data: Float64Array.of(-3.5, -0.25, 0, 2, 0.5, 1, -1, 4.5) };
  const mask = { shape: [2, 4], data: Float64Array.of(0, 0, 0, 0, 1, 0, 1, 1) };

  it.each([...gateKernels.keys()])("%s agrees with its definition's steps", (name) => {
    const { definition } = standardGates.get(name);
    const premises = [u, mask].slice(0, definition.premises.length);
    const [spelledOut] = applyStep({ op: "call", definition: "copy" }, premises, {
      definitions: new Map([["copy", definition]]),
    });
    expect(Array.from(gateKernels.get(name)(premises).data)).toEqual(near(Array.from(spelledOut.data), 9));
  });

  it("don't overflow", () => {
    const large = b.constant([1000, 1000, -1000, 5000]);
    expect(numbers(large.gate("masked-softmax", b.constant([1, 1, 1, 0])))).toEqual([0.5, 0.5, 0, 0]);
    expect(numbers(large.gate("softplus"))).toEqual([1000, 1000, 0, 5000]);
    expect(numbers(large.gate("sigmoid"))).toEqual([1, 1, 0, 1]);
    expect(numbers(large.gate("log-softmax"))).toEqual([-4000, -4000, -6000, 0]);
  });

  it("give the tabulated erf", () => {
    expect(numbers(b.constant([0.5, -1, 2]).gate("erf"))).toEqual(
      near([0.5204998778130465, -0.8427007929497149, 0.9953222650189527]),
    );
  });
});

it("integrates a trapped chain to tanh", () => {
  const link = { name: "f", form: "trapped", a: [["1"]], p: ["1", "0", "-1"], between: ["-1", "1"], initial: "0" };
  const points = [2, -0.3, 0, 40];
  const chain = b.constant(points).chain({ reals: [], links: [link], result: [["1", "f"]] });
  expect(numbers(chain)).toEqual(near(points.map(Math.tanh), 9));
});
