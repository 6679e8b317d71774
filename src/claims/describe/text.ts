/** A description's source: the reference's text and then the model's, read at any position through a bounded cache. */
import { entriesOf } from "../../../checker/kernel/index.js";
import { bytesSource, type Source } from "../../base/source.js";

/** `length` bytes of the source, from `at` on. */
export interface Stretch {
  at: number;
  length: number;
}

export interface PlacedFile {
  file: Source;
  /** Where its name and size start, and where its content does. */
  headerAt: number;
  at: number;
}

export const CHUNK = 2 ** 20;
const PAGE = 2 ** 14;
const PAGES = 2 ** 11;

export class Text {
  readonly reference: readonly PlacedFile[];
  readonly model: readonly PlacedFile[];
  /** Where the model's text starts, and where it ends. */
  readonly start: number;
  readonly end: number = 0;
  private readonly segments: { at: number; content: Source }[] = [];
  private readonly pages = new Array<Uint8Array>(PAGES);
  private readonly pageNumbers = new Float64Array(PAGES).fill(-1);

  constructor(model: readonly Source[], reference: readonly Source[]) {
    let end = 0;
    const place = (files: readonly Source[]): PlacedFile[] =>
      entriesOf(files.map(({ name, size }) => ({ name, size: BigInt(size) }))).map(({ index, header }) => {
        const placed = { file: files[index]!, headerAt: end, at: end + header.length };
        this.segments.push({ at: end, content: bytesSource(header, "") }, { at: placed.at, content: placed.file });
        end = placed.at + placed.file.size;
        return placed;
      });
    this.reference = place(reference);
    this.start = end;
    this.model = place(model);
    this.end = end;
  }

  read(at: number, length: number): Uint8Array {
    const parts: Uint8Array[] = [];
    for (let index = lastAtOrBefore(this.segments, at), next = at; next < at + length; index++) {
      const { at: first, content } = this.segments[index]!;
      const count = Math.min(at + length, first + content.size) - next;
      if (count > 0) parts.push(content.read(next - first, count));
      next += count;
    }
    return parts.length === 1 ? parts[0]! : Buffer.concat(parts);
  }

  *chunks({ at, length }: Stretch): Generator<Uint8Array> {
    for (let done = 0; done < length; done += CHUNK) yield this.read(at + done, Math.min(CHUNK, length - done));
  }

  byteAt(at: number): number {
    const number = Math.floor(at / PAGE);
    const slot = number & (PAGES - 1);
    if (this.pageNumbers[slot] !== number) {
      this.pages[slot] = this.read(number * PAGE, Math.min(PAGE, this.end - number * PAGE));
      this.pageNumbers[slot] = number;
    }
    return this.pages[slot]![at - number * PAGE]!;
  }

  /** How many bytes from `at` on equal those from `from` on. */
  equalAfter(at: number, from: number): number {
    const most = this.end - at;
    let count = 0;
    for (let size = 2 ** 12; count < most; size = Math.min(2 * size, CHUNK)) {
      const length = Math.min(size, most - count);
      const isLong = count > 0;
      if (isLong && Buffer.compare(this.read(at + count, length), this.read(from + count, length)) === 0) {
        count += length;
        continue;
      }
      const stop = count + (isLong ? length : Math.min(length, 256));
      while (count < stop && this.byteAt(at + count) === this.byteAt(from + count)) count++;
      if (count < stop) break;
    }
    return count;
  }

  /** How many bytes before `at`, up to `most`, equal those before `from`. */
  equalBefore(at: number, from: number, most: number): number {
    let count = 0;
    while (count < most && count < from && this.byteAt(at - count - 1) === this.byteAt(from - count - 1)) count++;
    return count;
  }
}

/** Of a list in order of position. */
export function lastAtOrBefore(list: readonly { at: number }[], at: number): number {
  let [low, high] = [0, list.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (list[middle]!.at <= at) low = middle;
    else high = middle - 1;
  }
  return low;
}
