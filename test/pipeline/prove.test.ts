import { describe, expect, it } from "vitest";
import { analyse, growth } from "../../checker/kernel/index.js";
import { least, roundedUp } from "../../src/claims/search.js";
import { batchNorm } from "../../src/layers/normalisation.js";
import { Builder } from "../../src/program/builder.js";
import { prove } from "../support/prove.js";

const WANTED = { epsilon: "0.05", delta: "0.05" };

function proved(make, task = {}, wanted = {}) {
  const b = new Builder();
  const weight = (name, shape, range) => b.parameter({ name, type: "float32", shape, ...(range && { range }) });
  const input = (shape, range) => b.input({ name: "x", type: "float32", shape, ...(range && { range }) });
  const { node } = make({ b, weight, input });
  const program = { inputs: b.inputs, outputs: [{ name: "y", node }], definitions: b.definitions };
  const planned = { kind: "multiclass", output: "y", axis: -1, ...task };
  return prove(program, planned, { ...WANTED, ...wanted });
}

const mlp =
  (gate) =>
  ({ weight, input }) => {
    const dense = (x, units) => x.contract(weight("w", [x.dim(-1), units])).add(weight("b", [units]));
    return dense(dense(dense(input([1, 64]), 32).gate(gate), 16).gate(gate), 10);
  };

describe("the bounds of a 64-32-16-10 network, against values worked in 80-digit arithmetic", () => {
  it.each([
    ["relu", "R_alg", "94393", "25888910"],
    ["sigmoid", "R_exp", "8893536559", "1313798494110"],
    ["gelu", "R_Pfaff", "35567168143", "5254023616519"],
  ])("%s", (gate, structure, bound, real) => {
    expect(proved(mlp(gate)).claims).toMatchObject({
      structure,
      dimension: { bound },
      samples: { real, stored: "12324341" },
    });
  });
});

it("bounds the gap at a sample, and the loss from a held-out set", () => {
  const { gap, holdout } = proved(
    mlp("relu"),
    {},
    { samples: 60000n, holdout: { samples: 872n, loss: "0.09" } },
  ).claims;
  // √((88896·ln 2 + ln 40)/120000) = 0.716599…
  expect(gap.stored).toBe("0.7166");
  expect(Number(holdout.bound)).toBeCloseTo(0.116, 3);
});

it("chooses stages that no other cut beats", () => {
  const proof = proved(({ weight, input }) =>
    ["relu", "relu", "sigmoid", "relu", "relu", "tanh", "relu"].reduce(
      (x, gate) => x.contract(weight("w", [3, 3])).gate(gate),
      input([1, 3]),
    ),
  );
  const { bound, stages } = proof.claims.dimension;
  const [analysis, top] = [analyse(proof), stages.at(-1)];
  for (let cuts = 0; cuts < 2 ** (top - 1); cuts++) {
    const other = Array.from({ length: top }, (_, i) => i + 1).filter(
      (level) => level === top || cuts & (1 << (level - 1)),
    );
    const { numerator, denominator } = growth(analysis, BigInt(bound), other);
    expect(numerator >= BigInt(bound) * denominator, `stages ${other}`).toBe(true);
  }
});

it("reparameterises batch normalisation into a scale and a shift", () => {
  const normalised = proved(({ weight, input }) => {
    const [scale, bias, mean, variance] = ["scale", "bias", "mean", "variance"].map((name) => weight(name, [5]));
    return batchNorm(input([1, 5]), { scale, bias, mean, variance }, 1e-5);
  });
  const affine = proved(({ weight, input }) =>
    input([1, 5])
      .mul(weight("gain", [5]))
      .add(weight("shift", [5])),
  );
  expect(normalised.claims.dimension).toEqual(affine.claims.dimension);
  expect(normalised.claims.parameters).toBe("20");
});

describe("a sine", () => {
  const siren =
    (range) =>
    ({ b, weight, input }) => {
      const inner = input([1, 2], range).contract(weight("w", [2, 4], range));
      return b.labelled("first", () => inner.sin()).add(b.labelled("second", () => inner.cos()));
    };

  it("is refused at every node, with the cause and the way out", () => {
    expect(() => proved(siren())).toThrow(
      /"first" definable: sin needs a bounded argument, and its range is \(-inf, inf\).\nIt is unbounded because of input "x" and parameter "w". Declare their ranges with `ranges`.\n.*"second"/,
    );
  });

  it("takes the least k that covers its argument", () => {
    const { derivation, claims } = proved(siren("[-2, 2]"));
    expect(derivation.find(({ op }) => op === "sin").k).toBe("3");
    expect(claims).toMatchObject({ structure: "R_an", conditions: ["range"] });
  });

  it("of positions alone adds nothing", () => {
    const { claims } = proved(({ b, weight, input }) =>
      input([4])
        .mul(weight("w", [4]))
        .add(b.iota(4).mul(1e6).sin()),
    );
    expect(claims.structure).toBe("R_alg");
  });
});

it("freezes the largest constants when literals pass their budget", () => {
  const table = (length) => Array.from({ length }, (_, i) => i / 2);
  const { derivation, claims } = proved(({ b, weight, input }) =>
    input([700])
      .mul(b.constant(table(700)))
      .slice(0, 0, 600)
      .add(b.constant(table(600)))
      .mul(weight("w", [600])),
  );
  expect(derivation.filter(({ op }) => op === "frozen")).toMatchObject([{ shape: [700], range: "[0, 349.5]" }]);
  expect(claims.conditions).toEqual(["frozen", "literal"]);
});

it("refuses an infinite constant", () => {
  expect(() => proved(({ input }) => input([2]).add(-Infinity))).toThrow("-Infinity is not a real number");
});

it.each([1n, 2n, 77n, 10n ** 40n])("finds the least witness %s from poor guesses", (answer) => {
  expect(least((m) => ({ holds: m >= answer, next: 5000n }))).toBe(answer);
});

it("rounds a gap up", () => {
  const fractions = [
    [1n, 3n],
    [99999n, 10n],
    [10n ** 30n, 7n],
    [1n, 10n ** 9n],
  ];
  const rounded = fractions.map(([numerator, denominator]) => roundedUp({ numerator, denominator }));
  expect(rounded).toEqual(["0.3334", "10000", "1.429e+29", "1.001e-9"]);
});
