/** The ranks and short lists that a graph shows without being run or imported. */
import type { Graph, GraphNode } from "../../import/onnx/proto/model.js";
import { MOST_RANK, type StoredTensor } from "../../import/onnx/proto/tensor.js";
import { isInteger } from "../../import/onnx/types.js";
import { sizeOf } from "../../program/shape.js";

/** What is known of the main graph's values. A subgraph or a function has names of its own, so of those nothing is. */
export interface Known {
  /** Each value has at least this many axes. */
  ranks: Map<string, number>;
  /** Short lists of integers that the file stores. */
  lists: Map<string, readonly number[]>;
}

const BROADCASTS = /^(Add|Sub|Mul|Div|Pow|Mod|Sum|Mean|Max|Min|Where|Expand|Concat|And|Or|Equal|Less|Greater|PRelu)$/;
const KEEPS_RANK = new RegExp(
  "^(Identity|Cast|Neg|Not|Abs|Sqrt|Exp|Log|Erf|Sin|Cos|Tanh|Reciprocal|Clip|Softplus|Mish|Dropout|Slice|Split|Pad|Tile" +
    "|Transpose|TopK|Resize|CumSum|Scaler|Imputer|ArrayFeatureExtractor|Conv(Transpose)?|\\w*(elu|Elu|Sigmoid|Swish|Softmax|Pool|Normalization)" +
    "|(Deq|Q)uantizeLinear)$",
);

export function axesOf({ attributes, inputs }: GraphNode, { lists }: Known): readonly number[] | undefined {
  const axes = attributes.get("axes")?.ints ?? lists.get(inputs[1]!);
  return axes?.length ? axes : undefined;
}

function leastRank(node: GraphNode, known: Known): number {
  const { op, inputs, attributes } = node;
  const ranks = inputs.map((name) => known.ranks.get(name) ?? 0);
  const [first = 0, second = 0] = ranks;
  if (KEEPS_RANK.test(op)) return Math.max(first, attributes.get("perm")?.ints.length ?? 0);
  if (BROADCASTS.test(op)) return ranks.reduce((most, rank) => Math.max(most, rank), 0);
  if (op === "Gemm" || op === "Flatten") return 2;
  if (op === "MatMul") return Math.min(first, second) > 1 ? Math.max(first, second) : Math.max(first, second) - 1;
  if (op === "OneHotEncoder") return first + 1;
  if (op === "Gather") return first + second - 1;
  if (op === "Reshape") return known.lists.get(inputs[1]!)?.length ?? 0;
  if (op === "Unsqueeze") return first + (axesOf(node, known)?.length ?? 0);
  const isReduction = op.startsWith("Reduce");
  if (isReduction && (attributes.get("keepdims") ?? { int: 1 }).int === 1) return first;
  return isReduction || op === "Squeeze" ? first - (axesOf(node, known)?.length ?? first) : 0;
}

export function knownIn({ inputs, initializers, nodes }: Graph): Known {
  const known: Known = { ranks: new Map(), lists: new Map() };
  const store = (name: string, tensor: StoredTensor): void => {
    const size = sizeOf(tensor.shape);
    known.ranks.set(name, tensor.shape.length);
    if (isInteger(tensor.dataType) && size <= MOST_RANK) known.lists.set(name, [...tensor.head(size)]);
  };
  for (const { name, dimensions } of inputs) known.ranks.set(name, dimensions?.length ?? 0);
  for (const tensor of initializers) store(tensor.name, tensor);
  for (const node of nodes) {
    const { op, outputs, attributes } = node;
    const [tensor, list] = [attributes.get("value")?.tensor, attributes.get("value_ints")?.ints];
    if (op === "Constant" && tensor) store(outputs[0]!, tensor);
    else if (op === "Constant" && list) known.lists.set(outputs[0]!, list);
    else known.ranks.set(outputs[0]!, Math.max(0, leastRank(node, known)));
  }
  return known;
}

/** Whether an axis of this value may be its first. */
export const mayBeFirst = (axis: number, name: string, { ranks }: Known): boolean =>
  (axis < 0 ? axis + (ranks.get(name) ?? 0) : axis) <= 0;
