/** Linear models and support vector machines. */
import { not, power } from "../../../../layers/arithmetic.js";
import { linear } from "../../../../layers/linear.js";
import { split, squeeze, unsqueeze } from "../../../../layers/shaping.js";
import { indices } from "../../../../program/shape.js";
import type { Tensor } from "../../../../program/tensor.js";
import type { Call } from "../../call.js";
import type { OperatorTable } from "../../table.js";
import type { Term } from "../../term.js";
import {
  bothClasses,
  classesOf,
  regression,
  rowsOf,
  transformed,
  transformOf,
  weightList,
  weightMatrix,
} from "./common.js";

function affine(node: Call, outputs: number): Tensor {
  const x = rowsOf(node);
  const intercepts = node.peekFloats("intercepts", []).length > 0 ? weightList(node, "intercepts", outputs) : undefined;
  return linear(x, weightMatrix(node, "coefficients", outputs, x.dim(1)), intercepts);
}

function linearClassifier(node: Call): Term[] {
  node.ignore("multi_class");
  const [classes, transform] = [classesOf(node, "classlabels_ints"), transformOf(node)];
  const hasOneScore = classes.count === 2 && node.peekFloats("coefficients").length === node.shape(0).at(-1);
  const scores = affine(node, hasOneScore ? 1 : classes.count);
  if (hasOneScore) return [classes.labelAt(scores.step()), node.scores(bothClasses(scores, transform, 1))];
  return [classes.labelAt(scores.argmax(1)), node.scores(transformed(scores, transform))];
}

/** The kernel of each row with each support vector: [rows, vectors]. */
function kernels(node: Call, vectors: number): Tensor {
  if (vectors < 1) node.unsupported("it has no support vectors");
  node.draft.notes.add(
    `The bounds assume that the number of support vectors, ${vectors}, was fixed before training. A solver usually picks it from the sample.`,
  );
  const x = rowsOf(node);
  const supports = weightMatrix(node, "support_vectors", vectors, x.dim(1));
  const kernel = node.choice("kernel_type", ["LINEAR", "POLY", "RBF", "SIGMOID"], "LINEAR");
  node.ignore("kernel_params");
  if (kernel === "LINEAR") return linear(x, supports);
  const [gamma, offset] = split(weightList(node, "kernel_params", 3), 0, [1, 1]) as [Tensor, Tensor];
  if (kernel === "RBF") return squeeze(unsqueeze(x, 1).sub(supports).pow(2).sum(2), 2).mul(gamma).neg().exp();
  const inner = linear(x, supports).mul(gamma).add(offset);
  if (kernel === "SIGMOID") return inner.gate("tanh");
  const degree = node.peekFloats("kernel_params")[2]!;
  return Number.isSafeInteger(degree) && degree >= 0
    ? power(inner, degree)
    : node.unsupported(`its degree is ${degree}`);
}

function svmRegressor(node: Call): Term {
  const vectors = node.int("n_supports", 0);
  const score = linear(
    kernels(node, vectors),
    weightMatrix(node, "coefficients", 1, vectors),
    weightList(node, "rho", 1),
  );
  node.choice("post_transform", ["NONE"], "NONE");
  return node.flag("one_class") ? node.typed(score.step().select(1, -1), "float32") : regression(node, score);
}

type Pair = readonly [number, number];

/** One score for each pair i < j. Row j − 1 of the coefficients weighs class i's vectors against j, and row i j's against i. */
function pairScores(node: Call, counts: readonly number[], pairs: readonly Pair[]): Tensor {
  const vectors = counts.reduce((sum, count) => sum + count, 0);
  const byClass = split(kernels(node, vectors), 1, counts);
  const coefficients = split(weightMatrix(node, "coefficients", counts.length - 1, vectors), 1, counts);
  const sums = byClass.map((own, index) => linear(own, coefficients[index]!));
  const scores = pairs.map(([i, j]) => sums[i]!.slice(1, j - 1, 1).add(sums[j]!.slice(1, i, 1)));
  return node.builder.concatenate(scores, 1);
}

/** Each pair votes for its first class if its score is positive, else for its second. */
function votesOf(scores: Tensor, pairs: readonly Pair[], classes: number): Tensor {
  const wins = scores.step();
  const ballots: Tensor[][] = indices(classes).map(() => []);
  for (const [index, [i, j]] of pairs.entries()) {
    const win = wins.slice(1, index, 1);
    ballots[i]!.push(win);
    ballots[j]!.push(not(win));
  }
  const totals = ballots.map((own) => own.reduce((sum, vote) => sum.add(vote)));
  return scores.builder.concatenate(totals, 1);
}

function svmClassifier(node: Call): Term[] {
  if (node.peekFloats("prob_a", []).length + node.peekFloats("prob_b", []).length > 0) {
    node.unsupported(
      "its probabilities come from an iteration that stops on a tolerance. Export it with probability=False",
    );
  }
  node.choice("post_transform", ["NONE"], "NONE");
  const [classes, counts] = [classesOf(node, "classlabels_ints"), node.ints("vectors_per_class", [])];
  if (counts.length !== classes.count) node.unsupported("it doesn't have support vectors for each class");
  const offsets = weightList(node, "rho", (classes.count * (classes.count - 1)) / 2);
  const pairs = indices(classes.count).flatMap((i) => indices(classes.count - i - 1).map((k): Pair => [i, i + k + 1]));
  const scores = pairScores(node, counts, pairs).add(offsets);
  const label = classes.labelAt(votesOf(scores, pairs, classes.count).argmax(1));
  return [label, node.scores(classes.count === 2 ? bothClasses(scores, "NONE", 0) : scores)];
}

export const linearModels: OperatorTable = {
  LinearClassifier: linearClassifier,
  LinearRegressor: (node) => regression(node, transformed(affine(node, node.int("targets", 1)), transformOf(node))),
  SVMClassifier: svmClassifier,
  SVMRegressor: svmRegressor,
};
