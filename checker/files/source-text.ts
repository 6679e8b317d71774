/** Files laid end to end as a description's source, and read at any position without being held. */
import type { Entry } from "../kernel/description/text.js";

/** Fills `into` with a file's bytes from `position` on. */
export type Read<File> = (file: File, position: number, into: Uint8Array) => void | Promise<void>;

interface Segment<File> {
  start: number;
  end: number;
  content: { header: Uint8Array } | { file: File };
}

export const CHUNK = 2 ** 20;
/** A short read takes this much, so that the many small pieces of one stretch cost one call. */
const READ_AHEAD = 2 ** 14;

export class SourceText<File> {
  readonly length: number = 0;
  private readonly segments: Segment<File>[] = [];

  constructor(
    files: readonly (readonly [Entry, File])[],
    private readonly read: Read<File>,
  ) {
    for (const [{ header, size }, file] of files) {
      const [start, middle] = [this.length, this.length + header.length];
      this.length = middle + Number(size);
      this.segments.push(
        { start, end: middle, content: { header } },
        { start: middle, end: this.length, content: { file } },
      );
    }
  }

  /** A reader with a buffer of its own. It gives up to CHUNK bytes, which last until its next call. */
  reader(): (position: number, length: number) => Promise<Uint8Array> {
    const buffer = new Uint8Array(CHUNK);
    let [start, end] = [0, 0];
    return async (position, length) => {
      if (position < start || position + length > end) {
        [start, end] = [position, Math.min(this.length, position + Math.max(length, READ_AHEAD))];
        await this.fill(start, buffer.subarray(0, end - start));
      }
      return buffer.subarray(position - start, position - start + length);
    };
  }

  private async fill(position: number, into: Uint8Array): Promise<void> {
    const last = position + into.length;
    for (let index = this.firstEndingAfter(position), at = position; at < last; index++) {
      const { start, end, content } = this.segments[index]!;
      const part = into.subarray(at - position, Math.min(end, last) - position);
      if ("header" in content) part.set(content.header.subarray(at - start, at - start + part.length));
      else await this.read(content.file, at - start, part);
      at += part.length;
    }
  }

  private firstEndingAfter(position: number): number {
    let [low, high] = [0, this.segments.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.segments[middle]!.end > position) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

/** How many bytes are equal from the start. */
export function equalPrefix(a: Uint8Array, b: Uint8Array): number {
  const [first, second] = [a, b].map(({ buffer, byteOffset, length }) => new DataView(buffer, byteOffset, length));
  const length = Math.min(a.length, b.length);
  let at = 0;
  while (at + 4 <= length && first!.getInt32(at, true) === second!.getInt32(at, true)) at += 4;
  while (at < length && a[at] === b[at]) at++;
  return at;
}
