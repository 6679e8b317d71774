import { describe, expect, it } from "vitest";
import { verify } from "../../../src/index.js";
import { runModel } from "../../../src/pipeline/run.js";
import { bytesOf, certifiedFile, errorsOf, linear, network, readJson, summaryOf } from "./support.js";

const within = (low, high, length = 4) => ({ inputs: { x: { shape: [length], range: [low, high] } } });
const own = (definition, low, high, nodes = [{ gate: "f" }, linear(1)]) =>
  network(nodes, { ...within(low, high), gates: { f: definition } });

function run(node, data, gates) {
  const file = network([node], { inputs: { x: { shape: [data.length] } }, gates });
  return [...Object.values(runModel(bytesOf(file), { x: { shape: [data.length], data } }))[0].data];
}
const runSeries = (series, data) => run({ gate: "f" }, data, { f: { series } });
const expectClose = (values, expected) => {
  for (const [index, value] of expected.entries()) {
    expect(Math.abs(values[index] - value), `entry ${index}`).toBeLessThanOrEqual(4e-16 * Math.abs(value));
  }
};

const LOG = { centre: 1, first: 1, numerator: "-n", denominator: "n + 1" };

describe("run", () => {
  it.each(readJson("test/import/architecture/special-values.json"))("gives $node in full", (recorded) => {
    const values = run(recorded.node, recorded.points);
    expectClose(values, recorded.mpmath);
    for (const [index, value] of recorded.scipy.entries()) expect(values[index]).toBeCloseTo(value, 13);
  });

  it.each([
    ["ln, around 1", LOG, [0.01, 0.5, 1, 1.99], Math.log],
    ["exp, which cancels below 0", { numerator: 1, denominator: "n + 1" }, [-300, -40, 0, 1, 300], Math.exp],
    [
      "sin, with fractions",
      { first: 1, stride: 2, numerator: "1/6", denominator: "-(n/2 + 1/2)*(n + 2)/3" },
      [Math.PI, 99],
      Math.sin,
    ],
    ["(1 + u)³, which ends", { numerator: "3 - n", denominator: "n + 1" }, [-1, 4, -1e6], (u) => (1 + u) ** 3],
  ])("sums %s", (_, series, points, reference) => expectClose(runSeries(series, points), points.map(reference)));

  it("refuses a value at which the series doesn't converge", () => {
    expect(() => runSeries(LOG, [1, 2.5])).toThrow(/radius of convergence, 1, .* 1\.5 from the centre/);
  });

  it("refuses a declared function", () => {
    expect(() => run({ gate: "f" }, [1], { f: { analytic: "gamma" } })).toThrow(/"gamma" is only declared.*"series"/);
  });
});

