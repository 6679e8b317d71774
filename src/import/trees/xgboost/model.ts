/** An XGBoost model as its library loads it. The importer and the runtime both start from this. */
import type * as t from "io-ts";
import { decode } from "../../../base/codecs.js";
import { refuse } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import type { Entry } from "../../../model/importer.js";
import { damaged } from "../forest.js";
import { checkOutputs } from "../leaves.js";
import { documentOf } from "./document.js";
import { type BoostedForest, forestOf, type Layout } from "./forest.js";
import { baseMargins, type LinkedObjective, objectiveOf } from "./objectives.js";
import { DartBooster, type Learner, LinearBooster, SavedModel, TreeBooster } from "./schema.js";

export interface XgboostModel {
  learner: Learner;
  layout: Layout;
  objective: LinkedObjective;
  /** The starting margin: one, or one for each output. */
  base: number[];
  /** gblinear has a row of weights for each feature, and a last one for the bias. */
  booster: BoostedForest | { linear: number[] };
}

/** From 3.3 on dart is saved as a gbtree with weights. Earlier releases skip weights there. */
function checkWeighted(
  { model, weight_drop }: TreeBooster,
  [major = 0, minor = 0]: readonly number[],
  at: string,
): void {
  const isWeighted = [model.weight_drop, weight_drop].some((weights) => weights?.some((weight) => weight !== 1));
  if (isWeighted && (major < 3 || (major === 3 && minor < 3)))
    damaged(at, "it has weight_drop outside dart, which the XGBoost that saved it skips, and later ones apply");
}

function boosterOf(booster: Learner["gradient_booster"], version: number[], layout: Layout): XgboostModel["booster"] {
  const { at, features, outputs } = layout;
  const path = "learner.gradient_booster";
  const as = <A>(codec: t.Type<A>): A => decode(codec, booster, { what: quoted(at), path });
  if (booster.name === "gbtree") {
    const trees = as(TreeBooster);
    checkWeighted(trees, version, at);
    return forestOf(trees, layout);
  }
  if (booster.name === "dart") {
    const { gbtree, weight_drop } = as(DartBooster);
    return forestOf({ ...gbtree, weight_drop }, layout);
  }
  if (booster.name !== "gblinear")
    refuse("unsupported", `The booster ${quoted(booster.name)} is not gbtree, dart or gblinear.`, `${path}.name`);
  const { weights } = as(LinearBooster).model;
  if (weights.length !== (features + 1) * outputs)
    damaged(at, `it has ${weights.length} weights for ${features} features and ${outputs} outputs`);
  return { linear: weights.map(Math.fround) };
}

export function readXgboost(entry: Entry): XgboostModel {
  const at = entry.file!.name;
  const { learner, version = [] } = decode(SavedModel, documentOf(entry), { what: quoted(at) });
  const { base_score, num_class, num_feature, num_target = "1" } = learner.learner_model_param;
  const [features, outputs] = [Number(num_feature), Math.max(1, Number(num_class), Number(num_target))];
  if (features === 0) damaged(at, "it has no features");
  checkOutputs(at, outputs);
  const classes = learner.objective.softmax_multiclass_param?.num_class;
  if (classes !== undefined && Number(classes) !== outputs)
    damaged(at, `it has ${outputs} outputs, and its objective has ${classes} classes`);
  const objective = objectiveOf(learner.objective.name, at);
  const layout = { at, features, outputs, featureTypes: learner.feature_types ?? [] };
  const base = baseMargins(base_score, outputs, objective, at);
  return { learner, layout, objective, base, booster: boosterOf(learner.gradient_booster, version, layout) };
}
