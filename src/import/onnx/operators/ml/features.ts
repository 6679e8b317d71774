/** Operators that prepare numeric features, or arrange results. */

import { equal, greater, less, madePositive, rsqrt } from "../../../../layers/arithmetic.js";
import { isNonNegative } from "../../../../program/facts/range.js";
import { indices } from "../../../../program/shape.js";
import type { Tensor } from "../../../../program/tensor.js";
import { listedWeight } from "../../../trees/leaves.js";
import type { Call } from "../../call.js";
import { compact } from "../../patterns.js";
import type { OperatorTable } from "../../table.js";
import type { Term } from "../../term.js";
import { isFloat } from "../../types.js";
import { LABELS, rowsOf, weightList } from "./common.js";
import { imputed } from "./missing.js";

/** One stored value for each feature, or one for all. */
function byFeature(node: Call, name: string): Tensor {
  const shape = node.shape(0);
  if (shape.length !== 1 && shape.length !== 2) node.unsupported(`its input has ${shape.length} axes`);
  return weightList(node, name, shape.at(-1)!, 1);
}

function scaler(node: Call): Term {
  const x = node.tensor(0);
  const centred = node.hasAttribute("offset") ? x.sub(byFeature(node, "offset")) : x;
  return node.typed(node.hasAttribute("scale") ? centred.mul(byFeature(node, "scale")) : centred, "float32");
}

function imputer(node: Call): Tensor {
  const [x, isReal] = [node.tensor(0), isFloat(node.type(0))];
  node.ignore("imputed_value_floats", "imputed_value_int64s", "replaced_value_float", "replaced_value_int64");
  const filling = byFeature(node, isReal ? "imputed_value_floats" : "imputed_value_int64s");
  const replaced = isReal
    ? node.float("replaced_value_float", 0)
    : node.setting("replaced_value_int64", node.int("replaced_value_int64", 0));
  return Number.isNaN(replaced) ? imputed(node, x, filling) : equal(x, replaced).select(filling, x);
}

const isSoftmax = ({ node: { operation } }: Tensor): boolean =>
  operation.op === "call" && operation.definition === "std:softmax";

/** A row whose norm is 0 stays as it is. MAX divides by the greatest value, even a negative one. */
const NORMS: Record<"MAX" | "L1" | "L2", (x: Tensor) => Tensor> = {
  MAX: (x) => {
    const greatest = x.reduceMax(-1);
    return less(greatest, 0).select(x.neg(), x).mul(madePositive(greatest.abs()).reciprocal());
  },
  L1: (x) => {
    // A softmax sums to 1 already, and left alone it stays a head that the task can drop.
    if (isSoftmax(x)) return x;
    return x.mul(madePositive((isNonNegative(x.range) ? x : x.abs()).sum(-1)).reciprocal());
  },
  L2: (x) => x.mul(rsqrt(x.pow(2).sum(-1))),
};

function normalizer(node: Call): Term {
  const normalised = NORMS[node.choice("norm", ["MAX", "L1", "L2"], "MAX")](rowsOf(node)).reshape(node.shape(0));
  return node.producer(0)?.op.endsWith("Classifier") ? node.scores(normalised) : node.typed(normalised, "float32");
}

function arrayFeatureExtractor(node: Call): Tensor {
  const picked = node.tensor(0).gather(node.index(1).reshape([-1]), -1);
  return picked.rank === 1 ? picked.reshape([1, -1]) : picked;
}

/** Each input is cut, or padded with zeros, to its stated width. */
function featureVectorizer(node: Call): Term {
  const widths = node.ints("inputdimensions");
  if (widths.length !== node.inputCount)
    node.invalid(`it has ${widths.length} inputdimensions for ${node.inputCount} inputs`);
  const parts = widths.flatMap((width, index) => {
    const x = node.tensor(index);
    const rows = x.reshape([x.rank < 2 ? 1 : x.dim(0), -1]);
    const lacking = width - rows.dim(1);
    return lacking > 0 ? [rows, node.builder.lift(0).broadcast([rows.dim(0), lacking])] : [rows.slice(1, 0, width)];
  });
  return node.typed(node.builder.concatenate(parts, 1), "float32");
}

/** The maps become a matrix, with its columns in the order of the sorted labels. */
function zipMap(node: Call): Term {
  const [names, numbers] = [node.strings("classlabels_strings", []), node.ints("classlabels_int64s", [])];
  const [scores, count] = [rowsOf(node), names.length || numbers.length];
  if (count !== scores.dim(1)) node.invalid(`it has ${count} labels for ${scores.dim(1)} scores`);
  const order = indices(count).sort((a, b) =>
    names.length > 0 ? Buffer.compare(Buffer.from(names[a]!), Buffer.from(names[b]!)) : numbers[a]! - numbers[b]!,
  );
  // The model classifies, even if regressors are among its parts.
  node.declare({ task: undefined });
  const isSorted = order.every((column, index) => column === index);
  if (isSorted) return node.scores(scores);
  const areRecognised = names.length > 0 || node.table("classlabels_int64s", numbers, "int64", LABELS).isStatic;
  const stored = { name: `${node.name}.classlabels_int64s`, type: `choice:${count}` } as const;
  const columns = areRecognised
    ? compact(node.builder, order, [count])
    : listedWeight(node.draft, stored, order, "the order of labels that follow no known rule");
  return node.scores(scores.gather(columns, 1));
}

export const features: OperatorTable = {
  ArrayFeatureExtractor: arrayFeatureExtractor,
  Binarizer: (node) => greater(node.tensor(0), node.hasAttribute("threshold") ? weightList(node, "threshold", 1) : 0),
  FeatureVectorizer: featureVectorizer,
  Imputer: imputer,
  Normalizer: normalizer,
  Scaler: scaler,
  ZipMap: zipMap,
};
