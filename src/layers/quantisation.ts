/** Linear quantisation: a code q stands for scale·(q − zero). Scales and zero points broadcast against the data. */
import type { Operand, Tensor } from "../program/tensor.js";
import { clip, divide } from "./arithmetic.js";
import { inSinglePrecision, roundHalfEven, wholeQuotient, wholeRemainder } from "./rounding.js";
import { stack } from "./shaping.js";

export interface Quantiser {
  scale: Tensor;
  zero: Operand;
}

/** The least and greatest code. */
export type Codes = readonly [number, number];

export const dequantise = (codes: Tensor, { scale, zero }: Quantiser): Tensor => codes.sub(zero).mul(scale);

/** round(x/scale) + zero, with ties to even, saturated. Saturating first gives the same code, and bounds the rounding. */
export function quantise(x: Tensor, { scale, zero }: Quantiser, [low, high]: Codes): Tensor {
  return roundHalfEven(clip(inSinglePrecision(divide(x, scale)).add(zero), low, high), zero);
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
  return values.gather(wholeQuotient(values.builder.iota(length), block), axis);
}

/** Splits each byte of the last axis into codes of `bits` bits, the lowest first. */
export function unpacked(bytes: Tensor, bits: number): Tensor {
  if (bits === 8) return bytes;
  const codes: Tensor[] = [];
  for (let shift = 0; shift < 8; shift += bits) codes.push(wholeRemainder(wholeQuotient(bytes, 2 ** shift), 2 ** bits));
  return clip(stack(codes, -1), 0, 2 ** bits - 1).reshape(bytes.shape.with(-1, -1));
}
