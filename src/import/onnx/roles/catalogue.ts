/** Finds every stored tensor of a model, so that the ledger lists even those that nothing reads. */

import type { Ledger } from "../../../model/ledger.js";
import type { Shape } from "../../../program/shape.js";
import { allocate, dataOf } from "../../../program/value.js";
import type { Attribute, Graph, GraphNode, OnnxModel } from "../proto/model.js";
import { fromValues, type StoredTensor } from "../proto/tensor.js";
import type { DataType } from "../types.js";
import type { Vocabulary } from "../vocabulary.js";
import { Leaf } from "./leaf.js";

export function tensorOfValues(values: ArrayLike<number>, shape: Shape, dataType: DataType): StoredTensor {
  return { name: "", dataType, shape, ...fromValues(() => Float64Array.from(values)) };
}

function unpackedCodes({ name, shape, data, head }: StoredTensor, bits: 2 | 4): StoredTensor {
  const [each, most] = [8 / bits, 2 ** bits - 1];
  const unpack = (bytes: Float64Array): Float64Array =>
    allocate([bytes.length * each]).map((_, at) => (bytes[Math.floor(at / each)]! >> ((at % each) * bits)) & most);
  return {
    name,
    dataType: `uint${bits}`,
    shape: [...shape.slice(0, -1), (shape.at(-1) ?? 1) * each],
    data: { ...dataOf(() => unpack(data.values())), digest: () => data.digest() },
    head: (count) => unpack(head(Math.ceil(count / each))).subarray(0, count),
  };
}

function graphsWithin(graph: Graph): Graph[] {
  const graphs = [graph];
  for (const { nodes } of graphs) for (const node of nodes) graphs.push(...node.subgraphs);
  return graphs;
}

export class Catalogue {
  private readonly leaves = new Map<StoredTensor | Attribute, Leaf>();
  private readonly readers = new Map<string, GraphNode[]>();
  private readonly unpacked = new Map<Leaf, Map<number, Leaf>>();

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
    return this.nodesReading(name).map((node) => node.name);
  }

  nodesReading(name: string): readonly GraphNode[] {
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

  /** An operator's own coefficient or table. `contents` is given where the lowering has reshaped what is stored. */
  ofOperator(node: GraphNode, attribute: Attribute, contents?: StoredTensor): Leaf {
    if (!this.leaves.has(attribute)) {
      const name = `${node.name}@${attribute.name}`;
      this.list(attribute, new Leaf(contents ?? this.contentsOf(attribute), name, [node.name], true));
    }
    return this.leaves.get(attribute)!;
  }

  /** The codes that are packed in a tensor of bytes, lowest bits first. They take its place in the ledger. */
  codesIn(bytes: Leaf, bits: 2 | 4): Leaf {
    const known = this.unpacked.get(bytes) ?? new Map<number, Leaf>();
    if (!known.has(bits)) {
      const { name, aliases = [] } = bytes.stored;
      known.set(bits, new Leaf(unpackedCodes(bytes.source, bits), name, aliases));
      this.ledger.replace(bytes.stored, known.get(bits)!.stored);
    }
    this.unpacked.set(bytes, known);
    return known.get(bits)!;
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

  private noteReader(input: string, node: GraphNode): void {
    const readers = this.readers.get(input);
    if (!readers) this.readers.set(input, [node]);
    else if (readers.at(-1) !== node) readers.push(node);
  }

  private add(key: StoredTensor | Attribute, tensor: StoredTensor, name: string, holder = name): Leaf {
    const aliases = holder === name ? this.readersOf(name) : [holder, ...this.readersOf(name)];
    return this.list(key, new Leaf(tensor, name, aliases));
  }

  private list(key: StoredTensor | Attribute, leaf: Leaf): Leaf {
    this.leaves.set(key, leaf);
    this.ledger.list(leaf.stored, "unused", leaf.size === 0 ? "it is empty" : "its values reach no output");
    return leaf;
  }
}
