/** Classes whose VC dimension and growth function are known exactly. */
import { describe, expect, it } from "vitest";
import { growth } from "../../checker/kernel/index.js";
import { checkPredicate } from "../../checker/kernel/statement.js";
import { programOf, statementFor } from "./engine.js";

const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);
const sumTo = (last, term) => Array.from({ length: last + 1 }, (_, k) => term(k)).reduce((a, b) => a + b);

/** Cover's count for m points in general position, with d free coefficients. */
const separations = (d) => (m) => 2 * sumTo(d - 1, (k) => choose(m - 1, k));

const halfSpaces = (n) => ({
  name: `half-spaces in ${n} dimensions`,
  dimension: n + 1,
  patterns: separations(n + 1),
  build: ({ input, parameter }) =>
    input([n])
      .mul(parameter([n]))
      .sum(0)
      .add(parameter([1])),
});

/** k intervals on a line give the patterns with at most 2k changes among the m + 1 gaps. */
const intervals = (k) => ({
  name: `unions of ${k} intervals`,
  dimension: 2 * k,
  patterns: (m) => sumTo(k, (used) => choose(m + 1, 2 * used)),
  build: ({ input, parameter }) => {
    const x = input([1]);
    return x
      .sub(parameter([k]))
      .min(parameter([k]).sub(x))
      .reduceMax(0);
  },
});

/** With a feature for each labelling, stumps shatter lg p points; on one feature they give 2m patterns. */
const stumps = (p) => ({
  name: `stumps on ${p} features`,
  dimension: Math.max(2, Math.log2(p)),
  patterns: (m) => Math.max(2 * m, Math.min(p, 2 ** m)),
  build: ({ builder, input, parameter }) => {
    const routing = {
      name: "stump",
      numeric: p,
      categories: [],
      comparison: "<=",
      threshold: "float32",
      trees: 1,
      depth: 1,
    };
    return parameter([2], { type: "bool" }).gather(builder.route(routing, input([p])));
  },
});

/** One parameter, with a bit of it read for each of n examples: the count must pay for the floor's many tests. */
const digits = (n) => ({
  name: `${n} binary digits of one parameter`,
  dimension: n,
  patterns: (m) => 2 ** Math.min(m, n),
  build: ({ input, parameter }) => {
    const half = input([1], { range: `[1, ${2 ** (n - 1)}]` }).mul(parameter([1], { range: "[0, 1]" }));
    return half.mul(2).floor().sub(half.floor().mul(2));
  },
});

const CLASSES = [...[1, 2, 20].map(halfSpaces), ...[1, 5].map(intervals), ...[1, 2 ** 20].map(stumps), digits(30)];

describe.each(CLASSES)("$name", ({ build, dimension, patterns }) => {
  const { predicate } = statementFor(programOf(build));
  const claimed = predicate.claims.dimension;

  it(`K is at least ${dimension}, and a smaller claim is rejected`, () => {
    expect(claimed.kind).toBe("vc");
    expect(Number(claimed.bound)).toBeGreaterThanOrEqual(dimension);
    const claims = { ...predicate.claims, dimension: { ...claimed, bound: String(dimension - 1) } };
    expect(() => checkPredicate({ ...predicate, claims })).toThrow("H(K + 1) < K + 1");
  });

  it("H(m) is at least the logarithm of the number of patterns", () => {
    const analysis = checkPredicate(predicate);
    for (const m of [1, 2, 3, 10, 30, 1000, 10 ** 6]) {
      const { numerator, denominator } = growth(analysis, BigInt(m), claimed.stages);
      expect(Number((numerator * 10n ** 9n) / denominator) / 1e9).toBeGreaterThanOrEqual(Math.log2(patterns(m)));
    }
  });
});