describe("a series", () => {
  it("of the input costs nothing: K is that of the layer after it", async () => {
    const summary = await summaryOf(network([{ gate: "bessel-j", order: 2 }, linear(1)], within(0, 500)));
    expect(summary.structure).toBe("R_an");
    expect(summary.dimension).toEqual((await summaryOf(network([linear(1)]))).dimension);
  });

  it("after trained weights has no number, through any later gate, and keeps the bound as stored", async () => {
    const layer = (gate) => [linear(4, { range: [-3, 3] }), { gate }];
    const nodes = (...gates) => [...gates.flatMap(layer), linear(1)];
    const summary = await summaryOf(network(nodes("bessel-j", "sinc", "tanh", "sin", "gelu"), within(-2, 2)));
    const plain = await summaryOf(network(nodes("relu", "relu", "relu", "relu", "relu")));
    expect(summary).toMatchObject({
      dimension: { bound: null },
      samples: { real: null, stored: plain.samples.stored },
    });
  });

  it("of weights alone is counted as fresh weights", async () => {
    const nodes = [
      { name: "w", gate: "parameter", shape: [4], range: [-9, 9] },
      { gate: "expression", expression: "sum(x*sinc(w))" },
    ];
    expect((await summaryOf(network(nodes, { task: "binary" }))).dimension.bound).toMatch(/^\d\d$/);
  });

  it("may stand in a fixed point", async () => {
    const nodes = [{ gate: "fixed-point", nodes: [linear(4), { gate: "tanh" }, { gate: "sinc" }] }, { gate: "exp" }];
    expect((await summaryOf(network(nodes))).structure).toBe("R_an,exp");
  });

  it("has a range that later steps can use", async () => {
    const file = own({ series: LOG }, 0.5, 1.5, [{ gate: "f" }, { gate: "sin" }, linear(1)]);
    expect((await summaryOf(file)).conditions.map(({ kind }) => kind)).toEqual(["range"]);
  });

  it("declares its coefficients frozen once they pass the limit on literals", async () => {
    const series = (n) => ({ series: { initial: n + 1, numerator: 1, denominator: "(n + 1)^15" } });
    const kindsWith = async (length) => {
      const gates = Object.fromEntries(Array.from({ length }, (_, n) => [`f${n}`, series(n)]));
      const parts = Object.keys(gates).map((gate) => ({ name: gate, gate, inputs: ["x"] }));
      const file = network([...parts, { gate: "concat", inputs: Object.keys(gates) }], { ...within(0, 1), gates });
      const { certificate } = await certifiedFile(file);
      return certificate.statement.predicate.claims.conditions;
    };
    expect(await kindsWith(53)).not.toContain("frozen");
    expect(await kindsWith(54)).toContain("frozen");
  });

  it.each([
    ["unprovable", /needs a bounded argument.*input "x".*range/s, network([{ gate: "sinc" }])],
    ["unprovable", /radius of convergence, 1, .*Narrow/, own({ series: LOG }, 0, 1)],
    ["unprovable", /is 0 at n = 5000/, own({ series: { numerator: 1, denominator: "n - 5000" } }, 0, 1)],
    ["unprovable", /limit of 65,536 terms/, own({ series: { numerator: 1, denominator: "n - 10^9" } }, 0, 1)],
    ["unprovable", /higher degree/, own({ series: { numerator: "n + 1", denominator: 1 } }, 0, 0)],
    ["unprovable", /limit of 65,536 terms.*Narrow/, network([{ gate: "sinc" }], within(0, 1e300))],
    [
      "limit",
      /series need too many terms.*Narrow/,
      network(
        [{ gate: "repeat", times: 5000, nodes: [linear(4, { range: [0, 1e6] }), { gate: "sinc" }] }],
        within(0, 1),
      ),
    ],
    ["unreadable", /order must be a whole number from 0 to 100/, network([{ gate: "bessel-j", order: 0.5 }])],
    ["unreadable", /numerator names "x"/, own({ series: { numerator: "x", denominator: 1 } }, 0, 1)],
    ["unreadable", /P and Q apart/, own({ series: { numerator: "1/n", denominator: 1 } }, 0, 1)],
    ["unreadable", /denominator must not be 0/, own({ series: { numerator: 1, denominator: "n - n" } }, 0, 1)],
    ["unreadable", /initial must not be 0/, own({ series: { ...LOG, initial: 0 } }, 0, 1)],
    ["limit", /degree 15 at most/, own({ series: { numerator: 1, denominator: "n^16 + 1" } }, 0, 1)],
  ])("is refused as %s: %s", async (code, message, file) => {
    expect(await errorsOf(file)).toMatchObject([{ code, message: expect.stringMatching(message) }]);
  });
});

describe("a declared function", () => {
  const beta = (more, nodes = []) =>
    own({ analytic: "Euler's beta", inputs: ["a", "b"], ...more }, 1, 2, [
      { name: "y", gate: "expression", expression: "f(x, 2*x)" },
      ...nodes,
      linear(1),
    ]);

  it.each([
    [undefined, "[1, 2] × [2, 4]"],
    [
      [
        [0.5, 9],
        [1, 9],
      ],
      "[0.5, 9] × [1, 9]",
    ],
  ])("with the domain %j is a condition on %s, which a verifier must allow", async (domain, box) => {
    const { certificate, summary } = await certifiedFile(beta({ domain }));
    const detail = `the function "Euler's beta" is analytic around ${box}`;
    expect(summary.conditions).toContainEqual({ kind: "analytic", at: expect.any(String), detail });
    const checked = (...allow) => verify(certificate, { noSignature: true, allow: ["range", ...allow] });
    expect(await checked()).toMatchObject({ ok: false, errors: [{ code: "condition" }] });
    expect(await checked("analytic")).toMatchObject({ ok: true, structure: "R_an" });
  });

  it.each([
    [/"f" needs a bounded argument.*input "x"/s, own({ analytic: "f" }, 0, null)],
    [
      /argument 2 of "Euler's beta" must lie in its domain, \[1, 3\]/,
      beta({
        domain: [
          [1, 3],
          [1, 3],
        ],
      }),
    ],
    [/domain must have .* 2 in all/, beta({ domain: [[1, 3]] })],
    [
      /two finite ends/,
      beta({
        domain: [
          [1, 3],
          [1, null],
        ],
      }),
    ],
    [/sin needs a bounded argument.*Clip it/s, beta({}, [{ gate: "sin" }])],
    [/printable/, beta({ analytic: "\u001b[2J" })],
  ])("is refused: %s", async (message, file) => {
    expect((await errorsOf(file))[0].message).toMatch(message);
  });
});
