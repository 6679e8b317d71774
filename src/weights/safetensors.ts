/** A safetensors file: an 8-byte length, a JSON header of that length, then the tensors' bytes. */
import * as t from "io-ts";
import { decode, Natural } from "../base/codecs.js";
import { refuse } from "../base/errors.js";
import { decodeText, isRecord, parseJson } from "../base/json.js";
import type { Source } from "../base/source.js";
import { grouped, quoted } from "../base/wording.js";
import { type Shape, showShape, sizeOf } from "../program/shape.js";
import { byteLengthOf, type Encoding, encodings, type Span } from "./encodings.js";

export interface FileTensor extends Span {
  name: string;
  shape: Shape;
}

const DTYPES = new Map<string, Encoding>([
  ["F64", encodings.float64],
  ["F32", encodings.float32],
  ["F16", encodings.float16],
  ["BF16", encodings.bfloat16],
  ["F8_E4M3", encodings.float8e4m3fn],
  ["F8_E5M2", encodings.float8e5m2],
  ["I64", encodings.int64],
  ["I32", encodings.int32],
  ["I16", encodings.int16],
  ["I8", encodings.int8],
  ["U64", encodings.uint64],
  ["U32", encodings.uint32],
  ["U16", encodings.uint16],
  ["U8", encodings.uint8],
  ["BOOL", encodings.bool],
]);

const LENGTH_BYTES = 8;
/** The format's own limit. */
const MOST_HEADER_BYTES = 100_000_000;

const HeaderEntry = t.type({ dtype: t.string, shape: t.array(Natural), data_offsets: t.tuple([Natural, Natural]) });

export const isSafetensors = (head: Uint8Array): boolean =>
  head[LENGTH_BYTES] === "{".charCodeAt(0) && head.subarray(4, LENGTH_BYTES).every((byte) => byte === 0);

function damaged({ name }: Source, fault: string): never {
  return refuse("unreadable", `${quoted(name)} ${fault}. Download or save it again.`, name);
}

function headerLengthOf(source: Source): number {
  const length = Buffer.from(source.read(0, LENGTH_BYTES)).readBigUInt64LE();
  if (length <= MOST_HEADER_BYTES) return Number(length);
  return damaged(source, `is not a safetensors file, or is damaged: its header would have ${grouped(length)} bytes`);
}

function tensorOf(source: Source, dataStart: number, name: string, entry: unknown): FileTensor {
  const { dtype, shape, data_offsets: offsets } = decode(HeaderEntry, entry, { what: quoted(source.name), path: name });
  const encoding = DTYPES.get(dtype);
  if (!encoding) {
    const message = `Tensor ${quoted(name)} in ${quoted(source.name)} has the type ${quoted(dtype)}, which is not read. Certify the unquantised model.`;
    refuse("unsupported", message, name);
  }
  const [begin, end] = offsets;
  const count = sizeOf(shape);
  if (end - begin !== byteLengthOf(encoding, count)) {
    damaged(source, `is damaged: ${end - begin} bytes don't fit ${quoted(name)}, of ${dtype} ${showShape(shape)}`);
  }
  if (dataStart + end > source.size) {
    const needed = grouped(dataStart + end);
    damaged(source, `is truncated: it has ${grouped(source.size)} bytes, and ${quoted(name)} ends at byte ${needed}`);
  }
  return { name, shape, source, offset: dataStart + begin, count, encoding };
}

function demandDisjoint(source: Source, tensors: readonly FileTensor[]): void {
  const inOrder = tensors.filter(({ count }) => count > 0).sort((a, b) => a.offset - b.offset);
  for (const [index, next] of inOrder.slice(1).entries()) {
    const { name, offset, encoding, count } = inOrder[index]!;
    if (offset + byteLengthOf(encoding, count) <= next.offset) continue;
    damaged(source, `is damaged: the bytes of ${quoted(name)} and ${quoted(next.name)} overlap`);
  }
}

/** Reads the header alone. */
export function readSafetensors(source: Source): FileTensor[] {
  const length = headerLengthOf(source);
  const header = parseJson(decodeText(source.read(LENGTH_BYTES, length), source.name), source.name);
  if (!isRecord(header)) damaged(source, "is damaged: its header is not a JSON object");
  const tensors = Object.entries(header)
    .filter(([name]) => name !== "__metadata__")
    .map(([name, entry]) => tensorOf(source, LENGTH_BYTES + length, name, entry));
  demandDisjoint(source, tensors);
  return tensors;
}
