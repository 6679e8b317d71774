/** How the values of a main graph are connected, and which of them the file stores. */
import type { Graph, GraphNode } from "../../import/onnx/proto/model.js";
import type { StoredTensor } from "../../import/onnx/proto/tensor.js";
import { sizeOf } from "../../program/shape.js";

/** These hand their first input on, at most moved about. */
export const PASSES_ON =
  /^(Identity|Cast|Reshape|Squeeze|Unsqueeze|Flatten|Dropout|ZipMap|Normalizer|(Deq|Q)uantizeLinear)$/;

/** A subgraph may read the values around it by name. */
export const readBy = ({ inputs, subgraphs }: GraphNode): string[] => [
  ...inputs.filter(Boolean),
  ...subgraphs.flatMap(({ nodes, outputs }) => [...nodes.flatMap(readBy), ...outputs.map(({ name }) => name)]),
];

export const intOf = ({ attributes }: GraphNode, name: string, usual: number): number =>
  attributes.get(name)?.int ?? usual;

/** The texts of the first attribute that starts so and isn't empty, such as `classlabels_ints` for "classlabels_". */
export function listNamed({ attributes }: GraphNode, start: string): string[] | undefined {
  return [...attributes]
    .filter(([name]) => name.startsWith(start))
    .map(([, { ints, floats, strings }]) => [...strings, ...ints.map(String), ...floats.map(String)])
    .find(({ length }) => length > 0);
}

export class Wiring {
  private readonly producers = new Map<string, GraphNode>();
  private readonly tensors = new Map<string, StoredTensor>();
  private readonly varying = new Set<string>();

  constructor(
    readonly graph: Graph,
    private readonly textOf: (code: number) => string,
  ) {
    for (const tensor of graph.initializers) this.tensors.set(tensor.name, tensor);
    for (const { name } of graph.inputs) if (!this.tensors.has(name)) this.varying.add(name);
    for (const node of graph.nodes) {
      const varies = !/^(Shape|Size)$/.test(node.op) && readBy(node).some((name) => this.varying.has(name));
      for (const name of node.outputs) {
        this.producers.set(name, node);
        if (varies) this.varying.add(name);
      }
      const tensor = node.op === "Constant" ? node.attributes.get("value")?.tensor : undefined;
      if (tensor) this.tensors.set(node.outputs[0]!, tensor);
    }
  }

  producerOf(name: string): GraphNode | undefined {
    return this.producers.get(name);
  }

  /** Whether it depends on a row's values, and not only on their shape. */
  varies(name: string): boolean {
    return this.varying.has(name);
  }

  /** The values of a stored tensor, as text. */
  stored(name: string | undefined): string[] | undefined {
    const tensor = this.tensors.get(name ?? "");
    if (tensor)
      return Array.from(tensor.head(sizeOf(tensor.shape)), tensor.dataType === "string" ? this.textOf : String);
    const node = this.producers.get(name ?? "");
    if (node?.op !== "Constant") return undefined;
    const [single] = node.attributes.values();
    return listNamed(node, "value_") ?? [String(single?.int ?? single?.float ?? single?.string)];
  }

  /** The nodes that give a value, back to the one that computes it. */
  chainTo(name: string): GraphNode[] {
    const chain = new Set<GraphNode>();
    for (let node = this.producers.get(name); node && !chain.has(node); node = this.producers.get(node.inputs[0]!)) {
      chain.add(node);
      if (!PASSES_ON.test(node.op)) break;
    }
    return [...chain];
  }

  /** Every node that a value is computed by. */
  ancestorsOf(name: string): Set<GraphNode> {
    const last = this.producers.get(name);
    const found = new Set(last ? [last] : []);
    for (const node of found)
      for (const input of readBy(node)) if (this.producers.has(input)) found.add(this.producers.get(input)!);
    return found;
  }
}
