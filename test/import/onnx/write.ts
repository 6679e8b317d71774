/** Writes small ONNX files for tests, by the field numbers of onnx.proto. */
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

const CODES = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7, string: 8, bool: 9, float16: 10, float64: 11 };
type Type = keyof typeof CODES;

type Field = [number, number | string | Uint8Array | { float: number } | undefined];

export function message(...fields: Field[]): Uint8Array {
  const writer = new BinaryWriter();
  for (const [number, value] of fields) {
    if (typeof value === "number") writer.tag(number, WireType.Varint).int64(BigInt(value));
    else if (typeof value === "string") writer.tag(number, WireType.LengthDelimited).string(value);
    else if (value instanceof Uint8Array) writer.tag(number, WireType.LengthDelimited).bytes(value);
    else if (value) writer.tag(number, WireType.Bit32).float(value.float);
  }
  return writer.finish();
}

const each = <T>(number: number, items: readonly T[], write: (item: T) => Field[1] = (item) => item as Field[1]) =>
  items.map((item): Field => [number, write(item)]);

/** The float16 nearest to a number of normal size, or 0. */
function halfBits(value: number): number {
  const exponent = Math.floor(Math.log2(Math.abs(value)));
  const size = value === 0 ? 0 : (exponent + 14) * 1024 + Math.round(Math.abs(value) * 2 ** (10 - exponent));
  return size + (value < 0 ? 0x8000 : 0);
}

export class Stored {
  /** `fields` replaces the data, for tensors that are stored in another way. */
  constructor(
    readonly type: Type,
    readonly shape: number[],
    readonly data: (number | string)[],
    readonly fields?: Field[],
  ) {}

  bytes(name = ""): Uint8Array {
    const head: Field[] = [...each(1, this.shape), [2, CODES[this.type]], [8, name]];
    return message(...head, ...(this.fields ?? this.contents()));
  }

  private contents(): Field[] {
    if (this.type === "string") return each(6, this.data);
    const numbers = this.data as number[];
    const array = {
      float32: () => Float32Array.from(numbers),
      float16: () => Uint16Array.from(numbers, halfBits),
      float64: () => Float64Array.from(numbers),
      int64: () => BigInt64Array.from(numbers, BigInt),
      int32: () => Int32Array.from(numbers),
      int8: () => Int8Array.from(numbers),
      uint8: () => Uint8Array.from(numbers),
      bool: () => Uint8Array.from(numbers),
    }[this.type]();
    return [[9, new Uint8Array(array.buffer)]];
  }
}

const storedAs = (type: Type) => (data: number | number[], shape?: number[]) =>
  new Stored(type, shape ?? (Array.isArray(data) ? [data.length] : []), [data].flat());

/** A bare number is a scalar, and a list a vector unless a shape is given. */
export const floats = storedAs("float32");
export const halves = storedAs("float16");
export const ints = storedAs("int64");
export const bools = storedAs("bool");

/** Weights that follow no rule. */
export function weights(...shape: number[]): Stored {
  const length = shape.reduce((size, n) => size * n, 1);
  return floats(
    Array.from({ length }, (_, at) => Math.sin(at * at + 1) * 0.9),
    shape,
  );
}

/** A whole number is an INT unless it is wrapped as `{ float }`; `{ reference }` stands for a function's attribute. */
type Attribute =
  | number
  | string
  | number[]
  | string[]
  | Stored
  | GraphSpec
  | { float: number }
  | { floats: number[] }
  | { reference: string };

/** By the field that holds the value. onnxruntime demands the type, though the importer doesn't. */
const ATTRIBUTE_TYPES = { 2: 1, 3: 2, 4: 3, 5: 4, 6: 5, 7: 6, 8: 7, 9: 8 };

