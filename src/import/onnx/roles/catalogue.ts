/** Finds every stored tensor of a model, so that the ledger lists even those that nothing reads. */

import type { Ledger } from "../../../model/ledger.js";
import type { Shape } from "../../../program/shape.js";
import type { Attribute, Graph, GraphNode, OnnxModel } from "../proto/model.js";
import { fromValues, type StoredTensor } from "../proto/tensor.js";
import type { DataType } from "../types.js";
import type { Vocabulary } from "../vocabulary.js";
import { Leaf } from "./leaf.js";

export function tensorOfValues(values: ArrayLike<number>, shape: Shape, dataType: DataType): StoredTensor {
  return { name: "", dataType, shape, ...fromValues(() => Float64Array.from(values)) };
}

function graphsWithin(graph: Graph): Graph[] {
  const graphs = [graph];
  for (const { nodes } of graphs) for (const node of nodes) graphs.push(...node.subgraphs);
  return graphs;
}

export class Catalogue {
  private readonly leaves = new Map<StoredTensor | Attribute, Leaf>();
  private readonly readers = new Map<string, string[]>();

  constructor(
    model: OnnxModel,
    private readonly ledger: Ledger,
    private readonly vocabulary: Vocabulary,
  ) {
    const graphs = [model.graph, ...[...model.functions.values()].map(({ body }) => body)].flatMap(graphsWithin);
    const nodes = graphs.flatMap((graph) => graph.nodes);
    for (const node of nodes) for (const input of node.inputs) this.noteReader(input, node);
    for (const { initializers } of graphs) for (const tensor of initializers) this.add(tensor, tensor, tensor.name);
    for (const node of nodes) {
      if (node.op !== "Constant" || node.domain !== "") continue;
      for (const attribute of node.attributes.values()) if (!attribute.reference) this.ofOutput(node, attribute);
    }
  }

  /** The names of the nodes that read a value. */
  readersOf(name: string): readonly string[] {
    return this.readers.get(name) ?? [];
  }

  ofInitializer(tensor: StoredTensor): Leaf {
    return this.leaves.get(tensor)!;
  }

  /** An attribute that is the node's output, and so is named after that. */
  ofOutput(node: GraphNode, attribute: Attribute): Leaf {
    const name = node.outputs[0] || node.name;
    return this.leaves.get(attribute) ?? this.add(attribute, this.contentsOf(attribute), name, node.name);
  }

  /** Weights that a node holds in an attribute. */
  ofAttribute(node: GraphNode, attribute: Attribute, shape?: Shape): Leaf {
    if (this.leaves.has(attribute)) return this.leaves.get(attribute)!;
    const contents = this.contentsOf(attribute);
    const tensor = { ...contents, shape: shape ?? contents.shape };
    return this.add(attribute, tensor, `${node.name}.${attribute.name}`, node.name);
  }

  contentsOf({ tensor, float, int, string, floats, ints, strings }: Attribute): StoredTensor {
    if (tensor) return tensor;
    if (float !== undefined) return tensorOfValues([float], [], "float32");
    if (int !== undefined) return tensorOfValues([int], [], "int64");
    const texts = (string === undefined ? strings : [string]).map((text) => this.vocabulary.intern(text));
    if (texts.length > 0) return tensorOfValues(texts, string === undefined ? [texts.length] : [], "string");
    if (floats.length > 0) return tensorOfValues(floats, [floats.length], "float32");
    return tensorOfValues(ints, [ints.length], "int64");
  }

  private noteReader(input: string, { name }: GraphNode): void {
    const readers = this.readers.get(input);
    if (!readers) this.readers.set(input, [name]);
    else if (readers.at(-1) !== name) readers.push(name);
  }

  private add(key: StoredTensor | Attribute, tensor: StoredTensor, name: string, holder = name): Leaf {
    const leaf = new Leaf(tensor, name, holder === name ? this.readersOf(name) : [holder, ...this.readersOf(name)]);
    this.leaves.set(key, leaf);
    this.ledger.list(leaf.stored, "unused", leaf.size === 0 ? "it is empty" : "its values reach no output");
    return leaf;
  }
}
