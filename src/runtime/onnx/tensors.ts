/** Between rows' values and onnxruntime's tensors. */
import type * as Ort from "onnxruntime-web";
import type { NumberArray } from "../../data/types.js";
import type { Shape } from "../../program/shape.js";
import type { Engine } from "./engine.js";
import type { GraphInput } from "./inputs.js";

/** One input's values for a row. */
export interface RowValue {
  shape: Shape;
  values: NumberArray | readonly number[] | readonly string[];
  /** Set if it is of a text that was too long, and was cut. */
  isCut?: boolean;
}

const ARRAYS = {
  ...{ float32: Float32Array, float64: Float64Array, bool: Uint8Array },
  ...{ int8: Int8Array, int16: Int16Array, int32: Int32Array },
  ...{ uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array },
};

function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 === 1 ? rounded - 1 : rounded;
}

/** IEEE 754's binary16, rounded to the nearest. */
export function halfBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const size = Math.abs(value);
  const exponent = Math.min(Math.max(Math.floor(Math.log2(size)), -14), 16);
  return (value < 0 ? 0x8000 : 0) | Math.min((exponent + 14) * 1024 + roundToEven(size * 2 ** (10 - exponent)), 0x7c00);
}

function halfValue(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const size =
    exponent === 31 ? (fraction ? NaN : Infinity) : (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
  return bits & 0x8000 ? -size : size;
}

function dataOf({ type }: GraphInput, rows: readonly RowValue[], spare: unknown): Ort.Tensor.DataType {
  if (type === "string") return rows.flatMap(({ values }) => values as string[]);
  const width = rows[0]!.values.length;
  const [Values, length] = [ARRAYS[type as keyof typeof ARRAYS] ?? Float64Array, rows.length * width];
  const data = spare instanceof Values && spare.length === length ? spare : new Values(length);
  for (const [place, { values }] of rows.entries()) data.set(values as NumberArray, place * width);
  if (type === "float16") return Uint16Array.from(data, halfBits);
  if (type === "int64") return BigInt64Array.from(data as Float64Array, BigInt);
  return type === "uint64" ? BigUint64Array.from(data as Float64Array, BigInt) : data;
}

/**
 * The rows have one shape. Only an input with a batch takes more than one. `count` is for values that each hold several.
 * The memory of `spare` is written over if it fits, since collecting it is dear beside a small model's work.
 */
export function tensorOf(
  { Tensor }: Engine,
  input: GraphInput,
  rows: readonly RowValue[],
  count = rows.length,
  spare?: Ort.Tensor,
): Ort.Tensor {
  const shape = [...(input.batch === undefined ? [] : [count]), ...rows[0]!.shape];
  return new Tensor(input.type as Ort.Tensor.Type, dataOf(input, rows, spare?.data), shape);
}

/** A copy of a tensor's values, with NaN for a text. Where JavaScript has no Float16Array, half precision comes as its bits. */
export function valuesOf({ data, type }: Ort.Tensor): Float32Array | Float64Array {
  if (data instanceof Float32Array || data instanceof Float64Array) return data.slice();
  if (type === "float16" && data instanceof Uint16Array) return Float32Array.from(data, halfValue);
  const values = new Float64Array(data.length);
  for (let at = 0; at < values.length; at++) values[at] = type === "string" ? NaN : Number(data[at]);
  return values;
}
