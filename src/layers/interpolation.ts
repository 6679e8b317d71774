/** What resizing and sampling share: Keys's cubic kernel, with parameter a, at a distance d ≥ 0. */
import type { Tensor } from "../program/tensor.js";

export type Interpolation = "nearest" | "linear" | "cubic";

/** PyTorch's and ONNX's default. */
export const USUAL_CUBIC = -0.75;

/** For d up to 1. */
export const cubicNear = (d: Tensor, a: number): Tensor =>
  d
    .mul(a + 2)
    .sub(a + 3)
    .mul(d.pow(2))
    .add(1);

/** For d from 1 to 2. */
export const cubicFar = (d: Tensor, a: number): Tensor => d.sub(1).mul(d.sub(2).pow(2)).mul(a);
