/** A quantised weight is stored as codes and scales. Each is a leaf of the program, whose steps unpack the weight. */
import type { ElementType } from "../program/element-type.js";
import type { Shape } from "../program/shape.js";
import type { Tensor } from "../program/tensor.js";
import type { TensorData } from "../program/value.js";

/** The codes, or one kind of scale, with a type of just the bits that each is stored in. */
export interface Field {
  name: string;
  /** It holds the weight's own name, so that a glob which names the weight takes all of its fields. */
  aliases: readonly string[];
  /** The stored tensors that are stacked in this one. */
  parts?: readonly string[];
  type: ElementType;
  shape: Shape;
  data: TensorData;
}

/** Gives the weight, from the leaf that `enter` makes of each field. It passes the same objects on every call. */
export type Packed = (enter: (field: Field) => Tensor) => Tensor;

/** The type of the whole numbers that fit in this many bits. */
export const unsignedOf = (bits: number): ElementType =>
  bits === 2 || bits === 4 || bits === 8 ? `uint${bits}` : `choice:${2 ** bits}`;
