/** Reductions beyond the primitive ones. Each reduced axis stays, with length 1. */
import type { Tensor } from "../program/tensor.js";

export const reduceMax = (u: Tensor, axes: readonly number[]): Tensor =>
  axes.reduce((rest, axis) => (rest.dim(axis) === 1 ? rest : rest.reduceMax(axis)), u);

export const reduceMin = (u: Tensor, axes: readonly number[]): Tensor => reduceMax(u.neg(), axes).neg();

/** By halves, so that the number of steps is logarithmic. */
function productAlong(u: Tensor, axis: number): Tensor {
  const half = Math.floor(u.dim(axis) / 2);
  if (half === 0) return u;
  const even = productAlong(u.slice(axis, 0, half).mul(u.slice(axis, half, half)), axis);
  return u.dim(axis) % 2 === 0 ? even : even.mul(u.slice(axis, 2 * half, 1));
}

export const reduceProduct = (u: Tensor, axes: readonly number[]): Tensor => axes.reduce(productAlong, u);

/** u moved on by `count` places along an axis, with `fill` in the places left. */
export function shifted(u: Tensor, axis: number, count: number, fill: number): Tensor {
  const filler = u.builder.lift(fill).broadcast(u.shape.with(axis, count));
  return u.builder.concatenate([filler, u], axis).slice(axis, 0, u.dim(axis));
}

export function runningProduct(u: Tensor, axis: number): Tensor {
  let product = u;
  for (let reach = 1; reach < u.dim(axis); reach *= 2) product = product.mul(shifted(product, axis, reach, 1));
  return product;
}
