import type { Failure, Rejected } from "../base/failure.js";
import type { Phrase } from "../base/phrase.js";
import type { Certificate } from "../format/statement.js";
import type {
  Answer,
  Caution,
  Curves,
  DimensionKind,
  Evidence,
  Metric,
  NotFinite,
  Plan,
  Reading,
  Remarks,
  Shape,
  Statement,
  StructureName,
  TestSet,
  TrainingSet,
} from "../format/types.js";
import type { Analysis, Condition } from "../kernel/analysis.js";
import type { OptionName } from "../options/table.js";

export interface FileSummary {
  name: string;
  sha256: string;
  size: string;
}

/** `Loss` is `null` where the rows may have none. */
export interface ScoreSummary<Loss = number> {
  examples: string;
  /** Where some unit has two rows. The units are then the draws, and `loss` is a mean over them. */
  units?: string;
  /** What the rows count as, where repeated ones were discounted. */
  countsAs?: string;
  /** `null` unless every example's loss is 0 or 1. */
  errors: string | null;
  loss: Loss;
  /** The guarantee: the expected loss is at most this, except with probability δ. */
  bound: Loss;
}

export interface PartSummary extends ScoreSummary {
  by: string;
  /** `null` pools the groups that are too small to be named. */
  value: string | null;
}

export interface PredictionsSummary {
  data: readonly FileSummary[];
  rerun: string;
}

export interface SampleSummary<Loss = number> extends ScoreSummary<Loss> {
  /** The loss of the best constant answer. The guarantee is vacuous if it is no better. */
  baseline: Loss;
  vacuous: boolean;
  label: string | null;
  /** The column that tells independent cases apart. */
  unit?: string;
  data: readonly FileSummary[];
  duplicates: string;
  confusion?: { classes: readonly string[]; counts: readonly (readonly string[])[] };
  /** A regression's measured errors, in the label's units and not capped, and the rows with one above the scale. */
  residuals?: { mae: number; rmse: number; over: string };
  notFinite?: NotFinite;
  /** Absent from a certificate of version 2, which signed none. */
  cautions?: readonly Caution[];
  /** Present if the scores were computed elsewhere. */
  predictions?: PredictionsSummary;
  checked: { data: boolean; recount: boolean };
}

/** An estimate and its confidence interval. What doesn't exist is `null`, and a missing end is infinite. */
export interface Figures {
  estimate: number | null;
  lower: number | null;
  upper: number | null;
}

export interface GroupSummary extends Figures {
  group: readonly string[];
  /** `null` for a group that the plan lists, and that is absent or too small to be named. */
  rows: string | null;
  units?: string;
}

export type GoalStatus = "met" | "failed" | "undecided";

/** A metric's own fields, with `class` set wherever it is about one. */
export interface ResultSummary extends Omit<Metric<number>, "groups">, Figures {
  /** Where it has a goal. */
  status?: GoalStatus;
  /** For an undecided goal, about how many more rows would settle it; `null` if no number would. */
  moreRows?: number | null;
  groups?: readonly GroupSummary[];
  /** Rows in no group that takes part. */
  rowsLeftOut?: string;
}

export interface ChampionSummary {
  files: readonly FileSummary[];
  answer: Answer;
  predictions?: PredictionsSummary;
  notFinite?: NotFinite;
  cautions: readonly Caution[];
  checked: { files: boolean };
}

/** Its `loss`, `bound` and `baseline` are `null` where the rows have no loss, as where they have no label. */
export interface TestSummary extends SampleSummary<number | null> {
  tries: string;
  overlap?: string;
  parts: readonly PartSummary[];
  classes?: readonly string[];
  log?: TestSet["log"];
  champion?: ChampionSummary;
  /** One for each of the plan's metrics, or for each default. Absent from a certificate of version 2. */
  results?: readonly ResultSummary[];
  curves?: Curves;
}

export interface TrainSummary extends SampleSummary {
  /** `null` where a route doesn't apply or wasn't checked. `bound` is the lesser of `stored` and `described`. */
  routes: { real: number | null; stored: number | null; described: number | null };
  describedBits: string | null;
  reference: readonly FileSummary[];
}

/**
 * What a valid certificate says, and how much of it was checked. Integers that can pass 2^53 are strings. With evidence
 * alone, `structure` and all else that needs a program is `null`.
 */
export interface Summary extends Remarks {
  ok: true;
  structure: StructureName | null;
  task: "binary" | "multiclass" | "regression" | "graded";
  output: string;
  /** `null` for the task `graded`. */
  loss: string | null;
  /** The regression error at which a standard loss is 1. */
  scale?: string;
  inputs: Record<string, Shape> | null;
  epsilon: string | null;
  delta: string;
  parameters: string | null;
  fixedScalars: string | null;
  bits: string | null;
  /** K, whose `bound` is `null` where it is finite but theory gives no number. */
  dimension: { kind: DimensionKind; bound: string | null } | null;
  /** N, over all real weights and for the model as stored. */
  samples: { real: string | null; stored: string } | null;
  gap?: { samples: string; real: number | null; stored: number };
  /** The signer attests `samples` and `loss`; only `bound` is proved from them. */
  holdout?: { samples: string; loss: number; bound: number };
  runtime?: Evidence["runtime"];
  reading?: Reading;
  /** These two are absent from a certificate of version 2. */
  plan?: Plan;
  answer?: Answer;
  renamed?: Evidence["renamed"];
  /** Set if the model was hashed and never loaded. */
  unopened?: true;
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

/** A summary whose `structure` is not `null`. */
export type ProvedSummary = Summary & { [Field in ProvedField]: NonNullable<Summary[Field]> };

export type Verdict = Summary | Failure;

/** What an audit confirmed, with lines to print and fields for the JSON. */
export interface Audited {
  imported: boolean;
  recounted: readonly ("test" | "train")[];
  /** The auditor's own figures. The summary shows these, and every goal and gate is judged on them. */
  recountedTest?: TestSet;
  recountedTrain?: TrainingSet;
  notes: readonly Phrase[];
  fields: object;
}

/** One of the verifier's demands, and what meeting it showed. */
export interface Demanded {
  option: OptionName;
  met: string;
}

/** A certificate that passed, with what replaying it gave. */
export interface Passed {
  ok: true;
  summary: Summary;
  demanded: readonly Demanded[];
  /** As it was signed. */
  certificate: Certificate;
  /** In today's shape, whatever its version. */
  statement: Statement;
  /** Absent where there is no program. */
  analysis: Analysis | undefined;
  audited?: Audited;
}

/** A certificate that is valid, and failed only a goal or a gate, still has its results to show. */
export type Refused = Rejected & { summary?: Summary; demanded?: readonly Demanded[] };
