/** Finds the operators that work across the rows of a batch. Some show it only on a rare row, which a trial would miss. */
import type { Graph, GraphNode, OnnxModel } from "../../import/onnx/proto/model.js";
import { MOST_RANK, type StoredTensor } from "../../import/onnx/proto/tensor.js";
import { isInteger } from "../../import/onnx/types.js";
import { sizeOf } from "../../program/shape.js";
import { allNodes } from "./graph.js";

/** What is known of the main graph's values. A subgraph or a function has names of its own, so of those nothing is. */
interface Known {
  /** Each value has at least this many axes. */
  ranks: Map<string, number>;
  /** Short lists of integers that the file stores. */
  lists: Map<string, readonly number[]>;
}

const BROADCASTS = /^(Add|Sub|Mul|Div|Pow|Mod|Sum|Mean|Max|Min|Where|Expand|Concat|And|Or|Equal|Less|Greater|PRelu)$/;
const KEEPS_RANK = new RegExp(
  "^(Identity|Cast|Neg|Not|Abs|Sqrt|Exp|Log|Erf|Sin|Cos|Tanh|Reciprocal|Clip|Softplus|Mish|Dropout|Slice|Split|Pad|Tile" +
    "|Transpose|TopK|Resize|CumSum|Scaler|Imputer|Conv(Transpose)?|\\w*(elu|Elu|Sigmoid|Swish|Softmax|Pool|Normalization)" +
    "|(Deq|Q)uantizeLinear)$",
);

function axesOf({ attributes, inputs }: GraphNode, { lists }: Known): readonly number[] | undefined {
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
  if (op === "Gather") return first + second - 1;
  if (op === "Reshape") return known.lists.get(inputs[1]!)?.length ?? 0;
  if (op === "Unsqueeze") return first + (axesOf(node, known)?.length ?? 0);
  const isReduction = op.startsWith("Reduce");
  if (isReduction && (attributes.get("keepdims") ?? { int: 1 }).int === 1) return first;
  return isReduction || op === "Squeeze" ? first - (axesOf(node, known)?.length ?? first) : 0;
}

function knownIn({ inputs, initializers, nodes }: Graph): Known {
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

/** These take statistics of all that they are given. */
const POOLS_ROWS = /^(DynamicQuantize\w+|QAttention|MeanVarianceNormalization)$/;
/** Unless `axis` says otherwise. */
const ALONG_LAST = /^((Log)?Softmax|Hardmax|TopK|((Simplified)?Layer|RMS|Lp)Normalization)$/;

/** The axes along which a node combines values, or `undefined` if they may be any. */
function combinedAxes(node: GraphNode, known: Known): readonly number[] | undefined {
  const { op, inputs, attributes } = node;
  if (POOLS_ROWS.test(op)) return undefined;
  if (op === "BatchNormalization") return (attributes.get("training_mode") ?? { int: 0 }).int === 0 ? [] : undefined;
  if (op.startsWith("Reduce")) return axesOf(node, known);
  if (/^Cum(Sum|Prod)$/.test(op)) return known.lists.get(inputs[1]!);
  if (!ALONG_LAST.test(op) && !/^Arg(Max|Min)$/.test(op)) return [];
  const axis = attributes.has("axis") ? attributes.get("axis")!.int : ALONG_LAST.test(op) ? -1 : 0;
  return axis === undefined ? undefined : [axis];
}

/** Whether any node combines values along its first axis, or along one that isn't known to be another. */
export function mayMixRows(model: OnnxModel): boolean {
  const [main, inMain] = [knownIn(model.graph), new Set(model.graph.nodes)];
  const nothing: Known = { ranks: new Map(), lists: new Map() };
  return allNodes(model).some((node) => {
    const known = inMain.has(node) ? main : nothing;
    const rank = known.ranks.get(node.inputs[0]!) ?? 0;
    return combinedAxes(node, known)?.some((axis) => (axis < 0 ? axis + rank : axis) <= 0) ?? true;
  });
}
