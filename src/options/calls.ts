/** The options that each call takes, as a table and as its type. They may come from plain JavaScript, so they are decoded. */
import type * as t from "io-ts";
import { closed, decode } from "../base/codecs.js";
import { refuse } from "../base/errors.js";
import { isRecord } from "../base/json.js";
import {
  CERTIFY,
  CLAIMS,
  DATA,
  EVIDENCE,
  EVIDENCE_ONLY,
  IMPORT,
  MEASURE,
  MODEL,
  ROWS,
  SIGN,
  type SIZE,
  TASK,
  type Table,
  TRAINING,
  type Values,
  WATCH,
} from "./table.js";

export const IMPORT_OPTIONS = { ...WATCH, ...IMPORT };
export const DERIVE_OPTIONS = { ...IMPORT_OPTIONS, ...TASK, ...CLAIMS };
export const SIGN_OPTIONS = { ...WATCH, ...SIGN };
export const CERTIFY_OPTIONS = { ...SIGN_OPTIONS, ...CERTIFY, ...EVIDENCE, ...EVIDENCE_ONLY, ...DERIVE_OPTIONS };
export const EVALUATE_OPTIONS = {
  ...WATCH,
  ...DATA,
  ...MEASURE,
  ...EVIDENCE_ONLY,
  ...TASK,
  delta: CLAIMS.delta,
  ...MODEL,
};
export const COMPRESS_OPTIONS = { ...WATCH, ...TRAINING, ...ROWS, ...TASK, delta: CLAIMS.delta, ...MODEL };
export const FIRST_PLAN_OPTIONS = { ...WATCH, ...DATA, label: ROWS.label, encoding: ROWS.encoding, base: MODEL.base };

export interface ImportOptions extends Values<typeof IMPORT_OPTIONS> {}
export interface DeriveOptions extends Values<typeof DERIVE_OPTIONS> {}
/** Give `key`, or else `signer` with `publicKey`. */
export interface SignOptions extends Values<typeof SIGN_OPTIONS> {}
export interface CertifyOptions extends Values<typeof CERTIFY_OPTIONS> {}
export interface FirstPlanOptions extends Values<typeof FIRST_PLAN_OPTIONS> {}
export interface SizeOptions extends Values<typeof SIZE> {}
export interface EvaluateOptions extends Values<typeof EVALUATE_OPTIONS> {}
export interface CompressOptions extends Values<typeof COMPRESS_OPTIONS> {}

export function decodeOptions<T extends Table>(table: T, options: unknown = {}): Values<T> {
  if (!isRecord(options)) refuse("usage", "The options must be an object.", "options");
  const fields = Object.fromEntries(Object.entries(table).map(([name, { kind }]) => [name, kind.codec as t.Mixed]));
  return decode(closed({}, fields), options, { what: "Wrong option", code: "usage" }) as Values<T>;
}
