/** Layer and RMS norm are the standard gates `layer-norm` and `rms-norm`. These take channels on axis 1. */
import type { Operand, Tensor } from "../program/tensor.js";
import { clip, rsqrt } from "./arithmetic.js";

/** Shapes one value a channel so that it broadcasts against x. */
export function perChannel(values: Tensor, x: Tensor): Tensor {
  return values.rank === 1 ? values.reshape([-1, ...x.shape.slice(2).map(() => 1)]) : values;
}

/** Normalises each group of channels, with no scale or bias. One group a channel is instance normalisation. */
export function groupNorm(x: Tensor, groups: number, epsilon: Operand): Tensor {
  return x
    .reshape([x.dim(0), groups, -1])
    .gate("layer-norm", epsilon)
    .reshape(x.shape);
}

export interface BatchStatistics {
  scale: Tensor;
  bias: Tensor;
  mean: Tensor;
  variance: Tensor;
}

/**
 * Batch normalisation at inference, as x·gain + shift. Neither reads the input, so the engine can reparameterise both.
 * The variance is read as max(v, 0), which is exact for every real variance.
 */
export function batchNorm(x: Tensor, { scale, bias, mean, variance }: BatchStatistics, epsilon: Operand): Tensor {
  const gain = scale.mul(rsqrt(clip(variance, 0).add(epsilon)));
  const shift = bias.sub(mean.mul(gain));
  return x.mul(perChannel(gain, x)).add(perChannel(shift, x));
}
