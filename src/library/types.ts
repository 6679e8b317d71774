import type { Failure } from "../../checker/base/index.js";
import type { Certificate, Predicate, Shape } from "../../checker/format/index.js";
import type { ChampionSummary, ResultSummary, Summary, TestSummary } from "../../checker/verdict/index.js";
import type { LedgerEntry } from "../model/ledger.js";
import type { Evaluated } from "../pipeline/evaluate.js";

/** Every function of the library gives one of these. Look at `ok` first. */
export type Result<T extends { ok: true }> = T | Failure;

/** An imported model. Pass it on as it is: a copy doesn't carry the program. */
export interface Model {
  readonly ok: true;
  readonly format: string;
  readonly inputs: readonly { name: string; type: string; shape: Shape; axes: readonly (string | null)[] }[];
  readonly dims: Readonly<Record<string, number>>;
  readonly outputs: readonly { name: string; shape: Shape }[];
  /** Every stored tensor, whether it is counted, and why. */
  readonly ledger: readonly LedgerEntry[];
  /** Defaults and guesses that were made, as sentences. */
  readonly notes: readonly string[];
}

/** A path to a file or folder, a file's bytes, or what `importModel` or `build` gave. A failure is passed through. */
export type ModelSource = string | Uint8Array | Result<Model>;

/** A proof and its claims, before any file is hashed. */
export interface Derivation {
  ok: true;
  predicate: Predicate;
  notes: readonly string[];
}

type Named = readonly { name: string }[];

export interface Evaluation
  extends Omit<Evaluated, "notes" | "test" | "loss">,
    Omit<TestSummary, "data" | "checked" | "predictions" | "champion"> {
  ok: true;
  /** `zero-one`, or a regression's standard loss; `null` where the rows hold only grades. */
  lossName: string | null;
  results: readonly ResultSummary[];
  data: Named;
  predictions?: { data: Named; rerun: string };
  champion?: Pick<ChampionSummary, "answer" | "cautions"> & { files: Named };
  notes: readonly string[];
}

/** Where a goal is not met, `errors` lists those goals, and the count of wrong rows is `errorCount`. */
export type UnmetEvaluation = Omit<Evaluation, "ok" | "errors"> & Failure & { errorCount: string | null };

export interface Certified {
  ok: true;
  certificate: Certificate;
  /** The certificate as its file should hold it. */
  text: string;
  /** What the checker found. */
  summary: Summary;
  notes: readonly string[];
}

/** A certificate whose goals are not all met is still signed. */
export type UnmetCertified = Omit<Certified, "ok"> & Failure;

/** What an audit adds to a summary. */
export interface AuditFindings {
  /** What was confirmed, as sentences. */
  notes: readonly string[];
  import?: Predicate["import"];
  parametersWithoutOverrides?: string;
  /** How many frozen tensors equal the base's. */
  frozenConfirmed?: number;
  /** The auditor's own counts. */
  recounted?: Partial<Record<"test" | "train", { examples: string; errors?: string; loss: number | null }>>;
}
