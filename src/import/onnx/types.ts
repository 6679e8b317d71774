import type { ElementType } from "../../program/element-type.js";
import { encodings } from "../../weights/encodings.js";

/** An ONNX element type. A string is held as its index in the model's vocabulary. */
export type DataType = keyof typeof encodings | "string";

/** By their codes in TensorProto.DataType. The gaps are the undefined and the complex types. */
const BY_CODE: readonly (DataType | undefined)[] = [
  ...([undefined, "float32", "uint8", "int8", "uint16", "int16", "int32", "int64", "string", "bool"] as const),
  ...(["float16", "float64", "uint32", "uint64", undefined, undefined, "bfloat16"] as const),
  ...(["float8e4m3fn", "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz", "uint4", "int4", "float4e2m1"] as const),
  ...(["float8e8m0", "uint2", "int2"] as const),
];

export const dataTypeOf = (code: number): DataType | undefined => BY_CODE[code];
export const isFloat = (type: DataType): boolean => type.includes("float");
export const isInteger = (type: DataType): boolean => type.includes("int");
export const elementTypeOf = (type: DataType): ElementType => (type === "string" ? "uint32" : encodings[type].type);
