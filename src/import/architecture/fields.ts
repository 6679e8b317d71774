/** A field is described once. Its codec, JSON Schema, TypeScript type and line in the manual all follow from that. */
import { closed, satisfying } from "../../base/codecs.js";
import type { Expression } from "./expression.js";
import type { Body } from "./gate.js";
import { mapAll, type Place } from "./place.js";

export type Schema = Readonly<Record<string, unknown>>;

/** What a field may refer to. */
export interface Reader {
  dimension(name: string, place: Place): number;
  body(nodes: readonly unknown[], place: Place): Body;
  expression(text: string, place: Place): Expression;
}

/** A kind of value, as it is written in the file and as a gate is given it. */
export interface Kind<Written = unknown, Read = unknown> {
  /** Completes "must be …". */
  expects: string;
  schema: Schema;
  is(value: unknown): boolean;
  read(written: Written, place: Place, reader: Reader): Read;
}

export interface Field<Written = unknown, Read = unknown, Required extends boolean = boolean> {
  kind: Kind<Written, Read>;
  means: string;
  required: Required;
  fallback?: Written;
}

export type Fields = Readonly<Record<string, Field>>;
export type Values<F extends Fields> = { [K in keyof F]: F[K] extends Field<unknown, infer Read> ? Read : never };

export function required<W, R>(kind: Kind<W, R>, means: string): Field<W, R, true> {
  return { kind, means, required: true };
}

export function optional<W, R>(kind: Kind<W, R>, means: string): Field<W, R | undefined, false> {
  return { kind, means, required: false };
}

export function defaulted<W, R>(kind: Kind<W, R>, fallback: NoInfer<W>, means: string): Field<W, R, false> {
  return { kind, means, required: false, fallback };
}

/** Checks that an object has these fields and no others, and gives it as written. */
function checkFields(fields: Fields, value: unknown, place: Place): Record<string, unknown> {
  const codecs = (isRequired: boolean): Parameters<typeof closed>[0] =>
    Object.fromEntries(
      Object.entries(fields)
        .filter(([, field]) => field.required === isRequired)
        .map(([key, { kind }]) => [key, satisfying(kind.expects, kind.is)]),
    );
  return place.decode(closed(codecs(true), codecs(false)), value);
}

export function readFields<F extends Fields>(fields: F, value: unknown, place: Place, reader: Reader): Values<F> {
  const written = checkFields(fields, value, place);
  const entries = mapAll(Object.entries(fields), ([key, { kind, fallback }]) => {
    const given = written[key] ?? fallback;
    return [key, given === undefined ? undefined : kind.read(given, place.at(key), reader)];
  });
  return Object.fromEntries(entries);
}

export function schemaOf(fields: Fields): Schema {
  const entries = Object.entries(fields);
  const describe = ({ kind, means, fallback }: Field): Schema => ({
    description: means,
    ...kind.schema,
    ...(fallback !== undefined && { default: fallback }),
  });
  return {
    type: "object",
    properties: Object.fromEntries(entries.map(([key, field]) => [key, describe(field)])),
    required: entries.filter(([, field]) => field.required).map(([key]) => key),
    additionalProperties: false,
  };
}
