import { describe, expect, it } from "vitest";
import { loadModel } from "../../../src/import/index.js";
import { runModel } from "../../../src/pipeline/run.js";
import { certified } from "../../support/certified.js";
import { ints, model, weights } from "../onnx/write.js";
import { fixture, refusalOf } from "./support.js";

/** x₀ ≤ 0.5 gives 0.25, and anything else 0.75. */
const stump = (stem, changes = {}) => ({
  nodes_treeids: [0, 0, 0],
  nodes_nodeids: [0, 1, 2],
  nodes_featureids: [0, 0, 0],
  nodes_modes: ["BRANCH_LEQ", "LEAF", "LEAF"],
  nodes_values: [0.5, 0, 0],
  nodes_truenodeids: [1, 0, 0],
  nodes_falsenodeids: [2, 0, 0],
  [`${stem}_treeids`]: [0, 0],
  [`${stem}_nodeids`]: [1, 2],
  [`${stem}_ids`]: [0, 0],
  [`${stem}_weights`]: [0.25, 0.75],
  ...changes,
});

const regressor = (input, changes) => [
  `y = ai.onnx.ml:TreeEnsembleRegressor(${input})`,
  { n_targets: 1, ...stump("target", changes) },
];
const classifier = (changes) => [
  "y, scores = ai.onnx.ml:TreeEnsembleClassifier(x)",
  { classlabels_int64s: [0, 1], ...stump("class", changes) },
];
const scaler = ["scaled = ai.onnx.ml:Scaler(x)", { offset: [1.5, 0.5], scale: [-0.5, 2.5] }];
const graph = (nodes, stored = {}) => model({ inputs: { x: [null, 2] }, nodes, stored, domains: { "ai.onnx.ml": 3 } });
const run = (bytes, ...rows) => runModel(bytes, { x: { shape: [rows.length, 2], data: rows.flat() } }).y.data;
const predicateOf = async (...given) => (await certified(...given)).certificate.statement.predicate;
const routeOf = ({ derivation }) => derivation.find(({ op }) => op === "route");

describe("scaling before trees", () => {
  const scaled = graph([scaler, regressor("scaled")]);

  it("is absorbed, and its bits are paid for", async () => {
    const [plain, absorbed] = [await predicateOf(graph([regressor("x")])), await predicateOf(scaled)];
    expect(routeOf(absorbed).scaler).toEqual({ size: 4, type: "float32" });
    expect(absorbed.claims.parameters - plain.claims.parameters).toBe(4);
    expect(absorbed.claims.bits - plain.claims.bits).toBe(4 * 32);
    expect(absorbed.claims.dimension).toEqual(plain.claims.dimension);
  });

  it("is counted in the ledger", () => {
    const counted = loadModel(scaled).ledger.filter(({ role }) => role === "parameter");
    expect(counted.map(({ size }) => size).sort()).toEqual(["1", "2", "2", "2"]);
  });

  it("still decides the splits, with a negative scale too", () => {
    expect(run(scaled, [0.5, 0], [0.4, 0], [null, 0])).toEqual([0.25, 0.75, 0.75]);
  });

  it("stays a condition when it is frozen", async () => {
    const predicate = await predicateOf(scaled, { frozen: ["scaled_node*"] });
    expect([routeOf(predicate).scaler, predicate.claims.conditions]).toEqual([
      undefined,
      expect.arrayContaining(["frozen"]),
    ]);
  });

  it("covers an imputer and a scaler on some of the columns", async () => {
    expect(routeOf(await predicateOf(fixture("onnx-columns-forest.onnx"))).scaler.size).toBe(6);
  });

  it("doesn't cover weights that mix features", async () => {
    const mixed = graph(["mixed = MatMul(x, w)", regressor("mixed")], { w: weights(2, 2) });
    await expect(certified(mixed)).rejects.toThrow(/unprovable.*`frozen`/s);
  });
});

