/** The one statement that the checker works on. Each version's decoder upgrades to it, so nothing else knows a version. */
import type { Subject } from "./v1/types.js";
import type { ProofCondition } from "./v3/program.js";
import type * as V3 from "./v3/types.js";

export type * from "./v1/types.js";
export type { Description, Piece, Pool, Remarks, Sources } from "./v2/types.js";
export type * from "./v3/plan.js";
export type { Claims, Definition, Fields, Op, Operation, Predicate, Proof, Series, Step } from "./v3/program.js";
export type * from "./v3/results.js";
export type * from "./v3/types.js";

export type ConditionKind = ProofCondition | "reference" | "evidence-only" | "renamed" | "graded";

export interface Evidence extends V3.Evidence {
  /**
   * Set on evidence from before plans. Its test counts include the signer's margin, its `plan`, `answer` and `copies`
   * are made up, and it has no results.
   */
  countsAreCeilings?: true;
}

export interface ProvedPredicate extends V3.ProvedPredicate {
  evidence?: Evidence;
}

export interface EvidenceOnlyPredicate extends V3.EvidenceOnlyPredicate {
  evidence: Evidence;
}

export interface Statement {
  subject: readonly Subject[];
  predicate: ProvedPredicate | EvidenceOnlyPredicate;
  /** Set where the format had no limit on the coefficients of chains, so that they need nobody's leave. */
  chainsAreLiterals?: true;
}

/** A statement with a program and its claims. */
export interface ProvedStatement extends Statement {
  predicate: ProvedPredicate;
}
