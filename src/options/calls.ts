/** The options that each call takes, as a table and as its type. They may come from plain JavaScript, so they are decoded. */
import type * as t from "io-ts";
import { closed, decode } from "../base/codecs.js";
import { refuse } from "../base/errors.js";
import { isRecord } from "../base/json.js";
import { CERTIFY, CLAIMS, IMPORT, SIGN, TASK, type Table, type Values, WATCH } from "./table.js";

export const IMPORT_OPTIONS = { ...WATCH, ...IMPORT };
export const DERIVE_OPTIONS = { ...IMPORT_OPTIONS, ...TASK, ...CLAIMS };
export const SIGN_OPTIONS = { ...WATCH, ...SIGN };
export const CERTIFY_OPTIONS = { ...SIGN_OPTIONS, ...CERTIFY, ...DERIVE_OPTIONS };

export interface ImportOptions extends Values<typeof IMPORT_OPTIONS> {}
export interface DeriveOptions extends Values<typeof DERIVE_OPTIONS> {}
/** Give `key`, or else `signer` with `publicKey`. */
export interface SignOptions extends Values<typeof SIGN_OPTIONS> {}
export interface CertifyOptions extends Values<typeof CERTIFY_OPTIONS> {}

export function decodeOptions<T extends Table>(table: T, options: unknown = {}): Values<T> {
  if (!isRecord(options)) refuse("usage", "The options must be an object.", "options");
  const fields = Object.fromEntries(Object.entries(table).map(([name, { kind }]) => [name, kind.codec as t.Mixed]));
  return decode(closed({}, fields), options, { what: "Wrong option", code: "usage" }) as Values<T>;
}
