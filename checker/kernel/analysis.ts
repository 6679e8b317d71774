/** What replaying a proof establishes, before any claim is looked at. */
import type { ConditionKind } from "../format/statement.js";
import type { DimensionKind, Shape, Stages, StructureName } from "../format/v1/types.js";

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

/** Every `Fraction` here is an upper bound. `delta` is the stated δ: the correction for trees is applied within. */
export interface Analysis {
  structure: StructureName;
  parameters: bigint;
  bits: bigint;
  fixedScalars: bigint;
  /** How many coefficients the signer's own chains hold, if that is more than the limit on literals leaves room for. */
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
  /** @deprecated The same as `hasNumber`. */
  numbered: boolean;
  /** H(m). */
  growth(m: bigint, stages: Stages): Fraction;
  realGap(m: bigint, stages: Stages, delta: string): Fraction;
  storedGap(m: bigint, delta: string): Fraction;
  /** Whether a mean `loss` on m held-out examples proves `bound`. */
  holdoutHolds(m: bigint, loss: string, bound: string, delta: string): boolean;
}
