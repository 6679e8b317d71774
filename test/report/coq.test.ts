/** What can be told of the Coq export with no Coq. scripts/check-coq.ts runs coqc on it. */
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { upgrade } from "../../checker/format/index.js";
import { INTERVAL_RULES, METRICS } from "../../checker/kernel/index.js";
import { planned, STUDIES } from "../../scripts/vectors/planned.js";
import { coqTheorems } from "../../src/report/exports/coq/index.js";
import { list, WORDS } from "../../src/report/exports/coq/terms.js";
import { workspace } from "../support/cli.js";
import { root } from "../support/shared.js";

const read = (...path) => readFileSync(join(root, ...path), "utf8");
const vector = (name) => JSON.parse(read("certificates", `${name}.json`)).statement;
const exported = (statement) => coqTheorems(upgrade(statement));
const theoremsIn = (source) => [...source.matchAll(/^Theorem (\w+)/gm)].map(([, name]) => name);

describe("the Coq export", () => {
  it("states the loss, each part, each result and each group, with the certificate's figures", () => {
    const statement = vector("vectors-v3/accept/binary");
    const source = exported(statement);
    expect(source).toContain("Theorem loss_bound : loss_follows test stated RateLeaf 0.18255.");
    expect(source).toContain("Theorem part_2 : part_follows test stated RateLeaf 2 0.24038.");
    expect(source).toContain("(overall test metric_1) (Some 0.7677968) (Some 0.9061974).");
    expect(source).toMatch(/Value\.answer_is \(Some Value\.label_is\) \(Some 1%N\) .* All,\s+RateCounts 117 117 99\)/);
    const names = statement.predicate.evidence.test.results.flatMap(({ groups = [] }, index) => [
      `result_${index}`,
      ...groups.map((_, group) => `result_${index}_group_${group}`),
    ]);
    expect(theoremsIn(source).filter((name) => name.startsWith("result"))).toEqual(names);
  });

  it("bounds a loss by the rule that its version used", () => {
    expect(exported(vector("vectors-v2/accept/mean-loss"))).toContain("loss_follows test stated HoeffdingLeaf");
    expect(exported(vector("vectors-v3/accept/regression"))).toContain("loss_follows test stated MeanLeaf");
    expect(theoremsIn(exported(vector("vectors-v3/accept/graded")))).not.toContain("loss_bound");
  });

  it("gives a listed group that is absent its whole range", () => {
    const metrics = [{ metric: "accuracy", by: ["sex"], groups: [["X"], ["M"]] }];
    expect(exported(planned({ metrics }))).toMatch(/groups := \(Some \[\s+\(Absent 0\);\s+\(Group 0 1\)\]\)/);
  });

  it("writes a forged bound as it stands, for Coq to refuse", () => {
    const statement = vector("vectors-v3/reject/rule-rate-upper");
    const { bound } = statement.predicate.evidence.test.results[0].interval.upper;
    expect(exported(statement)).toContain(`(Some ${bound}).\nProof.`);
  });

  it("holds none of a certificate's text", () => {
    const text = '*) Axiom planted : False. (* "';
    for (const study of [STUDIES.binary, STUDIES.graded]) {
      const statement = study();
      const { grade = "sex" } = statement.predicate.evidence.test.results[0].metric;
      const words = [grade, "sex", "F", "y", "model.txt", "test.csv"];
      const renamed = (_, value) => (words.includes(value) ? `${value}${text}` : value);
      const hostile = JSON.parse(JSON.stringify(statement), renamed);
      expect(JSON.stringify(hostile)).toContain("planted");
      expect(exported(hostile)).toBe(exported(statement));
    }
  });

  it.each([
    ["a bound", ({ evidence }) => Object.assign(evidence.test, { bound: "1. Admitted" })],
    ["a count", ({ evidence }) => Object.assign(evidence.test.leaves[0], { ones: "1\n2" })],
    ["a rule", ({ evidence }) => Object.assign(evidence.test.results[0].interval.upper, { rule: "Admitted" })],
    ["a leaf's name", ({ evidence }) => Object.assign(evidence.test.leaves[0].name, { value: "x)" })],
    ["δ", ({ claims }) => Object.assign(claims, { delta: "0.05 |}" })],
  ])("refuses text in place of %s", (_, change) => {
    const statement = STUDIES.binary();
    change(statement.predicate);
    expect(() => exported(statement)).toThrow(/that its format doesn't allow/);
  });

  it("splits a long list, and keeps its order", () => {
    const items = Array.from({ length: 450 }, (_, item) => String(item));
    expect(list(items)).toMatch(/^\(concat /);
    expect(list(items).match(/\d+/g)).toEqual(items);
  });
});

describe("export --format coq", { timeout: 60_000 }, () => {
  const run = (name) => {
    const { tamecert, at } = workspace();
    copyFileSync(join(root, "certificates", `${name}.json`), at("c.json"));
    return { again: () => tamecert("export c.json --format coq --out Results.v"), at };
  };

  it("takes unmet goals, states only those that are met, and replaces its own file", () => {
    const { again, at } = run("vectors-v3/accept/release");
    expect([again().status, again().status]).toEqual([0, 0]);
    const source = readFileSync(at("Results.v"), "utf8");
    expect(theoremsIn(source).filter((name) => name.startsWith("goal"))).toHaveLength(2);
    expect(source.match(/is not met/g)).toHaveLength(1);
  });

  it("lists what it doesn't cover", () => {
    const { again, at } = run("vectors-v2/accept/measured");
    expect(again().stderr).toContain("Not covered: the guarantees from the training data.");
    expect(readFileSync(at("Results.v"), "utf8")).toMatch(/Not covered:[^*]*training data/);
  });

  it("refuses a forged certificate, and one with no test set", () => {
    expect(run("vectors-v3/reject/rule-rate-upper").again().status).toBe(1);
    const { status, stderr } = run("vectors-v3/accept/no-evidence").again();
    expect([status, stderr]).toEqual([2, expect.stringContaining("--test")]);
  });
});

describe("proofs/", () => {
  it("knows each metric and rule of rules/, and each word that an export writes", () => {
    expect(WORDS.Metric).toEqual(Object.keys(METRICS));
    expect(WORDS.Rule).toEqual(Object.keys(INTERVAL_RULES));
    for (const [type, words] of Object.entries(WORDS)) {
      const [declared] = new RegExp(`Module ${type}\\..*?End ${type}`, "s").exec(read("proofs/Names.v"));
      expect(declared.match(/\w+/g)).toEqual(expect.arrayContaining(words.map((word) => word.replaceAll("-", "_"))));
    }
  });

  it("assumes nothing, and prints what every theorem rests on", () => {
    for (const file of readdirSync(join(root, "proofs")).filter((name) => name.endsWith(".v")))
      expect(read("proofs", file), file).not.toMatch(/\b(Admitted|admit|Axioms?|Parameters?|Conjecture|Unset)\b/);
    const printed = read("proofs/Assumptions.v").match(/(?<=@)\w+/g);
    expect(printed).toEqual(expect.arrayContaining(theoremsIn(read("proofs/Statements.v"))));
  });
});
