/** What replaying a proof establishes, before any claim is looked at. */
import type { ConditionKind, DimensionKind, Shape, StructureName } from "../format/types.js";

/** An exact rational with a positive denominator. */
export interface Fraction {
  numerator: bigint;
  denominator: bigint;
}

/** What a claim assumes and no rule proves. */
export interface Condition {
  kind: ConditionKind;
  at: string;
  detail: string;
}

/** A routing's term in H(m) is splits·lg(sides·(numeric·(m + 1) + subsets)) + shapeBits. */
export interface Forest {
  splits: bigint;
  sides: bigint;
  numeric: bigint;
  subsets: bigint;
  shapeBits: bigint;
}

/** The letters of the theory: parameters, variables, chain length, guards, and the highest degrees. */
export interface Upstream {
  W: bigint;
  a: bigint;
  q: bigint;
  g: bigint;
  alpha: bigint;
  beta: bigint;
}

/** One level's tests, and what is upstream of one of them and of no test at a lower level. */
export interface Level extends Upstream {
  tests: bigint;
  testDegree: bigint;
  routes: boolean;
}

export interface Tally {
  /** Level n is at index n − 1. */
  levels: Level[];
  /** How many discrete parameters there are with each number of values. */
  choices: Map<bigint, bigint>;
  forests: Forest[];
  hasNumber: boolean;
}

export interface Analysis {
  structure: StructureName;
  parameters: bigint;
  bits: bigint;
  fixedScalars: bigint;
  /** How many coefficients the signer's own chains and series hold, if that is more than the limit on literals leaves room for. */
  excessCoefficients: number;
  conditions: readonly Condition[];
  /** The model's inputs, without a regression label. */
  inputs: readonly { name: string; shape: Shape }[];
  /** `zero-one`, a standard loss's name without `std:` and `-loss`, or `custom`. */
  loss: string;
  /** A standard regression loss's scale. */
  scale?: string;
  dimensionKind: DimensionKind;
  /** What δ is divided by, for trees whose sizes came from the data. */
  deltaDivisors: readonly bigint[];
  /** False where theory gives no number over the reals; `growth` and `realGap` then reject. */
  hasNumber: boolean;
  /** What H(m) is worked out from. */
  tally: Tally;
}
