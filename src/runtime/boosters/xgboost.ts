/** XGBoost's `predict`, in float32. */
import { refuse } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import { damaged } from "../../import/trees/forest.js";
import { type BoostedForest, XGBOOST } from "../../import/trees/xgboost/forest.js";
import type { XgboostModel } from "../../import/trees/xgboost/model.js";
import type { Coding } from "../../import/trees/xgboost/schema.js";
import { eachBy, identity, type Link, softmaxIn } from "./links.js";
import { type Margins, sumOfForest } from "./sum.js";
import type { Booster, Feature } from "./types.js";

const { fround } = Math;

/** Every other objective predicts its margin, or the margin's sign or argmax. */
const LINKS: readonly (readonly [RegExp, Link])[] = [
  [/:logistic$/, eachBy((margin) => fround(1 / fround(1 + fround(Math.exp(Math.min(-margin, fround(88.7)))))))],
  [/^multi:softprob$/, softmaxIn(fround)],
  [/^(count:poisson|reg:(gamma|tweedie)|survival:.*)$/, eachBy((margin) => fround(Math.exp(margin)))],
];

function categoriesOf({ offsets, values = [] }: Coding, at: string): Feature["categories"] {
  if (!offsets) return values.length > 0 ? values : undefined;
  if (offsets.some((offset, index) => offset < (offsets[index - 1] ?? 0) || offset > values.length))
    damaged(at, "its stored categories overlap");
  const bytes = Buffer.from(values);
  return offsets.length > 1
    ? offsets.slice(1).map((end, code) => bytes.toString("utf8", offsets[code], end))
    : undefined;
}

function featuresOf({ learner, layout, booster }: XgboostModel): Feature[] {
  const { feature_names: names = [] } = learner;
  const codings = ("stored" in booster && booster.stored.cats?.enc) || [];
  if ([names, codings].some(({ length }) => length > 0 && length !== layout.features))
    damaged(layout.at, `it doesn't have a name or a list of categories for each of its ${layout.features} features`);
  return Array.from({ length: layout.features }, (_, feature) => {
    const categories = categoriesOf(codings[feature] ?? {}, layout.at);
    return { ...(names.length > 0 && { name: names[feature] }), ...(categories && { categories }) };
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
function treesUsed({ roundEnds, targets }: BoostedForest, { learner, layout }: XgboostModel, notes: string[]): number {
  const { best_iteration: best, scikit_learn: estimator } = learner.attributes ?? {};
  if (best === undefined) return targets.length;
  const [rounds, stored] = [Number(best) + 1, roundEnds.length - 1];
  if (estimator === undefined) {
    if (rounds !== stored)
      notes.push(`All ${stored} rounds are used, as in Booster.predict, though best_iteration is ${best}.`);
    return targets.length;
  }
  if (!/^\d+$/.test(String(best)) || rounds > stored)
    damaged(layout.at, `best_iteration is ${best}, and it has ${stored} rounds`);
  if (rounds < stored) notes.push(`The first ${rounds} of ${stored} rounds are used, up to best_iteration.`);
  return roundEnds[rounds]!;
}

function marginsOf(model: XgboostModel, notes: string[]): { used: Margins; all: Margins } {
  const { booster } = model;
  if ("linear" in booster) {
    const all = linearMargins(booster.linear, model);
    return { used: all, all };
  }
  const trees = treesUsed(booster, model, notes);
  const all = treeMargins(booster, booster.targets.length, model);
  return { used: trees === booster.targets.length ? all : treeMargins(booster, trees, model), all };
}

export function xgboostBooster(model: XgboostModel): Booster {
  const { objective, layout } = model;
  if (objective.name === "reg:quantileerror" && layout.outputs > 1) {
    const message = `${quoted(layout.at)} predicts several quantiles, which some releases of XGBoost sort and others don't. Train a model for each.`;
    refuse("unsupported", message, layout.at);
  }
  const notes: string[] = [];
  const { used, all } = marginsOf(model, notes);
  const link = LINKS.find(([pattern]) => pattern.test(objective.name))?.[1] ?? identity;
  return {
    library: "xgboost",
    features: featuresOf(model),
    task: objective.task!,
    width: layout.outputs,
    threshold: objective.name === "binary:logistic" ? 0.5 : 0,
    unseenCategory: "error",
    notes,
    margins: all,
    predict(columns, rows) {
      const margins = used(columns, rows);
      link(margins, layout.outputs);
      return margins;
    },
  };
}
