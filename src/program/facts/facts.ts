import type { Phrase } from "../../../checker/base/index.js";
import type { Operation, StructureName } from "../../../checker/format/index.js";
import type { Shape } from "../shape.js";
import type { Range } from "./range.js";

/** Structures are sets of these flags. The Pfaffian closure holds exp. */
export const Structure = { algebraic: 0, exp: 1, an: 2, pfaff: 5 } as const;

const STRUCTURE_NAMES: Record<number, StructureName> = {
  0: "R_alg",
  1: "R_exp",
  2: "R_an",
  3: "R_an,exp",
  5: "R_Pfaff",
  7: "P(R_an)",
};

export const structureName = (structure: number): StructureName => STRUCTURE_NAMES[structure]!;

/** `null` is the unknown degree after a fixed point, a series or a declared function. */
export type Degree = bigint | null;

/** What one step adds to the count, over all its coordinates. The engine only steers by it, so floats will do. */
export interface Cost {
  parameters?: number;
  choiceBits?: number;
  tests?: number;
  testDegree?: Degree;
  variables?: number;
  links?: number;
  guards?: number;
  alpha?: number;
  equationDegree?: Degree;
}

/** A side condition that fails. */
export interface Fault {
  needs: "bounded" | "positive" | "finite" | "other";
  message: Phrase;
  argument?: Facts;
}

/** One primitive step of the expanded program, with all that is known of it (docs/reference/theory.md, "Programs and facts"). */
export interface Facts {
  readonly serial: number;
  /** With its witnesses filled in: a sine's k, a floor's bounds. */
  readonly operation: Operation;
  readonly premises: readonly Facts[];
  /** The label of the node or layer that it came from. */
  readonly site: string;
  readonly shape: Shape;
  readonly range: Range;
  readonly finite: boolean;
  readonly readsInput: boolean;
  readonly readsParameter: boolean;
  readonly structure: number;
  readonly degree: Degree;
  readonly level: number;
  readonly cost: Cost;
  readonly fault?: Fault;
  /** The result of a fixed point's F. */
  readonly body?: Facts;
}

/** What a closure rule says of one step, before the general clauses. Fields left out follow the premises. */
export interface Outcome {
  range: Range;
  /** By default, the highest of the premises'. */
  degree?: Degree;
  finite?: boolean;
  adds?: number;
  cost?: Cost;
  fault?: Fault;
  witness?: Readonly<Record<string, string>>;
}

export function highestDegree(premises: readonly Facts[]): Degree {
  let highest = 0n;
  for (const { degree } of premises) {
    if (degree === null) return null;
    if (degree > highest) highest = degree;
  }
  return highest;
}
