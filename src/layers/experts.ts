import type { Tensor } from "../program/tensor.js";
import { less } from "./arithmetic.js";

/** 1 at the k greatest scores of the last axis, with ties to the lower index. */
export const topMask = (scores: Tensor, k: number): Tensor => less(scores.ranks(-1), k);

/**
 * A router's weight for every expert, and 0 for all but the top k: the softmax of the scores, or if `renormalise` is set
 * the softmax of the chosen scores alone.
 */
export function topWeights(scores: Tensor, k: number, renormalise: boolean): Tensor {
  const chosen = topMask(scores, k);
  return renormalise ? scores.gate("masked-softmax", chosen) : scores.gate("softmax").mul(chosen);
}
