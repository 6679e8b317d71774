import type { Tensor } from "../program/tensor.js";
import { squeeze, transposed, unsqueeze } from "./shaping.js";

/** NumPy's matmul: a vector on either side is taken as a row or a column. */
export function matmul(u: Tensor, v: Tensor): Tensor {
  if (v.rank === 1) return squeeze(matmul(u, unsqueeze(v, 1)), -1);
  return u.rank === 1 ? squeeze(unsqueeze(u, 0).contract(v), -2) : u.contract(v);
}

/** x·Wᵀ + b on the last axis, for a weight of shape [outputs, inputs]. */
export function linear(x: Tensor, weight: Tensor, bias?: Tensor): Tensor {
  const product = matmul(x, transposed(weight));
  return bias ? product.add(bias) : product;
}
