/** Finds the operators that work across the rows of a batch. Some show it only on a rare row, which a trial would miss. */
import type { GraphNode, OnnxModel } from "../../import/onnx/proto/model.js";
import { type Flow, flowIn, operandsOf, READS_SHAPE } from "./flow.js";
import { allNodes } from "./graph.js";
import { axesOf, type Known, knownIn, mayBeFirst } from "./known.js";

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

/** Whether a node that is given rows may pick among them, multiply them together, or take them off the first axis. */
function movesRows(node: GraphNode, known: Known, { hasRows }: Flow): boolean {
  const { op, inputs, attributes } = node;
  const [first = "", second = ""] = inputs;
  const isAlongFirst = (axes: readonly number[] | undefined): boolean =>
    axes?.some((axis) => mayBeFirst(axis, first, known)) ?? true;
  const alongAxis = (usual: number): boolean =>
    isAlongFirst([attributes.has("axis") ? (attributes.get("axis")!.int ?? 0) : usual]);
  if (op === "Einsum") return inputs.some(hasRows);
  if (op === "Concat") return inputs.some(hasRows) && alongAxis(0);
  if (op === "MatMul") return hasRows(second) && (known.ranks.get(second) ?? 0) < 3;
  if (op === "Gemm") return hasRows(second) || (hasRows(first) && (attributes.get("transA") ?? { int: 0 }).int !== 0);
  if (!hasRows(first)) return false;
  if (op === "Transpose") return attributes.get("perm")?.ints[0] !== 0;
  if (op === "Reshape") return (known.lists.get(second)?.[0] ?? 0) > 0;
  if (op === "Slice") return isAlongFirst(attributes.get("axes")?.ints ?? known.lists.get(inputs[3]!));
  if (op === "Unsqueeze") return axesOf(node, known)?.some((axis) => mayBeFirst(axis, node.outputs[0]!, known)) ?? true;
  return op === "Flatten" ? alongAxis(1) : /^(Gather(Elements)?|Split)$/.test(op) && alongAxis(0);
}

/** Whether the number of rows reaches their values, and not only a shape. */
function readsSize(node: GraphNode, { hasRows, tellsSize }: Flow): boolean {
  return operandsOf(node).some(tellsSize) && (node.op === "Range" || node.outputs.some(hasRows));
}

/** Whether a row's result may depend on the other rows of its batch, or on how many they are. */
export function mayMixRows(model: OnnxModel): boolean {
  const mixes = (node: GraphNode, known: Known, flow: Flow): boolean =>
    (combinedAxes(node, known)?.some((axis) => mayBeFirst(axis, node.inputs[0]!, known)) ?? true) ||
    movesRows(node, known, flow) ||
    readsSize(node, flow);
  const [known, inMain] = [knownIn(model.graph), new Set(model.graph.nodes)];
  const flow = flowIn(model.graph, known);
  // In a subgraph or a function, any value may hold rows.
  const nothing: Known = { ranks: new Map(), lists: new Map() };
  const anywhere: Flow = { ...flow, hasRows: () => true };
  return allNodes(model).some((node) =>
    inMain.has(node) ? mixes(node, known, flow) : READS_SHAPE.test(node.op) || mixes(node, nothing, anywhere),
  );
}
