/**
 * LightGBM's Python package ends a model with the categories of each categorical pandas column, in order, and doesn't
 * say which columns those were. An ordered one is a numeric feature, and a categorical feature may have been integers.
 */
import * as t from "io-ts";
import { decode } from "../../base/codecs.js";
import { refuse } from "../../base/errors.js";
import { parseJson } from "../../base/json.js";
import { quoted } from "../../base/wording.js";
import type { LightgbmModel } from "../../import/trees/lightgbm/model.js";

type Categories = (string | number)[];

const KEY = "pandas_categorical:";
const Lists = t.union([t.null, t.array(t.array(t.union([t.string, t.number, t.boolean])))]);

/** LightGBM looks in the last two lines only. */
function listsIn(rest: string, at: string): Categories[] {
  const lines = rest
    .replace(/\r?\n$/, "")
    .split("\n")
    .slice(-2);
  const line = lines.map((each) => each.trim()).findLast((each) => each.startsWith(KEY));
  const lists =
    line && decode(Lists, parseJson(line.slice(KEY.length), at), { what: quoted(at), path: "pandas_categorical" });
  return (lists || []).map((list) =>
    list.map((category) => (typeof category === "boolean" ? Number(category) : category)),
  );
}

/** How unlikely it is that a feature held the codes of so many categories, by the values that training saw. */
function misfit(info: string, isDeclared: boolean, count: number): number {
  if (info === "none") return isDeclared ? 0 : 2;
  const isSpan = info.startsWith("[");
  const seen = info.replace(/[[\]]/g, "").split(":").map(Number);
  if (!seen.every((code) => Number.isInteger(code) && code < count && code >= (isSpan ? 0 : -1))) return Infinity;
  if (!isSpan) return 0;
  return seen[0] === 0 && seen[1] === count - 1 ? 1 : 2;
}

interface Match {
  cost: number;
  isTied: boolean;
  last?: { feature: number; before: Match };
}

/** The stored categories by feature: the one best way to give the lists to features in order. */
export function storedCategories({ text, forest: { at } }: LightgbmModel): Map<number, Categories> {
  const lists = listsIn(text.rest, at);
  const declared = new Set(/^\[categorical_feature: ([\d,]+)\]/m.exec(text.rest)?.[1]?.split(",").map(Number));
  // best[n] places the first n lists among the features so far.
  const best: Match[] = [{ cost: 0, isTied: false }, ...lists.map(() => ({ cost: Infinity, isTied: false }))];
  for (const [feature, info] of text.header.words("feature_infos").entries())
    for (let placed = Math.min(lists.length, feature + 1); placed > 0; placed--) {
      const [before, rival] = [best[placed - 1]!, best[placed]!];
      const cost = before.cost + misfit(info, declared.has(feature), lists[placed - 1]!.length);
      if (cost < rival.cost) best[placed] = { cost, isTied: before.isTied, last: { feature, before } };
      else if (cost === rival.cost) best[placed] = { ...rival, isTied: true };
    }
  const match = best.at(-1)!;
  if (match.isTied || match.cost === Infinity) {
    const message = `${quoted(at)} stores ${lists.length} lists of categories, and doesn't show which features they belong to. Delete its last line, "${KEY}…", and give each category by its code.`;
    refuse("unsupported", message, at);
  }
  const stored = new Map<number, Categories>();
  for (let { last } = match; last; last = last.before.last) stored.set(last.feature, lists.pop()!);
  return stored;
}
