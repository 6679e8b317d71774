/** A result as a tree of rules over leaves. The kernel builds it, so no certificate can choose its shape. */
import type { Leaf, LeafName } from "../../format/types.js";
import type { Fraction } from "../analysis.js";

export type End = "lower" | "upper";
/** `null` is infinite, in the direction of its end. */
export type Bound = Fraction | null;

export type ClosureRule =
  | "complement"
  | "signed"
  | "positive-part"
  | "f1"
  | "root"
  | "times"
  | "scale"
  | "average"
  | "difference"
  | "ratio"
  | "share"
  | "least"
  | "greatest"
  | "paired";

export interface LeafQuantity {
  rule: Leaf["kind"];
  name: LeafName;
}

export interface Closure {
  rule: ClosureRule;
  of: readonly Quantity[];
  /** For `times` and `scale`. */
  factor?: Fraction;
}

export type Quantity = LeafQuantity | Closure | ({ rule: "range" } & Record<End, Bound>);

export const leafKey = (name: LeafName): string =>
  JSON.stringify([
    name.value,
    name.given,
    name.class,
    name.k,
    name.absolute,
    name.relative,
    name.grade,
    name.of,
    name.weighted,
    name.group,
  ]);

export function leavesOf(quantity: Quantity): LeafQuantity[] {
  if ("of" in quantity) return quantity.of.flatMap(leavesOf);
  return "name" in quantity ? [quantity] : [];
}

export const stepsIn = (quantity: Quantity): number =>
  "of" in quantity ? quantity.of.reduce((sum, each) => sum + stepsIn(each), 1) : 1;

/** A test set's leaves by name. */
export class Leaves {
  readonly byKey: ReadonlyMap<string, Leaf>;

  constructor(leaves: readonly Leaf[]) {
    this.byKey = new Map(leaves.map((leaf) => [leafKey(leaf.name), leaf]));
  }

  find(name: LeafName): Leaf | undefined {
    return this.byKey.get(leafKey(name));
  }

  /** The leaf that says what a `scale` step's cap hides. With weights, that is the first of two. */
  capped(scale: Closure): Extract<Leaf, { kind: "mean" }> {
    return this.find(leavesOf(scale)[0]!.name) as Extract<Leaf, { kind: "mean" }>;
  }
}
