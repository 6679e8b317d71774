/** The kinds of value that an option takes. */
import * as t from "io-ts";
import { closed, FiniteNumber, oneOf, PositiveInteger, SafeInteger, satisfying } from "../base/codecs.js";

/** How a value is typed on a command line. cli/flags.ts has a parser for each. */
export type Syntax =
  "switch" | "word" | "words" | "list" | "number" | "count" | "lengths" | "intervals" | "count:number";

export interface Kind<T> {
  codec: t.Type<T, unknown>;
  /** Absent if only the library can take it. */
  syntax?: Syntax;
}

const kind = <T>(codec: t.Type<T, unknown>, syntax?: Syntax): Kind<T> => ({ codec, syntax });
const tested = <T>(name: string, test: (value: unknown) => boolean, syntax?: Syntax): Kind<T> =>
  kind(satisfying<T>(name, test), syntax);

const DECIMAL = /^\s*\+?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

const numberFrom = (value: unknown): number =>
  typeof value === "number" || (typeof value === "string" && DECIMAL.test(value)) ? Number(value) : NaN;

export function decimal(name: string, isAllowed: (value: number) => boolean): Kind<number | string> {
  return tested(name, (value) => isAllowed(numberFrom(value)), "number");
}

export function count(least: number): Kind<number | bigint> {
  const isCount = (value: unknown): boolean =>
    (typeof value === "bigint" || Number.isInteger(value)) && (value as number) >= least;
  return tested(`a whole number, ${least} or more`, isCount, "count");
}

export const choice = <const A extends string>(...choices: readonly A[]): Kind<A> => kind(oneOf(...choices), "word");
export const aFunction = <F>(): Kind<F> => tested("a function", (value) => typeof value === "function");

function isInterval(value: unknown): boolean {
  if (!Array.isArray(value) || value.length !== 2 || value.some((end) => typeof end !== "number")) return false;
  return value[0] <= value[1] && value[0] < Infinity && value[1] > -Infinity;
}

const Name = satisfying<string>("a string that isn't empty", (value) => typeof value === "string" && value !== "");
const Interval = satisfying<readonly [number, number]>("a low and a high end, in that order", isInterval);

export const SWITCH: Kind<boolean> = kind(t.boolean, "switch");
export const NAME: Kind<string> = kind(Name, "word");
export const NAMES: Kind<readonly string[]> = kind(t.readonlyArray(Name), "words");
export const LIST: Kind<readonly string[]> = kind(t.readonlyArray(Name), "list");
export const CLASSES: Kind<readonly (string | number)[]> = tested(
  "a list of two or more labels that differ",
  (value) =>
    Array.isArray(value) &&
    value.every((each) => Name.is(each) || Number.isFinite(each)) &&
    new Set(value.map(String)).size === value.length &&
    value.length > 1,
  "list",
);
export const NUMBER: Kind<number> = kind(FiniteNumber, "number");
export const INTEGER: Kind<number> = kind(SafeInteger, "number");
export const POSITIVE: Kind<number> = tested(
  "a positive number",
  (value) => Number.isFinite(value) && (value as number) > 0,
  "number",
);
export const PROBABILITY: Kind<number | string> = decimal(
  "a number strictly between 0 and 1",
  (value) => value > 0 && value < 1,
);
export const LENGTHS: Kind<Readonly<Record<string, number>>> = kind(t.record(t.string, PositiveInteger), "lengths");
export const INTERVALS: Kind<Readonly<Record<string, readonly [number, number]>>> = kind(
  t.record(Name, Interval),
  "intervals",
);
export const FILE_NAME: Kind<string> = tested(
  "a file's name, without a folder",
  (value) => Name.is(value) && !/[/\\]|^\.\.?$/.test(value),
);
export const KEY: Kind<string | Uint8Array> = tested(
  "a path, PEM text or bytes",
  (value) => typeof value === "string" || value instanceof Uint8Array,
  "word",
);
/** The object is decoded by whoever reads the file, so that both get the same messages. */
export const pathOr = <T>(what: string): Kind<string | T> =>
  tested(`a path, or ${what} as an object`, (value) => Name.is(value) || t.UnknownRecord.is(value), "word");
export const SIGNAL: Kind<AbortSignal> = tested("an AbortSignal", (value) => value instanceof AbortSignal);
export const HOLDOUT: Kind<{ samples: number | bigint; loss: number | string }> = kind(
  closed(
    { samples: count(1).codec, loss: decimal("a mean loss from 0 to 1", (value) => value >= 0 && value <= 1).codec },
    {},
  ),
  "count:number",
);
