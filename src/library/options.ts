/** Decodes the library's options, which may come from plain JavaScript or from the command line. */
import { existsSync } from "node:fs";
import * as t from "io-ts";
import { readKeyFile, readPrivateKey, type Signer, type SigningKey } from "../certificate/keys.js";
import { remoteKey } from "../certificate/signing.js";
import { closed, decode, oneOf, PositiveInteger, SafeInteger, satisfying } from "../base/codecs.js";
import type { Goal } from "../derive/index.js";
import { showEnd } from "../program/facts/range.js";
import { refuse } from "../base/errors.js";
import type { Request } from "../model/importer.js";
import { decodeText, isRecord } from "../base/json.js";
import type { CertifyOptions, DeriveOptions, ImportOptions, SignOptions } from "./types.js";

const DECIMAL = /^\s*\+?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

const numberFrom = (value: unknown): number =>
  typeof value === "number" || (typeof value === "string" && DECIMAL.test(value)) ? Number(value) : NaN;

function decimal(name: string, isAllowed: (value: number) => boolean): t.Type<number | string> {
  return satisfying(name, (value) => isAllowed(numberFrom(value)));
}

function count(least: number): t.Type<number | bigint> {
  const isCount = (value: unknown): boolean =>
    (typeof value === "bigint" || Number.isInteger(value)) && (value as number) >= least;
  return satisfying(`a whole number, ${least} or more`, isCount);
}

function isInterval(value: unknown): boolean {
  if (!Array.isArray(value) || value.length !== 2 || value.some((end) => typeof end !== "number")) return false;
  return value[0] <= value[1] && value[0] < Infinity && value[1] > -Infinity;
}

const Name = satisfying<string>("a string that isn't empty", (value) => typeof value === "string" && value !== "");
const Probability = decimal("a number strictly between 0 and 1", (value) => value > 0 && value < 1);
// A smaller ε could give an N with more digits than a certificate may hold.
const Epsilon = decimal(
  "a number strictly between 0 and 1, and no less than 1e-30",
  (value) => value >= 1e-30 && value < 1,
);
const aFunction = <F>(): t.Type<F> => satisfying("a function", (value) => typeof value === "function");

const watchFields = {
  onProgress: aFunction<NonNullable<ImportOptions["onProgress"]>>(),
  signal: satisfying<AbortSignal>("an AbortSignal", (value) => value instanceof AbortSignal),
};

const importFields = {
  dims: t.record(t.string, PositiveInteger),
  frozen: t.readonlyArray(Name),
  trainable: t.readonlyArray(Name),
  ranges: t.record(Name, satisfying<readonly [number, number]>("a low and a high end, in that order", isInterval)),
  base: Name,
  name: satisfying<string>(
    "a file's name, without a folder",
    (value) => Name.is(value) && !/[/\\]|^\.\.?$/.test(value),
  ),
};

const deriveFields = {
  task: oneOf("binary", "multiclass", "regression"),
  output: Name,
  classAxis: SafeInteger,
  loss: Name,
  scale: satisfying<number>("a positive number", (value) => Number.isFinite(value) && (value as number) > 0),
  epsilon: Epsilon,
  delta: Probability,
  samples: count(1),
  holdout: closed(
    { samples: count(1), loss: decimal("a mean loss from 0 to 1", (value) => value >= 0 && value <= 1) },
    {},
  ),
  expectParameters: count(0),
};

const signFields = {
  key: satisfying<string | Uint8Array>(
    "a path, PEM text or bytes",
    (value) => typeof value === "string" || value instanceof Uint8Array,
  ),
  signer: aFunction<Signer>(),
  publicKey: Name,
};

function decoder<A>(codec: t.Type<A, unknown>): (options: unknown) => A {
  return (options = {}) => {
    if (!isRecord(options)) refuse("usage", "The options must be an object.", "options");
    return decode(codec, options, { what: "Wrong option", code: "usage" });
  };
}

export const importOptions = decoder<ImportOptions>(closed({}, { ...watchFields, ...importFields }));
export const deriveOptions = decoder<DeriveOptions>(closed({}, { ...watchFields, ...importFields, ...deriveFields }));
export const signOptions = decoder<SignOptions>(closed({}, { ...watchFields, ...signFields }));
export const certifyOptions = decoder<CertifyOptions>(
  closed({}, { ...watchFields, ...importFields, ...deriveFields, ...signFields, unsigned: t.boolean }),
);

/** The first option given that only an import can use. */
export const importOptionIn = (options: ImportOptions): string | undefined =>
  Object.keys(importFields).find((name) => options[name as keyof ImportOptions] !== undefined);

export function requestOf({ dims = {}, frozen = [], trainable = [], ranges = {}, base }: ImportOptions): Request {
  const declared = Object.entries(ranges).map(([name, [low, high]]) => ({
    name,
    low: showEnd(low),
    high: showEnd(high),
  }));
  return { options: { dims, frozen: [...frozen], trainable: [...trainable], ranges: declared }, base };
}

export function goalOf(options: DeriveOptions): Goal {
  const {
    task,
    output,
    classAxis,
    loss,
    scale,
    epsilon = 0.05,
    delta = 0.05,
    samples,
    holdout,
    expectParameters,
  } = options;
  const spelled = (value: number | string): string => String(Number(value));
  const exact = (value: number | bigint | undefined): bigint | undefined =>
    value === undefined ? undefined : BigInt(value);
  return {
    ...{ task, output, classAxis, loss, scale },
    epsilon: spelled(epsilon),
    delta: spelled(delta),
    samples: exact(samples),
    holdout: holdout && { samples: BigInt(holdout.samples), loss: spelled(holdout.loss) },
    expectParameters: exact(expectParameters),
  };
}

export function signingKeyOf({ key, signer, publicKey }: SignOptions): SigningKey {
  if (signer && publicKey !== undefined && key === undefined) return remoteKey(signer, publicKey);
  if (key === undefined || signer || publicKey !== undefined) {
    refuse(
      "usage",
      "To sign, give either `key`, or `signer` with `publicKey`. `certify` also takes `unsigned: true`.",
      "key",
    );
  }
  if (typeof key !== "string") return readPrivateKey(decodeText(key), "The key");
  // A string that names no file may be a secret, so no message repeats it.
  return existsSync(key) ? readKeyFile(key) : readPrivateKey(key, "The key, which names no file,");
}

export function certifyingKeyOf(options: CertifyOptions): SigningKey | undefined {
  if (!options.unsigned) return signingKeyOf(options);
  if (options.key !== undefined || options.signer)
    refuse("usage", "`unsigned` doesn't go with a key or a signer.", "unsigned");
  return undefined;
}
