import type { Builder } from "../../../program/builder.js";
import type { Shape } from "../../../program/shape.js";
import { compact } from "../patterns.js";
import type { Masked } from "../term.js";

export const finitePart = (values: Float64Array): Float64Array =>
  values.map((value) => (value === -Infinity ? 0 : value));

export const livePart = (values: Float64Array): Float64Array => values.map((value) => Number(value !== -Infinity));

/** Fixed numbers, with any −∞ kept apart. */
export function maskedConstant(builder: Builder, values: Float64Array, shape: Shape, name?: string): Masked {
  if (!values.includes(-Infinity)) return { tensor: compact(builder, values, shape, name) };
  return {
    tensor: compact(builder, finitePart(values), shape, name),
    live: compact(builder, livePart(values), shape, name),
  };
}
