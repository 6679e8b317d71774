import { closest, distance } from "fastest-levenshtein";
import { quoted } from "../../base/wording.js";

/** Gate names and listed words are read without regard to case, hyphens, underscores or spaces. */
export const keyOf = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");

export function spelling<A extends string>(word: string, known: readonly A[]): A | undefined {
  return known.find((candidate) => keyOf(candidate) === keyOf(word));
}

/** A sentence, with a leading space, that offers the nearest of `known` by key; empty if none is near. */
export function nearest(word: string, known: readonly string[]): string {
  const key = keyOf(word);
  const best = closest(key, known.map(keyOf));
  const isNear = distance(key, best) <= Math.max(2, key.length / 2);
  return isNear ? ` Did you mean ${quoted(spelling(best, known)!)}?` : "";
}

/** Joins the parts of a node's or a parameter's name. */
export const dotted = (outer: string, inner: string | number): string => (outer ? `${outer}.${inner}` : `${inner}`);
