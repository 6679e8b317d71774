/** A GGUF file: its version, its keys and values, each tensor's name, shape, type and place, and then their bytes. */
import { refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import { grouped, listed, quoted } from "../base/wording.js";
import { type Shape, sizeOf } from "../program/shape.js";
import { byteLengthOf, type Encoding, encodings, type Span } from "./encodings.js";
import { BLOCK_TYPES, type BlockType } from "./ggml.js";

/** A tensor of a block type is a span of bytes. */
export interface GgufTensor extends Span {
  name: string;
  /** In row-major order, which is the reverse of the file's. */
  shape: Shape;
  blocks?: BlockType;
}

export interface Gguf {
  /** A long list, such as a vocabulary, is passed over and stands as its length in words. */
  metadata: Map<string, unknown>;
  tensors: GgufTensor[];
}

const MAGIC = "GGUF";
const PLAIN = new Map<number, Encoding>([
  [0, encodings.float32],
  [1, encodings.float16],
  [28, encodings.float64],
  [30, encodings.bfloat16],
]);
const UNREAD = new Map(
  Object.entries({
    9: "Q8_1",
    15: "Q8_K",
    16: "IQ2_XXS",
    17: "IQ2_XS",
    18: "IQ3_XXS",
    19: "IQ1_S",
    21: "IQ3_S",
    22: "IQ2_S",
    29: "IQ1_M",
    34: "TQ1_0",
    35: "TQ2_0",
    39: "MXFP4",
    40: "NVFP4",
  }),
);

const [BOOLEAN, TEXT, LIST] = [7, 8, 9];
/** By the number of a value's type. */
const NUMBERS: readonly (Encoding | undefined)[] = [
  ...[encodings.uint8, encodings.int8, encodings.uint16, encodings.int16, encodings.uint32, encodings.int32],
  ...[encodings.float32, encodings.bool, undefined, undefined, encodings.uint64, encodings.int64, encodings.float64],
];

const WINDOW_BYTES = 2 ** 20;
const MOST_KEPT = 4096;
const MOST_ENTRIES = 2 ** 17;

export const isGguf = (head: Uint8Array): boolean => Buffer.from(head.subarray(0, 4)).toString("latin1") === MAGIC;

function damaged({ name }: Source, fault: string): never {
  return refuse("unreadable", `${quoted(name)} ${fault}. Download or convert it again.`, name);
}

/** Reads the header through a window, since a vocabulary can make it tens of megabytes long. */
class Cursor {
  position = MAGIC.length;
  private start = 0;
  private window: DataView = new DataView(new ArrayBuffer(0));

  constructor(private readonly source: Source) {}

  number(encoding: Encoding): number {
    return encoding.read(this.take(encoding.bits / 8), 0);
  }

  count(most: number): number {
    const count = this.number(encodings.uint64);
    return count <= most
      ? count
      : damaged(this.source, `is damaged: its header gives a count of ${grouped(BigInt(count))}`);
  }

  text(): string {
    const length = this.count(this.source.size);
    if (length <= MOST_KEPT) return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.take(length));
    this.position += length;
    return `${length} bytes`;
  }

  value(type: number): unknown {
    if (type === TEXT) return this.text();
    if (type === BOOLEAN) return this.number(encodings.bool) === 1;
    if (type !== LIST) return this.number(this.encodingOf(type));
    const [inner, length] = [this.number(encodings.uint32), this.count(this.source.size)];
    const bytes = inner === TEXT ? 0 : this.encodingOf(inner).bits / 8;
    if (length <= MOST_KEPT) return Array.from({ length }, () => this.value(inner));
    this.position += length * bytes;
    for (let index = 0; inner === TEXT && index < length; index++) {
      const skipped = this.count(this.source.size);
      this.position += skipped;
    }
    return `${length} values`;
  }

  private encodingOf(type: number): Encoding {
    return NUMBERS[type] ?? damaged(this.source, `is damaged: its header has a value of the type ${type}`);
  }

  private take(length: number): DataView {
    if (this.position + length > this.start + this.window.byteLength) {
      const bytes = this.source.read(
        this.position,
        Math.max(length, Math.min(WINDOW_BYTES, this.source.size - this.position)),
      );
      [this.start, this.window] = [this.position, new DataView(bytes.buffer, bytes.byteOffset, bytes.length)];
    }
    this.position += length;
    return new DataView(this.window.buffer, this.window.byteOffset + this.position - length - this.start, length);
  }
}

