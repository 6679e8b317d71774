/** One array in the NPY format, as `numpy.lib.format` describes it. */
import { isUtf8 } from "node:buffer";
import { encodings } from "../../weights/encodings.js";
import { unreadable } from "../table.js";
import type { NumberArray } from "../types.js";
import { widthOf } from "../values.js";
import type { MemberReader } from "../zip.js";

export interface ArrayHeader {
  /** The bytes before the first value. */
  length: number;
  shape: number[];
  isFortran: boolean;
  /** Absent for what isn't read: pickled objects, records, dates and complex numbers. */
  element?: Element;
}

export interface Element {
  /** NumPy's code, such as f4. For text it is U or S alone. */
  type: string;
  size: number;
  isBigEndian: boolean;
}

const TYPED: Record<string, new (buffer: ArrayBuffer) => NumberArray | BigInt64Array | BigUint64Array> = {
  b1: Uint8Array,
  u1: Uint8Array,
  i1: Int8Array,
  u2: Uint16Array,
  i2: Int16Array,
  u4: Uint32Array,
  i4: Int32Array,
  u8: BigUint64Array,
  i8: BigInt64Array,
  f4: Float32Array,
  f8: Float64Array,
};

const MOST_HEADER_BYTES = 2 ** 20;

export const isText = ({ type }: Element): boolean => type === "U" || type === "S";

function elementOf(header: string): Element | undefined {
  const [, order, letter, digits] = /["']descr["']\s*:\s*["']([<>|=]?)([biufUS])([1-9]\d*)["']/.exec(header) ?? [];
  const [size, isBigEndian] = [Number(digits), order === ">"];
  if (letter === "U" || letter === "S") return { type: letter, size: letter === "U" ? 4 * size : size, isBigEndian };
  const type = `${letter}${size}`;
  return type in TYPED || type === "f2" ? { type, size, isBigEndian } : undefined;
}

export async function headerOf(reader: MemberReader, place: string): Promise<ArrayHeader> {
  const damaged = (): never => unreadable(place, "it has no valid NumPy header. Save the file again with numpy.savez.");
  const start = await reader.take(8);
  const version = start[6]!;
  if (start.toString("latin1", 0, 6) !== "\x93NUMPY" || version < 1 || version > 3) damaged();
  const field = await reader.take(version === 1 ? 2 : 4);
  const length = field.readUIntLE(0, field.length);
  if (length > MOST_HEADER_BYTES) damaged();
  const text = (await reader.take(length)).toString("latin1");
  const sizes = /["']shape["']\s*:\s*\(([\dL,\s]*)\)/.exec(text)?.[1] ?? damaged();
  const order = /["']fortran_order["']\s*:\s*(True|False)/.exec(text)?.[1] ?? damaged();
  const shape = (sizes.match(/\d+/g) ?? []).map(Number);
  const isFortran = order === "True" && shape.filter((size) => size > 1).length > 1;
  return { length: start.length + field.length + length, shape, isFortran, element: elementOf(text) };
}

/** Some rows of a whole Fortran-order array, where the first index varies fastest, in row-major order. */
export function rowsOfFortran(whole: Buffer, shape: number[], size: number, first: number, rows: number): Buffer {
  let offsets = [0];
  shape.forEach((length, axis) => {
    const stride = widthOf(shape.slice(0, axis));
    if (axis > 0) offsets = offsets.flatMap((offset) => Array.from({ length }, (_, index) => offset + index * stride));
  });
  const rowBytes = offsets.length * size;
  const bytes = Buffer.allocUnsafeSlow(rows * rowBytes);
  offsets.forEach((offset, place) => {
    for (let row = 0, from = (offset + first) * size; row < rows; row++)
      for (let byte = 0, to = row * rowBytes + place * size; byte < size; byte++) bytes[to++] = whole[from++]!;
  });
  return bytes;
}

function textsIn(bytes: Buffer, { type, size }: Element, place: string): string[] {
  const letterOf = (point: number): string =>
    point <= 0x10ffff ? String.fromCodePoint(point) : unreadable(place, "its text is damaged. Save the file again.");
  return Array.from({ length: bytes.length / size }, (_, index) => {
    const units = new (type === "U" ? Uint32Array : Uint8Array)(
      bytes.buffer as ArrayBuffer,
      index * size,
      type === "U" ? size / 4 : size,
    );
    let length = units.length;
    while (length > 0 && units[length - 1] === 0) length--;
    if (type === "U") return Array.from(units.subarray(0, length), letterOf).join("");
    const text = bytes.subarray(index * size, index * size + length);
    return isUtf8(text)
      ? text.toString()
      : unreadable(place, "its bytes are not UTF-8. Decode them with numpy.char.decode.");
  });
}

export type Elements = NumberArray | BigInt64Array | BigUint64Array | string[];

/** The bytes must have an ArrayBuffer of their own, and may be changed. */
export function elementsIn(bytes: Buffer, element: Element, place: string): Elements {
  const { type, size, isBigEndian } = element;
  const unit = type === "U" ? 4 : type === "S" ? 1 : size;
  if (isBigEndian && unit > 1) bytes[unit === 2 ? "swap16" : unit === 4 ? "swap32" : "swap64"]();
  if (isText(element)) return textsIn(bytes, element, place);
  if (type !== "f2") return new TYPED[type]!(bytes.buffer as ArrayBuffer);
  const view = new DataView(bytes.buffer);
  return new Float32Array(bytes.length / 2).map((_, index) => encodings.float16.read(view, index));
}
