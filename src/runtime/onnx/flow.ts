/** Follows a batch through the main graph: which values hold its rows, and which tell how many there are. */
import type { Graph, GraphNode } from "../../import/onnx/proto/model.js";
import { type Known, mayBeFirst } from "./known.js";

export interface Flow {
  hasRows(name: string): boolean;
  tellsSize(name: string): boolean;
}

export const READS_SHAPE = /^(Shape|Size)$/;
const SHAPE_OPERANDS = new Map(Object.entries({ ConstantOfShape: 0, Expand: 1, Tile: 1, Reshape: 1, Resize: 3 }));

/** The inputs whose values reach the result, and don't only give its shape. */
export const operandsOf = ({ op, inputs }: GraphNode): string[] =>
  inputs.filter((_, index) => index !== SHAPE_OPERANDS.get(op));

export function flowIn(graph: Graph, known: Known): Flow {
  const [rows, sizes] = [new Set(graph.inputs.map(({ name }) => name)), new Set<string>()];
  for (const { name } of graph.initializers) rows.delete(name);
  /** For each whole shape, the value that has it. */
  const owners = new Map<string, string>();

  function picksOtherLengths({ op, inputs }: GraphNode): boolean {
    const owner = owners.get(inputs[0]!);
    const places = op === "Gather" || (op === "Slice" && !inputs[4]) ? known.lists.get(inputs[1]!) : undefined;
    return owner !== undefined && places?.some((place) => mayBeFirst(place, owner, known)) === false;
  }

  for (const node of graph.nodes) {
    const { op, inputs, outputs, attributes, subgraphs } = node;
    const mark = (names: Set<string>): void => {
      for (const name of outputs) if (name !== "") names.add(name);
    };
    const hasRows = subgraphs.length > 0 || inputs.some((name) => rows.has(name));
    if (READS_SHAPE.test(op)) {
      const start = attributes.get("start")?.int ?? 0;
      if (hasRows && mayBeFirst(start, inputs[0]!, known)) mark(sizes);
      if (op === "Shape" && start === 0 && !attributes.has("end")) owners.set(outputs[0]!, inputs[0]!);
    } else if (hasRows || sizes.has(inputs[SHAPE_OPERANDS.get(op)!]!)) mark(rows);
    else if (inputs.some((name) => sizes.has(name)) && !picksOtherLengths(node)) mark(sizes);
  }
  return { hasRows: (name) => rows.has(name), tellsSize: (name) => sizes.has(name) };
}
