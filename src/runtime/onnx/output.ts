/** Which output of a graph is judged, and what the graph says of it. */
import { refuse } from "../../base/errors.js";
import { listed, quoted, suggestion } from "../../base/wording.js";
import type { Graph, GraphNode } from "../../import/onnx/proto/model.js";
import { dataTypeOf, isFloat } from "../../import/onnx/types.js";
import { option } from "../../options/table.js";
import type { Runner } from "../types.js";

export interface JudgedOutput extends Pick<Runner, "output" | "task" | "classes" | "threshold"> {
  /** The tensor to fetch. For a ZipMap, which runtimes fail on, that is its input. */
  fetched: string;
}

/** These hand their first input on, at most moved about. */
const PASSES_ON = /^(Identity|Cast|Reshape|Squeeze|Unsqueeze|Flatten|Dropout|ZipMap|Normalizer|(Deq|Q)uantizeLinear)$/;

/** The nodes that give a value, back to the one that computes it. */
function chainTo(name: string, { nodes }: Graph): GraphNode[] {
  const chain: GraphNode[] = [];
  let wanted = name;
  for (const node of nodes.toReversed()) {
    if (!node.outputs.includes(wanted)) continue;
    chain.push(node);
    if (!PASSES_ON.test(node.op)) break;
    wanted = node.inputs[0]!;
  }
  return chain;
}

function labelsOf({ attributes }: GraphNode): string[] | undefined {
  const lists = [...attributes].flatMap(([name, { ints, strings }]) =>
    name.startsWith("classlabels_") ? [[...strings, ...ints.map(String)]] : [],
  );
  return lists.find(({ length }) => length > 0);
}

const isClassifier = ({ op }: GraphNode): boolean => op === "ZipMap" || op.endsWith("Classifier");

/** skl2onnx turns the best score's place into a label by looking it up. */
function labelsLookedUp({ nodes, initializers }: Graph, textOf: (code: number) => string): string[] | undefined {
  const picked = new Set(nodes.flatMap(({ op, outputs }) => (op === "ArgMax" ? outputs : [])));
  const lookup = nodes.find(({ op, inputs }) => op === "ArrayFeatureExtractor" && picked.has(inputs[1]!));
  const table = lookup && initializers.find(({ name }) => name === lookup.inputs[0]);
  return table && Array.from(table.data.values(), table.dataType === "string" ? textOf : String);
}

export function judgedOutput(graph: Graph, wanted: string | undefined, textOf: (code: number) => string): JudgedOutput {
  const names = graph.outputs.map(({ name }) => name);
  if (wanted !== undefined && !names.includes(wanted)) {
    const message = `The model has no output ${quoted(wanted)}. It has ${listed(names.map(quoted))}.${suggestion(wanted, names)}`;
    refuse("usage", message, option("output"));
  }
  // A ZipMap has no tensor type, and nor has an output whose type is left to the runtime.
  const scored = graph.outputs.filter(({ name, code }) =>
    code === undefined
      ? !chainTo(name, graph).some(({ op }) => op.startsWith("Arg"))
      : isFloat(dataTypeOf(code) ?? "bool"),
  );
  const usable = scored.filter(({ name }) => wanted === undefined || name === wanted);
  const chosen = usable.find(({ name }) => chainTo(name, graph).some(isClassifier)) ?? usable[0];
  if (!chosen) {
    const which = wanted === undefined ? "No output of the model holds" : `Output ${quoted(wanted)} holds no`;
    const wayOut =
      scored.length > 0 ? `These do: ${listed(scored.map(({ name }) => quoted(name)))}.` : "Export it with its scores.";
    refuse(
      "unsupported",
      `${which} floating-point scores, which measuring needs to tell a near tie. ${wayOut}`,
      wanted,
    );
  }
  const chain = chainTo(chosen.name, graph);
  const source = chain.at(-1);
  const classes = chain.map(labelsOf).find(Boolean) ?? labelsLookedUp(graph, textOf);
  return {
    output: chosen.name,
    fetched: chain.find(({ op }) => op === "ZipMap")?.inputs[0] ?? chosen.name,
    task: source?.op.endsWith("Regressor") ? "regression" : undefined,
    classes,
    threshold: /^(Sigmoid|HardSigmoid)$/.test(source?.op ?? "")
      ? { value: 0.5, isCertain: true }
      : { value: 0, isCertain: false },
  };
}
