/** What replay knows of a step, and the two general clauses (docs/reference/theory.md, sections 1 and 2). */

import { refuse } from "../base/rejection.js";
import type { Op, Shape, Step } from "../format/types.js";
import type { Forest } from "./analysis.js";
import { larger } from "./exact.js";
import type { Range } from "./range.js";
import { broadcast } from "./shape.js";
import { ALGEBRAIC, type Structure } from "./structure.js";

/** What each coordinate of a smooth step adds, beside one variable. */
export interface Lift {
  chain: bigint;
  alpha: bigint;
  guards: bigint;
  /** The equation's degree, less the argument's. */
  excess: bigint;
}

/** What a step adds to the count, if it is upstream of the loss. Tests have the highest degree of its premises. */
export type Cost =
  | { kind: "real" }
  | { kind: "discrete"; values: bigint }
  | { kind: "tests"; count: bigint }
  | { kind: "smooth"; lift: Lift }
  | { kind: "routing"; forest: Forest };

/** One step of the expanded program. Two are the same step only if they are the same object. */
export interface Facts {
  readonly op: Op;
  /** What is counted as directly upstream: nothing, for a reparameterised step. */
  readonly premises: readonly Facts[];
  readonly shape: Shape;
  readonly range: Range;
  readonly finite: boolean;
  readonly readsInput: boolean;
  readonly structure: Structure;
  /** An unknown degree stands here as 1, since it counts as above 0. */
  readonly degree: bigint;
  readonly unknownDegree: boolean;
  readonly level: number;
  readonly cost: Cost | undefined;
}

/** What one row of the table of closure rules says, before the general clauses. */
export interface Row {
  shape: Shape;
  range: Range;
  degree: bigint;
  finite?: boolean;
  adds?: Structure;
  cost?: Cost;
}

/** The number of premises is checked, against rules/closure.json, before a rule runs. */
export type Premises = readonly [Facts, Facts, Facts, ...Facts[]];
export type Rule<O extends Op> = (step: Step<O>, premises: Premises) => Facts;

export const highestDegree = (premises: readonly Facts[]): bigint =>
  premises.reduce((degree, premise) => larger(degree, premise.degree), 0n);

export const commonShape = (premises: readonly Facts[]): Shape =>
  premises.map((premise) => premise.shape).reduce(broadcast);

export const tests = (count: bigint): Cost | undefined => (count > 0n ? { kind: "tests", count } : undefined);

export function demandFinite(facts: Facts, what: string): void {
  if (!facts.finite) refuse(`${what} must take finitely many values`);
}

export type Kind = Partial<Pick<Facts, "finite" | "readsInput" | "structure" | "degree" | "cost">>;

/** A step with nothing upstream: a constant, unless `kind` says otherwise. */
export function source(op: Op, shape: Shape, range: Range, kind: Kind = {}): Facts {
  const { finite = true, readsInput = false, structure = ALGEBRAIC, degree = 0n, cost } = kind;
  return {
    op,
    premises: [],
    shape,
    range,
    finite,
    readsInput,
    structure,
    degree,
    unknownDegree: false,
    level: 0,
    cost,
  };
}

/** Joins a row to what its premises pass on. Degree 0 is free, and finite is semi-algebraic. */
export function derive(op: Op, premises: readonly Facts[], row: Row): Facts {
  let free = true;
  let finite = true;
  let readsInput = false;
  let unknown = false;
  let structure = ALGEBRAIC;
  let level = 0;
  for (const premise of premises) {
    free &&= premise.degree === 0n;
    finite &&= premise.finite;
    readsInput ||= premise.readsInput;
    unknown ||= premise.unknownDegree;
    structure |= premise.structure;
    level = Math.max(level, premise.level);
  }
  const cost = free ? undefined : row.cost;
  const unknownDegree = unknown && row.degree > 0n;
  return {
    op,
    premises,
    shape: row.shape,
    range: row.range,
    finite: finite || row.finite === true,
    readsInput,
    structure: finite ? structure : structure | (row.adds ?? ALGEBRAIC),
    degree: free ? 0n : unknownDegree ? 1n : row.degree,
    unknownDegree,
    level: cost?.kind === "tests" ? level + 1 : level,
    cost,
  };
}
