import picomatch from "picomatch";

// Tensor names are not paths, so `*` must cross their slashes.
const withoutSlashes = (text: string): string => text.replaceAll("/", "\uE000");

/** A user's pattern over names, which remembers whether it caught anything. */
export class Glob {
  isUsed = false;
  private readonly test: (name: string) => boolean;

  constructor(
    readonly flag: string,
    readonly pattern: string,
  ) {
    this.test = picomatch(withoutSlashes(pattern), { dot: true });
  }

  matches(names: readonly string[]): boolean {
    const found = names.some((name) => name === this.pattern || (name !== "" && this.test(withoutSlashes(name))));
    this.isUsed ||= found;
    return found;
  }
}

/** Those that match. Every glob is tried, so that each learns whether it caught something. */
export const matching = <G extends Glob>(globs: readonly G[], names: readonly string[]): G[] =>
  globs.filter((glob) => glob.matches(names));
