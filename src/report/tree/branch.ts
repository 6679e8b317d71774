import type { Shape } from "../../../checker/format/index.js";
import type { Range } from "../../program/facts/range.js";

/** A part's share of the bound as stored, and of the bound over the reals. */
export interface Shares {
  stored: number;
  real: number;
}

/** A node of the folded derivation. Where it stands for several equal parts, its totals are over all of them. */
export interface Branch extends Shares {
  /** A `group` gathers steps by their labels, and a `block` is a sequence that repeats. Neither is in the proof. */
  kind: "step" | "gate" | "definition" | "group" | "block";
  /** From the signer's labels. It may be empty. */
  label: string;
  /** A step's op, or a call's definition. */
  action: string;
  rule: string;
  /** The input or the parameters that it is the first to read. */
  reads: readonly string[];
  shape: Shape;
  range: Range;
  structure: number;
  /** Primitive steps in the expanded program, leaves aside. */
  steps: number;
  /** How many equal parts it stands for, within one of its parent's. */
  times: number;
  children: readonly Branch[];
}

export const sumOf = <T>(items: readonly T[], value: (item: T) => number): number =>
  items.reduce((sum, item) => sum + value(item), 0);

export const totalsOf = (parts: readonly Branch[]): Pick<Branch, "stored" | "real" | "steps" | "structure"> => ({
  stored: sumOf(parts, ({ stored }) => stored),
  real: sumOf(parts, ({ real }) => real),
  steps: sumOf(parts, ({ steps }) => steps),
  structure: parts.reduce((union, { structure }) => union | structure, 0),
});

export function gather(kind: "group" | "block", label: string, children: readonly Branch[]): Branch {
  return {
    ...children.at(-1)!,
    ...totalsOf(children),
    kind,
    label,
    action: "",
    rule: "",
    reads: [],
    times: 1,
    children,
  };
}

/** "layers.0 … layers.11", from the ends of parts that may be spans themselves. */
export function spanOf(parts: readonly Branch[]): string {
  const labels = parts.map(({ label }) => label).filter(Boolean);
  return [...new Set([labels[0]?.split(" … ")[0], labels.at(-1)?.split(" … ").at(-1)])].join(" … ");
}

/** Neighbours gathered into at most `most` groups. */
export function inSpans(siblings: readonly Branch[], most: number): Branch[] {
  const length = Math.ceil(siblings.length / most);
  return Array.from({ length: Math.ceil(siblings.length / length) }, (_, index) => {
    const span = siblings.slice(index * length, (index + 1) * length);
    return span.length === 1 ? span[0]! : gather("group", spanOf(span), span);
  });
}

/** A name without its numbers, so that `layers.0` is like `layers.11`, and `relu` like `relu_2`. */
export const stemOf = (name: string): string => name.replace(/[._]?\d+/g, "");
