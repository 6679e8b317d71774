/** TensorProto and SparseTensorProto. Their numbers are found, checked for length, and left on disk. */
import { refuse } from "../../../base/errors.js";
import { bytesSource, type Source } from "../../../base/source.js";
import { quoted } from "../../../base/wording.js";
import { type Shape, showShape, sizeOf, stridesOf } from "../../../program/shape.js";
import { allocate, dataOf, type TensorData } from "../../../program/value.js";
import { byteLengthOf, type Encoding, encodings, type Span, storedData } from "../../../weights/encodings.js";
import { type DataType, dataTypeOf, isInteger } from "../types.js";
import { Vocabulary } from "../vocabulary.js";
import { type Extent, type Fields, Reader } from "./wire.js";

export interface StoredTensor {
  name: string;
  dataType: DataType;
  shape: Shape;
  data: TensorData;
  /** Its first few values, without reading the rest. */
  head(count: number): Float64Array;
  /** Where its numbers are, if they have one width and stand together in a file. */
  span?: Span;
  /** Where they are in the main file, if they are varints. */
  varints?: readonly Extent[];
  /** A sparse tensor's values and indices. */
  parts?: readonly StoredTensor[];
}

/** What a tensor may refer to outside itself. */
export interface Surroundings {
  vocabulary: Vocabulary;
  external(location: string): Source;
}

interface TensorFields {
  name: string;
  code: number;
  shape: number[];
  strings: string[];
  raw?: Extent;
  /** float_data or double_data. */
  fixed: Extent[];
  /** int32_data, int64_data or uint64_data. */
  varints: Extent[];
  isExternal: boolean;
  location: Map<string, string>;
}

export const MOST_RANK = 32;
const MOST_HELD_BYTES = 512;

function tensorFields(reader: Reader): [TensorFields, Fields] {
  const lists = { shape: [], strings: [], fixed: [], varints: [] };
  const found: TensorFields = { name: "", code: 0, ...lists, isExternal: false, location: new Map() };
  const fixed = (): unknown => found.fixed.push(reader.skip());
  const varints = (): unknown => found.varints.push(reader.skip());
  const entry = (): void => {
    let [key, value] = ["", ""];
    reader.message({ 1: () => (key = reader.string()), 2: () => (value = reader.string()) });
    found.location.set(key, value);
  };
  const handlers: Fields = {
    1: () => reader.ints(found.shape),
    2: () => (found.code = reader.int()),
    3: () => refuse("unsupported", "A tensor that is stored in segments is not read. Export the model again."),
    4: fixed,
    5: varints,
    6: () => found.strings.push(reader.string()),
    7: varints,
    8: () => (found.name = reader.string()),
    9: () => (found.raw = reader.skip()),
    10: fixed,
    11: varints,
    13: entry,
    14: () => (found.isExternal = reader.int() === 1),
  };
  return [found, handlers];
}

const lengthOf = (extents: readonly Extent[]): number => extents.reduce((sum, { start, end }) => sum + end - start, 0);

function checkShape(reader: Reader, name: string, shape: Shape): void {
  if (shape.length <= MOST_RANK && shape.every((n) => n >= 0) && Number.isSafeInteger(sizeOf(shape))) return;
  reader.damaged(`tensor ${quoted(name)} has the shape ${showShape(shape.slice(0, MOST_RANK))}`);
}

type Contents = Pick<StoredTensor, "data" | "head" | "span" | "varints">;

/** `start` holds the span's first bytes, so that a look at a tensor, or all of a small one, needs no second read. */
function fromSpan(span: Span, start: Uint8Array = new Uint8Array()): Contents {
  const onDisk = storedData(span);
  const head = (wanted: number): Float64Array => {
    const count = Math.min(wanted, span.count);
    if (byteLengthOf(span.encoding, count) > start.length) return storedData({ ...span, count }).values();
    const view = new DataView(start.buffer, start.byteOffset, start.length);
    return new Float64Array(count).map((_, index) => span.encoding.read(view, index));
  };
  return { data: { ...onDisk, values: () => head(span.count) }, head, span };
}

export function fromValues(values: () => Float64Array): Contents {
  return { data: dataOf(values), head: (count) => values().subarray(0, count) };
}

function externalSpan({ name, location }: TensorFields, around: Surroundings, count: number, encoding: Encoding): Span {
  const source = around.external(location.get("location") ?? "");
  const needed = byteLengthOf(encoding, count);
  const [offset, length] = [Number(location.get("offset") ?? 0), Number(location.get("length") ?? needed)];
  if (!(Number.isSafeInteger(offset) && offset >= 0 && length >= needed && offset + needed <= source.size)) {
    const message = `${quoted(source.name)} is truncated, or is not this model's data file: it has ${source.size} bytes, and tensor ${quoted(name)} needs ${needed} from byte ${offset}. Download or export both files again.`;
    refuse("unreadable", message, source.name);
  }
  return { source, offset, count, encoding };
}

