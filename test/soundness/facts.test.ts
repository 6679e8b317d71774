/** What the kernel says of random programs, against what running them shows. */
import { expect, it } from "vitest";
import { show } from "../../checker/kernel/range.js";
import { tallyUp } from "../../checker/kernel/tally.js";
import closure from "../../rules/closure.json";
import { serialise } from "../../src/program/serialise.js";
import { forRandomPrograms } from "./programs.js";
import { isTrusted, moveAlongLine, moving, SMOOTH, trace } from "./trace.js";

const sum = (numbers) => numbers.reduce((total, each) => total + Number(each), 0);

function liesIn(x, { low, high }, isExact) {
  if (isExact) return (low.open ? x > low.value : x >= low.value) && (high.open ? x < high.value : x <= high.value);
  const slack = 1e-9 * (1 + Math.abs(x));
  return x >= low.value - slack && x <= high.value + slack;
}

it("every value has its replayed shape and lies in its replayed range, open ends included", () => {
  const seen = new Set();
  forRandomPrograms(1, 500, (program, dice) => {
    // Values with few bits, computed without a smooth step, were never rounded.
    const exact = new Set();
    for (const entry of trace(serialise(program), dice).entries) {
      const { operation, premises, value, facts } = entry;
      if (!isTrusted(value)) continue;
      const hasFewBits = value.data.every((x) => Number.isInteger(x * 2 ** 12) && Math.abs(x) < 2 ** 4);
      if (hasFewBits && !SMOOTH.includes(operation.op) && premises.every((premise) => exact.has(premise)))
        exact.add(entry);
      const outside = value.data.find((x) => !liesIn(x, facts.range, exact.has(entry)));
      expect([facts.op, facts.shape, outside], show(facts.range)).toEqual([operation.op, value.shape, undefined]);
      seen.add(operation.op);
    }
  });
  const ops = Object.values(closure).flatMap(({ steps }) => Object.keys(steps));
  expect(ops.filter((op) => !seen.has(op)).sort()).toEqual([
    "analytic",
    "call",
    "fixed-point",
    "frozen",
    "route",
    "series",
  ]);
});

/** Whether some coordinate's difference of this order is more than rounding: then its degree is at least that. */
function reachesDegree(line, order) {
  return line[0].data.some((_, index) => {
    let differences = line.slice(0, order + 1).map(({ data }) => data[index]);
    const noise = 1e-8 * (1 + Math.max(...differences.map(Math.abs)));
    while (differences.length > 1) differences = differences.slice(1).map((x, t) => x - differences[t]);
    return Math.abs(differences[0]) > noise;
  });
}

it("along a line in parameter space, no step's degree is higher than replayed", () => {
  const attained = new Set();
  forRandomPrograms(2, 300, (program, dice) => {
    const { entries } = trace(serialise(program), dice);
    moveAlongLine(entries, 8, dice);
    for (const { operation, line, facts } of entries.filter(({ facts }) => facts.degree <= 6n)) {
      const degree = Number(facts.degree);
      expect(reachesDegree(line, degree + 1), `${operation.op} of degree ${degree}`).toBe(false);
      if (reachesDegree(line, degree)) attained.add(degree);
    }
  });
  expect([...attained].sort()).toEqual([0, 1, 2, 3, 4, 5, 6]);
});

/** The comparisons that decide a step, where what they compare is seen to move. */
function testsMet({ operation: { op, axis }, premises, value }) {
  if (!premises.some(moving)) return 0;
  const { shape, data } = premises[0].value;
  if (["step", "max", "min", "abs", "positive"].includes(op)) return value.data.length;
  if (["reduce-max", "argmax", "ranks"].includes(op)) return (data.length * (shape.at(axis) - 1)) / 2;
  return op === "floor" ? data.length * (Math.max(...value.data) - Math.min(...value.data) || 0) : 0;
}

/** Whatever feeds only a reparameterised step is not counted. */
function upstreamOf(roots) {
  const reached = new Set(roots);
  for (const { operation, premises } of reached) {
    if (operation.op !== "reparameterise") for (const premise of premises) reached.add(premise);
  }
  return [...reached];
}

const linksOf = ({ op, links }) => links?.length ?? { exp: 1, log: 1, sin: 2, cos: 2 }[op] ?? 0;

function met(output) {
  const branching = upstreamOf([output]).filter(testsMet);
  const tested = upstreamOf(moving(output) ? [output] : branching);
  const lifted = tested.filter(({ operation }) => SMOOTH.includes(operation.op));
  return {
    tests: sum(branching.map(testsMet)) + moving(output),
    W: sum(tested.filter(({ operation }) => ["parameter", "reparameterise"].includes(operation.op)).map(moving)),
    a: sum(lifted.map(moving)),
    q: sum(lifted.map((entry) => moving(entry) * linksOf(entry.operation))),
  };
}

it("the counted tests, parameters, variables and chain links are no fewer than a run meets", () => {
  const attained = new Set();
  forRandomPrograms(3, 300, (program, dice) => {
    const { entries, output, program: replayed } = trace(serialise(program), dice);
    moveAlongLine(entries, 3, dice);
    const { levels } = tallyUp(replayed, { tested: output.facts, tests: BigInt(output.value.data.length) });
    for (const [name, seen] of Object.entries(met(output))) {
      const counted = sum(levels.map((level) => level[name]));
      expect(counted, name).toBeGreaterThanOrEqual(seen);
      if (counted === seen && seen > 4) attained.add(name);
    }
  });
  expect([...attained].sort()).toEqual(["W", "a", "q", "tests"]);
});
