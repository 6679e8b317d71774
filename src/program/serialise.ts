/** Writes a program's nodes as the steps of a certificate. Frames become definitions, and equal ones are written once. */
import type { Conclusion, Definition, Operation, Step } from "../../checker/format/index.js";
import { structureName } from "./facts/facts.js";
import { showRange } from "./facts/range.js";
import { type Frame, type Node, nodesOf, type Program, rootsOf } from "./node.js";
import { referenceTo } from "./scope.js";
import { type Definitions, definitionOf, ruleOf } from "./standard.js";

export interface Serialised {
  definitions: Definition[];
  derivation: Step[];
  outputs: { name: string; step: string }[];
  regression?: { label: string; loss: string };
}

function conclusionOf({ facts }: Node): Conclusion {
  const { shape, range, finite, structure, degree } = facts;
  return {
    shape,
    range: showRange(range),
    finite,
    structure: structureName(structure),
    degree: degree?.toString() ?? null,
  };
}

const isLiteral = ({ operation }: Node): boolean => operation.op === "constant" || operation.op === "iota";
const isLeaf = (node: Node): boolean => ruleOf(node.operation.op) === "leaf";

/** The derivation, or the body of one definition. Leaves are written where they are first needed. */
export class StepList {
  readonly steps: Step[] = [];
  /** Nodes read from outside, which become the formal premises. */
  readonly captured: Node[] = [];
  /** Nodes computed here, or in a definition that is called here. */
  readonly computed: Node[] = [];
  private readonly references = new Map<Node | string, string>();

  constructor(private readonly isTop: boolean) {}

  reference(node: Node): string {
    const key = isLiteral(node) ? JSON.stringify(node.operation) : node;
    let reference = this.references.get(key);
    if (reference === undefined) {
      reference =
        this.isTop || isLiteral(node) ? this.write(node.operation, [], "", [node]) : `p${this.captured.push(node)}`;
      this.references.set(key, reference);
    }
    return reference;
  }

  compute(operation: Operation, premises: readonly Node[], label: string, results: readonly Node[]): void {
    const id = this.write(operation, premises, label, results);
    for (const [index, node] of results.entries()) {
      this.references.set(node, referenceTo(id, index));
      this.computed.push(node);
    }
  }

  add(node: Node): void {
    this.compute(node.operation.op === "call" ? node.operation : node.facts.operation, node.premises, node.label, [
      node,
    ]);
  }

  body(results: readonly Node[]): Omit<Definition, "name"> {
    const references = results.map((node) => this.reference(node));
    return { premises: this.captured.map((node) => this.reference(node)), steps: this.steps, results: references };
  }

  private write({ op, ...fields }: Operation, from: readonly Node[], label: string, results: readonly Node[]): string {
    const premises = from.map((premise) => this.reference(premise));
    const id = `s${this.steps.length + 1}`;
    const stated =
      this.isTop && ruleOf(op) !== "leaf" ? { ...(label && { label }), conclusions: results.map(conclusionOf) } : {};
    this.steps.push({ id, rule: ruleOf(op), op, premises, ...fields, ...stated } as Step);
    return id;
  }
}

/** Gives equal bodies one name, and unequal bodies different ones. */
class Library {
  readonly definitions: Map<string, Definition>;
  private readonly names = new Map<string, string>();
  private readonly variants = new Map<string, number>();

  constructor(given: Definitions) {
    this.definitions = new Map(given);
  }

  nameOf(wanted: string, body: Omit<Definition, "name">): string {
    const stem = wanted.replace(/^std:/, "own:");
    const key = JSON.stringify([stem, body]);
    let name = this.names.get(key);
    while (name === undefined) {
      const variant = (this.variants.get(stem) ?? 0) + 1;
      const candidate = variant === 1 ? stem : `${stem}#${variant}`;
      this.variants.set(stem, variant);
      if (this.definitions.has(candidate)) continue;
      name = candidate;
      this.names.set(key, name);
      this.definitions.set(name, { name, ...body });
    }
    return name;
  }
}

/** The definitions that the steps use, each after those that it uses. */
function usedDefinitions(steps: readonly Step[], all: Definitions, used = new Set<Definition>()): Set<Definition> {
  for (const step of steps) {
    if (!("definition" in step)) continue;
    const definition = definitionOf(step.definition, all);
    if (!used.has(definition)) usedDefinitions(definition.steps, all, used).add(definition);
  }
  return used;
}

const framesOf = (frame?: Frame): Frame[] => (frame ? [...framesOf(frame.parent), frame] : []);

export function serialise(program: Program): Serialised {
  const nodes = nodesOf(program).filter((node) => !isLeaf(node));
  const lastUse = new Map(nodes.flatMap((node, index) => node.premises.map((premise) => [premise, index] as const)));
  for (const root of rootsOf(program)) lastUse.set(root, Infinity);
  const library = new Library(program.definitions);
  const top = new StepList(true);
  const open: { frame: Frame; scope: StepList }[] = [];
  const current = (): StepList => open.at(-1)?.scope ?? top;

  const moveTo = (frames: readonly Frame[], position: number): void => {
    while (open.length > 0 && open.at(-1)!.frame !== frames[open.length - 1]) {
      const { frame, scope } = open.pop()!;
      const results = scope.computed.filter((node) => lastUse.get(node)! >= position);
      const definition = library.nameOf(frame.name, scope.body(results));
      current().compute({ op: "call", definition }, scope.captured, frame.label, results);
    }
    for (const frame of frames.slice(open.length)) open.push({ frame, scope: new StepList(false) });
  };

  for (const input of program.inputs) top.reference(input);
  for (const [position, node] of nodes.entries()) {
    moveTo(framesOf(node.frame), position);
    current().add(node);
  }
  moveTo([], nodes.length);
  const outputs = program.outputs.map(({ name, node }) => ({ name, step: top.reference(node) }));
  const { regression } = program;
  const loss = regression && { label: top.reference(regression.label), loss: top.reference(regression.loss) };
  return {
    definitions: [...usedDefinitions(top.steps, library.definitions)],
    derivation: top.steps,
    outputs,
    regression: loss,
  };
}
