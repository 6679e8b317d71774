/** Text in the encodings that people save it in. UTF-16 becomes UTF-8 on the way, so that parsers can work on bytes. */
import { isUtf8 } from "node:buffer";
import type { Source } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { CHUNK_BYTES, type Chunk, chunksOf, refuseDamaged } from "./bytes.js";
import { MOST_ROW_BYTES, type Note, unreadable } from "./part.js";

export const [TAB, LF, CR, SPACE] = [9, 10, 13, 32];

const UTF8_MARK = Buffer.from("\ufeff");

/** Without a byte-order mark, UTF-16 shows in the zero halves of its first two letters. */
function utf16Of([a, b, c, d]: Buffer): "utf-16le" | "utf-16be" | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return "utf-16le";
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return "utf-16be";
  return undefined;
}

async function* withoutUtf16(source: Source): AsyncGenerator<Chunk> {
  let decoder: TextDecoder | undefined;
  let isFirst = true;
  try {
    for await (let { bytes, share } of chunksOf(source)) {
      const encoding = isFirst && utf16Of(bytes);
      if (encoding) decoder = new TextDecoder(encoding, { fatal: true });
      if (decoder) bytes = Buffer.from(decoder.decode(bytes, { stream: true }));
      while (isFirst && bytes.subarray(0, 3).equals(UTF8_MARK)) bytes = bytes.subarray(3);
      isFirst = false;
      yield { bytes, share };
    }
    decoder?.decode();
  } catch (error) {
    refuseDamaged(source.name, error);
  }
}

export async function* textChunksOf(source: Source): AsyncGenerator<Chunk> {
  for await (const chunk of withoutUtf16(source)) {
    if (chunk.bytes.includes(0))
      unreadable(
        quoted(source.name),
        "it has zero bytes, so it is damaged or is no text. Save the rows as CSV in UTF-8, Parquet, JSON Lines or .npz.",
      );
    yield chunk;
  }
}

export interface Window extends Chunk {
  /** The last window ends in a line break, whether the file does or not. */
  isLast: boolean;
  /** The reader sets this to the bytes that it has used. The rest begins the next window. */
  used: number;
}

/** Overlapping pieces of the text, for a reader of whole rows. The reader may write to what it uses. */
export async function* windowsOf(source: Source): AsyncGenerator<Window> {
  let pieces: Buffer[] = [];
  let [size, enough] = [0, CHUNK_BYTES / 2];
  for await (const { bytes, share } of textChunksOf(source)) {
    pieces.push(bytes);
    size += bytes.length;
    if (size < enough) continue;
    const window = { bytes: Buffer.concat(pieces), share, isLast: false, used: 0 };
    yield window;
    pieces = [window.bytes.subarray(window.used)];
    size -= window.used;
    // Doubling keeps a very long row from being scanned again for every chunk.
    enough = Math.min(Math.max(CHUNK_BYTES / 2, 2 * size), MOST_ROW_BYTES + 1);
  }
  if (size > 0) yield { bytes: Buffer.concat([...pieces, Buffer.of(LF)]), share: 1, isLast: true, used: 0 };
}

export type Decode = (bytes: Buffer, start: number, end: number) => string;

/** UTF-8 where that is valid, else Windows-1252, as Excel saves it. */
export function decoderFor(name: string, note: Note): Decode {
  let windows: TextDecoder | undefined;
  return (bytes, start, end) => {
    const text = bytes.toString("utf8", start, end);
    if (!text.includes("\ufffd") || isUtf8(bytes.subarray(start, end))) return text;
    note(`${quoted(name)} is not UTF-8, and was read as Windows-1252.`);
    windows ??= new TextDecoder("windows-1252");
    // Some releases of Node decode this as Latin-1 unless it is streamed.
    return windows.decode(bytes.subarray(start, end), { stream: true });
  };
}
