import fc from "fast-check";
import { expect, it } from "vitest";
import { analyse } from "../../../checker/kernel/index.js";
import { Builder } from "../../../src/program/builder.js";
import { between, showRange } from "../../../src/program/facts/range.js";
import { serialise } from "../../../src/program/serialise.js";

const number = fc.oneof(
  fc.constantFrom(0, 1, -1, 0.5, 700, 1e-300, Infinity, -Infinity),
  fc.double({ noNaN: true }),
  fc.double({ noNaN: true, min: -9, max: 9 }),
);

const range = fc
  .tuple(number, number, fc.boolean(), fc.boolean())
  .filter(([a, b]) => a !== b || Number.isFinite(a))
  .map(([a, b, lowOpen, highOpen]) => {
    const { low, high } = between(Math.min(a, b), Math.max(a, b));
    return {
      low: { ...low, open: low.open || (lowOpen && a !== b) },
      high: { ...high, open: high.open || (highOpen && a !== b) },
    };
  });

// A stated range that missed the replayed one would make the checker reject an honest certificate.
it("states ranges that contain the checker's, at the extremes of binary64", () => {
  const replays = (...ranges) => {
    const b = new Builder();
    const [u, v] = ranges.map((range, i) =>
      b.input({ name: `x${i}`, type: "float64", shape: [3], range: showRange(range) }),
    );
    const positive = u.positive();
    const steps = [u.add(v), u.mul(v), u.max(v), u.min(v), u.abs(), u.pow(3), u.pow(4), u.exp(), u.cumsum(0)];
    const { node } = b.concatenate([...steps, positive.log(), positive.reciprocal(), positive.rsqrt()], 0);
    const proof = serialise({ inputs: b.inputs, outputs: [{ name: "y", node }], definitions: b.definitions });
    expect(analyse({ ...proof, task: { kind: "binary", output: "y", threshold: "0" } }).structure).toBe("R_exp");
  };
  fc.assert(fc.property(range, range, replays), { seed: 1, numRuns: 2000 });
});
