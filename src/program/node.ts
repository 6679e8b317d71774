import type { Phrase } from "../../checker/base/index.js";
import type { Operation } from "../../checker/format/index.js";
import type { Facts } from "./facts/facts.js";
import { infer } from "./facts/infer.js";
import { upstream } from "./order.js";
import type { Definitions } from "./standard.js";
import type { Router, TensorData } from "./value.js";

/** One application of a named definition. Its nodes are written out as a `composition`. */
export interface Frame {
  readonly name: string;
  readonly label: string;
  readonly parent?: Frame;
}

export interface NodeParts {
  /** A primitive step, or a call of a standard gate. */
  readonly operation: Operation;
  readonly premises: readonly Node[];
  readonly label: string;
  readonly frame?: Frame;
  /** For the evaluator: a parameter's or frozen leaf's values, and a routing's trees. */
  readonly data?: TensorData;
  readonly router?: Router;
  /** Why a parameter gets no certificate until the user says what it is. */
  readonly doubt?: Phrase;
}

export interface Node extends NodeParts {
  readonly serial: number;
  readonly facts: Facts;
}

let serial = 0;

export function makeNode(
  { operation, premises, label, frame, data, router, doubt }: NodeParts,
  definitions: Definitions,
): Node {
  const known = premises.map((premise) => premise.facts);
  const facts = infer(operation, known, label, definitions)[0]!;
  return { operation, premises, label, frame, data, router, doubt, facts, serial: serial++ };
}

/** A DAG of nodes. Whatever is upstream of none of its inputs, outputs and loss is no part of it. */
export interface Program {
  readonly inputs: readonly Node[];
  readonly outputs: readonly { readonly name: string; readonly node: Node }[];
  readonly regression?: { readonly label: Node; readonly loss: Node };
  /** The bodies of fixed points. */
  readonly definitions: Definitions;
}

export function rootsOf({ inputs, outputs, regression }: Program): Node[] {
  return [...inputs, ...outputs.map(({ node }) => node), ...(regression ? [regression.label, regression.loss] : [])];
}

export const nodesOf = (program: Program): Node[] => upstream(rootsOf(program));

/** Builds the program again with fresh facts. `change` sees each node beside its copy, and gives what stands for it. */
export function rewrite(program: Program, change: (node: Node, copy: Node) => Node): Program {
  const replacements = new Map<Node, Node>();
  const replaced = (node: Node): Node => replacements.get(node)!;
  for (const node of nodesOf(program)) {
    replacements.set(
      node,
      change(node, makeNode({ ...node, premises: node.premises.map(replaced) }, program.definitions)),
    );
  }
  const { regression } = program;
  return {
    inputs: program.inputs.map(replaced),
    outputs: program.outputs.map(({ name, node }) => ({ name, node: replaced(node) })),
    regression: regression && { label: replaced(regression.label), loss: replaced(regression.loss) },
    definitions: program.definitions,
  };
}
