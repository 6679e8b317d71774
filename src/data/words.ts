/** Numbers as text spells them, where no decimal comma or thousands mark is in question. */
import { shown, unreadable } from "./table.js";

const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** A lone full stop is how SAS and Stata write it. */
const MISSING = ["", "na", "n/a", "#n/a", "#na", "<na>", "nan", "-nan", "+nan", "null", "none", "\\n", "?", "."];

const WORDS = new Map<string, number>([
  ...MISSING.map((word): [string, number] => [word, NaN]),
  ...["inf", "+inf", "infinity", "+infinity"].map((word): [string, number] => [word, Infinity]),
  ["-inf", -Infinity],
  ["-infinity", -Infinity],
  ["true", 1],
  ["false", 0],
]);

/** NaN for a missing value, and undefined for what is no number. The text has no spaces around it. */
export const numberIn = (text: string): number | undefined =>
  PLAIN.test(text) ? Number(text) : WORDS.get(text.toLowerCase());

export const isTotalsWord = (text: string): boolean =>
  /^((grand |sub)?totals?|totale|totaal|sum|summe|gesamt(summe|ergebnis)?|average|mean):?$/i.test(text);

export function refuseWord(cell: string, text: string): never {
  const wayOut = isTotalsWord(text)
    ? "If this is a row of totals, delete it."
    : "Write a plain number, or leave the cell empty if the value is missing.";
  return unreadable(cell, `${shown(text)} is not a number. ${wayOut}`);
}
