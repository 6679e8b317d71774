/** What running a model needs to know of its graph. It holds for any operators, whether or not they can be imported. */
import { refuse } from "../../base/errors.js";
import type { Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import { type Graph, type GraphNode, type OnnxModel, readModel } from "../../import/onnx/proto/model.js";
import { Vocabulary } from "../../import/onnx/vocabulary.js";
import type { Entry } from "../../model/importer.js";

export interface OnnxRelease {
  model: OnnxModel;
  vocabulary: Vocabulary;
  main: Source;
  external: Map<string, Source>;
  /** The main file, and each data file once. */
  files: Source[];
}

export function readRelease({ file, folder }: Entry): OnnxRelease {
  const [main, external, vocabulary] = [file!, new Map<string, Source>(), new Vocabulary()];
  const open = (location: string): Source => {
    if (!folder) refuse("usage", `The model keeps its weights in ${quoted(location)}, so it needs a path.`, main.name);
    if (!external.has(location)) external.set(location, folder.open(location));
    return external.get(location)!;
  };
  const model = readModel(main, { vocabulary, external: open });
  const byName = new Map([main, ...external.values()].map((each) => [each.name, each]));
  return { model, vocabulary, main, external, files: [...byName.values()] };
}

const nodesIn = (graph: Graph): GraphNode[] =>
  graph.nodes.flatMap((node) => [node, ...node.subgraphs.flatMap(nodesIn)]);
export const allNodes = ({ graph, functions }: OnnxModel): GraphNode[] =>
  [graph, ...[...functions.values()].map(({ body }) => body)].flatMap(nodesIn);

const RANDOM = /^(Random(Normal|Uniform)(Like)?|Bernoulli|Multinomial|Sampling|Bi(as|tmask|tmaskBias)Dropout)$/;

function isStoredFalse(name: string, model: OnnxModel, nodes: readonly GraphNode[]): boolean {
  const constant = nodes.find(({ op, outputs }) => op === "Constant" && outputs[0] === name);
  const tensor =
    model.graph.initializers.find((each) => each.name === name) ?? constant?.attributes.get("value")?.tensor;
  return tensor?.head(1)[0] === 0;
}

export function demandRepeatable(model: OnnxModel): void {
  const nodes = allNodes(model);
  const drops = ({ op, inputs: [, , training] }: GraphNode): boolean =>
    op === "Dropout" && Boolean(training) && !isStoredFalse(training!, model, nodes);
  const random = nodes.find((node) => RANDOM.test(node.op) || drops(node));
  if (!random) return;
  const message = `Node ${quoted(random.name)} (${random.op}) is random, so the model has no one answer for a row. Export it for inference.`;
  refuse("unsupported", message, random.name);
}
