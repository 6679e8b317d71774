/** The fields of onnx.proto that decide what a model computes. The numbers are that schema's. */
import type { Source } from "../../../base/source.js";
import { readSparseTensor, readTensor, type StoredTensor, type Surroundings } from "./tensor.js";
import { type Extent, Reader } from "./wire.js";

/** IR 1 gives an attribute no type, so it is known by which field is set. */
export interface Attribute {
  name: string;
  /** In a function, the attribute of the call that this one stands for. */
  reference?: string;
  int?: number;
  float?: number;
  string?: string;
  tensor?: StoredTensor;
  graph?: Graph;
  ints: number[];
  floats: number[];
  strings: string[];
  /** From the first of `floats` to the last. Unless they are packed, a tag stands between each two. */
  floatsAt?: Extent;
}

export interface GraphNode {
  name: string;
  op: string;
  domain: string;
  overload: string;
  /** An empty name is an optional input or output that is left out. */
  inputs: string[];
  outputs: string[];
  attributes: Map<string, Attribute>;
  /** The graphs among its attributes. */
  subgraphs: Graph[];
}

export interface ValueInfo {
  name: string;
  /** The element type's code, if it is a tensor. */
  code?: number;
  /** Each is a length, a name, or unknown. Absent if even the rank is unknown. */
  dimensions?: (number | string | undefined)[];
}

export interface Graph {
  nodes: GraphNode[];
  initializers: StoredTensor[];
  inputs: ValueInfo[];
  outputs: ValueInfo[];
}

/** The version of each domain. */
export type Opsets = Map<string, number>;

export interface LocalFunction {
  body: Graph;
  opsets: Opsets;
  defaults: Map<string, Attribute>;
}

export interface OnnxModel {
  graph: Graph;
  opsets: Opsets;
  /** By `functionKey`. */
  functions: Map<string, LocalFunction>;
}

export const functionKey = ({ domain, op, overload }: Pick<GraphNode, "domain" | "op" | "overload">): string =>
  `${domain} ${op} ${overload}`;

const FIRST_WITH_OPSETS = 3;

const emptyGraph = (): Graph => ({ nodes: [], initializers: [], inputs: [], outputs: [] });

const AttributeType = { float: 1, int: 2, string: 3 } as const;

class ModelReader {
  constructor(
    private readonly reader: Reader,
    private readonly around: Surroundings,
  ) {}

  model(): OnnxModel {
    const { reader } = this;
    const [opsets, functions]: [Opsets, OnnxModel["functions"]] = [new Map(), new Map()];
    let graph: Graph | undefined;
    let version = 0;
    reader.fields({
      1: () => (version = reader.int()),
      7: () => (graph = graph ? reader.damaged("it has two graphs") : this.graph()),
      8: () => this.opset(opsets),
      25: () => this.localFunction(functions),
    });
    // Opsets are the last thing in a file, so one that is cut just before them would otherwise pass for opset 1.
    if (graph && version >= FIRST_WITH_OPSETS && !graph.nodes.every(({ domain }) => domain !== "" || opsets.has(""))) {
      reader.damaged("it names no opset");
    }
    return {
      graph: graph ?? reader.damaged("it has no graph (a SavedModel or Core ML file starts in the same way)"),
      opsets,
      functions,
    };
  }

  private graph(): Graph {
    const { reader, around } = this;
    const graph = emptyGraph();
    reader.message({
      1: () => graph.nodes.push(this.node()),
      5: () => graph.initializers.push(readTensor(reader, around)),
      11: () => graph.inputs.push(this.valueInfo()),
      12: () => graph.outputs.push(this.valueInfo()),
      15: () => graph.initializers.push(readSparseTensor(reader, around)),
    });
    return graph;
  }

