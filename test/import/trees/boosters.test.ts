import { describe, expect, it } from "vitest";
import { loadModel } from "../../../src/import/index.js";
import { parseUbjson } from "../../../src/import/trees/ubjson.js";
import { runModel } from "../../../src/pipeline/run.js";
import { certified } from "../../support/certified.js";
import { expectOutputs, fixture, refusalOf, rowsOf } from "./support.js";
import { stump, xgboostModel } from "./written.js";

const margins = (model, ...rows) => runModel(model, { X: { shape: [rows.length, 2], data: rows.flat() } }).margin.data;
const routeOf = ({ certificate }) => certificate.statement.predicate.derivation.find(({ op }) => op === "route");
const claimsOf = ({ certificate }) => certificate.statement.predicate.claims;
const edited = (name, edit) => Buffer.from(edit(fixture(name).toString()));

describe("what a booster's certificate counts", () => {
  it("pays for shape, splits, leaves and base score", async () => {
    const claims = claimsOf(await certified(xgboostModel([stump(1, 2), stump(3, 4), stump(5, 6)])));
    const [splits, trees] = [3, 3];
    expect(claims.parameters).toBe(String(splits + (splits + trees) + 1));
    expect(claims.bits).toBe(String(2 * splits + trees + splits * (1 + 32 + 1) + (splits + trees) * 32 + 32));
    expect(claims.conditions).not.toContain("frozen");
  });

  it("leaves out nodes that no root reaches", async () => {
    const pruned = stump(1, 2, { left_children: [-1, -1, -1] });
    expect(routeOf(await certified(xgboostModel([pruned, stump(1, 2)])))).toMatchObject({ trees: 2, splits: 1 });
  });

  it("gives one program for every even assignment of trees to classes", async () => {
    const trees = [1, 2, 4, 8].map((value) => stump(value, 0));
    const [first, second] = [
      [0, 1, 0, 1],
      [1, 1, 0, 0],
    ].map((targets) => xgboostModel(trees, { targets, num_class: "2" }));
    expect([margins(first, [0, 0]), margins(second, [0, 0])]).toEqual([
      [5.5, 10.5],
      [12.5, 3.5],
    ]);
    const [a, b] = [await certified(first), await certified(second)];
    expect(a.certificate.statement.predicate).toEqual(b.certificate.statement.predicate);
  });

  it("counts an uneven assignment as a parameter", () => {
    const model = xgboostModel([stump(1, 0), stump(2, 0), stump(4, 0)], { targets: [1, 0, 1], num_class: "2" });
    expect(margins(model, [0, 0], [1, 0])).toEqual([2.5, 5.5, 0.5, 0.5]);
    const entry = { name: "tree_outputs", type: "choice:2", size: "3", role: "parameter" };
    expect(loadModel(model).ledger).toContainEqual(expect.objectContaining(entry));
  });

  it("counts dart's weights", () => {
    const entry = { name: "weight_drop", size: "6", role: "parameter" };
    expect(loadModel(fixture("xgboost-dart.ubj")).ledger).toContainEqual(expect.objectContaining(entry));
  });

  it("takes the number of categories from the file", async () => {
    const model = fixture("lightgbm-classes.txt");
    expect(routeOf(await certified(model))).toMatchObject({ numeric: 4, categories: [40, 40] });
  });

  it("counts every feature as categorical where the file declares none", async () => {
    const sets = {
      split_type: [1, 0, 0],
      categories: [2],
      categories_nodes: [0],
      categories_segments: [0],
      categories_sizes: [1],
    };
    expect(routeOf(await certified(xgboostModel([stump(1, 2, sets)]))).categories).toEqual([3, 3]);
  });

  it("writes as many steps for 3,000 trees as for 3", async () => {
    const steps = async (count) => {
      const { certificate } = await certified(xgboostModel(Array(count).fill(stump(1, 2))));
      return certificate.statement.predicate.derivation.length;
    };
    expect(await steps(3000)).toBe(await steps(3));
  });

  it.each([
    ["xgboost-pruned.json", "binary"],
    ["xgboost-dart.ubj", "multiclass"],
    ["xgboost-linear.json", "multiclass"],
    ["xgboost-vector.json", "regression"],
    ["lightgbm-zero-as-missing.txt", "regression"],
    ["lightgbm-linear.txt", "regression"],
    ["lightgbm-one-leaf.txt", "regression"],
  ])("certifies %s for the task %s", async (name, kind) => {
    const { task, claims } = (await certified(fixture(name))).certificate.statement.predicate;
    expect([task.kind, task.output, claims.structure]).toEqual([kind, "margin", "R_alg"]);
  });
});

