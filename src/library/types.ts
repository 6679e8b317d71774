import type { Failure } from "../../checker/base/index.js";
import type { Certificate, Shape } from "../../checker/format/index.js";
import type { Summary } from "../../checker/verdict/index.js";
import type { LedgerEntry } from "../model/ledger.js";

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
  predicate: Certificate["statement"]["predicate"];
  notes: readonly string[];
}

export interface Certified {
  ok: true;
  certificate: Certificate;
  /** The certificate as its file should hold it. */
  text: string;
  /** What the checker found. */
  summary: Summary;
  notes: readonly string[];
}
