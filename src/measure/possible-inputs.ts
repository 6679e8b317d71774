/** Where a model's inputs aren't known, any column could be one, so all of them tell which rows are equal. */
import { type Phrase, phrase } from "../../checker/base/index.js";
import type { Plan } from "../../checker/format/index.js";
import { Refusal } from "../base/errors.js";
import { listed, quoted } from "../base/wording.js";
import type { Dataset, Wanted } from "../data/types.js";
import { option } from "../options/table.js";
import type { ExampleSet } from "./example-set.js";
import { findColumn } from "./names.js";

/** Lists may turn out to differ in length on any row. Other columns show what they are in the first batch. */
async function canRead(data: Dataset, wanted: readonly Wanted[]): Promise<boolean> {
  const hasList = wanted.some(({ index }) => data.columns[index]!.shape?.length);
  try {
    for await (const _ of data.batches(wanted)) if (!hasList) break;
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** One that can't be read, such as a list of messages, is left out. More rows are then equal, which only widens a bound. */
export async function possibleInputs(
  { data, label, weight }: ExampleSet,
  { drop = [] }: Plan,
): Promise<{ wanted: Wanted[]; notes: Phrase[] }> {
  const others = new Set([label, weight, ...drop.map((name) => findColumn(data, name))]);
  const all = data.columns.flatMap(({ kind = "texts", shape = [], isIndex }, index): Wanted[] =>
    others.has(index) || isIndex ? [] : [{ index, kind: shape.length > 0 && kind === "texts" ? "numbers" : kind }],
  );
  // A file that is faulty whatever is read of it gets its own refusal later.
  if (all.length === 0 || (await canRead(data, all)) || !(await canRead(data, []))) return { wanted: all, notes: [] };
  const wanted: Wanted[] = [];
  const unread: string[] = [];
  for (const column of all) {
    if (await canRead(data, [column])) wanted.push(column);
    else unread.push(quoted(data.columns[column.index]!.name));
  }
  const note = phrase`Rows were compared without ${listed(unread)}, which can't be read as plain values. A column of ids, as ${option("unit")}, makes each row count.`;
  return { wanted, notes: unread.length > 0 ? [note] : [] };
}
