/** Relative positions, sorted into buckets that widen with distance. The limits are worked out in float32, as in PyTorch. */
import { atLeast, greater } from "../../layers/arithmetic.js";
import { moveAxis, squeeze, unsqueeze } from "../../layers/shaping.js";
import type { Builder } from "../../program/builder.js";
import { indices } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import type { Module } from "./module.js";

const { fround } = Math;
const FARTHEST = 2 ** 31;

/** The bucket of a distance from 0 up. It never falls as the distance grows. */
export type Bucketing = (distance: number) => number;

/** T5's: half of the buckets are exact, and the rest share the distances up to `reach` by their logarithm. */
export const logBuckets =
  (count: number, reach: number): Bucketing =>
  (distance) => {
    const exact = Math.floor(count / 2);
    if (distance < exact) return distance;
    const share = fround(fround(Math.log(fround(distance / exact))) / fround(Math.log(reach / exact)));
    return exact + Math.trunc(fround(share * (count - exact)));
  };

/** DeBERTa's, which rounds up. */
export const ceilingBuckets =
  (count: number, reach: number): Bucketing =>
  (distance) => {
    const exact = Math.floor(count / 2);
    if (distance <= exact) return distance;
    const share = fround(fround(Math.log(fround(distance / exact))) / fround(Math.log(fround((reach - 1) / exact))));
    return exact + Math.ceil(fround(share * (exact - 1)));
  };

function firstDistanceIn(bucket: number, bucketing: Bucketing): number {
  let [low, high] = [0, FARTHEST];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    [low, high] = bucketing(middle) >= bucket ? [low, middle] : [middle + 1, high];
  }
  return low;
}

/** [positions, positions]: the key's position less the query's. */
export const offsetsOf = (builder: Builder, positions: number): Tensor =>
  builder.iota(positions).sub(unsqueeze(builder.iota(positions), 1));

/** Each distance's bucket, up to `last`. Only the buckets' limits are written out, so the length costs nothing. */
export function bucketsOf(distances: Tensor, bucketing: Bucketing, last: number): Tensor {
  const { builder } = distances;
  const limits = builder.constant(indices(last).map((bucket) => firstDistanceIn(bucket + 1, bucketing)));
  const table = atLeast(unsqueeze(builder.iota(distances.dim(-1)), 1), limits).sum(1);
  return squeeze(table, 1).gather(distances);
}

export interface RelativeBias {
  heads: number;
  buckets: number;
  reach: number;
  /** A causal stack spends no bucket on later keys. */
  isCausal?: boolean;
  /** The table's rows, if it has more than `buckets`. */
  rows?: number;
}

/** [heads, positions, positions]: a trained bias on the attention scores, by the bucket of each offset. */
export function relativeBias(
  table: Module,
  ids: Tensor,
  { heads, buckets, reach, isCausal, rows = buckets }: RelativeBias,
): Tensor {
  return ids.builder.compose("relative-bias", table.path, () => {
    const offsets = offsetsOf(ids.builder, ids.dim(1));
    const count = isCausal ? buckets : Math.floor(buckets / 2);
    const bucket = bucketsOf(isCausal ? offsets.neg().max(0) : offsets.abs(), logBuckets(count, reach), count - 1);
    const row = isCausal ? bucket : bucket.add(greater(offsets, 0).mul(count));
    return moveAxis(table.embed(row, rows, heads), -1, 0);
  });
}
