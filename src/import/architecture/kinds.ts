/** The kinds of value that fields hold. */

import { isRecord } from "../../base/json.js";
import { quoted } from "../../base/wording.js";
import type { ElementType } from "../../program/element-type.js";
import { between, type Range } from "../../program/facts/range.js";
import { type Shape, sameShape } from "../../program/shape.js";
import type { Expression } from "./expression.js";
import { type Fields, type Kind, readFields, type Schema, schemaOf, type Values } from "./fields.js";
import type { Body } from "./gate.js";
import { spelling } from "./names.js";
import { mapAll } from "./place.js";

/** A value that a gate is given as it was written. */
export function plain<A>(expects: string, schema: Schema, is: (value: unknown) => boolean): Kind<A, A> {
  return { expects, schema, is, read: (written) => written };
}

export function matching<A extends string = string>(expects: string, pattern: RegExp): Kind<A, A> {
  const is = (value: unknown): boolean => typeof value === "string" && pattern.test(value);
  return plain(expects, { type: "string", pattern: pattern.source }, is);
}

export function whole(least: number, most?: number): Kind<number, number> {
  const expects = most === undefined ? `a whole number, ${least} or more` : `a whole number from ${least} to ${most}`;
  const is = (value: unknown): boolean =>
    Number.isSafeInteger(value) && (value as number) >= least && (value as number) <= (most ?? Infinity);
  return plain(expects, { type: "integer", minimum: least, ...(most && { maximum: most }) }, is);
}

export function choice<const A extends string>(...words: readonly A[]): Kind<A, A> {
  return {
    expects: words.map(quoted).join(" or "),
    schema: { enum: words },
    is: (value) => typeof value === "string" && spelling(value, words) !== undefined,
    read: (written) => spelling(written, words)!,
  };
}

export function either<W1, R1, W2, R2>(first: Kind<W1, R1>, second: Kind<W2, R2>): Kind<W1 | W2, R1 | R2> {
  return {
    expects: `${first.expects}, or ${second.expects}`,
    schema: { anyOf: [first.schema, second.schema] },
    is: (value) => first.is(value) || second.is(value),
    read: (written, ...rest) =>
      first.is(written) ? first.read(written as W1, ...rest) : second.read(written as W2, ...rest),
  };
}

/** A wrong item is reported with its own path. */
export function list<W, R>(item: Kind<W, R>, least = 1, most = 100_000): Kind<readonly W[], readonly R[]> {
  return {
    expects: "a list",
    schema: { type: "array", items: item.schema, minItems: least, maxItems: most },
    is: Array.isArray,
    read(written, place, reader) {
      if (written.length < least) place.fail(`must hold at least ${least}, and holds ${written.length}.`);
      if (written.length > most) place.fail(`may hold at most ${most}, and holds ${written.length}.`);
      return mapAll(written, (value, index) => item.read(place.at(index).check(item, value), place.at(index), reader));
    },
  };
}

export function record<F extends Fields>(fields: F): Kind<unknown, Values<F>> {
  const read: Kind<unknown, Values<F>>["read"] = (written, ...rest) => readFields(fields, written, ...rest);
  return { expects: "an object", schema: schemaOf(fields), is: isRecord, read };
}

/** An object whose keys are the user's names. They are sorted, so that their order never changes the program. */
export function named<W, R>(key: Kind<string>, item: Kind<W, R>): Kind<Readonly<Record<string, W>>, Map<string, R>> {
  return {
    expects: "an object",
    schema: { type: "object", propertyNames: key.schema, additionalProperties: item.schema },
    is: isRecord,
    read(written, outer, reader) {
      const entry = ([name, value]: [string, W]): [string, R] => {
        const place = outer.at(name.slice(0, 200));
        if (!key.is(name)) place.fail(`is not ${key.expects}.`);
        return [name, item.read(place.check(item, value), place, reader)];
      };
      const sorted = Object.entries(written).sort(([a], [b]) => (a < b ? -1 : 1));
      return new Map(mapAll(sorted, entry));
    },
  };
}

export const flag = plain<boolean>("true or false", { type: "boolean" }, (value) => typeof value === "boolean");
export const text = plain<string>("a string", { type: "string" }, (value) => typeof value === "string");
export const real = plain<number>("a finite number", { type: "number" }, Number.isFinite);
export const integer = plain<number>("a whole number", { type: "integer" }, Number.isSafeInteger);
export const positive = plain<number>(
  "a number above 0",
  { type: "number", exclusiveMinimum: 0 },
  (value) => Number.isFinite(value) && (value as number) > 0,
);

export const name = matching("a name of 1 to 200 printable characters", /^\P{C}{1,200}$/u);
export const word = matching("a name of letters, digits, - and _ that starts with a letter", /^[A-Za-z][\w-]{0,63}$/);

export const elementType = matching<ElementType>(
  'a type such as "float32", "bfloat16", "int8", "bool" or "choice:1000"',
  /^(float(4|8|16|32|64)|bfloat16|u?int(2|4|8|16|32|64)|bool|choice:[1-9]\d{0,14})$/,
);

export const writtenSize = { ...either(whole(1), word), expects: "a whole number, 1 or more, or a dimension's name" };

export const size: Kind<number | string, number> = {
  ...writtenSize,
  read: (written, place, reader) => (typeof written === "number" ? written : reader.dimension(written, place)),
};

export const MOST_AXES = 16;
export const shape = list(size, 0, MOST_AXES);

const end = plain<number | null>("a number or null", { type: ["number", "null"] }, (v) => v === null || real.is(v));

export const range: Kind<readonly [low: number | null, high: number | null], Range> = {
  ...list(end, 2, 2),
  expects: "[low, high], with null for no bound",
  read(written, place, reader) {
    const [low, high] = list(end, 2, 2).read(written, place, reader);
    const ends = [low ?? -Infinity, high ?? Infinity] as const;
    return ends[0] <= ends[1] ? between(...ends) : place.fail("has its low end above its high end.");
  },
};

export type Numbers = number | readonly Numbers[];

export interface Table {
  shape: Shape;
  values: readonly number[];
}

function tableOf(written: unknown): Table | undefined {
  if (real.is(written)) return { shape: [], values: [written as number] };
  const rows = Array.isArray(written) ? written.map(tableOf) : [];
  const inner = rows[0]?.shape;
  if (!inner || inner.length === MOST_AXES || !rows.every((row) => row && sameShape(row.shape, inner)))
    return undefined;
  return { shape: [rows.length, ...inner], values: rows.flatMap((row) => row!.values) };
}

export const table: Kind<Numbers, Table> = {
  expects: "a number, or lists of numbers",
  schema: { type: ["number", "array"] },
  is: (value) => real.is(value) || Array.isArray(value),
  read: (written, place) => tableOf(written) ?? place.fail("must hold only numbers, in rows of one length."),
};

/** Stands for a list of nodes in a gate's fields, since the type of a node is made from those fields. */
export type Nested = readonly { readonly nested: true }[];

export const body: Kind<Nested, Body> = {
  expects: "a list of nodes",
  schema: { $ref: "#/definitions/nodes" },
  is: Array.isArray,
  read: (written, place, reader) => reader.body(written, place),
};

export const expression: Kind<string, Expression> = {
  ...text,
  read: (written, place, reader) => reader.expression(written, place),
};
