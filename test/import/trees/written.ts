/** Small boosters written out in full, for what no library would train on demand. */

/** x₀ < 1 gives `low`, and anything else, a missing value too, gives `high`. */
export const stump = (low, high, changes = {}) => ({
  left_children: [1, -1, -1],
  right_children: [2, -1, -1],
  split_indices: [0, 0, 0],
  split_conditions: [1, low, high],
  default_left: [0, 0, 0],
  tree_param: { size_leaf_vector: "1" },
  ...changes,
});

export function xgboostModel(trees, { targets = trees.map(() => 0), objective = "reg:squarederror", ...params } = {}) {
  const learner = {
    gradient_booster: { name: "gbtree", model: { trees, tree_info: targets } },
    learner_model_param: { base_score: "5E-1", num_class: "0", num_feature: "2", ...params },
    objective: { name: objective },
  };
  return Buffer.from(JSON.stringify({ learner }));
}