/** Its offset is from the start of the data. */
function readTensor(source: Source, cursor: Cursor): GgufTensor {
  const [name, rank] = [cursor.text(), cursor.number(encodings.uint32)];
  if (rank > 4) damaged(source, `is damaged: ${quoted(name)} has ${rank} axes`);
  const shape = Array.from({ length: rank }, () => cursor.count(2 ** 31)).reverse();
  const [type, offset] = [cursor.number(encodings.uint32), cursor.count(Number.MAX_SAFE_INTEGER)];
  const [encoding, blocks] = [PLAIN.get(type), BLOCK_TYPES.get(type)];
  if (encoding) return { name, shape, source, offset, encoding, count: sizeOf(shape) };
  if (!blocks) {
    const known = listed(
      [...BLOCK_TYPES.values()].map((each) => each.name),
      BLOCK_TYPES.size,
    );
    const message = `Tensor ${quoted(name)} has the type ${UNREAD.get(String(type)) ?? type}, which is not read. Use a file in floats, or in ${known}.`;
    refuse("unsupported", message, name);
  }
  if ((shape.at(-1) ?? 1) % blocks.weights !== 0)
    damaged(source, `is damaged: a row of ${quoted(name)} is not whole blocks`);
  return {
    name,
    shape,
    source,
    offset,
    blocks,
    encoding: encodings.uint8,
    count: (sizeOf(shape) / blocks.weights) * blocks.bytes,
  };
}

/** Reads the header alone. As llama.cpp does, it demands that the tensors follow one another, each aligned. */
export function readGguf(source: Source): Gguf {
  if (!isGguf(source.read(0, MAGIC.length))) damaged(source, "is not a GGUF file");
  const cursor = new Cursor(source);
  const version = cursor.number(encodings.uint32);
  if (version !== 2 && version !== 3) {
    const what = version % 2 ** 16 === 0 && version > 0 ? "is big-endian" : `has the version ${version}`;
    refuse(
      "unsupported",
      `${quoted(source.name)} ${what}, and only little-endian GGUF 2 and 3 are read. Convert it again.`,
      source.name,
    );
  }
  const [tensorCount, keyCount] = [cursor.count(MOST_ENTRIES), cursor.count(MOST_ENTRIES)];
  const metadata = new Map<string, unknown>();
  for (let index = 0; index < keyCount; index++) {
    const key = cursor.text();
    if (metadata.has(key)) damaged(source, `is damaged: it has the key ${quoted(key)} twice`);
    metadata.set(key, cursor.value(cursor.number(encodings.uint32)));
  }
  const tensors = Array.from({ length: tensorCount }, () => readTensor(source, cursor));
  const alignment = Number(metadata.get("general.alignment") ?? 32);
  if (!(alignment >= 1 && Number.isInteger(Math.log2(alignment))))
    damaged(source, "is damaged: its alignment is not a power of 2");
  const aligned = (offset: number): number => Math.ceil(offset / alignment) * alignment;
  const start = aligned(cursor.position);
  let end = 0;
  for (const tensor of tensors) {
    if (tensor.offset !== aligned(end))
      damaged(source, `is damaged: ${quoted(tensor.name)} doesn't follow the tensor before it`);
    end = tensor.offset + byteLengthOf(tensor.encoding, tensor.count);
    if (start + end > source.size)
      damaged(
        source,
        `is truncated: it has ${grouped(source.size)} bytes, and ${quoted(tensor.name)} ends beyond them`,
      );
  }
  return { metadata, tensors: tensors.map((tensor) => ({ ...tensor, offset: start + tensor.offset })) };
}
