import { closest, distance } from "fastest-levenshtein";

export const quoted = (name: string): string => `"${name}"`;

export const grouped = (count: bigint | number | string): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/** "a, b and c", cut short after `most` items. */
export function listed(items: readonly string[], most = 8): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** A sentence, with a leading space, that offers the nearest of `known`; empty if none is near, or it is no misspelling. */
export function suggestion(name: string, known: readonly string[]): string {
  if (known.length === 0 || known.includes(name)) return "";
  const nearest = closest(name, known);
  return distance(name, nearest) <= Math.max(2, name.length / 2) ? ` Did you mean ${quoted(nearest)}?` : "";
}
