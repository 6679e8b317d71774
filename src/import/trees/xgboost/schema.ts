/** The fields of a saved XGBoost model that a prediction reads, from version 1.0 on. */
import * as t from "io-ts";
import { satisfying } from "../../../base/codecs.js";

/** One test for a whole list: a model has millions of numbers. */
const listOf = <A>(name: string, test: (item: unknown) => boolean): t.Type<A[]> =>
  satisfying(`a list of ${name}`, (value) => Array.isArray(value) && value.every(test));

const Numbers = listOf<number>("numbers", (item) => typeof item === "number");
const Integers = listOf<number>("whole numbers", Number.isSafeInteger);
const Flags = listOf<number | boolean>("truth values", (item) => item === 0 || item === 1 || typeof item === "boolean");
/** Tools that pass a model through strict JSON turn the NaN of a categorical split into null. */
const Conditions = listOf<number | null>("numbers", (item) => typeof item === "number" || item === null);
const Count = satisfying<string>(
  "a whole number in quotes",
  (value) => typeof value === "string" && /^\d{1,10}$/.test(value),
);

export const Tree = t.intersection([
  t.type({
    left_children: Integers,
    right_children: Integers,
    split_indices: Integers,
    split_conditions: Conditions,
    default_left: Flags,
    tree_param: t.partial({ size_leaf_vector: Count }),
  }),
  t.partial({
    id: t.number,
    split_type: Flags,
    categories: Integers,
    categories_nodes: Integers,
    categories_segments: Integers,
    categories_sizes: Integers,
    base_weights: Numbers,
    leaf_weights: Numbers,
    loss_changes: t.UnknownArray,
    sum_hessian: t.UnknownArray,
  }),
]);
export type Tree = t.TypeOf<typeof Tree>;

/** A column's categories: strings as offsets into their bytes, or else numbers. */
const Coding = t.partial({ offsets: Integers, values: Numbers });
export type Coding = t.TypeOf<typeof Coding>;

export const TreeBooster = t.intersection([
  t.type({
    model: t.intersection([
      t.type({ trees: t.array(Tree), tree_info: Integers }),
      t.partial({
        cats: t.partial({ enc: t.array(Coding) }),
        weight_drop: Numbers,
        iteration_indptr: Integers,
        gbtree_model_param: t.partial({ num_parallel_tree: Count }),
      }),
    ]),
  }),
  t.partial({ weight_drop: Numbers }),
]);
export type TreeBooster = t.TypeOf<typeof TreeBooster>;

export const DartBooster = t.type({ gbtree: TreeBooster, weight_drop: Numbers });
export const LinearBooster = t.type({ model: t.type({ weights: Numbers }) });

const HasLearner = t.type({
  learner: t.intersection([
    t.type({
      gradient_booster: t.type({ name: t.string }),
      learner_model_param: t.intersection([
        t.type({ base_score: t.string, num_class: Count, num_feature: Count }),
        t.partial({ num_target: Count }),
      ]),
      objective: t.intersection([
        t.type({ name: t.string }),
        t.partial({ softmax_multiclass_param: t.partial({ num_class: Count }) }),
      ]),
    }),
    t.partial({ feature_names: t.array(t.string), feature_types: t.array(t.string), attributes: t.UnknownRecord }),
  ]),
});
export const SavedModel = t.intersection([HasLearner, t.partial({ version: Integers })]);
export type Learner = t.TypeOf<typeof SavedModel>["learner"];
