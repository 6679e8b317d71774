/** People save a pipeline's probabilities for a model's logits, and one class's probability for both, or both for one. */
import { refuse } from "../../base/errors.js";
import type { NumberArray } from "../../data/types.js";
import type { Runner } from "../../runtime/types.js";
import { nameOfData } from "../names.js";
import { logit, sigmoid } from "../task-rules.js";
import { kindOfScore } from "./columns.js";
import type { Layout } from "./layout.js";
import { columnsAt, interleaved } from "./match.js";

type Link = NonNullable<Runner["link"]>;

export const areProbabilities = (values: NumberArray): boolean => !values.some((value) => value < 0 || value > 1);

/** In each run of `width`, as far as probabilities that were rounded for saving do. */
export function sumToOne(values: NumberArray, width: number): boolean {
  for (let start = 0; start < values.length; start += width) {
    let sum = 0;
    for (let at = start; at < start + width; at++) sum += values[at]!;
    if (Math.abs(sum - 1) > 0.02) return false;
  }
  return true;
}

/** Of two classes, from `given` probabilities a row to `wanted`. */
export function withWidth(values: Float64Array, given: number, wanted: number): Float64Array {
  if (given === wanted) return values;
  return wanted === 1 ? columnsAt(values, 2, 1, 1) : interleaved([values.map((p) => 1 - p), values], values.length);
}

/** A probability that was rounded to 0 or 1 still came from a finite logit. */
export const logitsOf = (probabilities: Float64Array, link: Link): Float64Array =>
  probabilities.map((p) => (link === "sigmoid" ? logit : Math.log)(Math.min(Math.max(p, 1e-300), 1 - 2 ** -53)));

/** Along runs of `width`. */
export function probabilitiesOf(logits: NumberArray, link: Link, width: number): Float64Array {
  if (link === "sigmoid") return Float64Array.from(logits, sigmoid);
  const shares = new Float64Array(logits.length);
  for (let start = 0; start < logits.length; start += width) {
    const own = Float64Array.from(logits.subarray(start, start + width));
    const most = own.reduce((a, b) => Math.max(a, b));
    const powers = own.map((score) => Math.exp(score - most));
    const total = powers.reduce((a, b) => a + b);
    shares.set(
      powers.map((power) => power / total),
      start,
    );
  }
  return shares;
}

/** The first batch of predictions, and the model's own logits for the first of its rows that was run again. */
interface FirstBatch {
  values: Float64Array;
  width: number;
  rerun?: { given: number; own: number };
}

/** Whether the predictions of a model that gives logits have been through its pipeline's link. */
export function areLinked(
  { source, scores, given }: Layout,
  link: Link,
  { values, width, rerun }: FirstBatch,
): boolean {
  if (!areProbabilities(values)) return false;
  if (link === "softmax") return sumToOne(values, width);
  if (rerun) return Math.abs(rerun.given - sigmoid(rerun.own)) < Math.abs(rerun.given - rerun.own);
  const kind = kindOfScore(source.columns[scores[0]!]!.name);
  if (kind === "prob" || kind === "logit") return kind === "prob";
  const message = `The scores in ${nameOfData(source)} lie between 0 and 1, so they could be this model's logits or their sigmoids. Put "logit" or "probability" in the column's name.`;
  return refuse("usage", message, given);
}
