/** Pooling over the last axes, one for each entry of the kernel. */
import { refuse } from "../base/errors.js";
import { indices, type Shape, sizeOf } from "../program/shape.js";
import type { Tensor } from "../program/tensor.js";
import { divide, equal, power } from "./arithmetic.js";
import { pad } from "./padding.js";
import { wholeQuotient, wholeRemainder } from "./rounding.js";
import { moveAxis, squeeze } from "./shaping.js";
import {
  overhangs,
  patches,
  reachOf,
  type Slide,
  type Sliding,
  slidesOf,
  spanOf,
  tapsOf,
  zeroPaddedWindows,
} from "./sliding.js";

export interface PoolingOptions extends Sliding {
  kernel: Shape;
}

function demandEntries(slide: Slide): void {
  if (!overhangs(slide)) return;
  if (Math.max(...reachOf(slide)) < spanOf(slide.length, slide.dilation) && slide.dilation <= slide.size) return;
  refuse("unsupported", "A pooling window may lie wholly on padding, where it has no value.");
}

/** A tap on padding repeats the window's nearest entry. That leaves the maximum as it is, and needs no −∞. */
function selfPaddedWindows(x: Tensor, slide: Slide): Tensor {
  if (!overhangs(slide)) return zeroPaddedWindows(x, slide);
  demandEntries(slide);
  const { axis, size, dilation } = slide;
  const taps = tapsOf(x.builder, slide);
  const end = x.builder.lift(size - 1);
  const inside =
    dilation === 1
      ? taps
      : taps.max(wholeRemainder(taps, dilation)).min(end.sub(wholeRemainder(end.sub(taps), dilation)));
  return moveAxis(x.gather(inside, axis), axis + 1, -1);
}

function candidates(x: Tensor, options: PoolingOptions): Tensor {
  return patches(x, slidesOf(x.shape, options.kernel, options), selfPaddedWindows);
}

/** A whole window is compared at once. Axis by axis would take fewer tests but more levels, and levels cost more. */
export function maxPool(x: Tensor, options: PoolingOptions): Tensor {
  return squeeze(candidates(x, options).reduceMax(-1), -1);
}

/** The entry of `labels`, which has x's shape, at the first maximum of each window. */
export function atPooledMaxima(x: Tensor, labels: Tensor, options: PoolingOptions): Tensor {
  const values = candidates(x, options);
  const chosen = equal(values.argmax(-1), x.builder.iota(values.dim(-1)));
  return squeeze(chosen.mul(candidates(labels, options)).sum(-1), -1);
}

/** 1 at the last entry that names each place. Rivals drop out bit by bit of their position, from the highest. */
function isLastWriter(places: Tensor, length: number): Tensor {
  const position = places.builder.iota(places.size);
  let standing = places.builder.lift(1).broadcast(places.shape);
  for (let bit = Math.ceil(Math.log2(places.size)) - 1; bit >= 0; bit--) {
    const ahead = standing.mul(wholeRemainder(wholeQuotient(position, 2 ** bit), 2));
    standing = ahead.scatterAdd(places, length).gather(places).select(ahead.step(), standing);
  }
  return standing;
}

/** Writes x into zeros of the given shape, at `places` of the flattened result. The last write to a place stays. */
export function unpool(x: Tensor, places: Tensor, shape: Shape): Tensor {
  const flat = places.reshape([x.size]);
  const written = isLastWriter(flat, sizeOf(shape)).select(x.reshape([-1]), 0);
  return written.scatterAdd(flat, sizeOf(shape)).reshape(shape);
}

/** Padding counts towards the divisor only with `countPadding`, and what `ceil` overhangs never does. */
export function averagePool(x: Tensor, options: PoolingOptions & { countPadding?: boolean }): Tensor {
  const slides = slidesOf(x.shape, options.kernel, options);
  const windows = patches(x, slides);
  const uncounted = (slide: Slide): boolean =>
    options.countPadding ? reachOf(slide)[1] > slide.margins[1] : overhangs(slide);
  if (!slides.some(uncounted)) return squeeze(windows.mean(-1), -1);

  const ones = x.builder.lift(1).broadcast(x.shape.slice(-slides.length));
  const pads = slides.map((slide) => slide.margins);
  const counted = options.countPadding ? pad(ones, pads, 1) : ones;
  const own = slides.map((slide, axis): Slide => {
    const place = { ...slide, axis, size: counted.dim(axis) };
    return options.countPadding ? { ...place, margins: [0, 0] } : place;
  });
  own.forEach(demandEntries);
  return squeeze(divide(windows.sum(-1), patches(counted, own).sum(-1).max(1)), -1);
}

/** (Σ|u|ᵖ)^(1/p) over the axes, each of which stays with length 1. */
export function lpNorm(u: Tensor, p: number, axes: readonly number[]): Tensor {
  return power(power(p % 2 === 0 ? u : u.abs(), p).sum(...axes), 1 / p);
}

export function lpPool(x: Tensor, p: number, options: PoolingOptions): Tensor {
  return squeeze(lpNorm(patches(x, slidesOf(x.shape, options.kernel, options)), p, [-1]), -1);
}

/** The axes after batch and channels. */
export const spatialAxes = (x: Tensor): number[] => indices(x.rank).slice(2);

/** Each spatial axis stays, with length 1. */
export const globalAveragePool = (x: Tensor): Tensor => x.mean(...spatialAxes(x));

export function globalMaxPool(x: Tensor): Tensor {
  const greatest = x.reshape([x.dim(0), x.dim(1), -1]).reduceMax(-1);
  return greatest.reshape(x.shape.map((length, axis) => (axis < 2 ? length : 1)));
}
