/** Version 3's program and claims: version 1's, with two more steps and one more condition. */
import type * as V1 from "../v1/types.js";

/** Σ a(n)·(u − centre)ⁿ over n = first, first + stride, …, with a(first) = initial and a(n + stride)/a(n) = P(n)/Q(n). */
export interface Series {
  centre: string;
  first: number;
  stride: number;
  initial: string;
  /** The integer coefficients of P and Q, from the constant one. */
  p: readonly string[];
  q: readonly string[];
}

export interface Fields extends V1.Fields {
  /** Two witnesses: |u − centre| ≤ `reach`, and after `terms` terms the series has ended or falls geometrically. */
  series: Series & { reach: string; terms: number };
  /** A function that is declared analytic around a box, which has a side in `domain` for each premise. */
  analytic: { name: string; domain: readonly string[] };
}

export type Op = keyof Fields;
export type Operation<O extends Op = Op> = { [K in O]: { op: K } & Fields[K] }[O];

export type Step<O extends Op = Op> = Operation<O> & {
  id: string;
  rule: string;
  premises: readonly string[];
  label?: string;
  conclusions?: readonly V1.Conclusion[];
};

export interface Definition extends Omit<V1.Definition, "steps"> {
  steps: readonly Step[];
}

export interface Proof extends Pick<V1.Proof, "outputs" | "task"> {
  definitions: readonly Definition[];
  derivation: readonly Step[];
}

export type ProofCondition = V1.ConditionKind | "analytic";

export interface Claims extends Omit<V1.Claims, "conditions"> {
  conditions: readonly ProofCondition[];
}

export interface Predicate extends Proof {
  import: V1.Predicate["import"];
  claims: Claims;
}
