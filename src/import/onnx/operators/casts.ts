import { quoted } from "../../../base/wording.js";
import { clip, isNonZero } from "../../../layers/arithmetic.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { OperatorTable } from "../table.js";
import type { Term } from "../term.js";
import { type DataType, isFloat } from "../types.js";
import { maskedTerm, truncate, wrapped } from "./elementwise.js";

/** Rounding to one of these is taken as exact, like all floating-point arithmetic. Narrower types are quantisers. */
const WIDE_FLOATS: readonly DataType[] = ["float64", "float32", "float16", "bfloat16"];

/** Opset 1 names the type. */
const BY_NAME = new Map<string, DataType>([
  ["FLOAT", "float32"],
  ["DOUBLE", "float64"],
  ...(["float16", "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"] as const).map(
    (type) => [type.toUpperCase(), type] as const,
  ),
]);

/**
 * ONNX leaves the cast of an overflowing float undefined, so clipping it first is as good as any runtime. That costs nothing
 * for an input, such as token ids that Keras passes as floats. A trainable value would cost 2^32 tests, so it must be bounded.
 */
function withinIntegers(node: Call, u: Tensor, to: DataType): Tensor {
  const most = to.endsWith("64") ? 2 ** 64 : 2 ** 32;
  return u.facts.readsParameter || node.isFolding ? node.bounded(u) : clip(u, -most, most);
}

function cast(node: Call, to: DataType): Term {
  node.ignore("saturate", "round_mode");
  const term = node.input(0);
  if (term.type === to) return term;
  if (node.isEmpty(0)) return node.empty(term.shape, to);
  if (term.type === "string" || to === "string" || (isFloat(to) && !WIDE_FLOATS.includes(to))) {
    node.unsupported(`it converts ${term.type} to ${to}`);
  }
  if (isFloat(to)) {
    const { nan, infinite, minusInfinite, scores } = term;
    return { ...maskedTerm(node, node.masked(0), to), nan, infinite, minusInfinite, scores };
  }
  if (to === "bool") {
    const { tensor, live } = node.masked(0);
    return node.typed(live ? live.select(isNonZero(tensor), 1) : isNonZero(tensor), to);
  }
  const u = node.tensor(0);
  return node.typed(wrapped(isFloat(term.type) ? truncate(withinIntegers(node, u, to)) : u, to), to);
}

function namedType(node: Call): DataType {
  if (node.attribute("to").string === undefined) return node.dataType("to");
  return BY_NAME.get(node.string("to")) ?? node.unsupported(`it converts to ${quoted(node.string("to"))}`);
}

export const casts: OperatorTable = {
  Cast: (node) => cast(node, namedType(node)),
  CastLike: (node) => cast(node, node.type(1)),
  Identity: (node) => node.input(0),
};
