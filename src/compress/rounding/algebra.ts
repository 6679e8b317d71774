/** The little linear algebra that rounding needs. Matrices are square and in row-major order. */

/** `count` samples of `width` numbers. */
export interface Samples {
  values: Float32Array;
  count: number;
  width: number;
}

export function dot(
  a: ArrayLike<number>,
  from: number,
  b: ArrayLike<number>,
  otherFrom: number,
  length: number,
): number {
  let [even, odd, index] = [0, 0, 0];
  for (; index + 1 < length; index += 2) {
    even += a[from + index]! * b[otherFrom + index]!;
    odd += a[from + index + 1]! * b[otherFrom + index + 1]!;
  }
  return even + odd + (index < length ? a[from + index]! * b[otherFrom + index]! : 0);
}

/** Σ weight·x·xᵀ. Four samples are taken at a time, which quarters the writes. */
export function gram({ values, count, width }: Samples, weights?: ArrayLike<number>): Float64Array {
  const sums = new Float64Array(width * width);
  const four = new Float64Array(4 * width);
  let filled = 0;
  for (let sample = 0; sample <= count; sample++) {
    const weight = sample < count ? (weights?.[sample] ?? 1) : 0;
    if (weight > 0) {
      const root = Math.sqrt(weight);
      for (let i = 0; i < width; i++) four[4 * i + filled] = root * values[sample * width + i]!;
      filled++;
    }
    if (filled < 4 && sample < count) continue;
    for (; filled < 4; filled++) for (let i = 0; i < width; i++) four[4 * i + filled] = 0;
    filled = 0;
    for (let i = 0; i < width; i++) {
      const a = four[4 * i]!;
      const b = four[4 * i + 1]!;
      const c = four[4 * i + 2]!;
      const d = four[4 * i + 3]!;
      if (a === 0 && b === 0 && c === 0 && d === 0) continue;
      for (let j = 0, at = i * width; j <= 4 * i; j += 4, at++)
        sums[at]! += a * four[j]! + b * four[j + 1]! + c * four[j + 2]! + d * four[j + 3]!;
    }
  }
  for (let i = 0; i < width; i++) for (let j = 0; j < i; j++) sums[j * width + i] = sums[i * width + j]!;
  return sums;
}

/** Σ factor·x. */
export function weightedSum({ values, count, width }: Samples, factors: ArrayLike<number>): Float64Array {
  const sums = new Float64Array(width);
  for (let sample = 0; sample < count; sample++) {
    const factor = factors[sample]!;
    if (factor !== 0) for (let i = 0, at = sample * width; i < width; i++, at++) sums[i]! += factor * values[at]!;
  }
  return sums;
}

export function products({ values, count, width }: Samples, row: Float64Array): Float64Array {
  const all = new Float64Array(count);
  for (let sample = 0; sample < count; sample++) all[sample] = dot(values, sample * width, row, 0, width);
  return all;
}

export const median = (values: ArrayLike<number>): number => Float64Array.from(values).sort()[values.length >> 1] ?? 0;

/** A quadratic form H = L·Lᵀ, with its coordinates in rising order of H's diagonal. */
export class Form {
  readonly order: number[];
  readonly diagonal: Float64Array;
  /** Lᵀ, by rows. */
  readonly upper: Float64Array;

  /** `damping` is the share of each diagonal entry that is added to it, so that no direction is free. */
  constructor(
    matrix: Float64Array,
    readonly size: number,
    damping = 1e-4,
  ) {
    this.diagonal = new Float64Array(size).map((_, i) => matrix[i * size + i]!);
    const floor = 1e-7 * (median(this.diagonal.filter((entry) => entry > 0)) || 1);
    const order = Array.from(this.diagonal.keys()).sort((a, b) => this.diagonal[a]! - this.diagonal[b]!);
    const lower = new Float64Array(size * size);
    this.upper = new Float64Array(size * size);
    this.order = order;
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) {
        const rest = matrix[order[i]! * size + order[j]!]! - dot(lower, i * size, lower, j * size, j);
        const entry =
          i === j
            ? Math.sqrt(Math.max(rest, 0) + damping * this.diagonal[order[i]!]! + floor)
            : rest / lower[j * size + j]!;
        lower[i * size + j] = this.upper[j * size + i] = entry;
      }
    }
  }

  /** What an error in each coordinate costs once the earlier ones have made up for it. Those that never vary are left out. */
  pivots(): number[] {
    const { size, upper, order, diagonal } = this;
    return order.flatMap((index, i) => (diagonal[index]! > 0 ? [upper[i * size + i]! ** 2] : []));
  }

  /** H⁻¹·vector. */
  solve(vector: ArrayLike<number>): Float64Array {
    const { size, upper, order } = this;
    const x = Float64Array.from(order, (index) => vector[index]!);
    for (let i = 0; i < size; i++) {
      x[i]! /= upper[i * size + i]!;
      for (let j = i + 1; j < size; j++) x[j]! -= upper[i * size + j]! * x[i]!;
    }
    const solved = new Float64Array(size);
    for (let i = size - 1; i >= 0; i--) {
      x[i] = (x[i]! - dot(upper, i * size + i + 1, x, i + 1, size - i - 1)) / upper[i * size + i]!;
      solved[order[i]!] = x[i]!;
    }
    return solved;
  }
}
