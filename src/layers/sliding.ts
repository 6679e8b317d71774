/** Windows that slide over the last axes of a tensor. Convolution and pooling share them. */
import type { Builder } from "../program/builder.js";
import { type Shape, ShapeError, showShape, sizeOf } from "../program/shape.js";
import type { Tensor } from "../program/tensor.js";
import { type Margins, padAxis } from "./padding.js";
import { moveAxis, unsqueeze } from "./shaping.js";

/** Each list has one entry for each spatial axis. The defaults are strides and dilations of 1, and no padding. */
export interface Sliding {
  strides?: readonly number[];
  dilations?: readonly number[];
  /** "same" gives ⌈size/stride⌉ positions, with an odd entry of padding last, or for "same-lower" first. */
  pads?: readonly Margins[] | "same" | "same-lower";
  /** Keeps a last window that overhangs the padding, if it starts before the padding does. */
  ceil?: boolean;
}

/** How a window of `length` taps takes `positions` places along one axis of `size` entries. */
export interface Slide {
  /** Counted from the front. */
  axis: number;
  size: number;
  length: number;
  stride: number;
  dilation: number;
  margins: Margins;
  positions: number;
}

export const spanOf = (length: number, dilation: number): number => (length - 1) * dilation + 1;

/** Shares out `total` entries of padding. */
export function halved(total: number, oddEntry: "first" | "last"): Margins {
  const half = Math.floor(total / 2);
  return oddEntry === "last" ? [half, total - half] : [total - half, half];
}

export function demandSliding(shape: Shape, kernel: Shape, { strides, dilations, pads }: Sliding): void {
  const lists = [strides, dilations, typeof pads === "string" ? undefined : pads];
  if (kernel.length > shape.length || lists.some((list) => list && list.length !== kernel.length)) {
    throw new ShapeError(
      `a window of ${showShape(kernel)} on ${showShape(shape)} needs a stride, a dilation and padding for each of its axes`,
    );
  }
  if (![...kernel, ...(strides ?? []), ...(dilations ?? [])].every((n) => Number.isSafeInteger(n) && n >= 1)) {
    throw new ShapeError("a window's lengths, strides and dilations must be whole numbers from 1");
  }
}

export function slidesOf(shape: Shape, kernel: Shape, sliding: Sliding): Slide[] {
  demandSliding(shape, kernel, sliding);
  const { strides, dilations, pads, ceil } = sliding;
  return kernel.map((length, index) => {
    const axis = shape.length - kernel.length + index;
    const [size, stride, dilation] = [shape[axis]!, strides?.[index] ?? 1, length > 1 ? (dilations?.[index] ?? 1) : 1];
    const span = spanOf(length, dilation);
    const lacking = Math.max(0, (Math.ceil(size / stride) - 1) * stride + span - size);
    const margins: Margins =
      typeof pads === "string" ? halved(lacking, pads === "same" ? "last" : "first") : (pads?.[index] ?? [0, 0]);
    const moves = (ceil ? Math.ceil : Math.floor)((size + margins[0] + margins[1] - span) / stride);
    const positions = ceil && moves * stride >= size + margins[0] ? moves : moves + 1;
    if (positions < 1) throw new ShapeError(`a window of ${span} doesn't fit axis ${axis} of ${showShape(shape)}`);
    return { axis, size, length, stride, dilation, margins, positions };
  });
}

/** The margins that the windows really reach. The second is negative if entries are left over. */
export function reachOf({ size, length, stride, dilation, margins: [before], positions }: Slide): Margins {
  return [before, (positions - 1) * stride + spanOf(length, dilation) - before - size];
}

export const overhangs = (slide: Slide): boolean => reachOf(slide).some((margin) => margin > 0);

/** [positions, length]: the entry under each tap, which is outside the axis where the tap is on padding. */
export function tapsOf(builder: Builder, { length, stride, dilation, margins, positions }: Slide): Tensor {
  const starts = builder.iota(positions).mul(stride).sub(margins[0]);
  return unsqueeze(starts, 1).add(builder.iota(length).mul(dilation));
}

/** The axis becomes the positions, and a last axis holds the taps, with 0 for padding. */
export function zeroPaddedWindows(x: Tensor, slide: Slide): Tensor {
  const padded = overhangs(slide) || slide.margins[0] < 0 ? padAxis(x, slide.axis, reachOf(slide)) : x;
  return padded.windows(slide.axis, slide.length, slide.stride, slide.dilation).slice(slide.axis, 0, slide.positions);
}

/** […, sizes…] to […, positions…, taps], with all of a window's taps on the last axis in row-major order. */
export function patches(x: Tensor, slides: readonly Slide[], windows = zeroPaddedWindows): Tensor {
  const all = slides.reduce((u, slide) => windows(u, slide), x);
  return all.reshape([...all.shape.slice(0, x.rank), sizeOf(all.shape.slice(x.rank))]);
}

/** The adjoint of `patches`: adds […, taps, positions], each flattened, into […, sizes…]. */
export function overlapAdd(columns: Tensor, slides: readonly Slide[]): Tensor {
  const leading = columns.shape.slice(0, -2);
  const spread = columns.reshape([...leading, ...slides.map((s) => s.length), ...slides.map((s) => s.positions)]);
  return slides.reduce((u, slide, done) => {
    const tapsFirst = moveAxis(u, leading.length, 0);
    const rows = moveAxis(tapsFirst, leading.length + slides.length - done, 0);
    // Whatever falls on padding goes to a spare row at either end.
    const sums = rows.scatterAdd(tapsOf(u.builder, slide).add(1), slide.size + 2);
    return moveAxis(sums.slice(0, 1, slide.size), 0, -1);
  }, spread);
}
