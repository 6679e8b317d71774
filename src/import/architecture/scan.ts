/** What `JSON.parse` lets pass: a key that stands twice, and nesting without end. */
import type { Place } from "./place.js";

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]/g;
const MOST_NESTING = 48;

interface Container {
  place: Place;
  /** The key or index of the value being read. */
  current: string | number;
  keys: Set<string>;
}

/** The text must be valid JSON. */
export function demandUnambiguous(text: string, root: Place): void {
  const open: Container[] = [];
  let previous = "";
  for (const [token] of text.matchAll(TOKEN)) {
    const inner = open.at(-1);
    if (token === "{" || token === "[") {
      if (open.length === MOST_NESTING) root.fail(`is nested more than ${MOST_NESTING} levels deep.`, "limit");
      open.push({ place: inner?.place.at(inner.current) ?? root, current: token === "[" ? 0 : "", keys: new Set() });
    } else if (token === "}" || token === "]") open.pop();
    else if (token === ":") enterKey(inner!, JSON.parse(previous));
    else if (token === "," && typeof inner!.current === "number") inner!.current++;
    previous = token;
  }
}

function enterKey(object: Container, key: string): void {
  if (object.keys.has(key)) object.place.at(key).fail("is given twice. Keep one.");
  if (key === "__proto__") object.place.at(key).fail("can't be used as a name.");
  object.keys.add(key);
  object.current = key;
}
