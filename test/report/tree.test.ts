import { describe, expect, it } from "vitest";
import { LLAMA_405B } from "../../bench/inputs/llama.js";
import { Structure } from "../../src/program/facts/facts.js";
import { driversOf } from "../../src/report/tree/drivers.js";
import { outline } from "../../src/report/tree/outline.js";
import { assemble, predicateOf, signed } from "../support/assembler.js";
import { everyBranch, ledgerIn, linear, network, reportOf, reportOn, treeOf, WRITERS } from "./support.js";

const labelled = (tree, label) => everyBranch(tree.roots).find((branch) => branch.label === label);

/** A flat derivation: one step for each label, which negates unless `opOf` says otherwise. */
async function flatReport(labels, opOf = () => "negate") {
  const proof = assemble((s) => {
    labels.reduce((last, label, index) => s.add(opOf(index), [last], { label }), s.input());
  });
  return reportOn(signed(predicateOf(proof, { parameters: 0, bits: 0, dimensionKind: "vc" })));
}

const range = (length) => Array.from({ length }, (_, index) => index);
const sketchOf = (branches) =>
  branches.map(({ label, times, children }) => [label, times, ...(children.length > 0 ? [sketchOf(children)] : [])]);

describe("folding", () => {
  it("shows Llama 405B's layers once, in a report of a few screens", async () => {
    const report = await reportOf(LLAMA_405B, { name: "config.json" });
    const layers = labelled(treeOf(report), "layers.0 … layers.125");
    expect(layers.times).toBe(126);
    // A layer has 2·16384² + 2·16384·1024 + 3·16384·53248 + 2·16384 parameters.
    expect(layers.stored).toBeCloseTo((126 * 3_187_703_808) / 405_853_388_800, 12);
    expect(ledgerIn(report).counted).toContainEqual(
      expect.objectContaining({ name: "model.layers.*.mlp.up_proj.weight", tensors: 126, scalars: 109_924_319_232n }),
    );
    expect(WRITERS.text(report).split("\n").length).toBeLessThan(250);
    expect(WRITERS.html(report).length).toBeLessThan(100_000);
  });

  it("groups a flat export by the paths in its labels", async () => {
    const labels = range(12).flatMap((n) =>
      ["attention/Neg", "attention/Neg_1", "mlp/Neg"].map((end) => `/net/layer.${n}/${end}`),
    );
    const { roots } = treeOf(await flatReport([...labels, "/net/head/Neg"]));
    const layer = [
      [
        "attention",
        1,
        [
          ["Neg", 1],
          ["Neg_1", 1],
        ],
      ],
      ["mlp/Neg", 1],
    ];
    expect(sketchOf(roots)).toEqual([
      ["", 1],
      [
        "/net",
        1,
        [
          ["layer.0 … layer.11", 12, layer],
          ["head/Neg", 1],
        ],
      ],
    ]);
  });

  it("finds the block that repeats where labels have no paths", async () => {
    const ops = ["negate", "abs", "abs"];
    const { roots } = treeOf(
      await flatReport(
        range(3000).map((n) => `node_${n}`),
        (n) => ops[n % 3],
      ),
    );
    expect(roots[1]).toMatchObject({ kind: "block", label: "node_0 … node_2999", times: 1000, steps: 3000 });
    expect(roots[1].children.map(({ action }) => action)).toEqual(ops);
  });

  it("keeps layers apart that differ in a step or a shape", async () => {
    const { roots } = treeOf(
      await flatReport(
        range(21).map((n) => `n${n}`),
        (n) => (n === 10 ? "abs" : "negate"),
      ),
    );
    expect(sketchOf(roots).slice(1)).toEqual([
      ["n0 … n9", 10],
      ["n10", 1],
      ["n11 … n20", 10],
    ]);
    const widening = treeOf(await reportOf(network(range(12).map((n) => linear(`fc${n}`, n + 2)))));
    expect(everyBranch(widening.roots).every(({ times }) => times === 1)).toBe(true);
  });

  it("keeps a trainable layer apart from frozen ones", async () => {
    const options = { name: "config.json", frozen: ["*"], trainable: ["model.layers.5.*"] };
    const tree = treeOf(await reportOf({ ...LLAMA_405B, num_hidden_layers: 6 }, options));
    expect(labelled(tree, "layers.0 … layers.4").stored).toBe(0);
    expect(labelled(tree, "layers.5").stored).toBeCloseTo(1, 12);
  });

  it("cuts thousands of unlike steps into spans, and loses none", async () => {
    const letters = (n) => [...String(n)].map((digit) => "abcdefghij"[digit]).join("");
    const report = await flatReport(range(4000).map(letters));
    const lines = outline(treeOf(report).roots, { lines: 120, siblings: 60, repeatsGates: false });
    expect(lines.length).toBeLessThanOrEqual(60);
    expect(lines.reduce((steps, { branch }) => steps + branch.steps, 0)).toBe(4000);
    expect(WRITERS.text(report).split("\n").length).toBeLessThan(200);
  });
});

describe("shares", () => {
  const twoLayers = (gate) => network([linear("first", 4), { name: "act", gate }, linear("second", 2)]);

  it("as stored, are of the bits that a layer reads first", async () => {
    const drivers = driversOf(treeOf(await reportOf(twoLayers("relu"))).roots).filter(({ depth }) => depth === 0);
    expect(drivers.map(({ title }) => title)).toEqual(["first", "second"]);
    expect(drivers[0].stored).toBeCloseTo(36 / 46, 12);
  });

  it("go to stretches of the network, where no layer stands out", async () => {
    const report = await reportOf(
      network(
        range(60).map((n) => linear(`fc${n}`, 100 + n)),
        100,
      ),
    );
    const drivers = driversOf(treeOf(report).roots).filter(({ depth }) => depth === 0);
    expect(drivers).toHaveLength(6);
    expect(drivers[0].title).toBe("fc43 … fc53");
  });

  it("over the reals, give half of a smooth network's count to its smooth steps", async () => {
    const tree = treeOf(await reportOf(twoLayers("sigmoid")));
    expect(labelled(tree, "act")).toMatchObject({ stored: 0, structure: Structure.exp });
    expect(labelled(tree, "act").real).toBeCloseTo(1 / 2, 12);
    expect(labelled(tree, "first").real).toBeCloseTo(36 / 46 / 2, 12);
  });

  it("over the reals, charge an early layer again in each later stage", async () => {
    const nodes = range(3).flatMap((n) => [linear("abc"[n], 64), { name: `relu_${"abc"[n]}`, gate: "relu" }]);
    const tree = treeOf(await reportOf(network([...nodes, linear("out", 2)], 64)));
    const [early, late] = [labelled(tree, "a"), labelled(tree, "c")];
    expect(early.stored).toBe(late.stored);
    expect(early.real).toBeGreaterThan(1.5 * late.real);
  });
});
