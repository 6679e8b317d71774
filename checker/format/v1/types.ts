/** Version 1's types, field for field as in docs/reference/format.md. It is released, so nothing in this folder may change. */

export type Shape = readonly number[];
export type StructureName = "R_alg" | "R_exp" | "R_an" | "R_an,exp" | "R_Pfaff" | "P(R_an)";
export type ConditionKind = "literal" | "frozen" | "range" | "partial" | "fixed-point" | "loss";
export type DimensionKind = "vc" | "graph" | "pseudo";

/** Each term is a rational coefficient and then the names of its factors. */
export type Polynomial = readonly (readonly string[])[];

export type Link = { name: string; a: Polynomial } & (
  | { form: "linear"; b: Polynomial; initial: string }
  | { form: "trapped"; p: readonly string[]; between: readonly [string, string]; initial: string }
  | { form: "reciprocal" }
);

export interface Chain {
  reals: readonly { name: string; low: string; high: string }[];
  links: readonly Link[];
  result: Polynomial;
}

export interface Routing {
  name: string;
  numeric: number;
  categories: readonly number[];
  comparison: "<" | "<=";
  threshold: string;
  trees: number;
  depth?: number;
  splits?: number;
  scaler?: { size: number; type: string };
}

/** The fields that each op has of its own. */
export interface Fields {
  input: { name: string; type: string; shape: Shape; axes?: readonly (string | null)[]; range?: string };
  parameter: { name: string; type: string; shape: Shape; range?: string };
  constant: { shape: Shape; values: readonly string[] };
  frozen: { name: string; shape: Shape; range: string; sha256?: string };
  iota: { length: number };
  reshape: { shape: Shape };
  transpose: { axes: readonly number[] };
  slice: { start: readonly number[]; stride: readonly number[]; shape: Shape };
  broadcast: { shape: Shape };
  windows: { axis: number; length: number; stride: number; dilation: number };
  gather: { axis: number };
  concatenate: { axis: number };
  add: unknown;
  subtract: unknown;
  negate: unknown;
  multiply: unknown;
  power: { exponent: number };
  sum: { axes: readonly number[] };
  mean: { axes: readonly number[] };
  cumsum: { axis: number };
  contract: unknown;
  "scatter-add": { length: number };
  step: unknown;
  max: unknown;
  min: unknown;
  abs: unknown;
  positive: unknown;
  select: unknown;
  "reduce-max": { axis: number };
  argmax: { axis: number };
  ranks: { axis: number };
  floor: { low?: string; high?: string };
  reciprocal: unknown;
  rsqrt: unknown;
  exp: unknown;
  log: unknown;
  sin: { k?: string };
  cos: { k?: string };
  chain: Chain;
  call: { definition: string };
  "fixed-point": { definition: string; shape: Shape };
  reparameterise: unknown;
  route: Routing;
}

export type Op = keyof Fields;
export type Operation<O extends Op = Op> = { [K in O]: { op: K } & Fields[K] }[O];

export interface Conclusion {
  shape: Shape;
  range: string;
  finite: boolean;
  structure: StructureName;
  degree: string | null;
}

export type Step<O extends Op = Op> = Operation<O> & {
  id: string;
  rule: string;
  premises: readonly string[];
  label?: string;
  conclusions?: readonly Conclusion[];
};

export interface Definition {
  name: string;
  premises: readonly string[];
  steps: readonly Step[];
  results: readonly string[];
}

export type Task =
  | { kind: "binary"; output: string; threshold: string; head?: string }
  | { kind: "multiclass"; output: string; axis: number; head?: string }
  | { kind: "regression"; output: string; label: string; loss: string };

/** The part of a predicate that the claims follow from. */
export interface Proof {
  definitions: readonly Definition[];
  derivation: readonly Step[];
  outputs: readonly { name: string; step: string }[];
  task: Task;
}

/** The last level of each stage. */
export type Stages = readonly number[];

export interface Claims {
  structure: StructureName;
  parameters: string;
  bits: string;
  conditions: readonly ConditionKind[];
  epsilon: string;
  delta: string;
  dimension: { kind: DimensionKind; bound: string | null; stages: Stages };
  samples: { real: string | null; stages: Stages; stored: string };
  gap?: { samples: string; real: string | null; stages: Stages; stored: string };
  holdout?: { samples: string; loss: string; bound: string };
}

export interface RecordedOptions {
  dims: Readonly<Record<string, number>>;
  frozen: readonly string[];
  trainable: readonly string[];
  ranges: readonly { name: string; low: string; high: string }[];
}

export interface Predicate extends Proof {
  import: { format: string; version: string; weights: boolean; options: RecordedOptions };
  claims: Claims;
}

export interface Subject {
  name: string;
  digest: { sha256: string };
  annotations: { size: string };
}

export interface Statement {
  _type: "https://in-toto.io/Statement/v1";
  subject: readonly Subject[];
  predicateType: "urn:tamecert:certificate:v1";
  predicate: Predicate;
}
