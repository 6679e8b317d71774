import type { OptionValue, Spelling } from "../base/phrase.js";

const shellWord = (word: string): string => (/^[\w.=:/+-]+$/.test(word) ? word : `'${word.replaceAll("'", "?")}'`);

function wordsOf(value: Exclude<OptionValue, boolean>): readonly string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) ? value : Object.entries(value).map(([name, each]) => `${name}=${each}`);
}

/** As it is typed in a terminal. */
export const asFlag: Spelling = ({ flag, value }) => {
  if (value === undefined || typeof value === "boolean") return flag;
  return wordsOf(value)
    .map((word) => `${flag} ${shellWord(word)}`)
    .join(" ");
};
