/** Just enough combinators to state the format. A codec returns its argument, typed, or throws. */
import { type ErrorCode, Rejection } from "../base/rejection.js";

export type Codec<T> = (value: unknown) => T;
export type Codecs<T> = { [K in keyof Required<T>]: Codec<T[K]> };

/** The path is gathered while unwinding, so that valid input pays nothing for it. */
class Mismatch extends Error {
  path = "";
  constructor(
    message: string,
    readonly code: ErrorCode = "proof",
  ) {
    super(message);
  }
}

export function decode<T>(codec: Codec<T>, value: unknown, root: string): T {
  try {
    return codec(value);
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    const at = root + error.path;
    throw new Rejection(error.code, `The field ${at} ${error.message}.`, at);
  }
}

function inside(key: string | number, codec: Codec<unknown>, value: unknown): void {
  try {
    codec(value);
  } catch (error) {
    if (error instanceof Mismatch) error.path = (typeof key === "number" ? `[${key}]` : `.${key}`) + error.path;
    throw error;
  }
}

export function expected(what: string, value: unknown): never {
  if (value === undefined) throw new Mismatch("is missing");
  const kind = Array.isArray(value) ? `a list of ${value.length}` : "an object";
  const shown = typeof value === "string" ? value.slice(0, 80) : value;
  throw new Mismatch(`must be ${what}, and is ${value && typeof value === "object" ? kind : JSON.stringify(shown)}`);
}

export function within(size: number, limit: number, what: string): void {
  if (size > limit) throw new Mismatch(`passes the limit of ${limit} ${what}`, "limit");
}

export const int: Codec<number> = (value) =>
  Number.isSafeInteger(value) ? (value as number) : expected("an integer", value);
export const boolean: Codec<boolean> = (value) =>
  typeof value === "boolean" ? value : expected("true or false", value);
export const string: Codec<string> = (value) => (typeof value === "string" ? value : expected("a string", value));
export const anything: Codec<unknown> = (value) => (value === undefined ? expected("present", value) : value);

export function oneOf<const T extends string>(...names: readonly T[]): Codec<T> {
  const known = new Set<unknown>(names);
  const what = names.map((name) => `"${name}"`).join(" or ");
  return (value) => (known.has(value) ? (value as T) : expected(what, value));
}

export function refine<T>(codec: Codec<T>, what: string, holds: (value: T) => boolean): Codec<T> {
  return (value) => (holds(codec(value)) ? (value as T) : expected(what, value));
}

export function optional<T>(codec: Codec<T>): Codec<T | undefined> {
  return (value) => (value === undefined ? value : codec(value));
}

export function nullable<T>(codec: Codec<T>): Codec<T | null> {
  return (value) => (value === null ? value : codec(value));
}

export function list<T>(item: Codec<T>, limit = Number.POSITIVE_INFINITY): Codec<readonly T[]> {
  return (value) => {
    if (!Array.isArray(value)) return expected("a list", value);
    within(value.length, limit, "entries");
    for (let index = 0; index < value.length; index++) inside(index, item, value[index]);
    return value;
  };
}

function object(value: unknown): Record<string, unknown> {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject ? (value as Record<string, unknown>) : expected("an object", value);
}

export function dictionary<T>(entry: Codec<T>): Codec<Record<string, T>> {
  return (value) => {
    for (const [key, item] of Object.entries(object(value))) inside(key, entry, item);
    return value as Record<string, T>;
  };
}

/** An object with these fields, and perhaps others. */
export function openRecord<T>(fields: Codecs<T>): Codec<T> {
  const codecs = fields as Record<string, Codec<unknown>>;
  const keys = Object.keys(codecs);
  return (value) => {
    const found = object(value);
    for (const key of keys) inside(key, codecs[key]!, found[key]);
    return value as T;
  };
}

/** An object with these fields and no others. */
export function record<T>(fields: Codecs<T>): Codec<T> {
  const known = openRecord(fields);
  return (value) => {
    known(value);
    for (const key of Object.keys(value as object)) {
      if (!Object.hasOwn(fields, key)) throw new Mismatch(`has the unknown field "${key.slice(0, 80)}"`);
    }
    return value as T;
  };
}

/** An object whose field `tag` says which of the cases it is. */
export function tagged<T>(tag: string, what: string, cases: Record<string, Codec<unknown>>): Codec<T> {
  const known = refine(string, what, (name) => Object.hasOwn(cases, name));
  return (value) => {
    const name = object(value)[tag];
    inside(tag, known, name);
    return cases[name as string]!(value) as T;
  };
}

/** One record if the object has this field, and otherwise the other. */
export function byField<A, B>(field: string, present: Codec<A>, absent: Codec<B>): Codec<A | B> {
  return (value) => (typeof value === "object" && value !== null && field in value ? present(value) : absent(value));
}