function attributeFields(value: Attribute): Field[] {
  if (typeof value === "number") return Number.isInteger(value) ? [[3, value]] : [[2, { float: value }]];
  if (typeof value === "string") return [[4, value]];
  if (value instanceof Stored) return [[5, value.bytes()]];
  if (Array.isArray(value)) {
    if (value.every(Number.isInteger)) return each<unknown>(8, value);
    return typeof value[0] === "string" ? each<unknown>(9, value) : attributeFields({ floats: value as number[] });
  }
  if ("floats" in value) return each(7, value.floats, (float) => ({ float }));
  if ("reference" in value) return [[21, value.reference]];
  return "float" in value ? [[2, value]] : [[6, graph(value)]];
}

/** `"y = Gemm(x, w, b)"`, or that with attributes. `"y = my.domain:Op(x)"` names a domain. The node is called `y_node`. */
export type NodeSpec = string | [string, Record<string, Attribute>];

function node(spec: NodeSpec): Uint8Array {
  const [text, attributes] = typeof spec === "string" ? [spec, {}] : spec;
  const [, left, domain, op, right] = /^(.*) = (?:(.*):)?(\w+)\((.*)\)$/.exec(text)!;
  const [outputs, inputs] = [left!.split(/, ?/), right ? right.split(/, ?/) : []];
  const written = each(5, Object.entries(attributes), ([name, value]) => {
    const fields = attributeFields(value);
    return message([1, name], ...fields, [20, ATTRIBUTE_TYPES[fields[0]?.[0]]]);
  });
  return message(...each(1, inputs), ...each(2, outputs), [3, `${outputs[0]}_node`], [4, op], ...written, [7, domain]);
}

type Dimensions = (number | string | null)[];

export interface GraphSpec {
  /** A shape alone is float32. */
  inputs?: Record<string, Dimensions | { type: Type; shape: Dimensions }>;
  stored?: Record<string, Stored>;
  nodes: NodeSpec[];
  /** By default `y`. */
  outputs?: string[];
  /** Further fields of the GraphProto. */
  fields?: Field[];
}

function valueInfo([name, given]: [string, NonNullable<GraphSpec["inputs"]>[string]]): Uint8Array {
  const { type, shape } = Array.isArray(given) ? { type: "float32" as const, shape: given } : given;
  const dimensions = each(1, shape, (length) => message([typeof length === "number" ? 1 : 2, length ?? undefined]));
  return message([1, name], [2, message([1, message([1, CODES[type]], [2, message(...dimensions)])])]);
}

function graph({ inputs = {}, stored = {}, nodes, outputs = ["y"], fields = [] }: GraphSpec): Uint8Array {
  return message(
    ...each(1, nodes, node),
    ...each(5, Object.entries(stored), ([name, tensor]) => tensor.bytes(name)),
    ...each(11, Object.entries(inputs), valueInfo),
    ...each(12, outputs, (name) => message([1, name])),
    ...fields,
  );
}

export interface ModelSpec extends GraphSpec {
  opset?: number;
  /** The opsets of other domains. */
  domains?: Record<string, number>;
  /** Each has the output `y`. By default it is in the domain `local`, and has the model's opset. */
  functions?: Record<string, { inputs: string[]; nodes: NodeSpec[]; domain?: string; opset?: number }>;
}

export function model({ opset = 20, domains = {}, functions = {}, ...main }: ModelSpec): Uint8Array {
  const opsetsAt = (standard: number) =>
    Object.entries({ "": standard, ...domains }).map(([domain, version]) => message([1, domain], [2, version]));
  const opsets = opsetsAt(opset);
  const written = each(25, Object.entries(functions), ([name, { inputs, nodes, domain = "local", ...own }]) =>
    message(
      [1, name],
      ...each(4, inputs),
      [5, "y"],
      ...each(7, nodes, node),
      ...each(9, opsetsAt(own.opset ?? opset)),
      [10, domain],
    ),
  );
  return message([1, 10], [7, graph(main)], ...each(8, opsets), ...written);
}
