/** Convolution of x of shape [batch, channels, sizes…], with any number of spatial axes. */
import { indices, ShapeError, showShape } from "../program/shape.js";
import type { Tensor } from "../program/tensor.js";
import { perChannel } from "./normalisation.js";
import { type Margins, padAxis } from "./padding.js";
import { moveAxis, transposed, unsqueeze } from "./shaping.js";
import { demandSliding, halved, patches, type Sliding, slidesOf, spanOf } from "./sliding.js";

export interface ConvolutionOptions extends Omit<Sliding, "ceil"> {
  /** One value for each output channel. */
  bias?: Tensor;
  groups?: number;
}

function demandFit(x: Tensor, weight: Tensor, channels: number, groups: number): void {
  if (x.rank >= 3 && weight.rank === x.rank && x.dim(1) === channels && weight.dim(0) % groups === 0) return;
  const grouping = groups === 1 ? "" : ` in ${groups} groups`;
  throw new ShapeError(`a kernel of shape ${showShape(weight.shape)}${grouping} doesn't fit ${showShape(x.shape)}`);
}

/** Applies a weight of shape [outputs, channels/groups, kernel…] to patches of shape [batch, channels, positions…, taps]. */
export function filter(windows: Tensor, weight: Tensor, { bias, groups = 1 }: ConvolutionOptions): Tensor {
  const [batch, channels] = [windows.dim(0), windows.dim(1)];
  const filters = weight.reshape([groups, weight.dim(0) / groups, -1]);
  const columns = transposed(windows.reshape([batch, channels, -1, windows.dim(-1)]));
  const result = filters
    .contract(columns.reshape([batch, groups, filters.dim(-1), columns.dim(-1)]))
    .reshape(windows.shape.slice(0, -1).with(1, weight.dim(0)));
  return bias ? result.add(perChannel(bias, result)) : result;
}

/** Cross-correlation with a weight of shape [outputs, channels/groups, kernel…], padded with zeros. */
export function convolve(x: Tensor, weight: Tensor, options: ConvolutionOptions = {}): Tensor {
  const { groups = 1 } = options;
  demandFit(x, weight, weight.dim(1) * groups, groups);
  return filter(patches(x, slidesOf(x.shape, weight.shape.slice(2), options)), weight, options);
}

export interface TransposedOptions extends ConvolutionOptions {
  /** Entries added to the end of each spatial axis of the result. */
  outputPadding?: readonly number[];
  /** The result's spatial sizes. Padding is then chosen to fit, with an odd entry first unless `pads` is "same". */
  sizes?: readonly number[];
}

/** Puts stride − 1 zeros after each entry. */
function spaced(x: Tensor, axis: number, stride: number): Tensor {
  if (stride === 1) return x;
  return padAxis(unsqueeze(x, axis + 1), axis + 1, [0, stride - 1]).reshape(x.shape.with(axis, x.dim(axis) * stride));
}

/** The kernel of the convolution that a transposed one equals: mirrored, with its two channel axes swapped. */
function mirrored(weight: Tensor, groups: number): Tensor {
  const kernel = weight.shape.slice(2);
  const taps = weight.reshape([groups, weight.dim(0) / groups, weight.dim(1), -1]);
  const reversed = taps.slice(-1, taps.dim(-1) - 1, taps.dim(-1), -1);
  return moveAxis(reversed, 1, 2).reshape([groups * weight.dim(1), weight.dim(0) / groups, ...kernel]);
}

/** What is cut from each end of the `full` result. */
function trimOf(full: number, wanted: number, index: number, { pads, sizes }: TransposedOptions): Margins {
  if (!sizes && typeof pads !== "string") return pads?.[index] ?? [0, 0];
  const excess = full - (sizes?.[index] ?? wanted);
  return excess < 0 ? [0, excess] : halved(excess, pads === "same" ? "last" : "first");
}

/** Transposed convolution with a weight of shape [channels, outputs/groups, kernel…]. `pads` are cut from the result. */
export function convolveTransposed(x: Tensor, weight: Tensor, options: TransposedOptions = {}): Tensor {
  const { bias, groups = 1, strides, dilations, outputPadding } = options;
  demandFit(x, weight, weight.dim(0), groups);
  demandSliding(x.shape, weight.shape.slice(2), options);
  const widened = indices(x.rank - 2).reduce((u, index) => {
    const [axis, stride, extra] = [index + 2, strides?.[index] ?? 1, outputPadding?.[index] ?? 0];
    const span = spanOf(weight.dim(axis), dilations?.[index] ?? 1);
    const [before, after] = trimOf((x.dim(axis) - 1) * stride + span + extra, x.dim(axis) * stride, index, options);
    return padAxis(spaced(u, axis, stride), axis, [span - 1 - before, span - stride + extra - after]);
  }, x);
  return convolve(widened, mirrored(weight, groups), { bias, groups, dilations });
}
