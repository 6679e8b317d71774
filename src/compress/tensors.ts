/** Which stored tensors differ from the reference, and the files as they are with other values in them. */

import { phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import { grouped } from "../base/wording.js";
import { option } from "../options/table.js";
import { halfBits } from "../runtime/onnx/tensors.js";
import { type Encoding, haveSameBytes, type Span } from "../weights/encodings.js";
import type { Stored, Tensor, Values, Weights } from "./types.js";

const single = new DataView(new ArrayBuffer(4));

function bfloatBits(value: number): number {
  single.setFloat32(0, value);
  const bits = single.getUint32(0);
  return (bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16;
}

const WRITERS: Readonly<Record<string, (view: DataView, at: number, value: number) => void>> = {
  float64: (view, at, value) => view.setFloat64(at, value, true),
  float32: (view, at, value) => view.setFloat32(at, value, true),
  float16: (view, at, value) => view.setUint16(at, halfBits(value), true),
  bfloat16: (view, at, value) => view.setUint16(at, bfloatBits(value), true),
  int8: (view, at, value) => view.setInt8(at, Math.max(-128, Math.min(127, value))),
  uint8: (view, at, value) => view.setUint8(at, Math.max(0, Math.min(255, value))),
};

export const isWhole = ({ encoding }: Span): boolean => encoding.type.includes("int");
export const widthOf = ({ encoding }: Span): number => encoding.bits / 8;
const strideOf = (stored: Stored): number => stored.stride ?? widthOf(stored);
const lengthOf = (stored: Stored): number => (stored.count - 1) * strideOf(stored) + widthOf(stored);

export const allocated = ({ type }: Encoding, count: number): Values =>
  type === "float64" ? new Float64Array(count) : new Float32Array(count);

export function valuesIn(stored: Stored): Values {
  const { source, offset, count, encoding } = stored;
  const [bytes, values] = [source.read(offset, lengthOf(stored)), allocated(encoding, count)];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let index = 0; index < count; index++)
    values[index] = stored.stride ? view.getFloat32(index * stored.stride, true) : encoding.read(view, index);
  return values;
}

/** As the tensor's type spells them, into `bytes` if they are given. */
export function encoded(tensor: Stored, values: ArrayLike<number>, bytes?: Uint8Array): Uint8Array {
  const [into, stride] = bytes
    ? [bytes, strideOf(tensor)]
    : [new Uint8Array(values.length * widthOf(tensor)), widthOf(tensor)];
  const [view, write] = [new DataView(into.buffer, into.byteOffset, into.length), WRITERS[tensor.encoding.type]!];
  for (let index = 0; index < values.length; index++) write(view, index * stride, values[index]!);
  return into;
}

/** Each is held several times over while the search runs. */
const MOST_VALUES = 2 ** 28;

const bytesOf = (stored: Stored): Span => ({ ...stored, count: Math.floor(lengthOf(stored) / widthOf(stored)) });

function isSame(a: Stored, b: Stored): boolean {
  const [first, second] = [a, b].map((each) => each.source.read(each.offset, Math.min(64, lengthOf(each))));
  if (Buffer.compare(first!, second!) !== 0) return false;
  if (!a.stride) return haveSameBytes(bytesOf(a), bytesOf(b));
  return Buffer.compare(a.source.read(a.offset, lengthOf(a)), b.source.read(b.offset, lengthOf(b))) === 0;
}

/** A head puts a prefix, such as `bert.`, before its base's names. */
const isNamesake = (a: string, b: string): boolean => a.endsWith(`.${b}`) || b.endsWith(`.${a}`);

/** Those that equal no tensor of the reference, under any name, and that hold finite numbers of a type that is written. */
export function changedTensors(model: readonly Stored[], reference: readonly Stored[]): Tensor[] {
  const keyOf = (stored: Stored): string => `${stored.encoding.type} ${stored.count} ${stored.stride}`;
  const alike = new Map<string, Stored[]>();
  for (const stored of reference) alike.set(keyOf(stored), [...(alike.get(keyOf(stored)) ?? []), stored]);
  const changed = model.filter(
    (stored) =>
      stored.count > 0 &&
      Object.hasOwn(WRITERS, stored.encoding.type) &&
      !alike.get(keyOf(stored))?.some((other) => isSame(stored, other)),
  );
  const total = changed.reduce((sum, { count }) => sum + count, 0);
  if (total > MOST_VALUES) {
    const message = phrase`${grouped(total)} values differ from the reference, and at most ${grouped(MOST_VALUES)} can be compressed. Train a head or an adapter, and give its base as ${option("reference")}.`;
    refuse("limit", message, option("reference"));
  }
  return changed
    .map((stored): Tensor => {
      const others = alike.get(keyOf(stored)) ?? [];
      const counterpart =
        others.find(({ name }) => name === stored.name) ?? others.find(({ name }) => isNamesake(name, stored.name));
      return { ...stored, values: valuesIn(stored), counterpart: counterpart && valuesIn(counterpart) };
    })
    .filter(({ values }) => values.every(Number.isFinite));
}

/** The file with these values in place of its own. Nothing else of it is held in memory. */
export function patched(file: Source, weights: Weights): Source {
  const patches = [...weights]
    .filter(([tensor, values]) => tensor.source.name === file.name && values !== tensor.values)
    .map(([tensor, values]) => ({
      at: tensor.offset,
      bytes: encoded(tensor, values, new Uint8Array(file.read(tensor.offset, lengthOf(tensor)))),
    }));
  if (patches.length === 0) return file;
  return {
    name: file.name,
    size: file.size,
    isUnchanged: () => file.isUnchanged(),
    read(offset, length) {
      const read = new Uint8Array(file.read(offset, length));
      for (const { at, bytes } of patches) {
        const [start, end] = [Math.max(at, offset), Math.min(at + bytes.length, offset + length)];
        if (start < end) read.set(bytes.subarray(start - at, end - at), start - offset);
      }
      return read;
    },
  };
}