describe("boosters as they are saved", () => {
  it("compares XGBoost's splits strictly, in float32", () => {
    expect(margins(xgboostModel([stump(10, 20)]), [0.999, 0], [1 - 1e-9, 0], [null, 0])).toEqual([10.5, 20.5, 20.5]);
  });

  it.each([
    ["Windows line ends and a byte-order mark", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["no tree_sizes", (text) => Buffer.from(text.replace(/tree_sizes=.*\n/, ""))],
  ])("reads LightGBM's text with %s", (_, save) => {
    expectOutputs(save(fixture("lightgbm-classes.txt").toString()), rowsOf("lightgbm-classes.txt"));
  });

  it("reads an XGBoost checkpoint, and the bare NaN of older categorical splits", () => {
    const model = edited(
      "xgboost-categorical.json",
      (text) => `{"Config":{},"Model":${text.replaceAll("1E-45", "NaN")}}`,
    );
    expectOutputs(model, rowsOf("xgboost-categorical.json"));
  });

  it("reads UBJSON's plain, counted and typed containers", () => {
    const bytes = Buffer.from("{i\x01a[TZCxSU\x02hi]i\x01b[$I#i\x02\x01\x00\xff\xffi\x01c{#i\x01i\x01dF}", "latin1");
    expect(parseUbjson(bytes, "m")).toEqual({ a: [true, null, "x", "hi"], b: [256, -1], c: { d: false } });
  });
});

describe("refusals name their cause", () => {
  const text = (content) => Buffer.from(content, "latin1");
  const lightgbm = (from, to) => edited("lightgbm-zero-as-missing.txt", (model) => model.replace(from, to));
  it.each([
    ["unsupported", /tree dump/, text('[{"nodeid": 0, "leaf": 0.5}]')],
    ["unsupported", /tree dump/, text("booster[0]:\n0:[f0<1] yes=1,no=2,missing=1\n")],
    ["unsupported", /old binary/, text(`${"\0".repeat(136)}\x0f\0\0\0\0\0\0\0binary:logistic\x06\0\0\0\0\0\0\0gbtree`)],
    ["unsupported", /training configuration/, text('{"learner": {"learner_train_param": {}}}')],
    ["unsupported", /JSON dump/, text('{"name": "tree", "max_feature_idx": 1, "tree_info": []}')],
    ["unsupported", /objective "reg:other"/, xgboostModel([stump(1, 2)], { objective: "reg:other" })],
    ["unsupported", /no trees/, xgboostModel([])],
    ["unsupported", /NaN or an infinity/, xgboostModel([stump(1e39, 2)])],
    ["unsupported", /only v2 to v4/, lightgbm("version=v4", "version=v5")],
    ["unsupported", /zero_as_missing/, lightgbm(/decision_type=\d+/, "decision_type=10")],
    ["unreadable", /base_score/, xgboostModel([stump(1, 2)], { objective: "binary:logistic", base_score: "2" })],
    ["unreadable", /cycle/, xgboostModel([stump(1, 2, { left_children: [0, -1, -1], right_children: [1, -1, -1] })])],
    ["unreadable", /no node 7/, xgboostModel([stump(1, 2, { right_children: [7, -1, -1] })])],
    ["unreadable", /feature 2/, xgboostModel([stump(1, 2, { split_indices: [2, 0, 0] })])],
    ["unreadable", /1 of its 2 trees/, lightgbm(/Tree=1.*/s, "")],
    ["unreadable", /cut short/, lightgbm(/shrinkage=0.1.*/s, "")],
    ["unreadable", /runs past the end/, text("{i\x07learner[$d#L\x00\x00\x00\xff\x00\x00\x00\x00")],
    ["unreadable", /no content/, text("{i\x07learner[$Z#i\x01}")],
    ["unreadable", /nested too deeply/, text(`{i\x07learner${"[".repeat(1e5)}`)],
    ["limit", /4000000000 outputs/, xgboostModel([stump(1, 2)], { num_class: "4000000000" })],
  ])("%s: %s", (code, message, model) => {
    expect(refusalOf(() => loadModel(model))).toMatchObject({ code, message: expect.stringMatching(message) });
  });

  it.each([
    [{ shape: [2], data: [1, 2] }, /shape \[rows, 2\]/],
    [{ shape: [1, 2], data: [1, "oak"] }, /category by its code/],
  ])("an input that doesn't fit: %j", (X, message) => {
    expect(refusalOf(() => runModel(xgboostModel([stump(1, 2)]), { X })).message).toMatch(message);
  });
});
