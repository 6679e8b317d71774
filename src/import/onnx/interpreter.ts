/** Walks a graph, its subgraphs and the model's functions. It goes on past a node that fails, so that all are listed. */

import type { Objection } from "../../../checker/base/index.js";
import { phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { grouped, quoted } from "../../base/wording.js";
import { option } from "../../options/table.js";
import { NodeRefusal } from "./attributes.js";
import { Call } from "./call.js";
import type { GraphRunner, ImportContext } from "./context.js";
import { mayBeRegistered } from "./functions.js";
import { lower } from "./lower.js";
import { loweringOf } from "./operators/index.js";
import {
  type Attribute,
  functionKey,
  type Graph,
  type GraphNode,
  type LocalFunction,
  type OnnxModel,
} from "./proto/model.js";
import { capturedBy, scheduleOf } from "./schedule.js";
import { type GraphScope, type Site, type Term, termOfLeaf } from "./term.js";

/** With every loop unrolled and every function expanded. */
const MOST_NODES = 200_000;
const MOST_CALL_DEPTH = 32;
const MOST_PROBLEMS = 1000;

/** Undefined for a name whose node failed. */
function lookUp(name: string, scope: GraphScope | undefined): Term | undefined {
  if (!scope)
    refuse("unreadable", `The graph is not valid: nothing defines ${quoted(name)}. Export the model again.`, name);
  return scope.terms.has(name) ? scope.terms.get(name) : lookUp(name, scope.parent);
}

/** In a function, an attribute may stand for one of the call's. */
function attributesOf({ attributes }: GraphNode, { given }: GraphScope): ReadonlyMap<string, Attribute> {
  if (!given) return attributes;
  const resolved = [...attributes].map(
    ([name, own]) => [name, own.reference ? given.get(own.reference) : own] as const,
  );
  return new Map(resolved.filter((entry): entry is [string, Attribute] => entry[1] !== undefined));
}

export class Interpreter implements GraphRunner {
  private spent = 0;
  private readonly sizes = new Map<Graph, number>();

  constructor(
    private readonly context: ImportContext,
    private readonly model: OnnxModel,
  ) {}

  run(graph: Graph, inputs: readonly (Term | undefined)[], outer: Omit<GraphScope, "terms">): Term[] {
    this.demandRoom(graph, 1);
    const { nodes, usages } = scheduleOf(graph);
    this.spent += nodes.length + 1;
    const scope: GraphScope = { ...outer, terms: new Map() };
    const absent = new Set(graph.inputs.filter((_, index) => !inputs[index]).map(({ name }) => name)).add("");
    for (const tensor of graph.initializers) {
      if (usages.has(tensor.name))
        scope.terms.set(tensor.name, termOfLeaf(this.context.catalogue.ofInitializer(tensor)));
      absent.delete(tensor.name);
    }
    for (const [index, { name }] of graph.inputs.entries()) if (inputs[index]) scope.terms.set(name, inputs[index]);
    const problems: Objection[] = [];
    for (const node of nodes) {
      const terms = node.inputs.map((name) => (absent.has(name) ? undefined : lookUp(name, scope)));
      const isReady =
        node.inputs.every((name, index) => terms[index] || absent.has(name)) &&
        capturedBy(node).every((name) => lookUp(name, scope));
      const site = this.siteOf(node, terms, scope, usages);
      const outputs = this.attempt(site, isReady, problems);
      for (const [index, name] of node.outputs.entries()) scope.terms.set(name, outputs[index]);
    }
    if (problems.length > 0) throw new NodeRefusal(problems.slice(0, MOST_PROBLEMS));
    return graph.outputs.map(({ name }) => lookUp(name, scope)!);
  }

  demandRoom(graph: Graph, times: number): void {
    if (this.spent + times * this.sizeOf(graph, 0) <= MOST_NODES) return;
    const message = phrase`With its loops unrolled and its functions expanded, the model has over ${grouped(MOST_NODES)} nodes. Pin smaller dimensions with ${option("dims")}.`;
    refuse("limit", message);
  }

  private sizeOf(graph: Graph, depth: number): number {
    if (depth > MOST_CALL_DEPTH) {
      refuse(
        "unreadable",
        `The model's functions and subgraphs call themselves, or nest over ${MOST_CALL_DEPTH} deep.`,
      );
    }
    if (!this.sizes.has(graph)) {
      const inner = scheduleOf(graph).nodes.flatMap((node) => this.graphsOf(node));
      const own = scheduleOf(graph).nodes.length + 1;
      this.sizes.set(
        graph,
        inner.reduce((size, each) => size + this.sizeOf(each, depth + 1), own),
      );
    }
    return this.sizes.get(graph)!;
  }

  private functionOf(node: GraphNode): LocalFunction | undefined {
    return this.model.functions.size > 0 ? this.model.functions.get(functionKey(node)) : undefined;
  }

  private graphsOf(node: GraphNode): Graph[] {
    const called = this.functionOf(node);
    return called ? [called.body, ...node.subgraphs] : node.subgraphs;
  }

  private siteOf(
    node: GraphNode,
    inputs: Site["inputs"],
    scope: GraphScope,
    usages: ReturnType<typeof scheduleOf>["usages"],
  ): Site {
    const [name, version] = [scope.prefix + node.name, scope.opsets.get(node.domain) ?? 1];
    const attributes = attributesOf(node, scope);
    const modelVersion = this.model.opsets.get(node.domain) ?? version;
    const ofOutputs = node.outputs.map((output) => usages.get(output));
    return { node, name, attributes, version, modelVersion, inputs, usages: ofOutputs, scope };
  }

  private attempt(site: Site, isReady: boolean, problems: Objection[]): readonly (Term | undefined)[] {
    const called = this.functionOf(site.node);
    if (!isReady || !(called || loweringOf(site.node, site.version))) {
      if (problems.length < MOST_PROBLEMS) this.listUnknown(site.node, site.scope.opsets, problems);
      return [];
    }
    try {
      this.demandUnambiguous(site, called !== undefined);
      const outputs = called ? this.call(called, site) : lower(this.context, site);
      const lacking = site.usages.findIndex((usage, index) => usage && !outputs[index]);
      return lacking < 0 ? outputs : new Call(this.context, site).unsupported(`its output ${lacking + 1} is not read`);
    } catch (error) {
      if (!(error instanceof NodeRefusal)) throw error;
      problems.push(...error.problems);
      return [];
    }
  }

  /** Refuses a node that runtimes read in different ways, or that reads a value with no one shape. */
  private demandUnambiguous(site: Site, isCall: boolean): void {
    const { node, inputs, version, modelVersion } = site;
    const call = (): Call => new Call(this.context, site);
    if (isCall && mayBeRegistered(node))
      call().unsupported(
        "the file defines a function of this name, and a runtime may run its own operator instead. Move the function to a domain of your own",
      );
    if (!isCall && version !== modelVersion && loweringOf(node, version) !== loweringOf(node, modelVersion))
      call().refuseOtherOpset();
    if (inputs.some((input) => input?.differsByBranch))
      call().unsupported("it reads a result of an If whose shape depends on the data");
  }

  private listUnknown(root: GraphNode, opsets: GraphScope["opsets"], problems: Objection[]): void {
    const nodes = new Set([root]);
    for (const node of nodes) {
      for (const graph of this.graphsOf(node)) for (const inner of scheduleOf(graph).nodes) nodes.add(inner);
      const { name, op, domain } = node;
      const version = opsets.get(domain) ?? 1;
      if (this.functionOf(node) || loweringOf(node, version)) continue;
      const message = `Node ${quoted(name)} is not supported: operator ${quoted(op)} of ${domain || "ai.onnx"} (opset ${version}) can't be read. Export the model without it; docs/reference/operators.md lists those that can.`;
      problems.push({ code: "unsupported", message, at: name });
    }
  }

  private call({ body, opsets, defaults }: LocalFunction, { node, name, inputs, attributes, scope }: Site): Term[] {
    const inner = {
      opsets: new Map([...scope.opsets, ...opsets]),
      prefix: `${name}/`,
      given: new Map([...defaults, ...attributes]),
    };
    return this.context.draft.builder.compose(node.op || "function", name, () => this.run(body, inputs, inner));
  }
}
