/**
 * The tamecert library. Nothing here prints, writes a file, or throws for bad input: each function gives
 * `{ ok: true, … }` or `{ ok: false, errors }`.
 */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import type { Allowance, AnyStatement, Certificate, SummaryUnder } from "../checker/index.js";
import type { AuditOptions, VerifyOptions } from "../checker/options/index.js";
import type { Passed } from "../checker/verdict/index.js";
import type { Change } from "./audit/changes.js";
import type { Comparison } from "./compress/result.js";
import type { Architecture } from "./import/architecture/types.js";
import { call, outcomeOf, success } from "./library/call.js";
import { certifyingKeyOf, signingKeyOf } from "./library/keys.js";
import { architectureBytes, givenModel, publish } from "./library/model.js";
import type {
  AnyCertified,
  AuditFindings,
  Certified,
  Derivation,
  Evaluation,
  Model,
  ModelSource,
  Result,
} from "./library/types.js";
import {
  type AnyCertifyOptions,
  CERTIFY_OPTIONS,
  type CertifyOptions,
  COMPRESS_OPTIONS,
  type CompressOptions,
  DERIVE_OPTIONS,
  type DeriveOptions,
  EVALUATE_OPTIONS,
  type EvaluateOptions,
  IMPORT_OPTIONS,
  type ImportOptions,
  SIGN_OPTIONS,
  type SignOptions,
} from "./options/calls.js";
import * as pipeline from "./pipeline/index.js";
import { type Stage, stage } from "./pipeline/stage.js";

export type { Watch } from "../checker/base/index.js";
export type {
  AnySummary,
  Certificate,
  Condition,
  ErrorCode,
  EvidenceOnlySummary,
  Failure,
  PartSummary,
  Problem,
  Progress,
  Summary,
  TestSummary,
  TrainSummary,
  Verdict,
  VerifyOptions,
  WayOut,
} from "../checker/index.js";
export type { AuditOptions } from "../checker/options/index.js";
export type { Change } from "./audit/changes.js";
export type { Comparison, Standing } from "./compress/result.js";
export type { Architecture, ArchitectureNode } from "./import/architecture/types.js";
export type * from "./library/types.js";
export type { LedgerEntry } from "./model/ledger.js";
export type {
  AnyCertifyOptions,
  CertifyOptions,
  CompressOptions,
  DeriveOptions,
  EvaluateOptions,
  ImportOptions,
  SignOptions,
} from "./options/calls.js";
export type { Signer } from "./options/table.js";

const published = (source: () => ModelSource, options: ImportOptions): Stage<Model> =>
  pipe(
    stage(options, () => givenModel(source(), options)),
    TE.flatMap((given) => pipeline.importModel(given, options)),
    TE.map((loaded) => publish(loaded)),
  );

/** Reads a model's file, folder or bytes, and lowers it to a program. The format is told by content. */
export function importModel(model: string | Uint8Array, options?: ImportOptions): Promise<Result<Model>> {
  return call(IMPORT_OPTIONS, options, (valid) => published(() => model, valid));
}

/**
 * Lowers an architecture to the same program as its file would give. A certificate's subject is then
 * `JSON.stringify(architecture)`, named `architecture.json`.
 */
export function build<const Own extends string = never>(
  architecture: Architecture<Own>,
  options?: ImportOptions,
): Promise<Result<Model>> {
  return call(IMPORT_OPTIONS, options, (valid) =>
    published(() => architectureBytes(architecture), { ...valid, name: valid.name ?? "architecture.json" }),
  );
}

/** Proves a model definable and finds its bounds, without hashing its files or signing. */
export function derive(model: ModelSource, options?: DeriveOptions): Promise<Result<Derivation>> {
  return call(DERIVE_OPTIONS, options, (valid) =>
    pipe(
      stage(valid, () => givenModel(model, valid)),
      TE.flatMap((given) => pipeline.importModel(given, valid)),
      TE.flatMap((loaded) => pipeline.derive(loaded, valid)),
      TE.map(({ predicate, notes }) => success({ predicate, notes })),
    ),
  );
}

/**
 * Imports a model, derives its bounds, measures it on any data, hashes its files, has the checker replay the proof, and signs it.
 *
 * @example
 * const result = await certify("model.onnx", { key: "release.key" });
 * if (result.ok) await writeFile("model.onnx.tamecert.json", result.text);
 * else console.error(result.errors);
 */
