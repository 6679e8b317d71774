import { usage } from "../base/rejection.js";
import type { Watch } from "../base/watch.js";
import type { Kind } from "./kinds.js";
import { OPTIONS, type OptionName, option, type VerifyOptions } from "./table.js";

type Test = Pick<Kind<unknown>, "what" | "holds">;

const WATCH: Record<keyof Watch, Test> = {
  onProgress: { what: "a function", holds: (value) => typeof value === "function" },
  signal: { what: "an AbortSignal", holds: (value) => value instanceof AbortSignal },
};

const TESTS = new Map<string, Test>([
  ...Object.entries(OPTIONS).map(([name, { kind }]) => [name, kind] as const),
  ...Object.entries(WATCH),
]);

/** A copy, in which each option is known and of its type. A misspelt option must not pass for a check that was made. */
export function readOptions(given: VerifyOptions): VerifyOptions {
  const options = { ...given };
  for (const [name, value] of Object.entries(options)) {
    const test = TESTS.get(name);
    if (!test) throw usage(name, `There is no option ${name}. The options are ${[...TESTS.keys()].join(", ")}.`);
    if (value !== undefined && !test.holds(value)) throw usage(name, `The option ${name} must be ${test.what}.`);
  }
  return options;
}

/** Options as people type them, into a terminal or a form. */
export function optionsFromWords(wordsOf: (name: OptionName) => readonly string[]): VerifyOptions {
  const entries = (Object.keys(OPTIONS) as OptionName[]).flatMap((name) => {
    const words = wordsOf(name);
    return words.length === 0 ? [] : [[name, OPTIONS[name].kind.fromWords(words, option(name))]];
  });
  return Object.fromEntries(entries);
}
