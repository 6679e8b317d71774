import { phrase } from "../base/phrase.js";
import { Rejection } from "../base/rejection.js";
import { option } from "../options/table.js";

const WILDCARDS: Readonly<Record<string, string>> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };

function translate(glob: string): string {
  return glob.replace(/\*\*\/?|\[[^\]]+\]|\{[^{}]*\}|[^\w/]/gs, (token) => {
    if (Object.hasOwn(WILDCARDS, token)) return WILDCARDS[token]!;
    if (token.length === 1) return `\\${token}`;
    if (token.startsWith("[")) return token.replace(/^\[!/, "[^");
    return `(?:${token.slice(1, -1).split(",").map(translate).join("|")})`;
  });
}

/** As in .gitignore, a glob with no inner slash matches at any depth, and one that matches a folder covers its files. */
export function globMatcher(glob: string): (name: string) => boolean {
  const trimmed = glob.replace(/\/$/, "");
  const start = trimmed.includes("/") ? "^" : "(?:^|/)";
  try {
    const pattern = new RegExp(`${start}${translate(trimmed.replace(/^\.?\//, ""))}(?:/|$)`, "s");
    return (name) => pattern.test(name);
  } catch {
    throw new Rejection("usage", phrase`${option("ignore", [glob])} is not a valid glob.`, option("ignore"));
  }
}