describe("ai.onnx.ml certificates", () => {
  it.each([
    ["onnx-tree.onnx", { kind: "multiclass" }, "R_alg"],
    ["onnx-boosting.onnx", { kind: "multiclass", head: "std:softmax" }, "R_exp"],
    ["onnx-boosting-binary.onnx", { kind: "multiclass", head: "std:sigmoid" }, "R_exp"],
    ["onnx-logistic.onnx", { kind: "multiclass", head: "std:softmax" }, "R_exp"],
    ["onnx-lightgbm-categorical.onnx", { kind: "regression" }, "R_alg"],
  ])("%s is judged as %j", async (name, task, structure) => {
    expect(await predicateOf(fixture(name))).toMatchObject({ task, claims: { structure } });
  });

  it("counts an imputer, a scaler, coefficients and intercepts", async () => {
    expect((await predicateOf(fixture("onnx-logistic.onnx"))).claims.parameters).toBe(String(4 + 2 * 4 + 3 * 4 + 3));
  });

  it("pays for missing values although no split sends them its own way", async () => {
    expect(routeOf(await predicateOf(graph([regressor("x")]))).premises).toHaveLength(2);
  });

  it("doesn't follow the signs of a two-class ensemble's leaves", async () => {
    const [probability, margin] = [
      [0.25, 0.75],
      [-0.25, 0.75],
    ].map((class_weights) => graph([classifier({ class_weights })]));
    expect([run(probability, [0, 0], [1, 0]), run(margin, [0, 0], [1, 0])]).toEqual([
      [0, 1],
      [0, 1],
    ]);
    expect(await predicateOf(probability)).toEqual(await predicateOf(margin));
  });
});

describe("arranging results", () => {
  it("sorts a ZipMap's columns by label", () => {
    expect(run(graph([["y = ai.onnx.ml:ZipMap(x)", { classlabels_strings: ["oak", "ash"] }]]), [1, 2])).toEqual([2, 1]);
  });

  it("extracts features by index", () => {
    expect(run(graph(["y = ai.onnx.ml:ArrayFeatureExtractor(x, at)"], { at: ints([1, 1, 0]) }), [3, 4])).toEqual([
      4, 4, 3,
    ]);
  });
});

describe("ai.onnx.ml refusals name their cause", () => {
  const equality = { nodes_modes: ["BRANCH_EQ", "LEAF", "LEAF"], nodes_values: { floats: [1, 0, 0] } };
  const pair = { base_values: [0.5, 0.5] };
  it.each([
    ["unsupported", /PROBIT/, [regressor("x", { post_transform: "PROBIT" })]],
    ["unsupported", /no category code/, [regressor("x", { ...equality, nodes_values: [0.5, 0, 0] })]],
    ["unsupported", /after scaling/, [scaler, regressor("scaled", equality)]],
    ["unsupported", /MAX is read only/, [regressor("x", { n_targets: 2, aggregate_function: "MAX" })]],
    ["unsupported", /2 base_values for 1 scores/, [classifier(pair)]],
    ["unsupported", /only class 1/, [classifier({ class_ids: [1, 1] })]],
    ["unsupported", /no score/, [classifier({ classlabels_int64s: [0, 1, 2], class_weights: [-0.5, 0.5] })]],
    ["unsupported", /probability=False/, [["y, z = ai.onnx.ml:SVMClassifier(x)", { prob_a: [0.5] }]]],
    ["unsupported", /listed twice/, [["y = ai.onnx.ml:OneHotEncoder(x)", { cats_int64s: [1, 1] }]]],
    ["unreadable", /cycle/, [regressor("x", { nodes_truenodeids: [0, 0, 0] })]],
    ["unreadable", /cycle/, [regressor("x", { ...equality, nodes_falsenodeids: [0, 0, 0] })]],
    ["unreadable", /node 1 twice/, [regressor("x", { nodes_nodeids: [0, 1, 1] })]],
    ["unreadable", /differ in length/, [regressor("x", { nodes_featureids: [0] })]],
    ["unreadable", /output 3/, [regressor("x", { target_ids: [0, 3] })]],
    ["unreadable", /coefficients has 3 values/, [["y = ai.onnx.ml:LinearRegressor(x)", { coefficients: [0.5, 1, 2] }]]],
    ["limit", /outputs/, [regressor("x", { n_targets: 2 ** 40 })]],
  ])("%s: %s", (code, message, nodes) => {
    expect(refusalOf(() => loadModel(graph(nodes)))).toMatchObject({ code, message: expect.stringMatching(message) });
  });
});
