import type { Failure } from "../base/failure.js";
import type { Certificate } from "../format/statement.js";
import type { DimensionKind, Shape, StructureName } from "../format/v1/types.js";
import type { Analysis, Condition } from "../kernel/analysis.js";

/** What a valid certificate says, and how much of it was checked. Integers that can pass 2^53 are strings. */
export interface Summary {
  ok: true;
  structure: StructureName;
  task: "binary" | "multiclass" | "regression";
  output: string;
  loss: string;
  /** The regression error at which a standard loss is 1. */
  scale?: string;
  inputs: Record<string, Shape>;
  epsilon: string;
  delta: string;
  parameters: string;
  fixedScalars: string;
  bits: string;
  /** K; `null` where it is finite but theory gives no number. */
  dimension: { kind: DimensionKind; bound: string | null };
  /** N, over all real weights and for the model as stored. */
  samples: { real: string | null; stored: string };
  gap?: { samples: string; real: number | null; stored: number };
  /** The signer attests `samples` and `loss`; only `bound` is proved from them. */
  holdout?: { samples: string; loss: number; bound: number };
  conditions: readonly Condition[];
  subjects: readonly { name: string; sha256: string; size: string }[];
  /** False if the subjects describe an architecture and hold no weights. */
  weights: boolean;
  /** The key whose signature was verified; the first, if there were several. */
  keyid: string | null;
  checked: { signature: boolean; proof: boolean; files: boolean; import: boolean };
}

export type Verdict = Summary | Failure;

/** A certificate that passed, with what replaying it gave. */
export interface Examined {
  ok: true;
  summary: Summary;
  certificate: Certificate;
  analysis: Analysis;
}
