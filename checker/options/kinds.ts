/** The kinds of value that an option takes: how to tell one, and how people type one. */
import type { Mention } from "../base/phrase.js";
import { phrase } from "../base/phrase.js";
import { usage } from "../base/rejection.js";
import type { PlanFile } from "../format/types.js";

export interface Kind<T> {
  /** Completes "must be …". */
  what: string;
  holds(value: unknown): boolean;
  /** From the words that were typed for the option, of which there is at least one. */
  fromWords(words: readonly string[], option: Mention): T;
}

const isString = (value: unknown): boolean => typeof value === "string";

function single<T>(what: string, holds: (value: unknown) => boolean): Kind<T | string> {
  const fromWords = ([word, another]: readonly string[], option: Mention): string => {
    if (another !== undefined) throw usage(option, phrase`${option} is given twice.`);
    return word!;
  };
  return { what, holds, fromWords };
}

export const WORD = single<string>("a string", isString);
export const PATH = single<string>("a path", isString);
export const PATH_OR_BYTES = single<Uint8Array>(
  "a path or bytes",
  (value) => isString(value) || value instanceof Uint8Array,
);
export const PATH_OR_PLAN = single<PlanFile>(
  "a path or a plan",
  (value) => isString(value) || Object.prototype.toString.call(value) === "[object Object]",
);
export const DECIMAL = single<number>(
  "a number, or one in a string",
  (value) => typeof value === "number" || isString(value),
);

export const SWITCH: Kind<boolean> = {
  what: "true or false",
  holds: (value) => typeof value === "boolean",
  fromWords: () => true,
};

export const STRINGS: Kind<readonly string[]> = {
  what: "a list of strings",
  holds: (value) => Array.isArray(value) && value.every(isString),
  fromWords: (words) => words,
};

/** Names from a fixed list, which may also be typed with commas between them. The policy checks the names. */
export const names = <Name extends string>(): Kind<readonly Name[]> => ({
  ...STRINGS,
  fromWords: (words) => words.flatMap((word) => word.split(",")) as Name[],
});

export const LENGTHS: Kind<Readonly<Record<string, number>>> = {
  what: "an object such as { sequence: 128 }",
  holds: (value) => Object.prototype.toString.call(value) === "[object Object]",
  fromWords(pairs, option) {
    const lengths = new Map<string, number>();
    for (const pair of pairs) {
      const [, name, length] = /^(.+)=(\d+)$/s.exec(pair) ?? [];
      if (!name) throw usage(option, phrase`${option} takes NAME=N, such as sequence=128, not "${pair}".`);
      if (lengths.has(name)) throw usage(option, phrase`${option} ${name} is given twice.`);
      lengths.set(name, Number(length));
    }
    return Object.fromEntries(lengths);
  },
};
