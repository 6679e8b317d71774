import { refuse } from "./errors.js";
import type { Source } from "./source.js";
import { quoted } from "./wording.js";

const MOST_TEXT_BYTES = 500 * 2 ** 20;

/** The encoding that a byte-order mark names. PowerShell writes UTF-16. */
export function markedEncoding([a, b, c]: Uint8Array): string | undefined {
  if (a === 0xff && b === 0xfe) return "UTF-16LE";
  if (a === 0xfe && b === 0xff) return "UTF-16BE";
  return a === 0xef && b === 0xbb && c === 0xbf ? "UTF-8" : undefined;
}

/** For telling a format by its first bytes, and for ASCII such as PEM, whose own parser refuses what is wrong. */
export const peekText = (bytes: Uint8Array): string => new TextDecoder(markedEncoding(bytes)).decode(bytes);

/** Strictly, by the byte-order mark and else as UTF-8. The mark is dropped. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = markedEncoding(bytes) ?? "UTF-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return refuse("unreadable", `${quoted(name)} is not ${encoding} text, or is damaged. Save it as UTF-8.`, name);
  }
}

export function readText(source: Source): string {
  if (source.size > MOST_TEXT_BYTES)
    refuse("limit", `${quoted(source.name)} is text of over 500 MiB, which is too much to read.`, source.name);
  return decodeText(source.read(0, source.size), source.name);
}

const BARE_WORD = /(?<=[[,:]\s*)(?:-?Infinity|NaN)(?=\s*[\]},])|\\.|"/gs;
const WORD_MARK = "\u0000number:";

/** Python writes Infinity and NaN bare. Outside strings, each becomes a marked string, which the reviver turns back. */
function parsePythonJson(text: string): unknown {
  let inString = false;
  const marked = text.replace(BARE_WORD, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || token.startsWith("\\") ? token : JSON.stringify(WORD_MARK + token);
  });
  return JSON.parse(marked, (_, value) =>
    typeof value === "string" && value.startsWith(WORD_MARK) ? Number(value.slice(WORD_MARK.length)) : value,
  );
}

function placeOf(error: unknown, text: string): string {
  const message = error instanceof RangeError ? "it is nested too deeply" : (error as Error).message;
  return message.replace(/(?: in JSON)? at position (\d+).*/, (_, position) => {
    const lines = text.slice(0, Number(position)).split("\n");
    return ` at line ${lines.length}, column ${lines.at(-1)!.length + 1}`;
  });
}

export function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    try {
      return parsePythonJson(text);
    } catch {
      return refuse("unreadable", `${quoted(name)} is not valid JSON, or is cut short: ${placeOf(error, text)}.`, name);
    }
  }
}

export const readJson = (source: Source): unknown => parseJson(readText(source), source.name);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
