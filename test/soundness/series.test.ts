/** Random power series: the engine's proof, the kernel's replay of it, and the sums themselves must agree. */
import fc from "fast-check";
import { expect, it } from "vitest";
import { Expansion } from "../../checker/kernel/expansion.js";
import { resolve } from "../../checker/kernel/scopes.js";
import { evaluateSeries } from "../../src/interpreter/series.js";
import { series } from "../../src/layers/analytic.js";
import { serialise } from "../../src/program/serialise.js";
import { programOf } from "./engine.js";

const int = (min, max) => fc.noBias(fc.integer({ min, max }));
const polynomial = (most) =>
  fc
    .tuple(fc.array(int(-12, 12), { maxLength: most }), fc.constantFrom(-3, -1, 1, 2))
    .map(([lower, lead]) => [...lower, lead].map(String));

const cases = fc.record({
  centre: fc.constantFrom("0", "1/4", "-1/3"),
  first: int(0, 3),
  stride: int(1, 3),
  initial: fc.constantFrom("1", "-7/3", "1e-320", "1e300"),
  p: polynomial(2),
  q: polynomial(3),
  reach: fc.constantFrom(0.125, 0.5, 0.875, 3, 20),
});

const valueAt = (coefficients, n) => coefficients.reduceRight((sum, c) => sum * n + Number(c), 0);

/** By the definition, in floats: whether it meets a pole, and else whether it ends or its terms fall in the end. */
function converges({ first, stride, p, q }, reach) {
  for (let n = first; n < 100; n += stride) {
    if (valueAt(q, n) === 0) return false;
    if (valueAt(p, n) === 0) return true;
  }
  return Math.abs(valueAt(p, 1e12) / valueAt(q, 1e12)) * reach ** stride < 1 - 1e-6;
}

it("the kernel accepts just the series that converge, and their sums lie in its range", () => {
  const outcomes = [];
  const property = fc.property(cases, ({ reach, ...terms }) => {
    const [top, bottom = 1] = terms.centre.split("/");
    const points = Float64Array.of(-1, -0.4, 0, 0.7, 1).map((share) => top / bottom + share * reach);
    const range = `[${points[0]}, ${points[4]}]`;
    const program = programOf(({ input }) => series(input([1], { range }), terms));
    const { fault } = program.outputs[0].node.facts;
    expect(fault === undefined).toBe(converges(terms, reach));
    outcomes.push(fault === undefined);
    // Replay also holds the engine's stated range to its own.
    const replay = () => new Expansion(resolve(serialise(program))).program.at(-1).range;
    if (fault) return void expect(replay).toThrow(/Q is|radius|geometrically/);
    const { low, high } = replay();
    if (reach ** terms.stride > 400) return;
    for (const value of evaluateSeries(terms, points)) expect(value >= low.value && value <= high.value).toBe(true);
  });
  fc.assert(property, { seed: 5, numRuns: 60 });
  expect(Math.min(...[true, false].map((kind) => outcomes.filter((each) => each === kind).length))).toBeGreaterThan(10);
});
