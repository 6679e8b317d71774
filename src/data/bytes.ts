/** A file's bytes in order, unpacked if they are gzipped. */
import { pipeline, Readable, type Transform } from "node:stream";
import { createGunzip } from "node:zlib";
import { Refusal, refuse } from "../base/errors.js";
import { bytesSource, type Source } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { demandModestPacking, inMib, MOST_HELD_BYTES, unreadable } from "./table.js";

export interface Chunk {
  bytes: Buffer;
  /** How much of the file has been read, from 0 to 1. */
  share: number;
}

export const CHUNK_BYTES = 2 ** 19;

export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export const startOf = (source: Source, length: number): Buffer =>
  asBuffer(source.read(0, Math.min(length, source.size)));

const isGzipped = (source: Source): boolean => startOf(source, 2).toString("hex") === "1f8b";

export function* spanOf(source: Source, offset: number, length: number, step = CHUNK_BYTES): Generator<Buffer> {
  for (let done = 0; done < length; done += step)
    yield asBuffer(source.read(offset + done, Math.min(step, length - done)));
}

/** A library's complaint about a file's content, as a refusal. */
export function refuseDamaged(name: string, error: unknown): never {
  if (error instanceof Refusal) throw error;
  const cause = (error as Partial<Error>).message ?? String(error);
  return unreadable(quoted(name), `the file is damaged or cut short (${cause}). Download or save it again.`);
}

export async function* unpacked(name: string, packed: Iterable<Buffer>, through: Transform): AsyncGenerator<Buffer> {
  try {
    // A failure at either end reaches the loop through the last stream.
    yield* pipeline(Readable.from(packed, { objectMode: false }), through, () => {});
  } catch (error) {
    refuseDamaged(name, error);
  }
}

export async function* chunksOf(source: Source): AsyncGenerator<Chunk> {
  const { name, size } = source;
  let done = 0;
  if (!isGzipped(source)) {
    for (const bytes of spanOf(source, 0, size)) {
      done += bytes.length;
      yield { bytes, share: done / size };
    }
    return;
  }
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  for await (const bytes of unpacked(name, spanOf(source, 0, size, CHUNK_BYTES / 4), gunzip)) {
    done += bytes.length;
    demandModestPacking(name, gunzip.bytesWritten, done);
    yield { bytes, share: gunzip.bytesWritten / size };
  }
  // zlib stops without a word at a zero byte after a member, whatever follows it.
  for (const rest of spanOf(source, gunzip.bytesWritten, size - gunzip.bytesWritten))
    if (rest.some((byte) => byte !== 0)) refuseDamaged(name, "more follows the end of its gzip stream");
}

/** At least `length` bytes, if there are as many. */
export async function firstBytes(chunks: AsyncIterable<Chunk>, length: number): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const { bytes } of chunks) {
    pieces.push(bytes);
    size += bytes.length;
    if (size >= length) break;
  }
  return Buffer.concat(pieces);
}

/** For formats that are read from their end. A gzipped one has to be unpacked in memory. */
export async function seekable(source: Source): Promise<Source> {
  if (!isGzipped(source)) return source;
  const { name } = source;
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const { bytes } of chunksOf(source)) {
    size += bytes.length;
    if (size > MOST_HELD_BYTES)
      refuse("limit", `${quoted(name)} unpacks to more than ${inMib(MOST_HELD_BYTES)}. Unpack it with gunzip.`, name);
    pieces.push(bytes);
  }
  return bytesSource(Buffer.concat(pieces), name);
}
