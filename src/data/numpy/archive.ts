/** The members of a ZIP archive, each as a stream of its own, so that several arrays can be read side by side. */
import { createInflateRaw } from "node:zlib";
import type { Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import { asBuffer, CHUNK_BYTES, refuseDamaged, spanOf, unpacked } from "../bytes.js";
import { crcOf, demandCrc } from "../crc.js";
import { demandModestPacking, unreadable } from "../part.js";

export interface Member {
  name: string;
  isDeflated: boolean;
  offset: number;
  packedSize: number;
  size: number;
  crc: number;
}

const [STORED, DEFLATED] = [0, 8];

export async function membersOf(source: Source): Promise<Member[]> {
  const { default: yauzl } = await import("yauzl");
  const members: Member[] = [];
  try {
    const zip = await (source.path
      ? yauzl.openPromise(source.path, { autoClose: false })
      : yauzl.fromBufferPromise(asBuffer(source.read(0, source.size))));
    try {
      for await (const entry of zip.eachEntry()) {
        if (entry.isEncrypted() || ![STORED, DEFLATED].includes(entry.compressionMethod))
          unreadable(quoted(source.name), "it is encrypted, or packed in an unusual way. Save it with numpy.savez.");
        members.push({
          name: entry.fileName,
          isDeflated: entry.compressionMethod === DEFLATED,
          offset: (await zip.readLocalFileHeaderPromise(entry, { minimal: true })).fileDataStart,
          packedSize: entry.compressedSize,
          size: entry.uncompressedSize,
          crc: entry.crc32,
        });
      }
    } finally {
      zip.close();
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
    this.chunks = member.isDeflated ? unpacked(source.name, packed, createInflateRaw({ chunkSize })) : packed;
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
