import { axisOf, indices } from "../program/shape.js";
import type { Tensor } from "../program/tensor.js";

/** Adds an axis of length 1 at position `axis` of the result. */
export function unsqueeze(u: Tensor, axis: number): Tensor {
  return u.reshape(u.shape.toSpliced(axisOf([...u.shape, 1], axis), 0, 1));
}

export function squeeze(u: Tensor, axis: number): Tensor {
  return u.reshape(u.shape.toSpliced(axisOf(u.shape, axis), 1));
}

export function moveAxis(u: Tensor, from: number, to: number): Tensor {
  const moved = axisOf(u.shape, from);
  return u.transpose(indices(u.rank).toSpliced(moved, 1).toSpliced(axisOf(u.shape, to), 0, moved));
}

/** Swaps the last two axes. */
export const transposed = (u: Tensor): Tensor => moveAxis(u, -1, -2);

/** Entry `index` of an axis, without that axis. */
export const pick = (u: Tensor, axis: number, index: number): Tensor => squeeze(u.slice(axis, index, 1), axis);

export function stack(parts: readonly Tensor[], axis: number): Tensor {
  return parts[0]!.builder.concatenate(
    parts.map((part) => unsqueeze(part, axis)),
    axis,
  );
}

/** Consecutive pieces of the given lengths. */
export function split(u: Tensor, axis: number, lengths: readonly number[]): Tensor[] {
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return u.slice(axis, end - length, length);
  });
}

/** Applies along `axis` a function that works on the last axis, as the standard gates do. */
export function onAxis(u: Tensor, axis: number, f: (u: Tensor) => Tensor): Tensor {
  return moveAxis(f(moveAxis(u, axis, -1)), -1, axis);
}

/** Applies a function of the last axis, which keeps its shape, to all the axes from `first` on as one. */
export function onTrailingAxes(u: Tensor, first: number, f: (u: Tensor) => Tensor): Tensor {
  return f(u.reshape([...u.shape.slice(0, axisOf(u.shape, first)), -1])).reshape(u.shape);
}
