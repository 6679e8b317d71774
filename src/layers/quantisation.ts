/** Linear quantisation: a code q stands for scale·(q − zero). Scales and zero points broadcast against the data. */
import { isPositive } from "../program/facts/range.js";
import { indices, ShapeError, showShape } from "../program/shape.js";
import type { Operand, Tensor } from "../program/tensor.js";
import { atLeast, clip, divide } from "./arithmetic.js";
import { inSinglePrecision, roundHalfEven, wholeQuotient, wholeRemainder } from "./rounding.js";
import { squeeze, stack, unsqueeze } from "./shaping.js";

export interface Quantiser {
  scale: Tensor;
  zero: Operand;
}

/** The least and greatest code. */
export type Codes = readonly [number, number];

export const dequantise = (codes: Tensor, { scale, zero }: Quantiser): Tensor => codes.sub(zero).mul(scale);

/** x/scale, which `run` rounds as a runtime does. A computed scale is rounded too, unless that would lose its sign. */
function inUnitsOf(x: Tensor, scale: Tensor): Tensor {
  const isRounded = !scale.facts.readsInput || isPositive(scale.range);
  return inSinglePrecision(divide(x, isRounded ? scale : inSinglePrecision(scale)));
}

/** round(x/scale) + zero, with ties to even, saturated. Saturating first gives the same code, and bounds the rounding. */
export function quantise(x: Tensor, { scale, zero }: Quantiser, [low, high]: Codes): Tensor {
  return roundHalfEven(clip(inUnitsOf(x, scale).add(zero), low, high), zero);
}

/** A floating-point type of a few bits. */
export interface SmallFloat {
  fractionBits: number;
  /** Of its least normal number. */
  leastExponent: number;
  greatest: number;
}

/** x/scale + zero, rounded to the nearest number of the type with ties to even, and saturated. */
export function quantiseToFloat(x: Tensor, { scale, zero }: Quantiser, type: SmallFloat): Tensor {
  const { fractionBits, leastExponent, greatest } = type;
  const u = clip(inUnitsOf(x, scale).add(zero), -greatest, greatest);
  const powers = indices(Math.floor(Math.log2(greatest)) - leastExponent + 1).map((k) => 2 ** (leastExponent + k));
  const binades = x.builder.constant(powers);
  const reached = squeeze(atLeast(unsqueeze(u.abs(), -1), binades).sum(-1), -1);
  const spacing = binades.gather(reached.sub(1)).mul(2 ** -fractionBits);
  const most = 2 ** (fractionBits + 1);
  return roundHalfEven(clip(divide(u, spacing), -most, most)).mul(spacing);
}

/** The quantiser whose codes from 0 to `high` span x and 0. Its scale is 1 if x is all zeros. */
export function fittedQuantiser(x: Tensor, high: number): Quantiser & { zero: Tensor } {
  const flat = x.reshape([-1]);
  const reach = (u: Tensor): Tensor =>
    x.builder
      .concatenate([u, x.builder.constant([0])], 0)
      .reduceMax(0)
      .reshape([]);
  const below = reach(flat.neg());
  const scale = inSinglePrecision(divide(reach(flat).add(below), high)).positive();
  return { scale, zero: quantise(below, { scale, zero: 0 }, [0, high]) };
}

/** Repeats each value of an axis for a block of entries, up to `length` in all. */
export function perBlock(values: Tensor, axis: number, block: number, length: number): Tensor {
  if (values.dim(axis) !== Math.ceil(length / block)) {
    throw new ShapeError(`${showShape(values.shape)} has not one value for each block of ${block} in ${length}`);
  }
  return values.gather(wholeQuotient(values.builder.iota(length), block), axis);
}

/** Splits each byte of the last axis into codes of `bits` bits, the lowest first. */
export function unpacked(bytes: Tensor, bits: number): Tensor {
  if (bits === 8) return bytes;
  const codes: Tensor[] = [];
  for (let shift = 0; shift < 8; shift += bits) codes.push(wholeRemainder(wholeQuotient(bytes, 2 ** shift), 2 ** bits));
  return clip(stack(codes, -1), 0, 2 ** bits - 1).reshape(bytes.shape.with(-1, -1));
}
