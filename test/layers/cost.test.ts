import { describe, expect, it } from "vitest";
import { allSteps } from "../../src/derive/blame.js";
import { convolve, convolveTransposed } from "../../src/layers/convolution.js";
import { einsum } from "../../src/layers/einsum.js";
import { fourier } from "../../src/layers/fourier.js";
import { pad } from "../../src/layers/padding.js";
import { averagePool, maxPool } from "../../src/layers/pooling.js";
import { quantise } from "../../src/layers/quantisation.js";
import { lstmCell, unroll } from "../../src/layers/recurrence.js";
import { halfPixel, resizeAxis } from "../../src/layers/resize.js";
import { gridSample } from "../../src/layers/sampling.js";
import { Builder } from "../../src/program/builder.js";
import { showRange } from "../../src/program/facts/range.js";
import { serialise } from "../../src/program/serialise.js";

const builder = new Builder();
const real = (...shape) => builder.parameter({ name: "w", type: "float32", shape });
const stepsOf = (tensor) => allSteps([tensor.facts]);
const testsOf = (tensor) => stepsOf(tensor).reduce((sum, step) => sum + (step.cost.tests ?? 0), 0);
const same = { kernel: [3, 3], pads: "same" };

describe("a layer's program", () => {
  it.each([
    ["convolution", (x) => convolve(x, real(4, 2, 3, 3), same)],
    ["transposed convolution", (x) => convolveTransposed(x, real(2, 4, 3, 3), { strides: [2, 2] })],
    ["max pooling", (x) => maxPool(x, { ...same, dilations: [2, 1] })],
    ["average pooling", (x) => averagePool(x, same)],
    ["padding", (x) => pad(x, [[3, 3]], "reflect")],
    ["resizing", (x) => resizeAxis(x, 2, halfPixel(x.dim(2) / 2, 0.5), { mode: "cubic", widening: 2 })],
    ["sampling", (x) => gridSample(x, real(1, 9, x.dim(2), 2), { mode: "linear", outside: "zeros" })],
    ["a Fourier transform", (x) => fourier(x.slice(3, 0, 2), 2, { length: x.dim(2) })],
  ])("for %s is as long for a large image as for a small one, and assumes nothing", (_, layer) => {
    const [small, large] = [8, 4096].map((side) => stepsOf(layer(real(1, 2, side, side))));
    expect(large.length).toBe(small.length);
    expect(large.filter(({ operation, fault }) => fault || ["frozen", "positive"].includes(operation.op))).toEqual([]);
    expect(large.at(-1).structure).toBe(0);
  });

  it("for max pooling compares each pair of a window once, on one level, and keeps the range", () => {
    const pooled = maxPool(real(1, 2, 5, 5).exp(), same);
    expect([testsOf(pooled), pooled.facts.level, showRange(pooled.range)]).toEqual([2 * 25 * 36, 1, "(0, inf)"]);
  });

  it("for quantisation tests two bounds, and each of 255 boundaries from both sides", () => {
    const codes = quantise(real(10), { scale: builder.lift(0.1), zero: 7 }, [0, 255]);
    expect([testsOf(codes), codes.facts.finite, codes.facts.level]).toEqual([10 * (2 + 2 * 255), true, 3]);
  });

  it("for a recurrence writes its cell once, and again for the last step, whose memory is unused", () => {
    const cell = lstmCell({ input: real(8, 3), recurrent: real(8, 2) });
    const { outputs } = unroll(cell, real(50, 3), [real(2), real(2)], { name: "cell", label: "cell" });
    const program = { inputs: [], outputs: [{ name: "y", node: outputs.node }], definitions: builder.definitions };
    const own = serialise(program).definitions.filter(({ name }) => name.startsWith("cell"));
    expect(own.length).toBe(2);
  });
});

describe("a layer refuses", () => {
  const x = real(1, 4, 5);
  it.each([
    ["a kernel for other channels", () => convolve(x, real(2, 3, 2)), /doesn't fit \[1, 4, 5\]/],
    ["groups that don't divide the outputs", () => convolve(x, real(3, 2, 2), { groups: 2 }), /in 2 groups/],
    ["a kernel longer than the input", () => convolve(x, real(2, 4, 6)), /window of 6 doesn't fit/],
    ["a stride of 0", () => maxPool(x, { kernel: [2], strides: [0] }), /whole numbers from 1/],
    ["too many strides", () => maxPool(x, { kernel: [2], strides: [1, 1] }), /for each of its axes/],
    ["a window on padding alone", () => averagePool(x, { kernel: [2], pads: [[0, 2]] }), /wholly on padding/],
    ["an equation for another rank", () => einsum("ij->i", x), /doesn't fit/],
    ["a result label that no operand has", () => einsum("ijk->z", x), /doesn't fit/],
    ["a diagonal of unequal axes", () => einsum("ijj", x), /no diagonal/],
    ["an equation with digits", () => einsum("i1k", x), /not a term/],
  ])("%s", (_, build, message) => {
    expect(build).toThrow(message);
  });
});
