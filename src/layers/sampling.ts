/** Reads x, of shape [batch, channels, sizes…], at coordinates that may depend on inputs and parameters. */
import { indices, type Shape, ShapeError, showShape, sizeOf } from "../program/shape.js";
import type { Tensor } from "../program/tensor.js";
import { atLeast, atMost, clip, divide, not } from "./arithmetic.js";
import { type ConvolutionOptions, filter } from "./convolution.js";
import { cubicFar, cubicNear, type Interpolation, USUAL_CUBIC } from "./interpolation.js";
import { roundHalfEven } from "./rounding.js";
import { moveAxis, pick, squeeze, stack, transposed, unsqueeze } from "./shaping.js";
import { slidesOf, tapsOf } from "./sliding.js";

export interface SamplingOptions {
  mode: Interpolation;
  /** What lies past an end. Reflection is periodic, so it is provable only for bounded coordinates. */
  outside: "zeros" | "border" | "reflection";
  /** The image ends at the centres of its corner pixels, and not at their outer edges. */
  alignCorners?: boolean;
}

/** The entries that each coordinate reads and their weights, both of shape […, taps]. */
interface Taps {
  index: Tensor;
  weight: Tensor;
}

function reflected(at: Tensor, size: number, { outside, alignCorners }: SamplingOptions): Tensor {
  if (outside !== "reflection" || size === 1) return at;
  const [low, span] = alignCorners ? [0, size - 1] : [-0.5, size];
  const shifted = at.add(span - low);
  const periods = divide(shifted, 2 * span).floor();
  return shifted
    .sub(periods.mul(2 * span))
    .sub(span)
    .abs()
    .add(low);
}

function interpolatingTaps(at: Tensor, mode: Interpolation): Taps {
  const below = at.floor();
  const t = at.sub(below);
  const a = USUAL_CUBIC;
  const weights =
    mode === "linear"
      ? [not(t), t]
      : [cubicFar(t.add(1), a), cubicNear(t, a), cubicNear(not(t), a), cubicFar(not(t).add(1), a)];
  const offsets = at.builder.iota(weights.length).sub(weights.length / 2 - 1);
  return { index: unsqueeze(below, -1).add(offsets), weight: stack(weights, -1) };
}

function tapsAlong(coordinate: Tensor, size: number, options: SamplingOptions): Taps {
  // Nothing changes further out than a kernel's reach, and rounding needs a bound.
  const at = options.outside === "reflection" ? coordinate : clip(coordinate, -3, size + 2);
  const nearest = (): Taps => {
    const index = unsqueeze(roundHalfEven(reflected(at, size, options)), -1);
    return { index, weight: at.builder.lift(1).broadcast(index.shape) };
  };
  const { index, weight } = options.mode === "nearest" ? nearest() : interpolatingTaps(at, options.mode);
  return {
    index: clip(reflected(index, size, options), 0, size - 1),
    weight: options.outside === "zeros" ? weight.mul(atLeast(index, 0)).mul(atMost(index, size - 1)) : weight,
  };
}

/** [batch, channels, points, taps]: the terms of each sample. There is a [batch, points] coordinate for each spatial axis. */
export function weightedTaps(x: Tensor, coordinates: readonly Tensor[], options: SamplingOptions): Tensor {
  const [batch, points] = [x.dim(0), coordinates[0]!.dim(1)];
  const joined = (u: Tensor): Tensor => u.reshape([batch, points, -1, 1]);
  const start: Taps = {
    index: x.builder.iota(batch).reshape([batch, 1, 1, 1]),
    weight: x.builder.lift(1),
  };
  const { index, weight } = coordinates.reduce((all, coordinate, axis) => {
    const size = x.dim(axis + 2);
    const own = tapsAlong(coordinate, size, options);
    return {
      index: joined(all.index.mul(size).add(unsqueeze(own.index, 2))),
      weight: joined(all.weight.mul(unsqueeze(own.weight, 2))),
    };
  }, start);
  const entries = moveAxis(x, 1, 0).reshape([x.dim(1), -1]);
  return moveAxis(squeeze(entries.gather(index, 1).mul(weight), -1), 0, 1);
}

