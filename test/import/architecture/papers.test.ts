import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { root } from "../../support/shared.js";
import { errorsOf, linear, network, readJson, summaryOf } from "./support.js";

const { cases } = readJson("test/import/architecture/reference-values.json");
const example = (name) => readJson("examples", `${name}.json`);

describe.each(cases.map((reference) => [reference.name, reference]))("%s", (_, reference) => {
  it("has the reference values, and a K no larger than any published one", async () => {
    const { parameters, dimension, samples } = await summaryOf(reference.architecture);
    const { name, architecture, published = {}, ...expected } = reference;
    expect({ parameters, dimension: dimension.bound, ...samples }).toMatchObject(expected);
    for (const bound of Object.values(published)) expect(BigInt(dimension.bound)).toBeLessThanOrEqual(BigInt(bound));
  });
});

describe("Kratsios et al.", () => {
  it("Corollary 4.14: the MLP has P = Σ d(l+1)·(d(l) + 1)", async () => {
    const { parameters, structure } = await summaryOf(example("mlp"));
    expect([Number(parameters), structure]).toEqual([32 * 65 + 16 * 33 + 10 * 17, "R_exp"]);
  });

  it.each([1, 2, 5])("Corollary 4.15: the transformer of %i layers has the stated P", async (layers) => {
    const [N, H, dk, dv, dff, dOut] = [100, 2, 3, 5, 20, 7];
    const d = (l) => (l === 0 ? 8 : 12);
    let P = N * d(0) + dOut * (d(layers) + 1);
    for (let l = 1; l <= layers; l++) {
      P += H * d(l - 1) * (2 * dk + dv) + H * dv * d(l) + d(l - 1) * d(l) + dff * (2 * d(l) + 1) + d(l);
    }
    const { parameters, structure } = await summaryOf(example("transformer"), { dims: { layers } });
    expect([Number(parameters), structure]).toEqual([P, "R_exp"]);
  });

  it("Proposition 4.6: hard routing is semi-algebraic, and softmax routing needs exp", async () => {
    const structureOf = async (routing) =>
      (await summaryOf(network([{ gate: "moe", experts: 3, units: 2, routing }]))).structure;
    expect(await Promise.all(["hard", "softmax"].map(structureOf))).toEqual(["R_alg", "R_exp"]);
  });

  it("Proposition 4.11: an encoding is semi-algebraic on finite positions, and analytic on a bounded domain", async () => {
    const on = (t) =>
      summaryOf(network([{ gate: "fourier", frequencies: [[0.1], [3]] }, linear(1)], { inputs: { t } }));
    expect((await on({ shape: [1], type: "choice:512" })).structure).toBe("R_alg");
    expect((await on({ shape: [1], range: [0, 512] })).structure).toBe("R_an");
    await expect(on({ shape: [1] })).rejects.toThrow(/unprovable.*bounded argument[\s\S]*input "t"/);
  });

  it("Proposition 4.13: an equilibrium has a condition, and no number over the reals", async () => {
    const { dimension, samples, conditions, parameters } = await summaryOf(example("equilibrium"));
    expect([dimension.bound, samples.real]).toEqual([null, null]);
    expect(conditions.map(({ kind }) => kind)).toContain("fixed-point");
    const bits = 32 * Number(parameters);
    expect(Number(samples.stored)).toBe(Math.ceil((bits * Math.LN2 + Math.log(2 / 0.05)) / (2 * 0.05 ** 2)));
  });

  it.each([
    ["sine-loss", /"loss.wave".*sin needs a bounded argument[\s\S]*input "x"/],
    ["unbounded-frequencies", /sin needs a bounded argument[\s\S]*parameter "waves.frequencies"/],
    ["tan", /gates.tan.chain\[0\].*not total/],
  ])("refuses %s, with the reason", async (name, reason) => {
    const errors = await errorsOf(example(`refused/${name}`));
    expect(errors.map(({ code }) => code)).toEqual(errors.map(() => "unprovable"));
    expect(errors[0].message).toMatch(reason);
  });

  it("Remarks B.8 and B.15: both are certified once all is bounded", async () => {
    const loss = await summaryOf(example("refused/sine-loss"), { ranges: { x: [-1, 1] } });
    const waves = await summaryOf(example("refused/unbounded-frequencies"), { ranges: { "*.frequencies": [-9, 9] } });
    expect([loss.structure, waves.structure]).toEqual(["R_an", "R_an"]);
  });

  it("has every numbered result on its page", () => {
    const page = readFileSync(join(root, "docs/reference/papers.md"), "utf8");
    const results = ["2.4", "2.5", "3.1", "3.2", ...Array.from({ length: 15 }, (_, index) => `4.${index + 1}`)];
    for (const result of [...results, "B.8", "B.11", "B.12", "B.13", "B.14", "B.15"]) {
      expect(page).toMatch(new RegExp(` ${result}\\b`));
    }
  });
});

describe("Jin", () => {
  it.each([
    [10, 1, 3, 3],
    [64, 100, 7, 10],
    [5, 7, 1, 2],
  ])(
    "K is the largest N with 2^N ≤ (p(N+1))^(T·V)·d^(T·(V+1)), for p=%i T=%i depth=%i d=%i",
    async (p, trees, depth, classes) => {
      const V = 2 ** depth - 1;
      const holds = (N) => N <= trees * (V * Math.log2(p * (N + 1)) + (V + 1) * Math.log2(classes));
      const file = network([{ gate: "voting-forest", trees, depth, classes }], { inputs: { x: { shape: [p] } } });
      const K = Number((await summaryOf(file)).dimension.bound);
      expect([holds(K), holds(K + 1)]).toEqual([true, false]);
    },
  );

  it("a network of binary, linear and ReLU units stays below the inequality of section 4.3", async () => {
    const [p, d] = [3 * 4 * 8, 5];
    const { dimension } = await summaryOf(example("mixed-units"));
    const N = Number(dimension.bound);
    expect(dimension.kind).toBe("graph");
    expect(N).toBeLessThan(p * (1 + d) * (p + Math.log2((8 * Math.E * (p + 1) * N * (p + d * d)) / (p * (1 + d)))));
  });
});
