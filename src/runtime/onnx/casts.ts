/** ONNX leaves open which integer a NaN or a number out of range is cast to, and processors differ on it. */
import type * as Ort from "onnxruntime-web";
import { quoted } from "../../base/wording.js";
import type { GraphNode, OnnxModel } from "../../import/onnx/proto/model.js";
import { type DataType, dataTypeOf, isFloat, isInteger } from "../../import/onnx/types.js";
import { allNodes } from "./graph.js";
import { valuesOf } from "./tensors.js";
import { intOf, type Wiring } from "./wiring.js";

export interface IntegerCast {
  node: string;
  /** The floating-point value that is cast, which is fetched with each run to be checked. */
  value: string;
  type: DataType;
}

export interface Casts {
  watched: readonly IntegerCast[];
  /** A node whose input can't be fetched without changing the run, so that the model's inputs are checked instead. */
  unwatched?: string;
}

const GIVES_NO_FLOATS =
  /^(Shape|Size|Arg(Max|Min)|NonZero|(Greater|Less)(OrEqual)?|Equal|Is(NaN|Inf)|Not|And|Or|Xor|Binarizer|OneHotEncoder)$/;
/** Of their first input's type, whatever the others are. */
const KEEPS_TYPE =
  /^(Identity|Reshape|Squeeze|Unsqueeze|Flatten|Gather\w*|Slice|Expand|Tile|Transpose|CumSum|Reduce\w+|ArrayFeatureExtractor)$/;
const JOINS_TYPES = /^(Add|Sub|Mul|Div|Neg|Abs|Min|Max|Clip|Concat|Where)$/;

function integerTypeOf(node: GraphNode, isFloating: (name: string) => boolean): DataType | undefined {
  if (node.op === "OneHotEncoder") return node.attributes.get("cats_int64s")?.ints.length ? "int64" : undefined;
  if (node.op === "CastLike") return isFloating(node.inputs[1]!) ? undefined : "int64";
  const type = node.op === "Cast" ? dataTypeOf(intOf(node, "to", 0)) : undefined;
  return type && isInteger(type) ? type : undefined;
}

export function castsIn(model: OnnxModel, wiring: Wiring): Casts {
  const { graph } = model;
  const isFloatCode = (code = 0): boolean => isFloat(dataTypeOf(code) ?? "float32");
  /** Values that are integers, texts or truth values, or that are 0 or 1. */
  const safe = new Set([
    ...graph.inputs.flatMap(({ name, code }) => (isFloatCode(code) ? [] : [name])),
    ...graph.initializers.flatMap(({ name, dataType }) => (isFloat(dataType) ? [] : [name])),
  ]);
  const watched: IntegerCast[] = [];
  for (const node of graph.nodes) {
    const { op, inputs, outputs, attributes } = node;
    const type = integerTypeOf(node, (name) => !safe.has(name));
    if (type && wiring.varies(inputs[0]!) && !safe.has(inputs[0]!))
      watched.push({ node: node.name, value: inputs[0]!, type });
    const isSafe =
      GIVES_NO_FLOATS.test(op) ||
      op.endsWith("Classifier") ||
      (op === "Cast" && !isFloatCode(intOf(node, "to", 0))) ||
      (op === "Constant" && !isFloat(attributes.get("value")?.tensor?.dataType ?? "float32")) ||
      (KEEPS_TYPE.test(op) && safe.has(inputs[0]!)) ||
      (JOINS_TYPES.test(op) && inputs.every((name) => safe.has(name)));
    if (isSafe) safe.add(outputs[0]!);
  }
  const inMain = new Set(graph.nodes);
  const hides = (node: GraphNode): boolean =>
    inMain.has(node)
      ? /^(Dynamic)?QuantizeLinear$/.test(node.op) && wiring.varies(node.inputs[0]!)
      : node.op.endsWith("QuantizeLinear") || integerTypeOf(node, () => true) !== undefined;
  return { watched, unwatched: allNodes(model).find(hides)?.name };
}

export const castFault = (node: string, value: number): string =>
  `node ${quoted(node)} of the model would turn ${Number.isNaN(value) ? "a missing value (NaN)" : value} into an integer, and runtimes differ on which. Fill in missing values as the model's users do`;

/** What is wrong, if a run cast a value that its type can't hold. */
export function faultIn({ watched }: Casts, results: Ort.InferenceSession.ReturnType): string | undefined {
  for (const { node, value, type } of watched) {
    if (!results[value]!.type.startsWith("float")) continue;
    const count = 2 ** Number(/\d+/.exec(type));
    const low = type.startsWith("u") ? 0 : -count / 2;
    const beyond = valuesOf(results[value]!).find((each) => !(Math.trunc(each) >= low && each < low + count));
    if (beyond !== undefined) return castFault(node, beyond);
  }
  return undefined;
}
