/** How stored tensors spell their numbers. All are little-endian, and those under a byte are packed from the low bits. */
import { createHash } from "node:crypto";
import type { Source } from "../base/source.js";
import type { ElementType } from "../program/element-type.js";
import { allocate, extremesOf, type TensorData } from "../program/value.js";

export interface Encoding {
  /** Its type in a certificate. */
  type: ElementType;
  bits: number;
  read(view: DataView, index: number): number;
}

function packed(view: DataView, index: number, bits: number): number {
  if (bits === 16) return view.getUint16(2 * index, true);
  const perByte = 8 / bits;
  return (view.getUint8(Math.floor(index / perByte)) >> ((index % perByte) * bits)) & ((1 << bits) - 1);
}

/** Which codes are not numbers: as in IEEE 754, only all ones, only negative zero, or none. */
type Specials = "ieee" | "all-ones" | "negative-zero" | "none";

function smallFloat(
  type: ElementType,
  exponentBits: number,
  fractionBits: number,
  bias: number,
  specials: Specials,
): Encoding {
  const bits = 1 + exponentBits + fractionBits;
  const signBit = 1 << (bits - 1);
  const decode = (code: number): number => {
    const [sign, magnitude] = [code & signBit ? -1 : 1, code & (signBit - 1)];
    const [exponent, fraction] = [magnitude >> fractionBits, magnitude & ((1 << fractionBits) - 1)];
    if (specials === "ieee" && exponent === (1 << exponentBits) - 1) return fraction === 0 ? sign * Infinity : NaN;
    if ((specials === "all-ones" && magnitude === signBit - 1) || (specials === "negative-zero" && code === signBit))
      return NaN;
    return (
      sign *
      (exponent === 0 ? fraction : fraction + (1 << fractionBits)) *
      2 ** (Math.max(exponent, 1) - bias - fractionBits)
    );
  };
  let table: Float64Array | undefined;
  return {
    type,
    bits,
    read(view, index) {
      table ??= Float64Array.from({ length: 2 * signBit }, (_, code) => decode(code));
      return table[packed(view, index, bits)]!;
    },
  };
}

function smallInteger(sign: "int" | "uint", bits: 2 | 4 | 8 | 16): Encoding {
  const spare = sign === "int" ? 32 - bits : 0;
  return { type: `${sign}${bits}`, bits, read: (view, index) => (packed(view, index, bits) << spare) >> spare };
}

export const encodings = {
  float64: { type: "float64", bits: 64, read: (view, index) => view.getFloat64(8 * index, true) },
  float32: { type: "float32", bits: 32, read: (view, index) => view.getFloat32(4 * index, true) },
  float16: smallFloat("float16", 5, 10, 15, "ieee"),
  bfloat16: smallFloat("bfloat16", 8, 7, 127, "ieee"),
  float8e4m3fn: smallFloat("float8", 4, 3, 7, "all-ones"),
  float8e4m3fnuz: smallFloat("float8", 4, 3, 8, "negative-zero"),
  float8e5m2: smallFloat("float8", 5, 2, 15, "ieee"),
  float8e5m2fnuz: smallFloat("float8", 5, 2, 16, "negative-zero"),
  float8e8m0: {
    type: "float8",
    bits: 8,
    read: (view, i) => (view.getUint8(i) === 255 ? NaN : 2 ** (view.getUint8(i) - 127)),
  },
  float4e2m1: smallFloat("float4", 2, 1, 1, "none"),
  int64: { type: "int64", bits: 64, read: (view, index) => Number(view.getBigInt64(8 * index, true)) },
  uint64: { type: "uint64", bits: 64, read: (view, index) => Number(view.getBigUint64(8 * index, true)) },
  int32: { type: "int32", bits: 32, read: (view, index) => view.getInt32(4 * index, true) },
  uint32: { type: "uint32", bits: 32, read: (view, index) => view.getUint32(4 * index, true) },
  int16: smallInteger("int", 16),
  uint16: smallInteger("uint", 16),
  int8: smallInteger("int", 8),
  uint8: smallInteger("uint", 8),
  int4: smallInteger("int", 4),
  uint4: smallInteger("uint", 4),
  int2: smallInteger("int", 2),
  uint2: smallInteger("uint", 2),
  bool: { type: "bool", bits: 8, read: (view, index) => (view.getUint8(index) === 0 ? 0 : 1) },
} as const satisfies Record<string, Encoding>;

export const byteLengthOf = ({ bits }: Encoding, count: number): number => Math.ceil((count * bits) / 8);

/** `count` numbers that start at byte `offset` of a file. */
export interface Span {
  source: Source;
  offset: number;
  count: number;
  encoding: Encoding;
}

const CHUNK_SCALARS = 2 ** 18;

function* chunksOf(spans: readonly Span[]): Generator<{ bytes: Uint8Array; count: number; encoding: Encoding }> {
  for (const { source, offset, count: total, encoding } of spans) {
    for (let done = 0; done < total; done += CHUNK_SCALARS) {
      const count = Math.min(CHUNK_SCALARS, total - done);
      yield {
        bytes: source.read(offset + byteLengthOf(encoding, done), byteLengthOf(encoding, count)),
        count,
        encoding,
      };
    }
  }
}

/** The numbers of the spans, a chunk at a time. */
export function* numbersOf(spans: readonly Span[]): Generator<Float64Array> {
  for (const { bytes, count, encoding } of chunksOf(spans)) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const numbers = new Float64Array(count);
    for (let index = 0; index < count; index++) numbers[index] = encoding.read(view, index);
    yield numbers;
  }
}

/** The numbers of the spans, one after another. They stay on disk until asked for. */
export function storedData(...spans: Span[]): TensorData {
  return {
    values() {
      const values = allocate([spans.reduce((total, span) => total + span.count, 0)]);
      let done = 0;
      for (const numbers of numbersOf(spans)) {
        values.set(numbers, done);
        done += numbers.length;
      }
      return values;
    },
    extremes: () => extremesOf(numbersOf(spans)),
    digest() {
      const hash = createHash("sha256");
      for (const { bytes } of chunksOf(spans)) hash.update(bytes);
      return hash.digest("hex");
    },
  };
}

/** For two spans of one length. It stops at the first chunk that differs. */
export function haveSameBytes(a: Span, b: Span): boolean {
  const others = chunksOf([b]);
  for (const { bytes } of chunksOf([a])) if (Buffer.compare(bytes, others.next().value.bytes) !== 0) return false;
  return true;
}