/** Each varint is an integer itself, or else a small float's bits, or a byte of packed values. */
function fromVarints(
  reader: Reader,
  { name, varints }: TensorFields,
  type: keyof typeof encodings,
  count: number,
): Contents {
  const encoding = encodings[type];
  const entries = (size: number): number => (encoding.bits < 8 ? byteLengthOf(encoding, size) : size);
  const mismatch = (): never => reader.damaged(`tensor ${quoted(name)} has too few values for its shape`);
  if (lengthOf(varints) < entries(count)) mismatch();
  const head = (wanted: number): Float64Array => {
    const size = Math.min(wanted, count);
    const codes = allocate([entries(size)]);
    let done = 0;
    for (const extent of varints) {
      const part = new Reader(reader.source, extent);
      while (!part.isDone && done < codes.length) codes[done++] = part.varint(type !== "uint64");
    }
    if (done < codes.length) mismatch();
    if (isInteger(type) && encoding.bits >= 8) return codes;
    const view = new DataView((encoding.bits === 16 ? Uint16Array.from(codes) : Uint8Array.from(codes)).buffer);
    return allocate([size]).map((_, index) => encoding.read(view, index));
  };
  return { data: dataOf(() => head(count)), head, varints };
}

function contentsOf(reader: Reader, found: TensorFields, type: DataType, around: Surroundings): Contents {
  const count = sizeOf(found.shape);
  const mismatch = (): never =>
    reader.damaged(`the data of tensor ${quoted(found.name)} doesn't fit its shape ${showShape(found.shape)}`);
  if (type === "string") {
    const indices = Float64Array.from(found.strings, (text) => around.vocabulary.intern(text));
    return indices.length === count ? fromValues(() => indices) : mismatch();
  }
  const encoding = encodings[type];
  if (found.isExternal) return fromSpan(externalSpan(found, around, count, encoding));
  const raw = found.raw && lengthOf([found.raw]) > 0 ? [found.raw] : undefined;
  if (!raw && type !== "float32" && type !== "float64") return fromVarints(reader, found, type, count);
  const extents = raw ?? found.fixed;
  if (lengthOf(extents) !== byteLengthOf(encoding, count)) mismatch();
  if (extents.length === 1) {
    const { start, end } = extents[0]!;
    const first = reader.held({ start, end: Math.min(end, start + MOST_HELD_BYTES) });
    return fromSpan({ source: reader.source, offset: start, count, encoding }, first);
  }
  const joined = Buffer.concat(extents.map((at) => reader.held(at) ?? reader.source.read(at.start, at.end - at.start)));
  const held = fromSpan({ source: bytesSource(joined, reader.source.name), offset: 0, count, encoding });
  return { ...held, span: undefined };
}

function tensorOf(reader: Reader, found: TensorFields, around: Surroundings): StoredTensor {
  const { name, code, shape } = found;
  const dataType = dataTypeOf(code);
  if (!dataType) {
    const message = `Tensor ${quoted(name)} has element type ${code}, which is not read. Real, integer and string types are.`;
    refuse("unsupported", message, name);
  }
  checkShape(reader, name, shape);
  return { name, dataType, shape, ...contentsOf(reader, found, dataType, around) };
}

export function readTensor(reader: Reader, around: Surroundings): StoredTensor {
  const [found, handlers] = tensorFields(reader);
  reader.message(handlers);
  return tensorOf(reader, found, around);
}

/** A sparse tensor stands for the dense one: where its zeros are was learned too. */
export function readSparseTensor(reader: Reader, around: Surroundings): StoredTensor {
  const parts: StoredTensor[] = [];
  const shape: number[] = [];
  reader.message({
    1: () => (parts[0] = readTensor(reader, around)),
    2: () => (parts[1] = readTensor(reader, around)),
    3: () => reader.ints(shape),
  });
  const [values = reader.damaged("a sparse tensor has no values"), indices = reader.damaged("it has no indices")] =
    parts;
  checkShape(reader, values.name, shape);
  const strides = indices.shape.length === 2 ? stridesOf(shape) : [1];
  const dense = (): Float64Array => {
    const [result, coordinates] = [allocate(shape), indices.data.values()];
    for (const [entry, value] of values.data.values().entries()) {
      const at = strides.reduce((sum, stride, axis) => sum + stride * coordinates[entry * strides.length + axis]!, 0);
      if (!(at >= 0 && at < result.length)) reader.damaged(`sparse tensor ${quoted(values.name)} has a stray index`);
      result[at] = value;
    }
    return result;
  };
  return { name: values.name, dataType: values.dataType, shape, parts, ...fromValues(dense) };
}

/** A file that is one TensorProto, as ONNX's test data is. */
export function readTensorFile(bytes: Uint8Array): StoredTensor {
  const reader = new Reader(bytesSource(bytes, "tensor"));
  const [found, handlers] = tensorFields(reader);
  reader.fields(handlers);
  return tensorOf(reader, found, { vocabulary: new Vocabulary(), external: () => reader.damaged("it is external") });
}
