/** What the ai.onnx.ml operators share. Where the specification is silent they follow onnxruntime. */
import { greater } from "../../../../layers/arithmetic.js";
import type { Tensor } from "../../../../program/tensor.js";
import type { Call } from "../../call.js";
import type { Role } from "../../roles/role.js";
import type { Term } from "../../term.js";

/** The first input as [rows, features]. A vector is one row. */
export function rowsOf(node: Call): Tensor {
  const x = node.tensor(0);
  if (x.rank !== 1 && x.rank !== 2) node.invalid(`its input must be a vector or a matrix, and has ${x.rank} axes`);
  return x.reshape([-1, x.dim(-1)]);
}

/** In the order of the codes that onnxruntime gives them in TreeEnsemble. */
export const TRANSFORMS = ["NONE", "LOGISTIC", "SOFTMAX", "SOFTMAX_ZERO", "PROBIT"] as const;
export type Transform = Exclude<(typeof TRANSFORMS)[number], "PROBIT">;

export function transformOf(node: Call, named = node.choice("post_transform", TRANSFORMS, "NONE")): Transform {
  return named === "PROBIT" ? node.unsupported("its post_transform PROBIT, the inverse of erf, has no gate") : named;
}

/** SOFTMAX_ZERO leaves out scores that are no larger than this. */
const NEGLIGIBLE = Math.fround(1e-7);

/** A single score is left as it is. */
export function transformed(scores: Tensor, transform: Transform): Tensor {
  if (transform === "NONE" || scores.dim(-1) === 1) return scores;
  if (transform === "SOFTMAX_ZERO") return scores.gate("masked-softmax", greater(scores.abs(), NEGLIGIBLE));
  return scores.gate(transform === "SOFTMAX" ? "softmax" : "sigmoid");
}

/** Two classes' scores from the second's. Without LOGISTIC they sum to `total`. */
export function bothClasses(score: Tensor, transform: Transform, total: Tensor | number): Tensor {
  const { builder } = score;
  if (transform === "LOGISTIC") return builder.concatenate([score.neg(), score], 1).gate("sigmoid");
  return builder.concatenate([score.neg().add(total), score], 1);
}

export const LABELS: Role = { kind: "names", key: "class-labels", why: "the labels of classes" };

export interface Classes {
  count: number;
  /** The label of each row, from its class's index. */
  labelAt(index: Tensor): Term;
  /** Whether the labels are strings or 0, 1, …, so that giving the index for the label changes nothing. */
  arePlain: boolean;
}

export function classesOf(node: Call, integers: string): Classes {
  const [names, numbers] = [node.strings("classlabels_strings", []), node.ints(integers, [])];
  const labels = names.length > 0 ? names.map((name) => node.intern(name)) : numbers;
  if (labels.length < 2) node.unsupported("it has fewer than two class labels");
  const labelAt = (index: Tensor): Term => {
    const [name, type] =
      names.length > 0 ? (["classlabels_strings", "string"] as const) : ([integers, "int64"] as const);
    return node.typed(node.table(name, labels, type, LABELS).gather(index.reshape([-1])), type);
  };
  return { count: labels.length, labelAt, arePlain: names.length > 0 || numbers.every((label, i) => label === i) };
}

/** A list of weights as a parameter that must have one of the given lengths. */
export function weightList(node: Call, name: string, ...lengths: number[]): Tensor {
  const weights = node.attributeWeight(name);
  if (lengths.includes(weights.size)) return weights.reshape([-1]);
  return node.invalid(`its ${name} has ${weights.size} values, and needs ${[...new Set(lengths)].join(" or ")}`);
}

export function weightMatrix(node: Call, name: string, rows: number, columns: number): Tensor {
  return weightList(node, name, rows * columns).reshape([rows, columns]);
}

/** A regressor's result, which is float32 whatever it reads. */
export function regression(node: Call, predictions: Tensor): Term {
  node.declare({ task: "regression" });
  return node.typed(predictions, "float32");
}
