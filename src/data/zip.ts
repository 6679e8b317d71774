/** The members of a ZIP archive, as yauzl lists them: whole, or as streams, so that arrays can be read side by side. */
import { createInflateRaw, inflateRawSync } from "node:zlib";
import type { Entry, ZipFile } from "yauzl";
import type { Source } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { asBuffer, CHUNK_BYTES, refuseDamaged, spanOf, unpacked } from "./bytes.js";
import { crcOf, demandCrc } from "./crc.js";
import { demandModestPacking, unreadable } from "./table.js";

export interface Member {
  name: string;
  method: number;
  offset: number;
  packedSize: number;
  size: number;
  crc: number;
}

const STORED = 0;
const DEFLATED = 8;
const ZSTANDARD = 93;

async function zipOf(source: Source): Promise<ZipFile> {
  const { default: yauzl } = await import("yauzl");
  // yauzl's own reader waits on the thread pool three times for each member, and a log may have 100,000.
  class SourceReader extends yauzl.RandomAccessReader {
    override read(
      into: Buffer,
      at: number,
      length: number,
      position: number,
      done: (error: Error | null) => void,
    ): void {
      try {
        into.set(source.read(position, length), at);
        process.nextTick(done, null, length);
      } catch (error) {
        process.nextTick(done, error);
      }
    }
  }
  return yauzl.fromRandomAccessReaderPromise(new SourceReader(), source.size, { autoClose: false });
}

async function* entriesOf(source: Source): AsyncGenerator<[ZipFile, Entry]> {
  const zip = await zipOf(source);
  for await (const entry of zip.eachEntry()) yield [zip, entry];
}

/** What the first of the patterns that a member's name matches stands for. */
export async function firstMatchIn<T>(source: Source, patterns: readonly [RegExp, T][]): Promise<T | undefined> {
  try {
    for await (const [, { fileName }] of entriesOf(source)) {
      const found = patterns.find(([pattern]) => pattern.test(fileName));
      if (found) return found[1];
    }
    return undefined;
  } catch (error) {
    return refuseDamaged(source.name, error);
  }
}

export async function membersOf(source: Source): Promise<Member[]> {
  const members: Member[] = [];
  try {
    for await (const [zip, entry] of entriesOf(source)) {
      if (entry.isEncrypted() || ![STORED, DEFLATED, ZSTANDARD].includes(entry.compressionMethod))
        unreadable(
          quoted(source.name),
          "it is encrypted, or packed in an unusual way. Save it again as its tool does.",
        );
      members.push({
        name: entry.fileName,
        method: entry.compressionMethod,
        offset: (await zip.readLocalFileHeaderPromise(entry, { minimal: true })).fileDataStart,
        packedSize: entry.compressedSize,
        size: entry.uncompressedSize,
        crc: entry.crc32,
      });
    }
  } catch (error) {
    refuseDamaged(source.name, error);
  }
  demandModestPacking(
    source.name,
    source.size,
    members.reduce((sum, { size }) => sum + size, 0),
  );
  return members;
}

let zstandard: typeof import("fzstd") | undefined;

/** A whole member. It never unpacks to more than its stated size, which the caller must find modest. */
export async function contentOf(source: Source, { method, offset, packedSize, size, crc }: Member): Promise<Buffer> {
  let bytes = source.read(offset, packedSize);
  // Node 20's zlib has no Zstandard.
  if (method === ZSTANDARD) zstandard ??= await import("fzstd");
  try {
    if (method === DEFLATED) bytes = inflateRawSync(bytes, { maxOutputLength: size || 1 });
    // fzstd compares its output with `== 1`, which takes far longer than unpacking for a plain Uint8Array.
    if (method === ZSTANDARD && size > 0) bytes = zstandard!.decompress(bytes, Buffer.alloc(size));
  } catch (error) {
    refuseDamaged(source.name, error);
  }
  demandCrc(source.name, crcOf(bytes, 0), crc);
  return asBuffer(bytes);
}

/** Reads a member from its start. Taking its last byte checks its checksum. */
export class MemberReader {
  private readonly chunks: AsyncGenerator<Buffer> | Generator<Buffer>;
  private chunk: Buffer = Buffer.alloc(0);
  private taken = 0;
  private crc = 0;

  constructor(
    private readonly source: Source,
    private readonly member: Member,
    chunkSize = CHUNK_BYTES,
  ) {
    const packed = spanOf(source, member.offset, member.packedSize, chunkSize);
    if (member.method === ZSTANDARD)
      unreadable(quoted(source.name), "it is packed with Zstandard. Save it with numpy.savez.");
    this.chunks = member.method === DEFLATED ? unpacked(source.name, packed, createInflateRaw({ chunkSize })) : packed;
  }

  /** The bytes have an ArrayBuffer of their own, so any typed array can view them. */
  async take(length: number): Promise<Buffer> {
    const { source, member } = this;
    const cutShort = (): never => refuseDamaged(source.name, `${quoted(member.name)} ends too soon`);
    this.taken += length;
    if (this.taken > member.size) cutShort();
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let done = 0; done < length; ) {
      if (this.chunk.length === 0) this.chunk = (await this.chunks.next()).value ?? cutShort();
      const copied = this.chunk.copy(bytes, done);
      this.chunk = this.chunk.subarray(copied);
      done += copied;
    }
    this.crc = crcOf(bytes, this.crc);
    if (this.taken === member.size) demandCrc(source.name, this.crc, member.crc);
    return bytes;
  }

  async close(): Promise<void> {
    await this.chunks.return(undefined);
  }
}
