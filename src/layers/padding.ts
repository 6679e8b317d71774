import type { Operand, Tensor } from "../program/tensor.js";
import { wholeRemainder } from "./rounding.js";

/** The entries added before and after an axis. A negative number removes entries. */
export type Margins = readonly [before: number, after: number];

/** How an axis goes on past its ends. `reflect` doesn't repeat the end entry. */
export type Extension = "edge" | "reflect" | "wrap";

/** The entry of an axis that stands at each whole position, inside it or not. */
function extendedIndex(position: Tensor, length: number, extension: Extension): Tensor {
  // A gather clamps its index.
  if (extension === "edge" || length === 1) return position;
  if (extension === "wrap") return wholeRemainder(position, length);
  const last = length - 1;
  return wholeRemainder(position.add(last), 2 * last)
    .sub(last)
    .abs();
}

function filled(x: Tensor, axis: number, [before, after]: Margins, fill: Operand): Tensor {
  const margin = (length: number): Tensor[] =>
    length > 0 ? [x.builder.lift(fill).reshape([]).broadcast(x.shape.with(axis, length))] : [];
  const whole = x.builder.concatenate([...margin(before), x, ...margin(after)], axis);
  return whole.slice(axis, Math.max(0, -before), x.dim(axis) + before + after);
}

function extended(x: Tensor, axis: number, [before, after]: Margins, extension: Extension): Tensor {
  const kept = filled(x, axis, [Math.min(before, 0), Math.min(after, 0)], 0);
  if (before <= 0 && after <= 0) return kept;
  const position = x.builder.iota(x.dim(axis) + before + after).sub(Math.max(before, 0));
  return kept.gather(extendedIndex(position, kept.dim(axis), extension), axis);
}

/** Pads one axis with a single number, or with its own entries. */
export function padAxis(x: Tensor, axis: number, margins: Margins, fill: Operand | Extension = 0): Tensor {
  return typeof fill === "string" ? extended(x, axis, margins, fill) : filled(x, axis, margins, fill);
}

/** Pads the last axes, one for each pair of margins. */
export function pad(x: Tensor, margins: readonly Margins[], fill: Operand | Extension = 0): Tensor {
  return margins.reduce((padded, own, index) => padAxis(padded, index - margins.length, own, fill), x);
}
