/** A file's text: decoded strictly, by its byte-order mark or else the encoding that was named, and cut at line ends. */
import { phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import { markedEncoding } from "../base/json.js";
import type { Source } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { option } from "../options/table.js";
import { chunksOf, firstBytes } from "./bytes.js";
import { MOST_ROW_BYTES } from "./table.js";

export interface TextChunk {
  text: string;
  /** How much of the file has been read, from 0 to 1. */
  share: number;
}

/** Small enough for a window's strings to die young, which is what keeps garbage collection cheap. */
export const WINDOW_LENGTH = 2 ** 16;

export function demandKnownEncoding(encoding: string | undefined): void {
  try {
    new TextDecoder(encoding);
  } catch {
    const names = "windows-1252, windows-1251, latin1, shift_jis, gbk, euc-kr or utf-16le";
    refuse(
      "usage",
      phrase`${option("encoding")} takes a name such as ${names}, not ${quoted(encoding!)}.`,
      option("encoding"),
    );
  }
}

async function* decoded(source: Source, encoding: string | undefined, fatal: boolean): AsyncGenerator<TextChunk> {
  const decoder = new TextDecoder(markedEncoding(await firstBytes(chunksOf(source), 3)) ?? encoding, { fatal });
  for await (const { bytes, share } of chunksOf(source))
    for (let at = 0; at < bytes.length; at += WINDOW_LENGTH)
      yield { text: decoder.decode(bytes.subarray(at, at + WINDOW_LENGTH), { stream: true }), share };
  yield { text: decoder.decode(), share: 1 };
}

/** The start of the text, to tell a format by. Bad bytes are left for its reader to refuse. */
export async function peekAt(source: Source, encoding: string | undefined): Promise<string> {
  let start = "";
  for await (const { text } of decoded(source, encoding, false)) {
    start += text;
    if (start.length >= 4096) break;
  }
  return start.slice(0, 4096).trimStart();
}

async function refuseBytes(source: Source, encoding: string | undefined): Promise<never> {
  let line = 1;
  for await (const { text } of decoded(source, encoding, false)) {
    const [good, bad] = text.split("\ufffd", 2);
    line += good!.split("\n").length - 1;
    if (bad !== undefined) break;
  }
  const place = `${quoted(source.name)}, line ${line}`;
  const marked = markedEncoding(await firstBytes(chunksOf(source), 3));
  const problem = marked
    ? phrase`it is not ${marked} text, as the file's byte-order mark says, which goes before ${option("encoding")}. Save the file again.`
    : phrase`it is not ${encoding ?? "UTF-8"} text. Name the file's encoding, as in ${option("encoding", "windows-1252")} (Excel in western Europe and the Americas), or save it as UTF-8.`;
  return refuse("unreadable", phrase`${place}: ${problem}`, place);
}

export async function* textOf(source: Source, encoding?: string): AsyncGenerator<TextChunk> {
  try {
    for await (const chunk of decoded(source, encoding, true)) {
      if (chunk.text.includes("\0")) {
        const wayOut = phrase`If it is UTF-16 with no byte-order mark, give ${option("encoding", "utf-16le")}. Else save the rows as CSV in UTF-8, Parquet, JSON Lines or .npz.`;
        const place = quoted(source.name);
        refuse("unreadable", phrase`${place}: it has zero bytes, so it is damaged or is no text. ${wayOut}`, place);
      }
      yield chunk;
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
    await refuseBytes(source, encoding);
  }
}

export interface Window extends TextChunk {
  isLast: boolean;
  /** The reader sets this to the length that it has used. The rest begins the next window. */
  used: number;
}

/** Overlapping pieces of the text, for a reader of whole rows. */
export async function* windowsOf(chunks: AsyncIterable<TextChunk>, length = WINDOW_LENGTH / 2): AsyncGenerator<Window> {
  let pieces: string[] = [];
  let size = 0;
  let enough = length;
  for await (const { text, share } of chunks) {
    pieces.push(text);
    size += text.length;
    if (size < enough) continue;
    const window = { text: pieces.join(""), share, isLast: false, used: 0 };
    yield window;
    pieces = [window.text.slice(window.used)];
    size -= window.used;
    // Doubling keeps a very long row from being scanned again for every chunk.
    enough = Math.min(Math.max(length, 2 * size), MOST_ROW_BYTES + 1);
  }
  if (size > 0) yield { text: pieces.join(""), share: 1, isLast: true, used: 0 };
}

/** LF, which covers CRLF too, unless the first line ends in CR alone, as on old Macs. */
export const lineEndOf = (start: string): "\n" | "\r" => (/^[^\r\n]*\r+[^\r\n]/.test(start) ? "\r" : "\n");

/** A copy of a piece of a longer string. V8 would keep the whole of that for as long as the piece. */
export const detached = (text: string): string => ` ${text}`.slice(1);
