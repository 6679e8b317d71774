/** TreeEnsembleClassifier, TreeEnsembleRegressor and TreeEnsemble. */
import { divide, greater } from "../../../../layers/arithmetic.js";
import { inSinglePrecision } from "../../../../layers/rounding.js";
import { squeeze } from "../../../../layers/shaping.js";
import type { Tensor } from "../../../../program/tensor.js";
import { isIndex } from "../../../trees/forest.js";
import {
  assignTrees,
  checkOutputs,
  inOrder,
  leafTable,
  listedWeight,
  sumByOutput,
  sumOfTrees,
} from "../../../trees/leaves.js";
import type { Call } from "../../call.js";
import type { OperatorTable } from "../../table.js";
import type { Term } from "../../term.js";
import {
  bothClasses,
  type Classes,
  classesOf,
  regression,
  rowsOf,
  TRANSFORMS,
  transformed,
  transformOf,
} from "./common.js";
import { type Ensemble, indexedEnsemble, listedEnsemble, realsOf } from "./tree-nodes.js";
import { forestOf, type Leaf, type OnnxForest, routeInput } from "./tree-splits.js";

/** In the order of their codes in TreeEnsemble. */
const AGGREGATES = ["AVERAGE", "SUM", "MIN", "MAX"] as const;
type Aggregate = (typeof AGGREGATES)[number];

interface Trees {
  forest: OnnxForest;
  rows: Tensor;
  weight: Ensemble["weight"];
}

function treesOf(node: Call, ensemble: Ensemble, outputs: number): Trees {
  checkOutputs(node.name, outputs);
  const rows = rowsOf(node);
  const forest = forestOf(node, ensemble, rows.dim(1));
  const stray = forest.leaves.flatMap((leaf) => leaf.weights).find(([output]) => !isIndex(output, outputs));
  if (stray) node.invalid(`a leaf adds to output ${stray[0]}, and there are ${outputs}`);
  return { forest, rows, weight: ensemble.weight };
}

/** Each tree's output, if none adds to several. */
function outputOfEachTree({ roots, leaves }: OnnxForest): number[] | undefined {
  const outputs: (number | undefined)[] = roots.map(() => undefined);
  for (const { tree, weights } of leaves) {
    for (const [output] of weights) {
      outputs[tree] ??= output;
      if (outputs[tree] !== output) return undefined;
    }
  }
  return outputs.map((output) => output ?? 0);
}

/** The outputs that every row gets a weight for: those that some tree names in all its leaves. */
function alwaysScored({ leaves }: OnnxForest): Set<number> {
  const common = new Map<number, number[]>();
  for (const { tree, weights } of leaves) {
    const named = new Set(weights.map(([output]) => output));
    common.set(tree, common.get(tree)?.filter((output) => named.has(output)) ?? [...named]);
  }
  return new Set([...common.values()].flat());
}

/** Each tree's weights at the leaf that it reaches: [rows, trees, width]. */
function reachedWeights(node: Call, { forest, rows, weight: type }: Trees, width: number): Tensor {
  const fill = (row: Float64Array, { weights }: Leaf): void => {
    for (const [output, weight] of weights) row[width === 1 ? 0 : output]! += weight;
  };
  const table = leafTable(node.draft, forest, { name: `${node.name}.leaves`, type, width, fill });
  return table.gather(routeInput(node, forest, rows));
}

function summed(node: Call, trees: Trees, outputs: number): Tensor {
  const targets = outputOfEachTree(trees.forest);
  if (!targets) return sumOfTrees(reachedWeights(node, trees, outputs));
  const assignment = assignTrees(node.name, targets, outputs);
  const forest = { ...trees.forest, ...inOrder(trees.forest, assignment) };
  return sumByOutput(node.draft, `${node.name}.`, reachedWeights(node, { ...trees, forest }, 1), assignment);
}

function aggregated(node: Call, trees: Trees, outputs: number, aggregate: Aggregate): Tensor {
  if (aggregate === "SUM") return summed(node, trees, outputs);
  if (aggregate === "AVERAGE") return divide(summed(node, trees, outputs), trees.forest.roots.length);
  const isFull = ({ weights }: Leaf): boolean => weights.length === outputs && new Map(weights).size === outputs;
  if (!trees.forest.leaves.every(isFull))
    node.unsupported(`${aggregate} is read only where each leaf weighs each output once`);
  const weights = reachedWeights(node, trees, outputs);
  return squeeze(aggregate === "MAX" ? weights.reduceMax(1) : weights.neg().reduceMax(1).neg(), 1);
}

