import { showCount } from "../base/numbers.js";
import { printable } from "../base/printable.js";

/** A measured loss, its guarantee and the baseline, each as a share of the drawing's width. */
export interface Bar {
  loss: number;
  bound: number;
  baseline: number;
}

/** A row with no label is a paragraph. */
export type Row = readonly [label: string, text: string, bar?: Bar];

export interface Section {
  title: string;
  rows: readonly Row[];
  /** Where the rows have bars: what each of the three marks stands for. */
  legend?: Record<keyof Bar, string>;
  /** Its first row and its first column are headings. */
  table?: readonly (readonly string[])[];
  /** Lines of words in columns, where `table` holds counts. */
  list?: { heading?: readonly string[]; lines: readonly (readonly string[])[] };
}

/** How many of a long list are named. */
const SHOWN = 3;

/** Text from a certificate, short enough that it can't push the rest of a verdict out of sight. */
export const clipped = (text: string): string => printable(text.length > 200 ? `${text.slice(0, 200)}...` : text);
export const quoted = (name: string): string => `"${clipped(name).replaceAll('"', '\\"')}"`;

export function some<T>(items: readonly T[], show: (item: T) => string): string[] {
  if (items.length <= SHOWN + 1) return items.map(show);
  return [...items.slice(0, SHOWN).map(show), `and ${showCount(items.length - SHOWN)} more`];
}

/** "a, b and c". */
export const inWords = (words: readonly string[]): string =>
  words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} and ${words.at(-1)}`;
