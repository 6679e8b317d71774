import { describe, expect, it } from "vitest";
import { Goal } from "../../src/compress/goal.js";
import { Sampler } from "../../src/compress/onnx/patches.js";
import { Form, gram } from "../../src/compress/rounding/algebra.js";
import { roundRow } from "../../src/compress/rounding/beam.js";
import { normals } from "./problems.js";

describe("roundRow", () => {
  const size = 4;
  const values = Float32Array.from(
    Array.from({ length: 50 }, () => normals(1)).flatMap(([shared]) => normals(size, 0.4).map((own) => own + shared)),
  );
  const matrix = gram({ values, count: 50, width: size });
  const rates = (multiple) => 1 + 2 * Math.abs(multiple);

  it.each([0, 1, 5])("finds what trying every row finds, at a price of %i", (price) => {
    for (let trial = 0; trial < 10; trial++) {
      const target = Float64Array.from(normals(size, 0.5));
      const costOf = (row) => {
        const errors = row.map((multiple, index) => multiple / 2 - target[index]);
        const squared = matrix.reduce(
          (sum, entry, at) => sum + entry * errors[at % size] * errors[Math.floor(at / size)],
          0,
        );
        return squared + price * row.reduce((bits, multiple) => bits + rates(multiple), 0);
      };
      const all = Array.from({ length: 9 ** size }, (_, code) =>
        [0, 1, 2, 3].map((digit) => (Math.floor(code / 9 ** digit) % 9) - 4),
      );
      const { row } = roundRow(new Form(matrix, size, 0), target, {
        step: 0.5,
        fineness: new Float64Array(size).fill(1),
        rates,
        price,
        breadth: 64,
      });
      expect(costOf([...row])).toBeCloseTo(Math.min(...all.map(costOf)), 6);
    }
  });
});

it("samples the patches of a padded, strided and dilated convolution", () => {
  const attributes = new Map(
    Object.entries({ pads: [1, 0, 0, 0], strides: [2, 1], dilations: [1, 2] }).map(([name, ints]) => [name, { ints }]),
  );
  const layer = { node: { op: "Conv", attributes }, weight: { shape: [1, 1, 2, 2] }, width: 4, groups: 1 };
  const { samples, places } = new Sampler(layer, 9).sample(Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8, 9), [1, 1, 3, 3], 1);
  expect([places, [...samples]]).toEqual([2, [0, 0, 1, 3, 4, 6, 7, 9]]);
});

it("rates by the relative-entropy bound, which for no errors is 1 − 2^(−bits/examples)", () => {
  const goal = new Goal(1000, 20, 0.5);
  expect(1 - Math.exp(-goal.rate(0, 80))).toBeCloseTo(1 - 2 ** -0.1, 5);
  expect(goal.rate(0.1, 1e9)).toBeLessThan(goal.rate(0.1, 2e9));
  expect(goal.rate(0.6, 0)).toBe(Infinity);
});
