/** io-ts codecs that the stock ones are too lax for, and errors that give a field's path. */
import { isLeft } from "fp-ts/lib/Either.js";
import * as t from "io-ts";
import type { ErrorCode } from "../../checker/base/index.js";
import { Refusal } from "./errors.js";
import { quoted, suggestion } from "./wording.js";

/** A codec from a test. `name` completes "must be …" in an error. */
export function satisfying<A>(name: string, test: (value: unknown) => boolean): t.Type<A> {
  const is = (value: unknown): value is A => test(value);
  return new t.Type<A>(
    name,
    is,
    (value, context) => (is(value) ? t.success(value) : t.failure(value, context)),
    t.identity,
  );
}

const wholeFrom = (least: number): t.Type<number> =>
  satisfying(`a whole number, ${least} or more`, (value) => Number.isSafeInteger(value) && (value as number) >= least);

export const FiniteNumber: t.Type<number> = satisfying("a finite number", Number.isFinite);
export const SafeInteger: t.Type<number> = satisfying("a whole number", Number.isSafeInteger);
export const Natural: t.Type<number> = wholeFrom(0);
export const PositiveInteger: t.Type<number> = wholeFrom(1);

export function oneOf<const A extends string>(...choices: readonly A[]): t.Type<A> {
  return satisfying(`one of ${choices.map(quoted).join(", ")}`, (value) => choices.includes(value as A));
}

type Fields<R extends t.Props, O extends t.Props> = t.TypeOf<t.TypeC<R>> & t.TypeOf<t.PartialC<O>>;

/** An object with these required and optional fields, and no others. (`t.strict` would drop the others silently.) */
export function closed<R extends t.Props, O extends t.Props>(required: R, optional: O): t.Type<Fields<R, O>, unknown> {
  const open = t.intersection([t.type(required, "an object"), t.partial(optional, "an object")], "an object");
  const known = [...Object.keys(required), ...Object.keys(optional)];
  const validate: t.Validate<unknown, Fields<R, O>> = (value, context) => {
    const strays = t.UnknownRecord.is(value) ? Object.keys(value).filter((key) => !known.includes(key)) : [];
    if (strays.length === 0) return open.validate(value, context);
    const hint = (key: string): string => suggestion(key, known) || ` The fields are ${known.join(", ")}.`;
    return t.failures(
      strays.map((key) => ({
        value,
        context: t.appendContext(context, key, t.never),
        message: `is not a known field.${hint(key)}`,
      })),
    );
  };
  return new t.Type("an object", open.is, validate, t.identity);
}

/** As in `nodes[2].units`. The branches of unions and intersections are no part of it. */
function pathOf(context: t.Context, root: string): string {
  return context.slice(1).reduce((path, { key }, index) => {
    const parent = context[index]!;
    if (parent.type instanceof t.UnionType || parent.type instanceof t.IntersectionType) return path;
    // `closed` hides its intersection, whose branches see the same object again.
    if (context[index + 1]!.actual === parent.actual && /^\d+$/.test(key)) return path;
    return Array.isArray(parent.actual) ? `${path}[${key}]` : path ? `${path}.${key}` : key;
  }, root);
}

function expectationOf({ context }: t.ValidationError): string {
  const { type } = context.at(-1)!;
  if (type instanceof t.ArrayType || type instanceof t.ReadonlyArrayType || type instanceof t.TupleType)
    return "a list";
  if (type instanceof t.InterfaceType || type instanceof t.PartialType || type instanceof t.DictionaryType)
    return "an object";
  return { string: "a string", number: "a number", boolean: "true or false" }[type.name] ?? type.name;
}

function shown(value: unknown): string {
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "an object";
  return typeof value === "string" ? quoted(value.slice(0, 60)) : String(value);
}

function complaint(errors: readonly t.ValidationError[]): string {
  const { message, value } = errors[0]!;
  const expected = [...new Set(errors.map(expectationOf))].join(" or ");
  return (
    message ??
    (value === undefined ? `is missing. It must be ${expected}.` : `must be ${expected}, not ${shown(value)}.`)
  );
}

const MOST_COMPLAINTS = 10;

export interface Origin {
  /** What is being read, for the start of a message: a file's name, say. */
  what: string;
  /** The path of the value within it. */
  path?: string;
  code?: ErrorCode;
}

/** Decodes, or refuses with one message for each wrong field. */
export function decode<A, O>(codec: t.Type<A, O>, value: unknown, { what, path = "", code = "unreadable" }: Origin): A {
  const result = codec.decode(value);
  if (!isLeft(result)) return result.right;
  const byPath = new Map<string, t.ValidationError[]>();
  for (const error of result.left.slice(0, 10 * MOST_COMPLAINTS)) {
    const at = pathOf(error.context, path);
    byPath.set(at, [...(byPath.get(at) ?? []), error]);
  }
  const problems = [...byPath].map(([at, errors]) => ({
    code,
    at,
    message: `${what}${at && `: ${at}`} ${complaint(errors)}`,
  }));
  throw new Refusal(problems.slice(0, MOST_COMPLAINTS));
}
