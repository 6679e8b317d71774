import type { Failure } from "../base/failure.js";
import type { Phrase } from "../base/phrase.js";
import type { Certificate } from "../format/statement.js";
import type { DimensionKind, Shape, StructureName } from "../format/v1/types.js";
import type { Evidence, EvidenceOnlyPredicate, Remarks, StatementV2 } from "../format/v2/types.js";
import type { Analysis, Condition } from "../kernel/analysis.js";

export interface FileSummary {
  name: string;
  sha256: string;
  size: string;
}

export interface ScoreSummary {
  examples: string;
  /** `null` unless every example's loss is 0 or 1. */
  errors: string | null;
  loss: number;
  /** The guarantee: the expected loss is at most this, except with probability δ. */
  bound: number;
}

export interface PartSummary extends ScoreSummary {
  by: string;
  value: string;
}

export interface SampleSummary extends ScoreSummary {
  /** The loss of the best constant answer. The guarantee is vacuous if it is no better. */
  baseline: number;
  vacuous: boolean;
  label: string;
  data: readonly FileSummary[];
  duplicates: string;
  confusion?: { classes: readonly string[]; counts: readonly (readonly string[])[] };
  /** Present if the scores were computed elsewhere. */
  predictions?: { data: readonly FileSummary[]; rerun: string };
  checked: { data: boolean; recount: boolean };
}

export interface TestSummary extends SampleSummary {
  tries: string;
  overlap?: string;
  parts: readonly PartSummary[];
}

export interface TrainSummary extends SampleSummary {
  /** `null` where a route doesn't apply or wasn't checked. `bound` is the lesser of `stored` and `described`. */
  routes: { real: number | null; stored: number | null; described: number | null };
  describedBits: string | null;
  reference: readonly FileSummary[];
}

/** What a valid certificate says, and how much of it was checked. Integers that can pass 2^53 are strings. */
export interface Summary extends Remarks {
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
  runtime?: Evidence["runtime"];
  reading?: Evidence["reading"];
  test?: TestSummary;
  train?: TrainSummary;
  conditions: readonly Condition[];
  subjects: readonly FileSummary[];
  /** Files beside the model that a loader might use: those that release 1 didn't bind, and those let through by `ignore`. */
  uncovered?: readonly string[];
  ignored?: readonly string[];
  /** False if the subjects describe an architecture and hold no weights. */
  weights: boolean;
  /** The key whose signature was verified; the first, if there were several. */
  keyid: string | null;
  checked: {
    signature: boolean;
    proof: boolean;
    files: boolean;
    import: boolean;
    /** These three are there where the certificate has evidence. The first two are true only if they are for each set. */
    data?: boolean;
    recount?: boolean;
    description?: boolean;
  };
}

export type ProvedField =
  "structure" | "inputs" | "epsilon" | "parameters" | "fixedScalars" | "bits" | "dimension" | "samples";

/** Of a certificate that holds evidence alone, for which definability was not shown. */
export type EvidenceOnlySummary = Omit<Summary, ProvedField> & Record<ProvedField, null>;
export type AnySummary = Summary | EvidenceOnlySummary;

export type Verdict = Summary | Failure;

/** A certificate that passed, with what replaying it gave. */
export interface Examined {
  ok: true;
  summary: Summary;
  certificate: Certificate;
  analysis: Analysis;
}

export interface ExaminedEvidence {
  ok: true;
  summary: EvidenceOnlySummary;
  certificate: Certificate<StatementV2<EvidenceOnlyPredicate>>;
  analysis: undefined;
}

/** What an audit confirmed, with lines to print and fields for the JSON. */
export interface Audited {
  imported: boolean;
  recounted: readonly ("test" | "train")[];
  notes: readonly Phrase[];
  fields: object;
}

export type Passed = (Examined | ExaminedEvidence) & { audited?: Audited };
