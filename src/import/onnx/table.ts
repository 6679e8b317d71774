import type { Tensor } from "../../program/tensor.js";
import type { Call } from "./call.js";
import type { Term } from "./term.js";

/** A bare Tensor has the element type of the node's first input. */
export type Result = Tensor | Term;

/** Builds a node's outputs. It may be run more than once for a node, so it must have no other effect. */
export type Lowering = (node: Call) => Result | readonly (Result | undefined)[];

/** By operator: one lowering for all versions, or one for each version from which the meaning differs. */
export type OperatorTable = Readonly<Record<string, Lowering | Readonly<Record<number, Lowering>>>>;

export function atVersion(entry: OperatorTable[string], version: number): Lowering | undefined {
  if (typeof entry === "function") return entry;
  const since = Object.keys(entry)
    .map(Number)
    .findLast((first) => first <= version);
  return since === undefined ? undefined : entry[since];
}
