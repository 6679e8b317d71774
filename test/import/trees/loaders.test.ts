/** What the libraries' loaders skip, clamp or reorder. Their sources are the reference: XGBoost 3.2 and 3.4, LightGBM 4.7. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadModel } from "../../../src/import/index.js";
import { runModel } from "../../../src/pipeline/run.js";
import { certified } from "../../support/certified.js";
import { root } from "../../support/shared.js";
import { fixture, readJson, refusalOf } from "./support.js";
import { stump, xgboostModel } from "./written.js";

const margins = (model) => runModel(model, { X: { shape: [1, 2], data: [0, 0] } }).margin.data;

function changed(change, model = xgboostModel([stump(1, 0), stump(2, 0)])) {
  const document = JSON.parse(model);
  change(document, document.learner.gradient_booster);
  return Buffer.from(JSON.stringify(document));
}

describe("XGBoost", () => {
  it("puts each tree at its id", () => {
    const trees = [stump(1, 0, { id: 1 }), stump(2, 0, { id: 0 })];
    expect(margins(xgboostModel(trees, { targets: [0, 1], num_class: "2" }))).toEqual([2.5, 1.5]);
  });

  it("clamps the base scores of constant labels", () => {
    const settings = { objective: "binary:logistic", num_target: "3", base_score: "[0E0,1E0,1E-9]" };
    const [none, all, few] = margins(xgboostModel([stump(0, 0)], settings));
    // In float32, 1/(1 − 10⁻⁶) − 1 is 9·2⁻²³.
    expect(all).toBeCloseTo(-Math.log(9 * 2 ** -23), 5);
    expect(none).toBeCloseTo(-Math.log(999_999), 5);
    expect(few).toBe(none);
  });

  it("applies weight_drop in a gbtree from 3.3 on, and prefers the outer one", () => {
    const weighted = changed((document, booster) => {
      document.version = [3, 3, 0];
      [booster.model.weight_drop, booster.weight_drop] = [
        [5, 5],
        [10, 100],
      ];
    });
    expect(margins(weighted)).toEqual([210.5]);
  });

  const sets = { split_type: [1, 0, 0], categories: [1, 2], categories_segments: [0, 1], categories_sizes: [1, 1] };
  const checkpoint = `{"Config":{"learner":{"objective":{"name":"count:poisson"}}},"Model":${changed(() => {})}}`;
  it.each([
    [/two models/, changed((document) => Object.assign(document, { Model: { learner: document.learner } }))],
    [/different objectives/, Buffer.from(checkpoint)],
    [/weight_drop outside dart/, changed((_, booster) => Object.assign(booster, { weight_drop: [2, 2] }))],
    [/weight_drop outside dart/, changed((_, { model }) => Object.assign(model, { weight_drop: [2, 2] }))],
    [/iteration_indptr/, changed((_, { model }) => Object.assign(model, { iteration_indptr: [1, 2] }))],
    [/id 0, which is not free/, xgboostModel([stump(1, 0, { id: 0 }), stump(2, 0, { id: 0 })])],
    [/children apart/, xgboostModel([stump(1, 2, { left_children: [2, -1, -1], right_children: [1, -1, -1] })])],
    [/categorical nodes out of order/, xgboostModel([stump(1, 2, { ...sets, categories_nodes: [1, 0] })])],
    [
      /has 3 classes/,
      changed(({ learner }) => Object.assign(learner.objective, { softmax_multiclass_param: { num_class: "3" } })),
    ],
    [
      /spelled with an escape/,
      Buffer.from(String(changed(() => {})).replace('"tree_info"', '"tree_info":[],"tree\\u005finfo"')),
    ],
    [/key is repeated/, Buffer.from("{i\x07learnerZi\x07learnerZ}", "latin1")],
  ])("is refused: %s", (message, model) => {
    expect(refusalOf(() => loadModel(model)).message).toMatch(message);
  });
});

describe("LightGBM", () => {
  const text = fixture("lightgbm-zero-as-missing.txt").toString();
  it.each([
    [/after its end/, "\n\nTree=1", "\nnum_cat=0\n\nTree=1"],
    [/after its end/, "is_linear=0\n", "a=1\n".repeat(22)],
    [/no empty line/, "\n\n\nTree=1", "\nTree=1"],
    [/has the line " num_cat=0"/, "is_linear=0", " num_cat=0"],
    [/has the line "=average_output"/, "label_index", "=average_output\nlabel_index"],
    [/lead to other trees/, /tree_sizes=\d+/, "tree_sizes=0"],
    [/"1e0" in split_feature/, /split_feature=\d+/, "split_feature=1e0"],
    [/"0x10" in leaf_value/, /leaf_value=\S+/, "leaf_value=0x10"],
    [/another number of classes/, "num_class=1", "num_class=2"],
  ])("is refused: %s", (message, from, to) => {
    expect(refusalOf(() => loadModel(Buffer.from(text.replace(from, to)))).message).toMatch(message);
  });

  it("judges a random forest's regression on the mean of its trees", async () => {
    const folder = join(root, "test/runtime/boosters/fixtures");
    const model = readFileSync(join(folder, "lightgbm-forest.txt"));
    const { columns, predictions } = readJson(join(folder, "frames.json"));
    const codes = { size: ["S", "M", "L"], tree: ["oak", "NA", "elm", "ash"], only: ["same"], floor: [10, 20, 30] };
    const data = Object.entries(columns).map(([name, values]) => codes[name]?.indexOf(values[1]) ?? values[1]);
    const { margin, mean } = runModel(model, { X: { shape: [1, 5], data } });
    expect(mean.data[0]).toBeCloseTo(predictions["lightgbm-forest.txt"][1], 12);
    expect(margin.data[0]).toBeCloseTo(3 * mean.data[0], 12);
    const { task, claims } = (await certified(model)).certificate.statement.predicate;
    expect([task.kind, task.output]).toEqual(["regression", "mean"]);
    expect(claims.conditions).not.toContain("partial");
  });
});
