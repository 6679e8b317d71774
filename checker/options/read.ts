import { usage } from "../base/rejection.js";
import type { Watch } from "../base/watch.js";
import type { Kind } from "./kinds.js";
import { type AuditOptions, OPTIONS, type OptionName, option, optionNames } from "./table.js";

type Test = Pick<Kind<unknown>, "what" | "holds">;

const WATCH: Record<keyof Watch, Test> = {
  onProgress: { what: "a function", holds: (value) => typeof value === "function" },
  signal: { what: "an AbortSignal", holds: (value) => value instanceof AbortSignal },
};

/** A copy, in which each option is known and of its type. A misspelt option must not pass for a check that was made. */
export function readOptions(given: AuditOptions, isAudit: boolean): AuditOptions {
  const tests = new Map<string, Test>([
    ...optionNames(isAudit).map((name) => [name, OPTIONS[name].kind] as const),
    ...Object.entries(WATCH),
  ]);
  const options = { ...given };
  for (const [name, value] of Object.entries(options)) {
    const test = tests.get(name);
    if (!test) throw usage(name, `There is no option ${name}. The options are ${[...tests.keys()].join(", ")}.`);
    if (value !== undefined && !test.holds(value)) throw usage(name, `The option ${name} must be ${test.what}.`);
  }
  return options;
}

/** Options as people type them, into a terminal or a form. */
export function optionsFromWords(wordsOf: (name: OptionName) => readonly string[]): AuditOptions {
  const entries = (Object.keys(OPTIONS) as OptionName[]).flatMap((name) => {
    const words = wordsOf(name);
    return words.length === 0 ? [] : [[name, OPTIONS[name].kind.fromWords(words, option(name))]];
  });
  return Object.fromEntries(entries);
}
