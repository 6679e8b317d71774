/** The numbers of an ONNX model that can be changed in place, and what in its graph each belongs to. */
import type { Attribute, Graph, GraphNode } from "../../import/onnx/proto/model.js";
import type { StoredTensor } from "../../import/onnx/proto/tensor.js";
import type { OnnxRelease } from "../../runtime/onnx/graph.js";
import { encodings } from "../../weights/encodings.js";
import type { Stored } from "../types.js";

export interface Owned extends Stored {
  /** An initializer of the main graph, or the node of the main graph that holds it. */
  owner: StoredTensor | GraphNode;
}

/** An attribute's numbers are named after the node's output, since nodes often have no name. */
export const nameIn = ({ op, outputs }: GraphNode, attribute: string): string =>
  op === "Constant" ? outputs[0]! : `${outputs[0]}/${attribute}`;

/** A float of an unpacked list follows its tag. */
const TAGGED_FLOAT = 5;

export function storedIn({ model, main }: OnnxRelease): Owned[] {
  const inTensor = ({ span, shape }: StoredTensor, name: string): Stored[] => (span ? [{ ...span, name, shape }] : []);
  const inGraph = ({ initializers, nodes }: Graph): Stored[] => [
    ...initializers.flatMap((tensor) => inTensor(tensor, tensor.name)),
    ...nodes.flatMap(inNode),
  ];
  function inAttribute({ tensor, graph, floats: { length: count }, floatsAt }: Attribute, name: string): Stored[] {
    if (tensor) return inTensor(tensor, name);
    if (graph) return inGraph(graph);
    if (!floatsAt) return [];
    const stored = { name, shape: [count], source: main, offset: floatsAt.start, count, encoding: encodings.float32 };
    const length = floatsAt.end - floatsAt.start;
    if (length === 4 * count) return [stored];
    return length + 1 === TAGGED_FLOAT * count ? [{ ...stored, stride: TAGGED_FLOAT }] : [];
  }
  function inNode(node: GraphNode): Stored[] {
    return [...node.attributes].flatMap(([name, attribute]) => inAttribute(attribute, nameIn(node, name)));
  }
  const { initializers, nodes } = model.graph;
  return [
    ...initializers.flatMap((owner) => inTensor(owner, owner.name).map((stored) => ({ ...stored, owner }))),
    ...nodes.flatMap((owner) => inNode(owner).map((stored) => ({ ...stored, owner }))),
  ];
}
