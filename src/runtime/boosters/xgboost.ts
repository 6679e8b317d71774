/** XGBoost's `predict`, in float32. */
import { refuse } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import { damaged } from "../../import/trees/forest.js";
import { type BoostedForest, XGBOOST } from "../../import/trees/xgboost/forest.js";
import type { XgboostModel } from "../../import/trees/xgboost/model.js";
import { eachBy, identity, type Link, logitOf, logOf, softmaxIn } from "./links.js";
import { type Margins, sumOfForest } from "./sum.js";
import type { Booster, Feature } from "./types.js";
import { categoriesOf } from "./xgboost-categories.js";

const { fround } = Math;

/** Every other objective predicts its margin, or the margin's sign or argmax. */
const LINKS: readonly (readonly [RegExp, Link])[] = [
  [
    /:logistic$/,
    eachBy((margin) => fround(1 / fround(1 + fround(Math.exp(Math.min(-margin, fround(88.7)))))), logitOf),
  ],
  [/^multi:softprob$/, softmaxIn(fround)],
  [/^(count:poisson|reg:(gamma|tweedie)|survival:.*)$/, eachBy((margin) => fround(Math.exp(margin)), logOf)],
];

function featuresOf({ learner, layout, booster }: XgboostModel): Feature[] {
  const { feature_names: names = [] } = learner;
  const codings = ("stored" in booster && booster.stored.cats?.enc) || [];
  if ([names, codings].some(({ length }) => length > 0 && length !== layout.features))
    damaged(layout.at, `it doesn't have a name or a list of categories for each of its ${layout.features} features`);
  return Array.from({ length: layout.features }, (_, feature) => {
    return { ...(names.length > 0 && { name: names[feature] }), ...categoriesOf(codings[feature] ?? {}, layout.at) };
  });
}

function linearMargins(weights: readonly number[], { layout: { features, outputs }, base }: XgboostModel): Margins {
  return (columns, rows) => {
    const sums = Float32Array.from(
      { length: rows * outputs },
      (_, at) => weights[features * outputs + (at % outputs)]! + base[0]!,
    );
    columns.forEach((column, feature) => {
      for (let output = 0; output < outputs; output++) {
        const weight = weights[feature * outputs + output]!;
        for (let row = 0; row < rows; row++)
          if (!Number.isNaN(column[row])) sums[row * outputs + output]! += fround(fround(column[row]!) * weight);
      }
    });
    return new Float64Array(sums);
  };
}

function treeMargins(booster: BoostedForest, trees: number, { layout, base }: XgboostModel): Margins {
  const { forest, targets, weights, width } = booster;
  return sumOfForest({
    forest: { ...forest, roots: forest.roots.slice(0, trees) },
    dialect: XGBOOST,
    Sums: Float32Array,
    base: Array.from({ length: layout.outputs }, (_, output) => base[output] ?? base[0]!),
    targets,
    width,
    leafValue: (leaf, place, tree) => fround(leaf[place]! * (weights?.[tree] ?? 1)),
  });
}

/** The scikit-learn estimators stop at `best_iteration`, and mark the files that they save. `Booster.predict` doesn't. */
function roundsUsed(stored: number, { learner, layout }: XgboostModel, notes: string[]): number {
  const { best_iteration: best, scikit_learn: estimator } = learner.attributes ?? {};
  const rounds = Number(best) + 1;
  if (estimator === undefined) {
    if (rounds !== stored)
      notes.push(`All ${stored} rounds are used, as in Booster.predict, though best_iteration is ${best}.`);
    return stored;
  }
  if (!/^\d+$/.test(String(best)) || rounds > stored)
    damaged(layout.at, `best_iteration is ${best}, and it has ${stored} rounds`);
  return rounds;
}

function marginsOf(model: XgboostModel, notes: string[]): { used: Margins; all: Margins; unusedRounds: number } {
  const { booster } = model;
  if ("linear" in booster) {
    const all = linearMargins(booster.linear, model);
    return { used: all, all, unusedRounds: 0 };
  }
  const all = treeMargins(booster, booster.targets.length, model);
  if (model.learner.attributes?.best_iteration === undefined) return { used: all, all, unusedRounds: 0 };
  const stored = booster.roundEnds.length - 1;
  const rounds = roundsUsed(stored, model, notes);
  const used = rounds === stored ? all : treeMargins(booster, booster.roundEnds[rounds]!, model);
  return { used, all, unusedRounds: stored - rounds };
}

/** An XGBClassifier classifies, whatever objective it was given. */
function taskOf({ learner, objective }: XgboostModel): Booster["task"] {
  const isClassifier = /"(classifier|XGB(RF)?Classifier)"/.test(String(learner.attributes?.scikit_learn));
  return isClassifier && objective.task === "regression" ? "binary" : objective.task!;
}

export function xgboostBooster(model: XgboostModel): Booster {
  const { objective, layout } = model;
  if (objective.name === "reg:quantileerror" && layout.outputs > 1) {
    const message = `${quoted(layout.at)} predicts several quantiles, which some releases of XGBoost sort and others don't. Train a model for each.`;
    refuse("unsupported", message, layout.at);
  }
  const notes: string[] = [];
  const { used, all, unusedRounds } = marginsOf(model, notes);
  const link = LINKS.find(([pattern]) => pattern.test(objective.name))?.[1] ?? identity;
  return {
    library: "xgboost",
    features: featuresOf(model),
    task: taskOf(model),
    width: layout.outputs,
    // XGBClassifier.predict cuts at 0.5, even a raw margin. For the hinge it cuts the margin's sign.
    threshold: objective.name === "binary:hinge" ? 0 : 0.5,
    thresholdInVersion2: objective.name === "binary:logistic" ? 0.5 : 0,
    marginAt: link.invert,
    link: objective.name === "multi:softmax" ? "softmax" : undefined,
    unusedRounds,
    unseenCategory: "error",
    notes,
    margins: all,
    predict(columns, rows) {
      const margins = used(columns, rows);
      link.apply(margins, layout.outputs);
      return margins;
    },
  };
}
