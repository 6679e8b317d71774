import type { Certificate, Failure, Progress, Shape, Summary } from "../../checker/index.js";
import type { Signer } from "../certificate/keys.js";
import type { LedgerEntry } from "../model/ledger.js";

/** Every function of the library gives one of these. Look at `ok` first. */
export type Result<T extends { ok: true }> = T | Failure;

export interface Watch {
  /** Called while files are hashed. */
  onProgress?: (progress: Progress) => void;
  /** Ends the work with the error `aborted`, between its phases or while hashing. */
  signal?: AbortSignal;
}

export interface ImportOptions extends Watch {
  /** Lengths of the model's named dimensions. A leading batch dimension is 1 by default. */
  dims?: Readonly<Record<string, number>>;
  /** Globs for tensors to hold fixed. Each becomes a `frozen` condition. */
  frozen?: readonly string[];
  /** Globs for tensors to count, whatever else would hold them fixed. */
  trainable?: readonly string[];
  /** `[low, high]` for each glob over inputs and parameters. Each becomes a `range` condition. */
  ranges?: Readonly<Record<string, readonly [number, number]>>;
  /** The folder of an adapter's base model. */
  base?: string;
  /** The file name to record for a model that is given as bytes. */
  name?: string;
}

export interface DeriveOptions extends ImportOptions {
  /** By default, what the file declares, or else a guess from the output's shape. */
  task?: "binary" | "multiclass" | "regression";
  /** The output to judge. */
  output?: string;
  /** The axis of a multiclass output's scores; the last by default. */
  classAxis?: number;
  /** For regression: `squared` (the default), `absolute`, `cross-entropy`, `kl`, or an architecture file's own. */
  loss?: string;
  /** The regression error at which the loss is 1. */
  scale?: number;
  /** The gap between mean and expected loss that N is for; 0.05 by default. */
  epsilon?: number | string;
  /** The chance that a bound fails; 0.05 by default. */
  delta?: number | string;
  /** Also bound the gap at this many examples. */
  samples?: number | bigint;
  /** Also bound the expected loss from a mean `loss` on held-out examples, which the signer attests. */
  holdout?: { samples: number | bigint; loss: number | string };
  /** Fail if fewer parameters are counted. */
  expectParameters?: number | bigint;
}

/** Give `key`, or else `signer` with `publicKey`. */
export interface SignOptions extends Watch {
  /** An Ed25519 private key in PKCS#8 PEM: its path, its text or its bytes. */
  key?: string | Uint8Array;
  signer?: Signer;
  /** The signer's public key, as SPKI PEM text. Its signature is checked against this. */
  publicKey?: string;
}

export interface CertifyOptions extends DeriveOptions, SignOptions {
  /** Write no signature, so that `sign` can add one elsewhere. */
  unsigned?: boolean;
}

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
