import { listed, quoted, suggestion } from "../../base/wording.js";
import type { Tensor } from "../../program/tensor.js";
import type { Place } from "./place.js";

interface Binding {
  tensor: Tensor;
  /** What the names of a node's parameters start with. An input has none. */
  owner?: string;
}

/** The inputs and earlier nodes that a node may read. An inner name hides an outer one. */
export class NameScope {
  private readonly bindings = new Map<string, Binding>();
  private expected: readonly string[] = [];

  constructor(private readonly outer?: NameScope) {}

  /** The nodes that this scope will hold, so that a cycle can be told from a misspelling. */
  expect(names: readonly string[]): void {
    this.expected = names;
  }

  define(name: string, binding: Binding, place: Place): void {
    if (this.bindings.has(name)) place.fail(`uses the name ${quoted(name)} a second time. Choose another.`);
    this.bindings.set(name, binding);
  }

  has(name: string): boolean {
    return this.find(name) !== undefined;
  }

  read(name: string, place: Place): Tensor {
    return (this.find(name) ?? this.refuseUnknown(name, place)).tensor;
  }

  ownerOf(name: string, node: Place): string {
    const place = node.at("share");
    const { owner } = this.find(name) ?? this.refuseUnknown(name, place);
    return owner ?? place.fail(`names ${quoted(name)}, which is not a node.`);
  }

  private find(name: string): Binding | undefined {
    return this.bindings.get(name) ?? this.outer?.find(name);
  }

  private chain(): NameScope[] {
    return [this, ...(this.outer?.chain() ?? [])];
  }

  private refuseUnknown(name: string, place: Place): never {
    if (this.chain().some((scope) => scope.expected.includes(name))) {
      const advice = 'List each node after those that it reads. For a cycle, use "repeat" or "fixed-point".';
      place.fail(`names ${quoted(name)}, which is not computed before it. ${advice}`);
    }
    const known = this.chain().flatMap((scope) => [...scope.bindings.keys()]);
    const hint = suggestion(name, known) || ` There are ${listed(known.map(quoted))}.`;
    return place.fail(`names ${quoted(name)}, which is no input or earlier node.${hint}`);
  }
}
