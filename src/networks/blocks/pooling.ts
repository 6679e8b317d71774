/** Ways to make one vector of a sequence's states, [1, positions, width] to [1, width]. A mask is 0 at padding. */
import { pick, squeeze, unsqueeze } from "../../layers/shaping.js";
import type { Tensor } from "../../program/tensor.js";

export type Pooling = (states: Tensor, mask: Tensor) => Tensor;

const weighted = (states: Tensor, weights: Tensor): Tensor => squeeze(states.mul(unsqueeze(weights, -1)).sum(1), 1);

/** Weights are whole numbers, so their total is below 1 only if all are 0, and then the sum is 0 too. */
const totalOf = (weights: Tensor): Tensor => weights.sum(1).max(1);

const at = (states: Tensor, position: Tensor): Tensor => states.gather(position.reshape([]), 1);
const placesOf = (mask: Tensor): Tensor => mask.builder.iota(mask.dim(1));

const mean: Pooling = (states, weights) => weighted(states, weights).mul(totalOf(weights).reciprocal());

/** By their names in sentence-transformers. */
export const POOLINGS = {
  cls: (states, mask) => at(states, mask.argmax(1)),
  // Padding repeats the first state that is not padding, which leaves the maximum as it is.
  max: (states, mask) =>
    pick(
      unsqueeze(mask, -1)
        .select(states, unsqueeze(at(states, mask.argmax(1)), 1))
        .reduceMax(1),
      1,
      0,
    ),
  mean,
  mean_sqrt_len_tokens: (states, mask) => weighted(states, mask).mul(totalOf(mask).rsqrt()),
  weightedmean: (states, mask) => mean(states, placesOf(mask).add(1).sub(mask.argmax(1)).mul(mask)),
  lasttoken: (states, mask) => at(states, placesOf(mask).mul(mask).reduceMax(1)).mul(mask.reduceMax(1)),
} as const satisfies Record<string, Pooling>;