export function certify(
  model: ModelSource,
  options: AnyCertifyOptions & { evidenceOnly: boolean },
): Promise<Result<AnyCertified>>;
export function certify(model: ModelSource, options: CertifyOptions): Promise<Result<Certified>>;
export function certify(model: ModelSource, options: AnyCertifyOptions): Promise<Result<AnyCertified>> {
  return call(CERTIFY_OPTIONS, options, (valid) =>
    pipe(
      stage(valid, () => ({ key: certifyingKeyOf(valid), model: givenModel(model, valid), options: valid })),
      TE.flatMap(pipeline.certify),
      TE.map(success),
    ),
  );
}

/** Replays a certificate's proof, and adds a signature. It takes a path, text, bytes or a parsed certificate. */
export function sign(certificate: string | Uint8Array | Certificate, options: SignOptions): Promise<Result<Certified>>;
export function sign(certificate: Certificate<AnyStatement>, options: SignOptions): Promise<Result<AnyCertified>>;
// `Parameters` and `ReturnType` see the last form, so that is the usual one.
export function sign(certificate: string | Uint8Array | Certificate, options: SignOptions): Promise<Result<Certified>>;
export function sign(
  certificate: string | Uint8Array | Certificate<AnyStatement>,
  options: SignOptions,
): Promise<Result<AnyCertified>> {
  return call(SIGN_OPTIONS, options, (valid) =>
    pipe(
      stage(valid, () => signingKeyOf(valid)),
      TE.flatMap((key) => pipeline.sign(certificate, key, valid)),
      TE.map(success),
    ),
  );
}

/** Runs a model on labelled rows, and gives its loss and guarantee, for the whole and for each part. Nothing is signed. */
export function evaluate(model: ModelSource, options: EvaluateOptions): Promise<Result<Evaluation>> {
  return call(EVALUATE_OPTIONS, options, (valid) =>
    pipe(
      stage(valid, () => givenModel(model, valid)),
      TE.flatMap((given) => pipeline.evaluate(given, valid)),
      TE.map(success),
    ),
  );
}

/** The checker's own `verify`, which here also takes a hub name for the model, base or reference. */
export function verify<const Allowed extends Allowance = Allowance>(
  certificate: string | Uint8Array | Certificate<AnyStatement>,
  options: VerifyOptions & { allow?: readonly Allowed[] },
): Promise<Result<SummaryUnder<Allowed>>> {
  return outcomeOf(
    TE.map(({ summary }: Passed) => summary as SummaryUnder<Allowed>)(pipeline.check(certificate, { ...options })),
  );
}

export interface Compression extends Comparison {
  ok: true;
  /** The new model's files by name, the main one first. An adapter's base is not among them. */
  files: Map<string, Uint8Array>;
  notes: readonly string[];
}

/**
 * Changes the values of a model's trained tensors, for the least guarantee from its training data alone.
 *
 * @example
 * const result = await compress("model.onnx", { train: "train.npz", reference: "untrained.onnx" });
 * if (result.ok) await writeFile("small.onnx", result.files.get("model.onnx"));
 */
export function compress(model: ModelSource, options: CompressOptions): Promise<Result<Compression>> {
  return call(COMPRESS_OPTIONS, options, (valid) =>
    pipe(
      stage(valid, () => givenModel(model, valid)),
      TE.flatMap((given) => pipeline.compress(given, valid)),
      TE.flatMap(({ files, ...compressed }) =>
        stage(valid, () =>
          success({ ...compressed, files: new Map(files.map((file) => [file.name, file.read(0, file.size)])) }),
        ),
      ),
    ),
  );
}

/** As `verify`; then imports the model again and compares the programs, and counts again on any data that is given. */
export function audit<const Allowed extends Allowance = Allowance>(
  certificate: string | Uint8Array | Certificate<AnyStatement>,
  options: AuditOptions & { allow?: readonly Allowed[] },
): Promise<Result<SummaryUnder<Allowed> & AuditFindings>> {
  return pipe(
    pipeline.check(certificate, { ...options }, (local) => ({
      audit: (passed) => TE.toUnion(pipeline.audit(passed, local))(),
    })),
    TE.map(
      ({ summary, audited }) =>
        success({ ...summary, ...audited!.fields, notes: audited!.notes }) as unknown as SummaryUnder<Allowed> &
          AuditFindings,
    ),
    outcomeOf,
  );
}

/** Replays both proofs, and lists what changed. It checks no signature and no file. */
export function diff(
  old: string | Uint8Array | Certificate<AnyStatement>,
  now: string | Uint8Array | Certificate<AnyStatement>,
): Promise<Result<{ ok: true; worse: boolean; changes: readonly Change[] }>> {
  return pipe(
    pipeline.diff(old, now),
    TE.map(({ worse, changes }) => ({ ok: true as const, worse, changes })),
    outcomeOf,
  );
}
