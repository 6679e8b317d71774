/** LightGBM's `predict`, in float64. A saved model already ends at its best iteration. */
import { refuse } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import { LIGHTGBM, type LightgbmModel } from "../../import/trees/lightgbm/model.js";
import type { Leaf } from "../../import/trees/lightgbm/tree.js";
import { eachBy, identity, type Link, logitOf, logOf, softmaxIn } from "./links.js";
import { storedCategories } from "./pandas-categories.js";
import { sumOfForest } from "./sum.js";
import type { Booster, Feature } from "./types.js";

const sigmoid = (slope: number): Link =>
  eachBy(
    (margin) => 1 / (1 + Math.exp(-slope * margin)),
    (prediction) => logitOf(prediction) / slope,
  );

/** By the objective as LightGBM writes it. A pattern's group is the sigmoid's slope. */
const LINKS: readonly (readonly [RegExp, (slope: number) => Link])[] = [
  [/^(?:binary|multiclassova num_class:\d+) sigmoid:(\d+(?:\.\d+)?(?:e[+-]?\d+)?)$/, sigmoid],
  [/^(cross_entropy|xentropy)$/, () => sigmoid(1)],
  [/^multiclass num_class:\d+$/, () => softmaxIn((value) => value)],
  [/^(regression(_l1|_l2)?|huber|fair|quantile|mape|lambdarank|rank_xendcg|custom)$/, () => identity],
  [
    /^(regression(_l1)?|fair|quantile|mape) sqrt$/,
    () =>
      eachBy(
        (margin) => Math.abs(margin) * margin,
        (value) => Math.sign(value) * Math.sqrt(Math.abs(value)),
      ),
  ],
  [/^(poisson|gamma|tweedie)$/, () => eachBy(Math.exp, logOf)],
  [
    /^(cross_entropy_lambda|xentlambda)$/,
    () =>
      eachBy(
        (margin) => Math.log1p(Math.exp(margin)),
        (value) => logOf(Math.expm1(value)),
      ),
  ],
];

function linkOf({ objective: { name, task }, outputs, forest: { at } }: LightgbmModel): Link {
  for (const [pattern, linkWith] of LINKS) {
    const match = pattern.exec(name);
    const isScalar = task !== "multiclass" && name !== "custom";
    if (match && Number(match[1]) !== 0 && (outputs === 1 || !isScalar)) return linkWith(Number(match[1]));
  }
  const message = `${quoted(at)} has the objective ${quoted(name.slice(0, 60))}, whose predictions can't be reproduced. Save it again with a current LightGBM.`;
  return refuse("unsupported", message, at);
}

/** The columns that `ignore_column`, `weight_column` or `group_column` took out of training stay among the features. */
function ignoredIn({ text, forest }: LightgbmModel): Set<number> {
  if (!/^\[(ignore|weight|group)_column: [^\]]/m.test(text.rest)) return new Set();
  const ignored = new Set(
    text.header.words("feature_infos").flatMap((info, feature) => (info === "none" ? [feature] : [])),
  );
  for (const { feature } of forest.splits) ignored.delete(feature);
  for (const { linear } of forest.leaves) for (const feature of linear?.features ?? []) ignored.delete(feature);
  return ignored;
}

function featuresOf(model: LightgbmModel): Feature[] {
  const { header } = model.text;
  const names = header.words("feature_names");
  if (names.length !== model.forest.features)
    header.fail(`has ${names.length} names for ${model.forest.features} features`);
  const isNamed = names.some((name, feature) => name !== `Column_${feature}`);
  const stored = storedCategories(model);
  const ignored = ignoredIn(model);
  return names.map((name, feature) => ({
    ...(isNamed && { name }),
    ...(ignored.has(feature) && { isIgnored: true as const }),
    ...(stored.has(feature) && { categories: stored.get(feature) }),
  }));
}

function linearValue({ value, linear }: Leaf, columns: readonly Float64Array[], row: number): number {
  if (!linear) return value;
  let sum = linear.constant;
  for (let term = 0; term < linear.features.length; term++) {
    const feature = columns[linear.features[term]!]![row]!;
    if (Number.isNaN(feature)) return value;
    sum += linear.coefficients[term]! * LIGHTGBM.read(feature, 0);
  }
  return sum;
}

export function lightgbmBooster(model: LightgbmModel): Booster {
  const { forest, outputs, targets, objective, isZeroMissing, averagedOver = 1 } = model;
  const link = linkOf(model);
  const margins = sumOfForest({
    forest,
    dialect: LIGHTGBM,
    isZeroMissing,
    Sums: Float64Array,
    base: new Array(outputs).fill(0),
    targets,
    width: 1,
    leafValue: (leaf) => leaf.value,
    valueAtRow: forest.leaves.some((leaf) => leaf.linear) ? linearValue : undefined,
  });
  const task = objective.task ?? (outputs === 1 ? "binary" : "multiclass");
  return {
    library: "lightgbm",
    features: featuresOf(model),
    task,
    width: outputs,
    // LGBMClassifier.predict takes any objective's prediction for a probability, unless the objective is the user's own.
    threshold: objective.task ? 0.5 : 0,
    thresholdInVersion2: objective.task === "binary" ? 0.5 : 0,
    marginAt: link.invert && ((prediction) => link.invert!(prediction) * averagedOver),
    unusedRounds: 0,
    unseenCategory: "missing",
    notes: objective.task ? [] : [`The model has an objective of its own, and its task is taken to be ${task}.`],
    margins,
    predict(columns, rows) {
      const sums = margins(columns, rows);
      if (averagedOver > 1) for (let at = 0; at < sums.length; at++) sums[at]! /= averagedOver;
      link.apply(sums, outputs);
      return sums;
    },
  };
}
