/** The order in which a graph's nodes run. Files need not be sorted, and nodes that reach no output are left out. */
import { refuse } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { Graph, GraphNode } from "./proto/model.js";
import { joined, type Usage, usageOfInput } from "./roles/usage.js";

export interface Schedule {
  readonly nodes: readonly GraphNode[];
  /** For every name that is read. */
  readonly usages: ReadonlyMap<string, Usage>;
  /** Names that it reads from the graphs around it. */
  readonly captured: readonly string[];
}

const NONE: readonly string[] = [];

export const capturedBy = ({ subgraphs }: GraphNode): readonly string[] =>
  subgraphs.length === 0 ? NONE : subgraphs.flatMap((graph) => scheduleOf(graph).captured);

function damaged(what: string, at: string): never {
  return refuse("unreadable", `The graph is not valid: ${what}. Export the model again.`, at);
}

/** Each name that the graph defines, with its node if it has one. */
function definitionsOf({ nodes, inputs, initializers }: Graph): Map<string, GraphNode | undefined> {
  const defined = new Map<string, GraphNode | undefined>();
  const define = (name: string, node?: GraphNode): void => {
    if (defined.has(name)) damaged(`${quoted(name)} is defined twice`, name);
    defined.set(name, node);
  };
  for (const { name } of initializers) define(name);
  for (const { name } of inputs) defined.set(name, undefined);
  for (const node of nodes) for (const name of node.outputs) if (name !== "") define(name, node);
  return defined;
}

/** Depth first from the roots, without recursion, since a graph may be very deep. */
function sorted(roots: readonly GraphNode[], needs: ReadonlyMap<GraphNode, readonly GraphNode[]>): GraphNode[] {
  const [done, open] = [new Set<GraphNode>(), new Set<GraphNode>()];
  const stack = roots.toReversed();
  for (let node = stack.at(-1); node; node = stack.at(-1)) {
    if (done.has(node) || open.delete(node)) {
      done.add(stack.pop()!);
      continue;
    }
    open.add(node);
    for (const needed of needs.get(node)!) {
      if (open.has(needed)) damaged(`node ${quoted(needed.name)} depends on its own output`, needed.name);
      if (!done.has(needed)) stack.push(needed);
    }
  }
  return [...done];
}

function usagesOf(graph: Graph, nodes: readonly GraphNode[]): Map<string, Usage> {
  const usages = new Map<string, Usage>(graph.outputs.map(({ name }) => [name, "value"]));
  for (const node of nodes.toReversed()) {
    const ofOutputs = node.outputs.reduce<Usage>((all, name) => joined(usages.get(name), all), "steering");
    for (const [index, name] of node.inputs.entries()) {
      if (name !== "") usages.set(name, joined(usages.get(name), usageOfInput(node, index, ofOutputs)));
    }
    for (const name of capturedBy(node)) usages.set(name, "value");
  }
  return usages;
}

function makeSchedule(graph: Graph): Schedule {
  const defined = definitionsOf(graph);
  const producersOf = (names: readonly string[]): GraphNode[] =>
    names.map((name) => defined.get(name)).filter((node) => node !== undefined);
  const needs = new Map<GraphNode, GraphNode[]>();
  const live = new Set(producersOf(graph.outputs.map(({ name }) => name)));
  for (const node of live) {
    needs.set(node, producersOf(node.inputs.concat(capturedBy(node))).reverse());
    for (const needed of needs.get(node)!) live.add(needed);
  }
  const nodes = sorted(
    graph.nodes.filter((node) => live.has(node)),
    needs,
  );
  const usages = usagesOf(graph, nodes);
  return { nodes, usages, captured: [...usages.keys()].filter((name) => !defined.has(name)) };
}

const schedules = new WeakMap<Graph, Schedule>();

export function scheduleOf(graph: Graph): Schedule {
  if (!schedules.has(graph)) schedules.set(graph, makeSchedule(graph));
  return schedules.get(graph)!;
}