function withBase(node: Call, scores: Tensor): Tensor {
  const { values, type } = realsOf(node, "base_values");
  if (values.length === 0) return scores;
  if (values.length !== scores.dim(1)) {
    node.unsupported(
      `it has ${values.length} base_values for ${scores.dim(1)} scores, which runtimes read differently`,
    );
  }
  return scores.add(listedWeight(node.draft, { name: `${node.name}.base_values`, type }, values));
}

const hasBase = (node: Call): boolean => realsOf(node, "base_values").values.length > 0;

/**
 * Weights for class 0 alone are the second class's score. If none is negative it is read as a probability, else as a
 * margin. Training decides which, so that is a parameter.
 */
function oneScore(node: Call, trees: Trees, classes: Classes): Term[] {
  const score = withBase(node, summed(node, trees, 1));
  const isProbability = Array.from(realsOf(node, "class_weights").values).every((weight) => weight >= 0);
  const stored = { name: `${node.name}.is_probability`, type: "bool" } as const;
  const total = listedWeight(node.draft, stored, [Number(isProbability)], "the signs of the leaves decide it");
  // Half of a forest's votes come to exactly 1/2 only in float32.
  const label = classes.labelAt(greater(inSinglePrecision(score).mul(2), total));
  return [label, node.scores(bothClasses(score, transformOf(node), total))];
}

/** A runtime passes over a class that no reached leaf names, so a score of 0 must not be able to win. */
function winner(node: Call, { forest }: Trees, classes: Classes, scores: Tensor): Tensor {
  const scored = alwaysScored(forest);
  if (classes.count === 2) {
    if (scored.has(1) && classes.arePlain && !hasBase(node)) return scores.slice(1, 1, 1).step();
    node.unsupported("runtimes differ on two classes whose leaves weigh class 1 in this way");
  }
  const isPositive = ({ weights }: Leaf): boolean => weights.length > 0 && weights.every(([, weight]) => weight > 0);
  if (hasBase(node) || scored.size === classes.count || forest.leaves.every(isPositive)) return scores.argmax(1);
  return node.unsupported("some class may get no score, and runtimes differ on the label then");
}

function classify(node: Call): Term[] {
  const classes = classesOf(node, "classlabels_int64s");
  const trees = treesOf(node, listedEnsemble(node, "class"), classes.count);
  const named = new Set(node.ints("class_ids"));
  if (classes.count === 2 && !named.has(1)) return oneScore(node, trees, classes);
  if (classes.count === 2 && !named.has(0))
    node.unsupported("runtimes differ on two classes whose leaves weigh only class 1");
  const scores = withBase(node, summed(node, trees, classes.count));
  return [classes.labelAt(winner(node, trees, classes, scores)), node.scores(transformed(scores, transformOf(node)))];
}

function regress(node: Call): Term {
  const outputs = node.int("n_targets");
  const trees = treesOf(node, listedEnsemble(node, "target"), outputs);
  const scores = withBase(node, aggregated(node, trees, outputs, node.choice("aggregate_function", AGGREGATES, "SUM")));
  return regression(node, transformed(scores, transformOf(node)));
}

function coded<Choice>(node: Call, name: string, choices: readonly Choice[], otherwise: number): Choice {
  const code = node.int(name, otherwise);
  return choices[code] ?? node.invalid(`its ${name} is ${code}`);
}

function treeEnsemble(node: Call): Tensor {
  const outputs = node.int("n_targets");
  const trees = treesOf(node, indexedEnsemble(node), outputs);
  const scores = aggregated(node, trees, outputs, coded(node, "aggregate_function", AGGREGATES, 1));
  const transform = transformOf(node, coded(node, "post_transform", TRANSFORMS, 0));
  if (transform === "LOGISTIC" || transform === "SOFTMAX") {
    node.draft.notes.add(
      "TreeEnsemble's post_transform 1 is read as LOGISTIC and 2 as SOFTMAX, as onnxruntime does. The specification swaps them.",
    );
  }
  return transformed(scores, transform);
}

export const treeEnsembles: OperatorTable = {
  TreeEnsembleClassifier: classify,
  TreeEnsembleRegressor: regress,
  TreeEnsemble: { 5: treeEnsemble },
};
