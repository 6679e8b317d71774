import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { addEnds, closed, integerEnd, invertEnd, multiplyEnds, rootEnd, round } from "../../../checker/kernel/ends.js";
import { fraction, inverse, isLess, plus, times } from "../../../checker/kernel/exact.js";
import { neighbour } from "../../../checker/kernel/float.js";
import { multiply, parseRange, show } from "../../../checker/kernel/range.js";

/** By doubling, which is exact, until it is whole. */
function exactly(value) {
  let [whole, doublings] = [value, 0n];
  for (; !Number.isInteger(whole); doublings++) whole *= 2;
  return fraction(BigInt(whole), 1n << doublings);
}

const EXPONENTS = [-1074, -1073, -1050, -1023, -1022, -970, -775, -538, -537, -512, -301, -300, -299, -53, -1, 0];
const SIGNIFICANDS = [1, 1 + 2 ** -52, 1 + 2 ** -26, 1.5, Math.PI / 2, 2 - 2 ** -52];
/** Around each place where a result overflows, underflows or is scaled. */
const EDGES = [...EXPONENTS, 1, 53, 299, 300, 301, 511, 512, 996, 1022, 1023].flatMap((exponent) =>
  SIGNIFICANDS.map((significand) => significand * 2 ** exponent),
);
const RANDOM = fc.sample(fc.double({ min: Number.MIN_VALUE, max: Number.MAX_VALUE, noNaN: true }), 4000);
const PAIRS = [
  ...EDGES.flatMap((a) => EDGES.map((b) => [a, b])),
  ...RANDOM.flatMap((a, index) => [
    [a, RANDOM.at(index - 1)],
    [a, a * 0.7 || 1],
  ]),
].map(([a, b], index) => [index % 3 ? a : -a, index % 7 < 4 ? b : -b]);

const differ = (a, b) => a.value !== b.value || a.open !== b.open;
const misrounded = (cases, rounded, exact) =>
  cases.filter((each) => {
    const result = exact(each);
    return [false, true].some((up) => differ(rounded(each, up), round(result, up, false)));
  });

describe("ends worked out in binary64 are those of exact fractions", () => {
  const known = new Map();
  const ofNumber = (value) => known.get(value) ?? known.set(value, exactly(value)).get(value);

  it.each([
    ["sums", addEnds, plus],
    ["products", multiplyEnds, times],
  ])("for %s", (_, ofEnds, ofFractions) => {
    const rounded = ([a, b], up) => ofEnds(closed(a), closed(b), up);
    expect(misrounded(PAIRS, rounded, ([a, b]) => ofFractions(ofNumber(a), ofNumber(b)))).toEqual([]);
  });

  it("for reciprocals", () => {
    const rounded = (x, up) => invertEnd(closed(x), up);
    expect(misrounded([...EDGES, ...RANDOM], rounded, (x) => inverse(ofNumber(x)))).toEqual([]);
  });

  it("for integers", () => {
    const near = [0n, 2n ** 53n, 2n ** 64n, 10n ** 30n, 10n ** 200n, 2n ** 1024n];
    const all = near.flatMap((n) => [-3n, -1n, 0n, 1n, 3n].flatMap((step) => [n + step, -n - step]));
    expect(misrounded(all, integerEnd, (n) => fraction(n))).toEqual([]);
  });

  it("for roots, whose ends are neighbours with squares on either side", () => {
    const square = ({ value }) => times(exactly(value), exactly(value));
    const isWrong = (x) => {
      const [low, high] = [false, true].map((up) => rootEnd(closed(x), up));
      const [isAbove, isBelow] = [isLess(square(low), ofNumber(x)), isLess(ofNumber(x), square(high))];
      if (low.value === high.value) return isAbove || isBelow || low.open || high.open;
      return !(isAbove && isBelow && low.open && high.open && neighbour(low.value, true) === high.value);
    };
    expect([0, ...EDGES, ...RANDOM].filter(isWrong)).toEqual([]);
  });
});

it.each([
  ["[0, 0]", "[0, 0]"],
  ["[0, 1]", "(-inf, inf)"],
  ["[-1, 0)", "(-inf, inf)"],
])("the reals times %s are %s", (factor, product) => {
  const [u, v] = ["(-inf, inf)", factor].map(parseRange);
  expect([multiply(u, v), multiply(v, u)].map(show)).toEqual([product, product]);
});