/** PyTorch's `grid_sample`. The grid is [batch, sizes…, axes], from −1 to 1, with the last spatial axis first. */
export function gridSample(x: Tensor, grid: Tensor, options: SamplingOptions): Tensor {
  const axes = x.rank - 2;
  if (axes < 1 || grid.dim(-1) !== axes || grid.dim(0) !== x.dim(0)) {
    throw new ShapeError(`a grid of shape ${showShape(grid.shape)} doesn't fit ${showShape(x.shape)}`);
  }
  const points = grid.reshape([x.dim(0), -1, axes]);
  const coordinates = x.shape.slice(2).map((size, axis) =>
    pick(points, -1, axes - 1 - axis)
      .mul((options.alignCorners ? size - 1 : size) / 2)
      .add((size - 1) / 2),
  );
  return weightedTaps(x, coordinates, options)
    .sum(-1)
    .reshape([x.dim(0), x.dim(1), ...grid.shape.slice(1, -1)]);
}

/** Gives a line of values the place of `axis` in `shape`, and repeats it along the others. */
const spread = (line: Tensor, axis: number, shape: Shape): Tensor =>
  line.reshape(shape.map((length, own) => (own === axis ? length : 1))).broadcast(shape);

/** The grid of `sizes` points, moved by matrices of shape [batch, axes, axes + 1]. */
export function affineGrid(matrices: Tensor, sizes: Shape, alignCorners: boolean): Tensor {
  const { builder } = matrices;
  const coordinates = sizes.map((size, axis) => {
    const [step, first] = alignCorners ? [2 / Math.max(1, size - 1), -1] : [2 / size, 1 / size - 1];
    return spread(builder.iota(size).mul(step).add(first), axis, sizes);
  });
  const points = stack([...coordinates.toReversed(), builder.lift(1).broadcast(sizes)], -1);
  return points
    .reshape([sizeOf(sizes), -1])
    .contract(transposed(matrices))
    .reshape([matrices.dim(0), ...sizes, sizes.length]);
}

export interface DeformedOptions extends ConvolutionOptions {
  /** [batch, offset groups·taps·axes, positions…] */
  offsets: Tensor;
  /** [batch, offset groups·taps, positions…] */
  mask?: Tensor;
  offsetGroups: number;
}

/** Deformable convolution: each tap is moved by its own offset, and read by linear interpolation. */
export function convolveDeformed(x: Tensor, weight: Tensor, options: DeformedOptions): Tensor {
  const kernel = weight.shape.slice(2);
  const slides = slidesOf(x.shape, kernel, options);
  const positions = slides.map((slide) => slide.positions);
  const [images, taps] = [x.dim(0) * options.offsetGroups, sizeOf(kernel)];
  const offsets = options.offsets.reshape([images, taps, kernel.length, sizeOf(positions)]);
  const coordinates = slides.map((slide, axis) => {
    const only = (shape: Shape): Shape => indices(shape.length).map((own) => (own === axis ? shape[own]! : 1));
    const regular = transposed(tapsOf(x.builder, slide))
      .reshape([...only(kernel), ...only(positions)])
      .broadcast([...kernel, ...positions]);
    return pick(offsets, 2, axis)
      .reshape([images, -1])
      .add(regular.reshape([-1]));
  });
  const grouped = x.reshape([images, -1, ...x.shape.slice(2)]);
  const samples = weightedTaps(grouped, coordinates, { mode: "linear", outside: "zeros" }).sum(-1);
  const masked = samples.mul(options.mask?.reshape([images, 1, -1, 1]) ?? 1);
  return filter(moveAxis(masked.reshape([x.dim(0), x.dim(1), taps, ...positions]), 2, -1), weight, options);
}
