/** Fourier transforms. A last axis holds the real part, and then the imaginary part if there is one. */
import type { Builder } from "../program/builder.js";
import { ShapeError, showShape } from "../program/shape.js";
import type { Tensor } from "../program/tensor.js";
import { divide, equal, not } from "./arithmetic.js";
import { matmul } from "./linear.js";
import { wholeRemainder } from "./rounding.js";
import { moveAxis, pick, stack, unsqueeze } from "./shaping.js";

export interface FourierOptions {
  /** The signal is cut, or padded with zeros, to this length. */
  length: number;
  inverse?: boolean;
  /** The spectrum holds only the first ⌊length/2⌋ + 1 frequencies, as that of a real signal. */
  oneSided?: boolean;
}

/** The angles take finitely many values, so their sines add nothing to the structure. */
function basis(
  builder: Builder,
  terms: number,
  results: number,
  { length, inverse }: FourierOptions,
): [Tensor, Tensor] {
  const turns = wholeRemainder(unsqueeze(builder.iota(terms), 1).mul(builder.iota(results)), length);
  const angles = turns.mul(((inverse ? 2 : -2) * Math.PI) / length);
  return [angles.cos(), angles.sin()];
}

/** In half a spectrum each frequency stands for two, except 0 and length/2. */
function multiplicities(builder: Builder, terms: number, length: number): Tensor {
  return not(equal(wholeRemainder(builder.iota(terms).mul(2), length), 0)).add(1);
}

/** The discrete Fourier transform along an axis other than the last, as matrix products. */
export function fourier(x: Tensor, axis: number, options: FourierOptions): Tensor {
  if (x.dim(-1) > 2) throw new ShapeError(`the last axis of ${showShape(x.shape)} can't hold a complex number`);
  const { length, inverse, oneSided } = options;
  const frequencies = oneSided ? Math.floor(length / 2) + 1 : length;
  const terms = Math.min(x.dim(axis), inverse ? frequencies : length);
  const lines = moveAxis(x.slice(axis, 0, terms), axis, -2);
  const toReal = inverse && oneSided;
  const part = (index: number): Tensor =>
    pick(lines, -1, index).mul(toReal ? multiplicities(x.builder, terms, length) : 1);
  const [cos, sin] = basis(x.builder, terms, inverse ? length : frequencies, options);
  const [real, imaginary] = [part(0), x.dim(-1) === 2 ? part(1) : undefined];
  const parts = [
    matmul(real, cos).sub(imaginary ? matmul(imaginary, sin) : 0),
    matmul(real, sin).add(imaginary ? matmul(imaginary, cos) : 0),
  ];
  return moveAxis(divide(stack(toReal ? parts.slice(0, 1) : parts, -1), inverse ? length : 1), -2, axis);
}

/** a₀ − a₁·cos θ + a₂·cos 2θ − …, at `size` points, where θ goes once round in `period` of them. */
export function cosineWindow(builder: Builder, size: number, period: number, coefficients: readonly number[]): Tensor {
  const angles = unsqueeze(builder.iota(size), 1).mul(builder.iota(coefficients.length));
  const signed = builder.constant(coefficients.map((a, k) => (k % 2 === 0 ? a : -a)));
  return matmul(angles.mul((2 * Math.PI) / period).cos(), signed);
}

export interface MelBank {
  filters: number;
  /** Of the transform. */
  length: number;
  /** The sample rate, and the ends of the band, in hertz. */
  rate: number;
  low: number;
  high: number;
}

/** [frequencies, filters]: triangles whose corners are evenly spaced in mel, each moved down to a whole frequency. */
export function melFilters(builder: Builder, { filters, length, rate, low, high }: MelBank): Tensor {
  const [first, last] = [Math.log1p(low / 700), Math.log1p(high / 700)];
  const mels = builder.iota(filters + 2).mul((last - first) / (filters + 2));
  const hertz = mels.add(first).exp().sub(1).mul(700);
  const corners = divide(hertz.mul(length + 1), rate).floor();
  const frequency = unsqueeze(builder.iota(Math.floor(length / 2) + 1), 1);
  const peak = corners.slice(0, 1, filters);
  const rise = divide(peak.sub(frequency), peak.sub(corners.slice(0, 0, filters)).max(1));
  const fall = divide(frequency.sub(peak), corners.slice(0, 2, filters).sub(peak).max(1));
  return not(rise.max(fall)).max(0);
}
