import { describe, expect, it } from "vitest";
import { gatesJson, gatesText } from "../../../src/cli/gates.js";
import { nodeFields } from "../../../src/import/architecture/common.js";
import { gates } from "../../../src/import/architecture/gates/index.js";
import { keyOf } from "../../../src/import/architecture/names.js";
import { runModel } from "../../../src/pipeline/run.js";
import { bytesOf, readJson, summaryOf } from "./support.js";

const fixtures = readJson("test/import/architecture/fixtures.json");

describe.each(fixtures.map((fixture) => [fixture.name, fixture]))("%s", (_, { architecture, feeds, expected }) => {
  it("gives the reference's values", () => {
    const [output] = Object.values(runModel(bytesOf(architecture), feeds));
    expect(output.shape).toEqual(expected.shape);
    for (const [index, value] of expected.data.entries()) {
      expect(Math.abs(output.data[index] - value)).toBeLessThan(1e-9 * (1 + Math.abs(value)));
    }
  });

  it("is certified, with every value that the reference was given counted", async () => {
    const given = Object.entries(feeds).filter(([name]) => !(name in architecture.inputs) && name !== "n.features");
    const { parameters } = await summaryOf({ ...architecture, task: "regression" });
    expect(Number(parameters)).toBe(given.reduce((total, [, { data }]) => total + data.length, 0));
  });
});

describe("the gate table", () => {
  it("has a reference value for every gate", () => {
    const used = new Set(fixtures.flatMap(({ architecture }) => architecture.nodes.map((node) => node.gate)));
    for (const { node } of readJson("test/import/architecture/special-values.json")) used.add(node.gate);
    expect(Object.keys(gates).filter((name) => !used.has(name))).toEqual([]);
  });

  it("gives no two gates one name", () => {
    const keys = Object.entries(gates).flatMap(([name, gate]) => [name, ...gate.aliases].map(keyOf));
    expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
  });

  it("gives no gate a field that every node has", () => {
    const fields = Object.values(gates).flatMap((gate) => Object.keys(gate.fields));
    expect(fields.filter((field) => field in nodeFields)).toEqual([]);
  });
});

describe("the listing", () => {
  const listed = new Map(gatesJson().gates.map((gate) => [gate.name, gate]));
  const algebraic = [
    "relu",
    "leaky-relu",
    "prelu",
    "relu-power",
    "step",
    "hard-tanh",
    "hard-sigmoid",
    "spline",
    "softsign",
  ];

  // The chain lengths that Proposition B.11 states or its proof uses. Mish is tanh after softplus, and ELU is one exp.
  it.each([
    ["sigmoid", "R_exp", 1],
    ["tanh", "R_exp", 1],
    ["softplus", "R_exp", 2],
    ["elu", "R_exp", 1],
    ["selu", "R_exp", 1],
    ["gelu", "R_Pfaff", 2],
    ["gelu-tanh", "R_exp", 1],
    ["swish", "R_exp", 2],
    ["swiglu", "R_exp", 2],
    ["mish", "R_exp", 3],
    ...algebraic.map((name) => [name, "R_alg", 0]),
  ])("puts %s in %s, with a chain of at most %i", (name, structure, length) => {
    expect(listed.get(name).structure).toBe(structure);
    expect(listed.get(name).chainLength).toBeLessThanOrEqual(length);
    expect(listed.get(name).chainLength > 0).toBe(length > 0);
  });

  it.each([
    ["R_alg", "linear conv maxout winner-take-all layer-norm rms-norm group-norm instance-norm batch-norm embedding"],
    ["R_alg", "max-pool average-pool positional-encoding rope message-passing graph-conv voting-forest"],
    ["R_exp", "softmax attention cross-attention sliding-window-attention graph-attention mixture-of-experts lstm"],
    ["R_an", "fourier sin cos"],
  ])("puts in %s: %s", (structure, names) => {
    for (const name of names.split(" ")) expect(listed.get(name).structure, name).toBe(structure);
  });

  it("prints a line for each gate", () => {
    const lines = gatesText().split("\n");
    expect(lines.filter((line) => line.startsWith("  ")).map((line) => line.trim().split(" ")[0])).toEqual(
      Object.keys(gates),
    );
    expect(lines).toContainEqual(expect.stringMatching(/^ {2}gelu +R_Pfaff +2 +1 +0 +0 +0$/));
  });
});
