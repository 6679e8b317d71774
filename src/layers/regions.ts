import { ShapeError, showShape } from "../program/shape.js";
import type { Tensor } from "../program/tensor.js";
import { atLeast, atMost, clip, divide } from "./arithmetic.js";
import { weightedTaps } from "./sampling.js";
import { squeeze } from "./shaping.js";

export interface RegionOptions {
  /** The result's height and width. */
  sizes: readonly [number, number];
  /** Points along each side of a cell. */
  samples: number;
  /** Boxes are moved by half a pixel. Without this they are at least one pixel wide. */
  halfPixel: boolean;
  /** A cell is the greatest of its samples' weighted terms, as ONNX has it, and not the mean of its samples. */
  greatest: boolean;
}

/** RoIAlign of one box (x₁, y₁, x₂, y₂) in each image of x, whose shape is [boxes, channels, height, width]. */
export function alignRegions(x: Tensor, boxes: Tensor, { sizes, samples, halfPixel, greatest }: RegionOptions): Tensor {
  if (x.rank !== 4) throw new ShapeError(`${showShape(x.shape)} is not a batch of images`);
  const count = x.dim(0);
  const coordinates = sizes.map((cells, axis) => {
    const [start, end] = [boxes.slice(1, 1 - axis, 1), boxes.slice(1, 3 - axis, 1)];
    const extent = halfPixel ? end.sub(start) : end.sub(start).max(1);
    const fractions = divide(x.builder.iota(cells * samples).add(0.5), cells * samples);
    const line = start.sub(halfPixel ? 0.5 : 0).add(extent.mul(fractions));
    return line
      .reshape(axis === 0 ? [count, cells, 1, samples, 1] : [count, 1, cells, 1, samples])
      .broadcast([count, ...sizes, samples, samples])
      .reshape([count, -1]);
  });
  // A sample more than a pixel outside the image is 0.
  const [y, across] = coordinates.map((at, axis) => atLeast(at, -1).mul(atMost(at, x.dim(axis + 2))));
  const clamped = coordinates.map((at, axis) => clip(at, 0, x.dim(axis + 2) - 1));
  const terms = weightedTaps(x, clamped, { mode: "linear", outside: "border" })
    .mul(y!.mul(across!).reshape([count, 1, -1, 1]))
    .reshape([count, x.dim(1), ...sizes, -1]);
  return squeeze(greatest ? terms.reduceMax(-1) : divide(terms.sum(-1), samples ** 2), -1);
}
