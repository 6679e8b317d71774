/** Plain JavaScript can pass anything. A misspelt option must not pass for a check that was made. */
import { usage } from "../verdict/policy.js";
import type { VerifyOptions } from "../verdict/types.js";

type Kind = readonly [what: string, holds: (value: unknown) => boolean];

const isString = (value: unknown): boolean => typeof value === "string";
const isPlainObject = (value: unknown): boolean => Object.prototype.toString.call(value) === "[object Object]";

const STRINGS: Kind = ["a list of strings", (value) => Array.isArray(value) && value.every(isString)];
const DECIMAL: Kind = ["a number, or one in a string", (value) => typeof value === "number" || isString(value)];

const KINDS: Readonly<Record<keyof VerifyOptions, Kind>> = {
  keys: STRINGS,
  noSignature: ["true or false", (value) => typeof value === "boolean"],
  allow: STRINGS,
  epsilon: DECIMAL,
  delta: DECIMAL,
  dims: ["an object such as { sequence: 128 }", isPlainObject],
  model: ["a path or bytes", (value) => isString(value) || value instanceof Uint8Array],
  base: ["a path", isString],
  ignore: STRINGS,
  onProgress: ["a function", (value) => typeof value === "function"],
  signal: ["an AbortSignal", (value) => value instanceof AbortSignal],
};

/** A copy, in which each option is known and of its type. */
export function readOptions(given: VerifyOptions): VerifyOptions {
  const options = { ...given };
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(KINDS, name))
      throw usage(name, `There is no option ${name}. The options are ${Object.keys(KINDS).join(", ")}.`);
    const [what, holds] = KINDS[name as keyof VerifyOptions];
    if (value !== undefined && !holds(value)) throw usage(name, `The option ${name} must be ${what}.`);
  }
  return options;
}
