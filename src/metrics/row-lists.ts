/** Splits the rows into subgroups, and says which of those may be named. */
import { phrase } from "../../checker/base/index.js";
import type { Grouping } from "../../checker/format/index.js";
import { limits, SMALLEST_GROUP } from "../../checker/kernel/index.js";
import { refuse } from "../base/errors.js";
import { grouped, listed, quoted } from "../base/wording.js";
import type { Records, SubgroupColumn } from "../measure/records.js";
import { option } from "../options/table.js";
import { forEachUnit, type RowList } from "./moments.js";

/** A stable counting sort, so each unit's rows stay together. List i is from `starts[i]` to `starts[i + 1]`. */
export function sortedBy(
  rows: RowList,
  codes: ArrayLike<number>,
  count: number,
): { sorted: RowList; starts: Int32Array } {
  const starts = new Int32Array(count + 1);
  for (let at = 0; at < rows.length; at++) starts[codes[rows[at]!]! + 1]!++;
  for (let code = 0; code < count; code++) starts[code + 1]! += starts[code]!;
  const next = starts.slice();
  const sorted = new Int32Array(rows.length);
  for (let at = 0; at < rows.length; at++) sorted[next[codes[rows[at]!]!]!++] = rows[at]!;
  return { sorted, starts };
}

export function allRows({ rows, units }: Records): RowList {
  const list = new Int32Array(rows);
  for (let row = 0; row < rows; row++) list[row] = row;
  return units ? sortedBy(list, units, rows).sorted : list;
}

export function unitsIn(records: Records, rows: RowList): number {
  if (!records.units) return rows.length;
  let count = 0;
  forEachUnit(records, rows, () => count++);
  return count;
}

/** Each row's combination of the columns' values, as a number. */
function combined(columns: readonly SubgroupColumn[]): { codes: SubgroupColumn["codes"]; count: number } {
  let { codes } = columns[0]!;
  let count = columns[0]!.values.length;
  for (const column of columns.slice(1)) {
    const known = new Map<number, number>();
    codes = Int32Array.from(codes, (code, row) => {
      const pair = code * column.values.length + column.codes[row]!;
      if (!known.has(pair)) known.set(pair, known.size);
      return known.get(pair)!;
    });
    count = known.size;
  }
  return { codes, count };
}

export interface Subgroups {
  grouping: Grouping;
  /** One for each named group. */
  lists: RowList[];
}

/** So that no certificate tells of a person, a small group has no name. The label's own classes are never hidden. */
export function subgroupsOf(records: Records, all: RowList, by: readonly string[]): Subgroups {
  const columns = by.map((name) => records.subgroups.get(name)!);
  const { codes, count } = combined(columns);
  const { sorted, starts } = sortedBy(all, codes, count);
  const least = columns.every(({ isLabel }) => isLabel) ? 1 : SMALLEST_GROUP;
  const lists: RowList[] = [];
  for (let code = 0; code < count; code++) {
    const list = starts[code + 1]! - starts[code]! >= least && sorted.subarray(starts[code], starts[code + 1]);
    if (list && unitsIn(records, list) >= least) lists.push(list);
  }
  if (lists.length > limits.groups) {
    const message = phrase`Grouping by ${listed(by.map(quoted))} makes over ${grouped(limits.groups)} groups. Add a column that puts the values into a few groups, or give it "bands" in a plan.`;
    refuse("limit", message, option("by"));
  }
  const order = (a: RowList, b: RowList): number =>
    columns.map(({ order, codes }) => order[codes[a[0]!]!]! - order[codes[b[0]!]!]!).find(Boolean) ?? 0;
  const groups = lists.sort(order).map((list) => ({
    values: columns.map(({ values, codes }) => values[codes[list[0]!]!]!),
    rows: String(list.length),
    ...(records.units && { units: String(unitsIn(records, list)) }),
  }));
  const unnamed = lists.reduce((left, { length }) => left - length, all.length);
  return { grouping: { by, groups, unnamed: String(unnamed) }, lists };
}
