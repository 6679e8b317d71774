/**
 * Globs over tensor names. They are not paths, so `*` crosses slashes, and `!`, `+` and brackets like `(1)` are plain text.
 * An audit runs the signer's globs, so nothing here backtracks.
 */

/** From the places in `name` where a part may start, those where it may end. Both ascend. */
type Matcher = (name: string, starts: readonly number[]) => readonly number[];

const TOKEN = /\\.|\*+|\[[^[\]]+\]|\{[^{}]*\}|./gs;

const anyText: Matcher = (name, [first]) =>
  Array.from({ length: name.length - first! + 1 }, (_, index) => first! + index);

const exactly =
  (text: string): Matcher =>
  (name, starts) =>
    starts.filter((start) => name.startsWith(text, start)).map((start) => start + text.length);

const oneCharacter =
  (fits: (character: string) => boolean): Matcher =>
  (name, starts) =>
    starts.filter((start) => start < name.length && fits(name[start]!)).map((start) => start + 1);

const anyOf =
  (parts: readonly Matcher[]): Matcher =>
  (name, starts) =>
    [...new Set(parts.flatMap((part) => part(name, starts)))].sort((a, b) => a - b);

/** The inside of `[0-4]` or `[!ab]`. */
function characterClass(inside: string): Matcher {
  const isNegated = /^[!^]/.test(inside);
  const spans = [...inside.slice(Number(isNegated)).matchAll(/(.)(?:-(.))?/gs)];
  return oneCharacter((found) => isNegated !== spans.some(([, low, high = low]) => low! <= found && found <= high!));
}

function matcherOf(token: string): Matcher {
  if (token.startsWith("*")) return anyText;
  if (token === "?") return oneCharacter(() => true);
  if (token.length === 1 || token.startsWith("\\")) return exactly(token.at(-1)!);
  const inside = token.slice(1, -1);
  // A name may itself hold brackets, as `layers[0].weight` does.
  return anyOf([
    exactly(token),
    ...(token.startsWith("[") ? [characterClass(inside)] : inside.split(",").map(compile)),
  ]);
}

function compile(pattern: string): Matcher {
  const parts = (pattern.match(TOKEN) ?? []).map(matcherOf);
  return (name, starts) => {
    let places = starts;
    for (let index = 0; index < parts.length && places.length > 0; index++) places = parts[index]!(name, places);
    return places;
  };
}

/** A user's pattern over names, which remembers whether it caught anything. */
export class Glob {
  isUsed = false;
  private readonly ends: Matcher;

  constructor(
    readonly option: "frozen" | "trainable" | "ranges",
    readonly pattern: string,
  ) {
    this.ends = compile(pattern);
  }

  matches(names: readonly string[]): boolean {
    const found = names.some(
      (name) => name === this.pattern || (name !== "" && this.ends(name, [0]).includes(name.length)),
    );
    this.isUsed ||= found;
    return found;
  }
}

/** Those that match. Every glob is tried, so that each learns whether it caught something. */
export const matching = <G extends Glob>(globs: readonly G[], names: readonly string[]): G[] =>
  globs.filter((glob) => glob.matches(names));
