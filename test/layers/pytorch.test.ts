import { describe, expect, it } from "vitest";
import { storedValue } from "../../src/interpreter/stored.js";
import { convolve, convolveTransposed } from "../../src/layers/convolution.js";
import { einsum } from "../../src/layers/einsum.js";
import { fourier } from "../../src/layers/fourier.js";
import { pad } from "../../src/layers/padding.js";
import { atPooledMaxima, averagePool, maxPool, unpool } from "../../src/layers/pooling.js";
import { dequantise, quantise } from "../../src/layers/quantisation.js";
import { gruCell, lstmCell, rnnCell, unroll } from "../../src/layers/recurrence.js";
import { alignedCorners, halfPixel, resizeAxis } from "../../src/layers/resize.js";
import { affineGrid, gridSample } from "../../src/layers/sampling.js";
import { overlapAdd, slidesOf } from "../../src/layers/sliding.js";
import { Builder } from "../../src/program/builder.js";
import { recorded } from "../support/recorded.js";

const builder = new Builder();
const evenly = (...margins) => margins.map((margin) => [margin, margin]);
const window = { kernel: [3, 3], strides: [2, 2], pads: evenly(1, 1), ceil: true };
const quantiser = { scale: builder.lift(0.5), zero: 3 };

const recurrent = (cell) => (x, input, recurrent, inputBias, recurrentBias) => {
  const zeros = builder.lift(0).broadcast([2, 3]);
  const options = { name: "cell", label: "cell", axis: 1 };
  return unroll(cell({ input, recurrent, inputBias, recurrentBias }), x, [zeros, zeros], options).outputs;
};

const samplers = Object.entries({ nearest: "nearest", bilinear: "linear", bicubic: "cubic" }).flatMap(([name, mode]) =>
  ["zeros", "border", "reflection"].map((outside) => [
    `${name} sampling with ${outside}`,
    (x, grid) => gridSample(x, grid, { mode, outside }),
  ]),
);

/** Each takes the arguments of the line of record.py that has its name. */
const layers = {
  "grouped convolution": (x, weight, bias) =>
    convolve(x, weight, { bias, strides: [2, 1], pads: evenly(1, 2), dilations: [1, 2], groups: 2 }),
  "convolution of the same size": (x, weight) => convolve(x, weight, { pads: "same" }),
  "transposed convolution": (x, weight, bias) =>
    convolveTransposed(x, weight, { bias, strides: [2, 2], pads: evenly(1, 1), outputPadding: [1, 0], groups: 2 }),
  "padded max pooling": (x) => maxPool(x.sub(5), window),
  "dilated max pooling": (x) => maxPool(x.sub(5), { kernel: [3], pads: evenly(1), dilations: [2] }),
  "average pooling": (x) => averagePool(x, window),
  "average pooling that counts padding": (x) => averagePool(x, { ...window, countPadding: true }),
  unpooling: (x) =>
    unpool(maxPool(x, { kernel: [3] }), atPooledMaxima(x, builder.iota(9).reshape(x.shape), { kernel: [3] }), x.shape),
  "reflected padding": (x) => pad(pad(x, [[3, 1]], "reflect"), [[0, 2], ...evenly(0)], "reflect"),
  "wrapped padding": (x) => pad(x, [[2, 1]], "wrap"),
  "padding and cropping": (x) => pad(pad(x, [[-1, 2]], 7), [[1, -1], ...evenly(0)], 7),
  folding: (x) =>
    overlapAdd(x.reshape([1, 1, 4, 8]), slidesOf([3, 4], [2, 2], { pads: evenly(1, 0), strides: [1, 2] })),
  "nearest resizing": (x) => resizeAxis(x, 2, { length: 7, slope: 3 / 7, offset: 0 }, { mode: "nearest" }),
  "linear resizing": (x) => resizeAxis(x, 2, alignedCorners(7, 3), { mode: "linear" }),
  "cubic resizing": (x) => resizeAxis(x, 3, halfPixel(7, 7 / 4), { mode: "cubic" }),
  "antialiased resizing": (x) =>
    resizeAxis(x, 2, halfPixel(2, 2 / 5), { mode: "linear", widening: 2.5, dropOutside: true }),
  ...Object.fromEntries(samplers),
  "affine grid": (matrices) => affineGrid(matrices, [2, 3], true),
  "Einstein sum": (...operands) => einsum("...ii,...ij,kj->k...", ...operands),
  quantisation: (x) => dequantise(quantise(x, quantiser, [0, 5]), quantiser),
  "Fourier transform": (x) => fourier(x, 1, { length: 6, oneSided: true }),
  RNN: recurrent(rnnCell),
  GRU: recurrent(gruCell),
  LSTM: recurrent(lstmCell),
};

describe("layers, against PyTorch", () => {
  it.each(recorded(new URL("pytorch.jsonl", import.meta.url)))("$name", ({ name, arguments: given, result }) => {
    const tensor = layers[name](...given.map(({ shape, data }) => builder.constant(data, shape)));
    expect(tensor.shape).toEqual(result.shape);
    expect([...storedValue(tensor).data]).toEqual(result.data.map((value) => expect.closeTo(value, 8)));
    expect(Math.min(...result.data)).toBeGreaterThanOrEqual(tensor.range.low.at - 1e-8);
    expect(Math.max(...result.data)).toBeLessThanOrEqual(tensor.range.high.at + 1e-8);
  });
});