  private node(): GraphNode {
    const { reader } = this;
    const node: GraphNode = {
      name: "",
      op: "",
      domain: "",
      overload: "",
      inputs: [],
      outputs: [],
      attributes: new Map(),
      subgraphs: [],
    };
    reader.message({
      1: () => node.inputs.push(reader.string()),
      2: () => node.outputs.push(reader.string()),
      3: () => (node.name = reader.string()),
      4: () => (node.op = reader.string()),
      5: () => this.attribute(node.attributes),
      7: () => (node.domain = this.domain()),
      8: () => (node.overload = reader.string()),
    });
    for (const { graph } of node.attributes.values()) if (graph) node.subgraphs.push(graph);
    node.name ||= node.outputs.find(Boolean) ?? node.op;
    return node;
  }

  private attribute(into: Map<string, Attribute>): void {
    const { reader, around } = this;
    const found: Attribute = { name: "", ints: [], floats: [], strings: [] };
    let type = 0;
    reader.message({
      1: () => (found.name = reader.string()),
      2: () => (found.float = reader.float()),
      3: () => (found.int = reader.int()),
      4: () => (found.string = reader.string()),
      5: () => (found.tensor = readTensor(reader, around)),
      6: () => (found.graph = this.graph()),
      7: () => {
        reader.floats(found.floats);
        found.floatsAt = {
          start: found.floatsAt?.start ?? reader.offset - 4 * found.floats.length,
          end: reader.offset,
        };
      },
      8: () => reader.ints(found.ints),
      9: () => found.strings.push(reader.string()),
      20: () => (type = reader.int()),
      21: () => (found.reference = reader.string()),
      22: () => (found.tensor = readSparseTensor(reader, around)),
    });
    if (into.has(found.name)) reader.damaged("a node has two attributes of one name");
    // A proto3 writer leaves out a single value that is 0 or empty.
    if (type === AttributeType.float) found.float ??= 0;
    if (type === AttributeType.int) found.int ??= 0;
    if (type === AttributeType.string) found.string ??= "";
    into.set(found.name, found);
  }

  private valueInfo(): ValueInfo {
    const { reader } = this;
    const info: ValueInfo = { name: "" };
    const dimension = (): void => {
      let length: number | string | undefined;
      reader.message({ 1: () => (length = reader.int()), 2: () => (length = reader.string()) });
      info.dimensions!.push(length);
    };
    const shape = (): void => {
      info.dimensions = [];
      reader.message({ 1: dimension });
    };
    const tensorType = (): void => reader.message({ 1: () => (info.code = reader.int()), 2: shape });
    reader.message({ 1: () => (info.name = reader.string()), 2: () => reader.message({ 1: tensorType }) });
    return info;
  }

  private opset(into: Opsets): void {
    let [domain, version] = ["", 1];
    this.reader.message({ 1: () => (domain = this.domain()), 2: () => (version = this.reader.int()) });
    into.set(domain, version);
  }

  private localFunction(into: OnnxModel["functions"]): void {
    const { reader } = this;
    const key = { domain: "", op: "", overload: "" };
    const found: LocalFunction = { body: emptyGraph(), opsets: new Map(), defaults: new Map() };
    reader.message({
      1: () => (key.op = reader.string()),
      4: () => found.body.inputs.push({ name: reader.string() }),
      5: () => found.body.outputs.push({ name: reader.string() }),
      7: () => found.body.nodes.push(this.node()),
      9: () => this.opset(found.opsets),
      10: () => (key.domain = this.domain()),
      11: () => this.attribute(found.defaults),
      13: () => (key.overload = reader.string()),
    });
    if (into.has(functionKey(key))) reader.damaged("it has two functions of one name");
    into.set(functionKey(key), found);
  }

  /** The standard domain has two spellings. */
  private domain(): string {
    const domain = this.reader.string();
    return domain === "ai.onnx" ? "" : domain;
  }
}

export const readModel = (source: Source, around: Surroundings): OnnxModel =>
  new ModelReader(new Reader(source), around).model();
