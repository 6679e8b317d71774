/**
 * The tamecert library. Nothing here prints, writes a file, or throws for bad input: each function gives
 * `{ ok: true, … }` or `{ ok: false, errors }`.
 */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { asOption } from "../checker/base/index.js";
import type { Certificate, PlanFile, Summary } from "../checker/index.js";
import type { AuditOptions, VerifyOptions } from "../checker/options/index.js";
import type { Passed } from "../checker/verdict/index.js";
import type { Change } from "./audit/changes.js";
import { type SampleSize, sampleSize } from "./claims/sample-size.js";
import type { Comparison } from "./compress/result.js";
import type { Architecture } from "./import/architecture/types.js";
import { call, outcomeOf, success } from "./library/call.js";
import { certifyingKeyOf, signingKeyOf } from "./library/keys.js";
import { architectureBytes, givenModel, publish } from "./library/model.js";
import { evaluationOf, failureOf } from "./library/outcome.js";
import type {
  AuditFindings,
  Certified,
  Derivation,
  Evaluation,
  Model,
  ModelSource,
  Result,
  UnmetCertified,
  UnmetEvaluation,
} from "./library/types.js";
import {
  CERTIFY_OPTIONS,
  type CertifyOptions,
  COMPRESS_OPTIONS,
  type CompressOptions,
  DERIVE_OPTIONS,
  type DeriveOptions,
  EVALUATE_OPTIONS,
  type EvaluateOptions,
  FIRST_PLAN_OPTIONS,
  type FirstPlanOptions,
  IMPORT_OPTIONS,
  type ImportOptions,
  SIGN_OPTIONS,
  type SignOptions,
  type SizeOptions,
} from "./options/calls.js";
import { SIZE } from "./options/table.js";
import * as pipeline from "./pipeline/index.js";
import { type Stage, stage } from "./pipeline/stage.js";

export type { Watch } from "../checker/base/index.js";
export type {
  Certificate,
  Condition,
  ErrorCode,
  Failure,
  MetricName,
  PartSummary,
  PlanFile,
  PlanFileMetric,
  Problem,
  Progress,
  ProvedSummary,
  ResultSummary,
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
  CertifyOptions,
  CompressOptions,
  DeriveOptions,
  EvaluateOptions,
  FirstPlanOptions,
  ImportOptions,
  SignOptions,
  SizeOptions,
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
export function certify(model: ModelSource, options: CertifyOptions): Promise<Result<Certified> | UnmetCertified> {
  return call(CERTIFY_OPTIONS, options, (valid) =>
    pipe(
      stage(valid, () => ({ key: certifyingKeyOf(valid), model: givenModel(model, valid), options: valid })),
      TE.flatMap(pipeline.certify),
      TE.map((signed): Certified | UnmetCertified => {
        const failure = failureOf(signed.summary.test, asOption);
        return failure ? { ...success(signed), ...failure } : success(signed);
      }),
    ),
  );
}

/** Replays a certificate's proof, and adds a signature. It takes a path, text, bytes or a parsed certificate. */
export function sign(certificate: string | Uint8Array | Certificate, options: SignOptions): Promise<Result<Certified>> {
  return call(SIGN_OPTIONS, options, (valid) =>
    pipe(
      stage(valid, () => signingKeyOf(valid)),
      TE.flatMap((key) => pipeline.sign(certificate, key, valid)),
      TE.map(success),
    ),
  );
}

/** Measures a model on rows, and gives each metric with its confidence interval. Nothing is signed. */
export function evaluate(model: ModelSource, options: EvaluateOptions): Promise<Result<Evaluation> | UnmetEvaluation> {
  return call(EVALUATE_OPTIONS, options, (valid) =>
    pipe(
      stage(valid, () => givenModel(model, valid)),
      TE.flatMap((given) => pipeline.evaluate(given, valid)),
      TE.map((evaluated) => evaluationOf(evaluated, asOption)),
    ),
  );
}

/** A first plan to edit, from the model and the data's columns. Nothing is scored. */
export function plan(model: string, options: FirstPlanOptions): Promise<Result<{ ok: true; plan: PlanFile }>> {
  return call(FIRST_PLAN_OPTIONS, options, (valid) =>
    TE.map((first: PlanFile) => ({ ok: true as const, plan: first }))(pipeline.firstPlan(model, valid)),
  );
}

/** How many cases a goal for a rate needs. */
export function size(options: SizeOptions): Promise<Result<{ ok: true } & SampleSize>> {
  return call(SIZE, options, (valid) => stage({}, () => ({ ok: true as const, ...sampleSize(valid) })));
}

/** The checker's own `verify`, which here also takes a hub name for the model, base or reference. */
export function verify(
  certificate: string | Uint8Array | Certificate,
  options: VerifyOptions,
): Promise<Result<Summary>> {
  return outcomeOf(TE.map(({ summary }: Passed) => summary)(pipeline.check(certificate, { ...options })));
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
export function audit(
  certificate: string | Uint8Array | Certificate,
  options: AuditOptions,
): Promise<Result<Summary & AuditFindings>> {
  return pipe(
    pipeline.check(certificate, { ...options }, (local) => ({
      audit: (passed) => TE.toUnion(pipeline.audit(passed, local))(),
    })),
    TE.map(
      ({ summary, audited }) =>
        success({ ...summary, ...audited!.fields, notes: audited!.notes }) as unknown as Summary & AuditFindings,
    ),
    outcomeOf,
  );
}

/** Replays both proofs, and lists what changed. It checks no signature and no file. */
export function diff(
  old: string | Uint8Array | Certificate,
  now: string | Uint8Array | Certificate,
): Promise<Result<{ ok: true; worse: boolean; comparable: boolean; changes: readonly Change[] }>> {
  return pipe(
    pipeline.diff(old, now),
    TE.map(({ worse, comparable, changes }) => ({ ok: true as const, worse, comparable, changes })),
    outcomeOf,
  );
}
