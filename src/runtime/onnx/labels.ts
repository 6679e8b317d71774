/** Follows a label output back to the node that decides it, to learn how it spells each class. */
import type { GraphNode } from "../../import/onnx/proto/model.js";
import { listNamed, PASSES_ON, type Wiring } from "./wiring.js";

export interface Decision {
  node: GraphNode;
  /** The label of each class, in the order of the scores. Absent where it is the class's place, or can't be told. */
  labels?: string[];
}

const COMPARES = /^((Greater|Less)(OrEqual)?|Binarizer)$/;
const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number>> = {
  Add: (a, b) => a + b,
  Sub: (a, b) => a - b,
  Mul: (a, b) => a * b,
};
/** No exporter takes more steps from a decision to its label. */
const MOST_STEPS = 64;

export const isClassifier = ({ op }: GraphNode): boolean => op.endsWith("Classifier");

function decides(node: GraphNode, name: string): boolean {
  if (isClassifier(node)) return name === node.outputs[0];
  if (node.op === "TopK") return name === node.outputs[1];
  return /^(Arg(Max|Min)|Sign)$/.test(node.op) || COMPARES.test(node.op);
}

/** What a node makes of its one varying input's labels. Undefined if that can't be told. */
function renamed(node: GraphNode, at: number, labels: string[] | undefined, wiring: Wiring): string[] | undefined {
  const { op, inputs } = node;
  const lookUp = (table: string[] | undefined): string[] | undefined =>
    table && labels ? labels.map((label) => table[Number(label)] ?? label) : table;
  if (/^(Gather|ArrayFeatureExtractor)$/.test(op) && at === 1) return lookUp(wiring.stored(inputs[0]));
  if (op === "Where" && at === 0) {
    const [ifTrue, ifFalse] = inputs.slice(1).map((name) => wiring.stored(name));
    return ifTrue?.length === 1 && ifFalse?.length === 1 ? lookUp([ifFalse[0]!, ifTrue[0]!]) : undefined;
  }
  if (op === "LabelEncoder" || op === "CategoryMapper") {
    const values = listNamed(node, "values_") ?? listNamed(node, "cats_strings") ?? listNamed(node, "classes_");
    const keys = listNamed(node, "keys_") ?? listNamed(node, "cats_int64s") ?? values?.map((_, key) => String(key));
    const table = new Map(keys?.map((key, place) => [key, values?.[place]]));
    const found = (labels ?? keys?.map((_, place) => String(place)))?.map((label) => table.get(label));
    return found?.every((label) => label !== undefined) ? found : undefined;
  }
  if (op === "Not") return lookUp(["1", "0"]);
  const operand = Object.hasOwn(ARITHMETIC, op) ? wiring.stored(inputs[1 - at]) : undefined;
  if (operand?.length !== 1) return undefined;
  const apply = (label: number, other: number): number =>
    at === 0 ? ARITHMETIC[op]!(label, other) : ARITHMETIC[op]!(other, label);
  return labels?.map((label) => String(apply(Number(label), Number(operand[0]))));
}

function labelsAt(node: GraphNode, count: number | undefined): string[] | undefined {
  if (isClassifier(node)) return listNamed(node, "classlabels_");
  if (node.op === "Sign") return ["-1", "1"];
  const classes = COMPARES.test(node.op) ? 2 : count;
  return classes === undefined ? undefined : Array.from({ length: classes }, (_, place) => String(place));
}

/** Of two classes that a comparison tells apart, the lower number comes first, or else the name for low scores. */
function inRisingOrder(labels: string[], { op, inputs }: GraphNode, wiring: Wiring): string[] {
  if (labels.every((label) => /^-?\d+$/.test(label))) return labels.toSorted((a, b) => Number(a) - Number(b));
  return op.startsWith("Less") === wiring.varies(inputs[0]!) ? labels.toReversed() : labels;
}

/** `count` is the number of classes, if the graph states it. Undefined unless the value follows from one decision. */
export function decisionOf(output: string, count: number | undefined, wiring: Wiring): Decision | undefined {
  const steps: { node: GraphNode; at: number }[] = [];
  let name = output;
  let node = wiring.producerOf(name);
  while (node && !decides(node, name)) {
    const varying = node.inputs.filter((input) => wiring.varies(input));
    if (varying.length !== 1 || steps.length === MOST_STEPS) return undefined;
    if (!PASSES_ON.test(node.op)) steps.unshift({ node, at: node.inputs.indexOf(varying[0]!) });
    name = varying[0]!;
    node = wiring.producerOf(name);
  }
  if (!node) return undefined;
  let labels = labelsAt(node, count);
  for (const step of steps) {
    labels = renamed(step.node, step.at, labels, wiring);
    if (!labels) return undefined;
  }
  return { node, labels: labels && COMPARES.test(node.op) ? inRisingOrder(labels, node, wiring) : labels };
}
