import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { edited } from "../../scripts/vectors/sample.js";
import { chartOf } from "../../src/report/curves.js";
import { totalOf } from "../../src/report/ledger.js";
import { root } from "../support/shared.js";
import { ledgerIn, linear, network, reportOf, reportOn, treeOf, WRITERS, wordsOf } from "./support.js";

const certificatesIn = (folder) =>
  readdirSync(join(root, "certificates", folder))
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(folder, name));

it.each([...certificatesIn("vectors/accept"), ...certificatesIn("examples")])(
  "%s is accounted for in full",
  async (name) => {
    const report = await reportOn(join(root, "certificates", name));
    const { roots, hasRealShares } = treeOf(report);
    const total = (bound) => roots.reduce((sum, branch) => sum + branch[bound], 0);
    expect(String(totalOf(ledgerIn(report).counted, "scalars"))).toBe(report.summary.parameters);
    expect(total("stored")).toBeCloseTo(1, 3);
    expect(total("real")).toBeCloseTo(Number(hasRealShares), 9);
    for (const write of Object.values(WRITERS))
      expect(write(report)).not.toMatch(/NaN|undefined|Infinity|\[object|null/);
  },
);

describe.each(Object.entries(WRITERS))("%s", (_, write) => {
  const small = network([linear("first", 4), { name: "act", gate: "relu" }, linear("second", 2)]);

  it("gives the claims, and says what wasn't checked and what isn't shown", async () => {
    const words = wordsOf(write(await reportOn(edited())));
    for (const expected of ["R_alg", "N = 14,047", "14,737", "K = 15", "nothing of safety, fairness"])
      expect(words).toContain(expected);
    expect(words).toContain("the signature and the model's files were not checked");
  });

  it("shows conditions, calls a gap of 1 vacuous, and marks a held-out loss as attested", async () => {
    const options = { frozen: ["first.*"], samples: 10, holdout: { samples: 872, loss: 0.09 } };
    const words = wordsOf(write(await reportOf(small, options)));
    for (const expected of ["vacuous at 10 examples", "first.weight: values", "attested by the signer"])
      expect(words).toContain(expected);
  });

  it("says so where the theory gives no number", async () => {
    const words = wordsOf(write(await reportOf(join(root, "examples/equilibrium.json"))));
    expect(words).toContain("the theory gives no number");
    expect(words).toContain("a fixed point exists and is unique");
  });
});

describe("the plot", () => {
  const chartFor = ({ certificate, analysis }) => chartOf(certificate.statement.predicate.claims, analysis);

  it("follows Hoeffding's bound for the model as stored", async () => {
    const [stored] = chartFor(await reportOn(edited())).curves;
    for (const { x, y } of stored.points)
      expect(10 ** y / Math.sqrt((96 * Math.LN2 + Math.log(40)) / (2 * 10 ** x))).toBeCloseTo(1, 9);
  });

  it("reaches bounds past 10^60, and each curve passes through its claim", async () => {
    const huge = network([linear("first", 1e9), { name: "act", gate: "sigmoid" }, linear("second", 2)], 1e12);
    const chart = chartFor(await reportOf(huge, { samples: 1000 }));
    expect(chart.sample).toBeCloseTo(3, 12);
    expect(chart.curves[1].claimed.x).toBeGreaterThan(60);
    for (const { points, claimed } of chart.curves) {
      const after = points.findIndex(({ x }) => x > claimed.x);
      const [a, b] = [points[after - 1], points[after]];
      expect(a.y + ((b.y - a.y) * (claimed.x - a.x)) / (b.x - a.x)).toBeCloseTo(Math.log10(0.05), 2);
    }
  });

  it("has one curve where there is no bound over the reals", async () => {
    const { curves } = chartFor(await reportOf(join(root, "examples/equilibrium.json")));
    expect(curves.map(({ bound }) => bound)).toEqual(["stored"]);
  });
});
