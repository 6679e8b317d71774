/** Cuts a graph where the changed tensors first bear on it, and writes any part of it as a model of its own. */
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import type { Source } from "../../base/source.js";
import type { Graph, GraphNode } from "../../import/onnx/proto/model.js";
import type { StoredTensor } from "../../import/onnx/proto/tensor.js";
import { type Extent, Reader } from "../../import/onnx/proto/wire.js";
import { dataTypeOf } from "../../import/onnx/types.js";
import { delimited } from "../../runtime/onnx/engine.js";
import type { OnnxRelease } from "../../runtime/onnx/graph.js";
import { byteLengthOf } from "../../weights/encodings.js";
import type { Owned } from "./stored.js";

/** With the names that its subgraphs use, some of which are from outside them. */
const readsOf = ({ inputs, subgraphs }: GraphNode): string[] => [
  ...inputs.filter(Boolean),
  ...subgraphs.flatMap(({ nodes, outputs }) => [...nodes.flatMap(readsOf), ...outputs.map(({ name }) => name)]),
];

export function readersIn(nodes: readonly GraphNode[]): Map<string, GraphNode[]> {
  const readers = new Map<string, GraphNode[]>();
  for (const node of nodes) for (const name of readsOf(node)) readers.set(name, [...(readers.get(name) ?? []), node]);
  return readers;
}

export interface Subgraph {
  nodes: Set<GraphNode>;
  /** All the names that it reads. */
  names: Set<string>;
}

/** What it takes to compute `output` from `given`. */
export function subgraphFor({ nodes }: Graph, output: string, given: ReadonlySet<string> = new Set()): Subgraph {
  const makers = new Map(nodes.flatMap((node) => node.outputs.map((name) => [name, node] as const)));
  const part: Subgraph = { nodes: new Set(), names: new Set([output]) };
  for (const name of part.names) {
    const node = given.has(name) ? undefined : makers.get(name);
    if (!node) continue;
    part.nodes.add(node);
    for (const read of readsOf(node)) part.names.add(read);
  }
  return part;
}

/** The values that follow from these names or nodes. A file need not list its nodes in order. */
function following({ nodes }: Graph, names: readonly string[], seeds: ReadonlySet<unknown> = new Set()): Set<string> {
  const readers = readersIn(nodes);
  const reached = new Set([...names, ...nodes.flatMap((node) => (seeds.has(node) ? node.outputs : []))]);
  for (const name of reached)
    for (const { outputs } of readers.get(name) ?? []) for (const output of outputs) reached.add(output);
  return reached;
}

/** The values that depend on the row and on no changed tensor, and from which the rest follows. */
export function frontierOf(
  graph: Graph,
  inputs: readonly string[],
  owners: ReadonlySet<Owned["owner"]>,
  output: string,
): string[] {
  const changed = following(
    graph,
    graph.initializers.flatMap((tensor) => (owners.has(tensor) ? [tensor.name] : [])),
    owners,
  );
  const frozen = new Set([...following(graph, inputs)].filter((name) => !changed.has(name)));
  return [...subgraphFor(graph, output, frozen).names].filter((name) => frozen.has(name));
}

const integer = (field: number, value: number): Uint8Array =>
  new BinaryWriter().tag(field, WireType.Varint).int64(value).finish();
const text = (field: number, value: string): Uint8Array => delimited(field, Buffer.from(value));
const nested = (field: number, parts: readonly Uint8Array[]): Uint8Array => delimited(field, Buffer.concat(parts));
const codeOf = (type: string): number =>
  Array.from({ length: 32 }, (_, code) => dataTypeOf(code) as string).indexOf(type);

/** Before this, each initializer had to be an input too. */
const LEAST_IR = 4;

/** The field numbers are those of onnx.proto. */
export class PartWriter {
  private version = LEAST_IR;
  private readonly kept: { field: number; at: Extent }[] = [];
  private readonly nodes: Extent[] = [];
  private readonly initializers: { field: number; at: Extent }[] = [];

  constructor(private readonly release: OnnxRelease) {
    const reader = new Reader(release.main);
    const into = (list: { field: number; at: Extent }[], field: number) => () =>
      list.push({ field, at: reader.skip() });
    const graph = {
      1: () => this.nodes.push(reader.skip()),
      5: into(this.initializers, 5),
      15: into(this.initializers, 15),
    };
    reader.fields({
      1: () => (this.version = Math.max(LEAST_IR, reader.int())),
      7: () => reader.message(graph),
      8: into(this.kept, 8),
      25: into(this.kept, 25),
    });
  }

  /** `types` are those of the values that it is fed. `current` gives each file as it now is. */
  write(
    { nodes, names }: Subgraph,
    types: ReadonlyMap<string, string>,
    output: string,
    current: (file: Source) => Source,
  ): Uint8Array {
    const { graph } = this.release.model;
    const main = current(this.release.main);
    const copied = (field: number, { start, end }: Extent): Uint8Array =>
      delimited(field, main.read(start, end - start));
    const initializer = ({ name, shape, dataType, span }: StoredTensor, index: number): Uint8Array => {
      if (!span || span.source === this.release.main)
        return copied(this.initializers[index]!.field, this.initializers[index]!.at);
      const data = current(span.source).read(span.offset, byteLengthOf(span.encoding, span.count));
      return nested(5, [
        ...shape.map((length) => integer(1, length)),
        integer(2, codeOf(dataType)),
        text(8, name),
        delimited(9, data),
      ]);
    };
    const fields = [
      ...graph.nodes.flatMap((node, index) => (nodes.has(node) ? [copied(1, this.nodes[index]!)] : [])),
      text(2, "part"),
      ...graph.initializers.flatMap((tensor, index) => (names.has(tensor.name) ? [initializer(tensor, index)] : [])),
      ...[...types].map(([name, type]) =>
        nested(11, [text(1, name), nested(2, [nested(1, [integer(1, codeOf(type))])])]),
      ),
      nested(12, [text(1, output)]),
    ];
    return Buffer.concat([
      integer(1, this.version),
      nested(7, fields),
      ...this.kept.map(({ field, at }) => copied(field, at)),
    ]);
  }
}
