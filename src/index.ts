/**
 * The tamecert library. Nothing here prints, writes a file, or throws for bad input: each function gives
 * `{ ok: true, … }` or `{ ok: false, errors }`.
 */
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import type { Certificate } from "../checker/index.js";
import { derivePredicate } from "./derive/index.js";
import type { Architecture } from "./import/architecture/types.js";
import { phase, withOptions } from "./library/boundary.js";
import { certifying, checked, finish } from "./library/certify.js";
import { architectureBytes, load, publish } from "./library/model.js";
import {
  certifyingKeyOf,
  certifyOptions,
  deriveOptions,
  goalOf,
  importOptions,
  signingKeyOf,
  signOptions,
} from "./library/options.js";
import type * as Library from "./library/types.js";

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
} from "../checker/index.js";
export { verify } from "../checker/index.js";
export type { Signer } from "./certificate/keys.js";
export type { Architecture, ArchitectureNode } from "./import/architecture/types.js";
export type { LedgerEntry } from "./model/ledger.js";
export type * from "./library/types.js";

/** Reads a model's file, folder or bytes, and lowers it to a program. The format is told by content. */
export function importModel(
  model: string | Uint8Array,
  options?: Library.ImportOptions,
): Promise<Library.Result<Library.Model>> {
  return withOptions(importOptions, options, (valid) => phase(valid, () => publish(load(model, valid))));
}

/**
 * Lowers an architecture to the same program as its file would give. A certificate's subject is then
 * `JSON.stringify(architecture)`, named `architecture.json`.
 */
export function build<const Own extends string = never>(
  architecture: Architecture<Own>,
  options?: Library.ImportOptions,
): Promise<Library.Result<Library.Model>> {
  return withOptions(importOptions, options, (valid) =>
    phase(valid, () =>
      publish(load(architectureBytes(architecture), { ...valid, name: valid.name ?? "architecture.json" })),
    ),
  );
}

/** Proves a model definable and finds its bounds, without hashing its files or signing. */
export function derive(
  model: Library.ModelSource,
  options?: Library.DeriveOptions,
): Promise<Library.Result<Library.Derivation>> {
  return withOptions(deriveOptions, options, (valid) =>
    pipe(
      phase(valid, () => load(model, valid)),
      TE.flatMap((loaded) => phase(valid, () => ({ ok: true as const, ...derivePredicate(loaded, goalOf(valid)) }))),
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
export function certify(
  model: Library.ModelSource,
  options: Library.CertifyOptions,
): Promise<Library.Result<Library.Certified>> {
  return withOptions(certifyOptions, options, (valid) =>
    pipe(
      phase(valid, () => certifyingKeyOf(valid)),
      TE.flatMap((key) => certifying((onOpen) => load(model, valid, onOpen), key, valid)),
    ),
  );
}

/** Replays a certificate's proof, and adds a signature. It takes a path, text, bytes or a parsed certificate. */
export function sign(
  certificate: string | Uint8Array | Certificate,
  options: Library.SignOptions,
): Promise<Library.Result<Library.Certified>> {
  return withOptions(signOptions, options, (valid) =>
    pipe(
      phase(valid, async () => ({ key: signingKeyOf(valid), examined: await checked(certificate) })),
      TE.flatMap(({ key, examined }) => finish(examined, key, valid)),
    ),
  );
}
