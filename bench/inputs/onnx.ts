/** A ReLU network as an ONNX file with its weights inline. Field numbers are those of onnx.proto. */
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { writePieces } from "./weights.js";

type Pieces = (Uint8Array | number)[];

const integer = (field: number, value: number): Pieces => [
  new BinaryWriter().tag(field, WireType.Varint).uint64(value).finish(),
];

function nested(field: number, ...parts: Pieces[]): Pieces {
  const pieces = parts.flat();
  const length = pieces.reduce<number>((sum, piece) => sum + (typeof piece === "number" ? piece : piece.length), 0);
  return [new BinaryWriter().tag(field, WireType.LengthDelimited).uint64(length).finish(), ...pieces];
}

const text = (field: number, value: string): Pieces => nested(field, [Buffer.from(value)]);

const FLOAT = 1;

const node = (op: string, inputs: string[], output: string): Pieces =>
  nested(1, ...inputs.map((name) => text(1, name)), text(2, output), text(3, `${output}/${op}`), text(4, op));

function initializer(name: string, shape: number[]): Pieces {
  const bytes = shape.reduce((size, length) => size * length, 4);
  return nested(5, ...shape.map((length) => integer(1, length)), integer(2, FLOAT), text(8, name), nested(9, [bytes]));
}

function valueInfo(field: number, name: string, shape: number[]): Pieces {
  const dimensions = shape.map((length) => nested(1, integer(1, length)));
  return nested(field, text(1, name), nested(2, nested(1, integer(1, FLOAT), nested(2, ...dimensions))));
}

export function writeNetwork(path: string, layers: number, width: number): void {
  const body = Array.from({ length: layers }, (_, n) => [
    node("Gemm", [`x.${n}`, `weight.${n}`, `bias.${n}`], `linear.${n}`),
    node("Relu", [`linear.${n}`], `x.${n + 1}`),
    initializer(`weight.${n}`, [width, width]),
    initializer(`bias.${n}`, [width]),
  ]).flat(2);
  const ends = [valueInfo(11, "x.0", [1, width]), valueInfo(12, `x.${layers}`, [1, width])];
  const [irVersion, opset] = [integer(1, 8), nested(8, integer(2, 17))];
  writePieces(path, [...irVersion, ...nested(7, body, text(2, "network"), ...ends), ...opset]);
}
