/**
 * The tamecert library. Nothing here prints, writes a file, or throws for bad input: each function gives
 * `{ ok: true, … }` or `{ ok: false, errors }`.
 */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { asOption } from "../checker/base/index.js";
import type { Certificate } from "../checker/index.js";
import type { Architecture } from "./import/architecture/types.js";
import { call, success } from "./library/call.js";
import { certifyingKeyOf, signingKeyOf } from "./library/keys.js";
import { architectureBytes, givenModel, publish } from "./library/model.js";
import type { Certified, Derivation, Model, ModelSource, Result } from "./library/types.js";
import {
  CERTIFY_OPTIONS,
  type CertifyOptions,
  DERIVE_OPTIONS,
  type DeriveOptions,
  IMPORT_OPTIONS,
  type ImportOptions,
  SIGN_OPTIONS,
  type SignOptions,
} from "./options/calls.js";
import * as pipeline from "./pipeline/index.js";
import { type Stage, stage } from "./pipeline/stage.js";

export type { Watch } from "../checker/base/index.js";
export type {
  Certificate,
  Condition,
  ErrorCode,
  Failure,
  Problem,
  Progress,
  Summary,
  Verdict,
  VerifyOptions,
  WayOut,
} from "../checker/index.js";
export { verify } from "../checker/index.js";
export type { Architecture, ArchitectureNode } from "./import/architecture/types.js";
export type * from "./library/types.js";
export type { LedgerEntry } from "./model/ledger.js";
export type { CertifyOptions, DeriveOptions, ImportOptions, SignOptions } from "./options/calls.js";
export type { Signer } from "./options/table.js";

const published = (source: () => ModelSource, options: ImportOptions): Stage<Model> =>
  pipe(
    stage(options, () => givenModel(source(), options)),
    TE.flatMap((given) => pipeline.importModel(given, options)),
    TE.map((loaded) => publish(loaded, asOption)),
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
 * Imports a model, derives its bounds, hashes its files, has the checker replay the proof, and signs it.
 *
 * @example
 * const result = await certify("model.onnx", { key: "release.key" });
 * if (result.ok) await writeFile("model.onnx.tamecert.json", result.text);
 * else console.error(result.errors);
 */
export function certify(model: ModelSource, options: CertifyOptions): Promise<Result<Certified>> {
  return call(CERTIFY_OPTIONS, options, (valid) =>
    pipe(
      stage(valid, () => ({ key: certifyingKeyOf(valid), model: givenModel(model, valid), options: valid })),
      TE.flatMap(pipeline.certify),
      TE.map(success),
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
