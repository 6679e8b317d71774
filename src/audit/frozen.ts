/** Compares a model's tensors with those of the base that it is said to hold frozen. */
import type { LoadedModel } from "../model/importer.js";
import type { Stored } from "../model/ledger.js";
import { sameShape, sizeOf } from "../program/shape.js";

/** Tensors of two types are compared by value, unless that would take too much memory. */
const MOST_DECODED = 2 ** 26;
/** A smaller tensor could equal one of the base's by chance or by choice, so it must be found by its name. */
const LEAST_FOUND_BY_CONTENT = 64;

export class BaseTensors {
  private readonly tensors: Stored[];
  private readonly digests = new Map<Stored, string>();

  constructor({ draft: { ledger } }: LoadedModel) {
    this.tensors = [...new Set((["parameter", "frozen", "fixed"] as const).flatMap((role) => ledger.withLeaf(role)))];
  }

  /** A head puts a prefix before its backbone's names, and an exporter may drop names altogether. */
  compare(tensor: Stored): "equal" | "different" | "absent" {
    const { name, shape } = tensor;
    const isAlike = (other: Stored): boolean => other.name.endsWith(`.${name}`) || name.endsWith(`.${other.name}`);
    const exact = this.tensors.filter((other) => other.name === name);
    const named = exact.length > 0 ? exact : this.tensors.filter(isAlike);
    if (named.some((other) => this.areEqual(tensor, other))) return "equal";
    // A name that ends in a number is an exporter's counter, which says nothing.
    const isMadeUp = named.length === 0 || /[_:]\d+$|^\d+$/.test(name);
    const mayBeMoved = isMadeUp && sizeOf(shape) >= LEAST_FOUND_BY_CONTENT;
    if (mayBeMoved && this.tensors.some((other) => this.areEqual(tensor, other))) return "equal";
    return named.length > 0 ? "different" : "absent";
  }

  private areEqual(a: Stored, b: Stored): boolean {
    if (!a.data || !b.data || !sameShape(a.shape, b.shape)) return false;
    if (a.type === b.type) return this.digestOf(a) === this.digestOf(b);
    if (sizeOf(a.shape) > MOST_DECODED) return false;
    const others = b.data.values();
    return a.data.values().every((value, index) => value === others[index]);
  }

  private digestOf(tensor: Stored): string {
    if (!this.digests.has(tensor)) this.digests.set(tensor, tensor.data!.digest());
    return this.digests.get(tensor)!;
  }
}
