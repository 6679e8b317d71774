import type { ErrorCode } from "../../../checker/base/index.js";
import { asOption, type Phrase, phrase, spell } from "../../../checker/base/index.js";
import { Refusal } from "../../base/errors.js";
import { listed, quoted } from "../../base/wording.js";
import type { Attribute, Graph, GraphNode } from "./proto/model.js";
import type { StoredTensor } from "./proto/tensor.js";
import { type DataType, dataTypeOf } from "./types.js";

/** A refusal that already names its node. */
export class NodeRefusal extends Refusal {}

/** Hints to a runtime, which change no value. */
const isHint = (name: string): boolean => name === "consumed_inputs" || name.startsWith("_");

/** Typed access to a node's attributes. Each is required unless a default is given. */
export class Attributes {
  private readonly read = new Set<string>();

  constructor(
    readonly node: GraphNode,
    /** The node's name, after those of the calls that it stands in. */
    readonly name: string,
    private readonly attributes: ReadonlyMap<string, Attribute>,
  ) {}

  get op(): string {
    return this.node.op;
  }
  get domain(): string {
    return this.node.domain;
  }

  unsupported(why: Phrase): never {
    return this.refuse("unsupported", phrase`is not supported: ${why}`);
  }

  invalid(why: Phrase): never {
    return this.refuse("unreadable", phrase`is not valid: ${why}`);
  }

  refuse(code: ErrorCode, verdict: Phrase): never {
    const stop = spell(verdict, asOption).endsWith(".") ? "" : ".";
    const message = phrase`Node ${quoted(this.name)} (${this.op}) ${verdict}${stop}`;
    throw new NodeRefusal([{ code, message, at: this.name }]);
  }

  hasAttribute(name: string): boolean {
    return this.attributes.has(name);
  }

  /** For attributes that can't change the result. */
  ignore(...names: string[]): void {
    for (const name of names) this.read.add(name);
  }

  int(name: string, otherwise?: number): number {
    return this.get(name, "an integer", (found) => found.int, otherwise);
  }
  /** Looking holds nothing fixed, so the lowering must count the value in some other way. */
  peekFloat(name: string, otherwise?: number): number {
    return this.get(name, "a number", (found) => found.float ?? found.int, otherwise);
  }
  string(name: string, otherwise?: string): string {
    return this.get(name, "a string", (found) => found.string, otherwise);
  }
  flag(name: string, otherwise = false): boolean {
    return this.int(name, Number(otherwise)) !== 0;
  }
  ints(name: string, otherwise?: readonly number[]): readonly number[] {
    return this.get(name, "a list of integers", (found) => listOf(found, found.ints, found.int), otherwise);
  }
  peekFloats(name: string, otherwise?: readonly number[]): readonly number[] {
    return this.get(name, "a list of numbers", (found) => listOf(found, found.floats, found.float), otherwise);
  }
  strings(name: string, otherwise?: readonly string[]): readonly string[] {
    return this.get(name, "a list of strings", (found) => listOf(found, found.strings, found.string), otherwise);
  }
  tensorAttribute(name: string): StoredTensor {
    return this.get(name, "a tensor", (found) => found.tensor);
  }
  graph(name: string): Graph {
    return this.get(name, "a graph", (found) => found.graph);
  }

  choice<const C extends string>(name: string, choices: readonly C[], otherwise?: NoInfer<C>): C {
    const chosen = this.string(name, otherwise);
    const known = choices.find((choice) => choice === chosen);
    return (
      known ?? this.unsupported(`its ${name} is ${quoted(chosen)}, and only ${listed(choices.map(quoted))} can be read`)
    );
  }

  dataType(name: string, otherwise?: DataType): DataType {
    if (otherwise && !this.hasAttribute(name)) return otherwise;
    return dataTypeOf(this.int(name)) ?? this.unsupported(`its ${name} is element type ${this.int(name)}`);
  }

  /** An attribute that the lowering didn't look at could change what the node means. */
  demandAllRead(): void {
    for (const name of this.attributes.keys()) {
      if (!this.read.has(name) && !isHint(name)) this.unsupported(`its attribute ${quoted(name)} is not known here`);
    }
  }

  attribute(name: string): Attribute {
    return this.get(name, "an attribute", (found) => found);
  }

  private get<T>(name: string, kind: string, pick: (found: Attribute) => T | undefined, otherwise?: T): T {
    this.read.add(name);
    const found = this.attributes.get(name);
    if (!found) return otherwise ?? this.invalid(`it needs the attribute ${quoted(name)}`);
    return pick(found) ?? this.invalid(`its attribute ${quoted(name)} must be ${kind}`);
  }
}

/** Undefined if the attribute holds values of another kind. */
function listOf<T>(found: Attribute, list: readonly T[], single: T | undefined): readonly T[] | undefined {
  if (list.length > 0) return list;
  if (single !== undefined) return [single];
  const isEmpty = found.ints.length + found.floats.length + found.strings.length === 0;
  return isEmpty && (found.int ?? found.float ?? found.string ?? found.tensor ?? found.graph) === undefined
    ? []
    : undefined;
}
