import { plural, showCount } from "../base/numbers.js";
import type { GoalStatus } from "../verdict/types.js";

export { clipped, quoted } from "../base/printable.js";

/** A measured loss, its guarantee and the baseline, each as a share of the drawing's width. */
export interface Bar {
  loss: number;
  bound: number;
  baseline: number;
}

/** A row with no label is a paragraph. */
export type Row = readonly [label: string, text: string, bar?: Bar];

/** A confidence interval against its goal. Each place is a share of the drawing's width. */
export interface Gauge {
  estimate?: number;
  interval: readonly [from: number, to: number];
  /** The values that satisfy the goal. */
  goal?: readonly [from: number, to: number];
  /** Where the model and the champion are level. */
  zero?: number;
  /** The values at the drawing's two edges. Lines below that have none share this one's. */
  axis?: readonly [left: string, right: string];
}

/** A goal, a result or one of its subgroups. */
export interface ResultLine {
  name: string;
  estimate: string;
  interval: string;
  remark: string;
  status?: GoalStatus;
  gauge?: Gauge;
}

/** What a page puts behind a fold, and a terminal only counts unless it is asked for details. */
export interface Fold<Line> {
  title: string;
  lines: readonly Line[];
}

export interface ResultBlock extends ResultLine {
  /** Worst first. */
  groups: readonly ResultLine[];
  fold?: Fold<ResultLine>;
  note?: string;
}

export interface Section {
  title: string;
  rows: readonly Row[];
  /** Where the rows have bars: what each of the three marks stands for. */
  legend?: Record<keyof Bar, string>;
  /** Its first row and its first column are headings. */
  table?: readonly (readonly string[])[];
  /** They come before the rows. Goals have no heading. */
  results?: { heading?: readonly [name: string, estimate: string, interval: string]; blocks: readonly ResultBlock[] };
  /** More rows. */
  fold?: Fold<Row>;
  /** Set if all of it is folded, or left out of a terminal's short form. */
  isDetail?: boolean;
}

/** How many of a long list are named. */
const SHOWN = 3;

/** So many subgroups of one column stand open. */
const GROUPS_OPEN = 12;

const SURELY_BAD_OPEN = 3;

/**
 * Splits subgroups that are already worst first. Small ones fill the top by chance, so a few also stay open for their
 * `surelyBad`: how bad each one is at the better end of its interval.
 */
export function folded<Line>(
  lines: readonly Line[],
  surelyBad: readonly number[],
): { open: readonly Line[]; fold?: Fold<Line> } {
  if (lines.length <= GROUPS_OPEN + 1) return { open: lines };
  const surest = [...lines.keys()].sort((a, b) => surelyBad[b]! - surelyBad[a]!).slice(0, SURELY_BAD_OPEN);
  const isOpen = (place: number): boolean => place < GROUPS_OPEN || surest.includes(place);
  const rest = lines.filter((_, place) => !isOpen(place));
  return {
    open: lines.filter((_, place) => isOpen(place)),
    ...(rest.length > 0 && { fold: { title: plural(rest.length, "more subgroup"), lines: rest } }),
  };
}

export function some<T>(items: readonly T[], show: (item: T) => string): string[] {
  if (items.length <= SHOWN + 1) return items.map(show);
  return [...items.slice(0, SHOWN).map(show), `and ${showCount(items.length - SHOWN)} more`];
}

/** "a, b and c". */
export const inWords = (words: readonly string[]): string =>
  words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} and ${words.at(-1)}`;
