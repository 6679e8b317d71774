import type { Tensor } from "../program/tensor.js";
import { atLeast, atMost, clip, divide, not } from "./arithmetic.js";
import { cubicFar, cubicNear, type Interpolation, USUAL_CUBIC } from "./interpolation.js";
import { ceil } from "./rounding.js";
import { onAxis, squeeze, unsqueeze } from "./shaping.js";

/** Entry i of the `length` new ones is read at the coordinate slope·i + offset of the old axis. */
export interface Placement {
  length: number;
  slope: number;
  offset: number;
}

export interface ResizeOptions {
  mode: Interpolation;
  /** How `nearest` rounds. By default down. */
  rounding?: "down" | "up" | "half-down" | "half-up";
  cubic?: number;
  /** A factor above 1 widens the kernel, against aliasing. */
  widening?: number;
  /** Taps past an end are dropped and the others scaled up. By default they read the end. */
  dropOutside?: boolean;
  /** The value at coordinates past an end. */
  beyond?: number;
}

/** The centres of the pixels line up, as with PyTorch's `align_corners=False`. */
export const halfPixel = (length: number, scale: number): Placement => ({
  length,
  slope: 1 / scale,
  offset: 0.5 / scale - 0.5,
});

/** The first and last entries line up. */
export const alignedCorners = (length: number, size: number): Placement => ({
  length,
  slope: length === 1 ? 0 : (size - 1) / (length - 1),
  offset: 0,
});

function nearestIndex(coordinate: Tensor, slack: number, rounding: ResizeOptions["rounding"] = "down"): Tensor {
  const half = rounding.startsWith("half") ? 0.5 : 0;
  const isFloor = rounding === "down" || rounding === "half-up";
  return isFloor ? coordinate.add(half + slack).floor() : ceil(coordinate.sub(half + slack));
}

function kernelAt(distance: Tensor, { mode, cubic = USUAL_CUBIC }: ResizeOptions): Tensor {
  if (mode === "linear") return not(distance).max(0);
  return atMost(distance, 1).select(cubicNear(distance.min(1), cubic), cubicFar(clip(distance, 1, 2), cubic));
}

const isInside = (at: Tensor, size: number, slack = 0): Tensor => atLeast(at, -slack).mul(atMost(at, size - 1 + slack));

/** No total of weights comes near this. It shows that the divisor is positive. */
const LEAST_TOTAL = 2 ** -20;

function interpolated(x: Tensor, coordinate: Tensor, options: ResizeOptions): Tensor {
  const widening = Math.max(1, options.widening ?? 1);
  const reach = Math.ceil((options.mode === "linear" ? 1 : 2) * widening);
  const at = unsqueeze(coordinate, 1);
  const taps = at.floor().add(x.builder.iota(2 * reach).sub(reach - 1));
  const raw = kernelAt(divide(taps.sub(at).abs(), widening), options);
  const kept = options.dropOutside ? raw.mul(isInside(taps, x.dim(-1))) : raw;
  const weights = options.dropOutside || widening > 1 ? divide(kept, kept.sum(1).max(LEAST_TOTAL)) : kept;
  return squeeze(x.gather(taps, -1).mul(weights).sum(-1), -1);
}

/** Resizes one axis. Indices and weights are built from iota, so that their number costs nothing. */
export function resizeAxis(x: Tensor, axis: number, placement: Placement, options: ResizeOptions): Tensor {
  const { length, slope, offset } = placement;
  const size = x.dim(axis);
  if (length === size && slope === 1 && offset === 0) return x;
  const coordinate = x.builder.iota(length).mul(slope).add(offset);
  // A scale is stored rounded, so a coordinate that misses a tie by no more than that is the tie.
  const slack = Math.min(size * 2 ** -23, 1 / (8 * length));
  return onAxis(x, axis, (lines) => {
    const resized =
      options.mode === "nearest"
        ? lines.gather(nearestIndex(coordinate, slack, options.rounding), -1)
        : interpolated(lines, coordinate, options);
    return options.beyond === undefined ? resized : isInside(coordinate, size, slack).select(resized, options.beyond);
  });
}
