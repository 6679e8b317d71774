/** ggml's block types. A block of weights shares a scale, and in a K-quant each group within it has a small scale too. */
import type { ElementType } from "../program/element-type.js";
import { type Shape, sizeOf } from "../program/shape.js";
import type { Tensor } from "../program/tensor.js";
import { allocate, dataOf } from "../program/value.js";
import { encodings, type Span, storedData } from "./encodings.js";
import { type Field, type Packed, unsignedOf } from "./packed.js";

/** One kind of number in a block: its type, and how to read the one at an index from the block's bytes. */
interface Reader {
  type: ElementType;
  read(block: Uint8Array, index: number): number;
}

/** weight = scale · (groupScale − groupZero) · value + offset · groupOffset, with the parts that a type has. */
export interface BlockType {
  name: string;
  weights: number;
  bytes: number;
  codes: Reader;
  /** A code's value is the code less this number, or the entry of this table. */
  values?: number | readonly number[];
  scale: Reader;
  offset?: Reader;
  groups?: { count: number; scales: Reader; zero?: number; offsets?: Reader };
}

const half = (at: number): Reader => ({
  type: "float16",
  read: (block) => encodings.float16.read(new DataView(block.buffer, block.byteOffset + at, 2), 0),
});

const signed = (at: number): Reader => ({ type: "int8", read: (block, index) => (block[at + index]! << 24) >> 24 });

type Bits = Reader & { bits: number };

/** Codes of `bits` bits. Each `run` of bytes holds a run of codes in its lowest bits, then the next run above them, and so on. */
function striped(at: number, bits: number, run: number): Bits {
  const perRun = (8 / bits) * run;
  const read: Reader["read"] = (block, index) =>
    (block[at + run * Math.floor(index / perRun) + (index % run)]! >> (bits * Math.floor((index % perRun) / run))) &
    (2 ** bits - 1);
  return { bits, type: unsignedOf(bits), read };
}

const joined = (low: Bits, high: Bits): Reader => ({
  type: unsignedOf(low.bits + high.bits),
  read: (block, index) => low.read(block, index) | (high.read(block, index) << low.bits),
});

const nibble = (shift: number): Reader => ({ type: "uint4", read: (block, index) => (block[index]! >> shift) & 15 });

/** Q4_K's eight scales or offsets. The last four take their top bits from the bytes of the first four. */
const sixBits = (at: number, shift: number): Reader => ({
  type: unsignedOf(6),
  read: (block, index) =>
    index < 4 ? block[at + index]! & 63 : ((block[8 + index]! >> shift) & 15) | ((block[at + index - 4]! >> 6) << 4),
});

const SMALL = { weights: 32, scale: half(0) };
const K_QUANT = {
  weights: 256,
  scale: half(0),
  offset: half(2),
  groups: { count: 8, scales: sixBits(4, 0), offsets: sixBits(8, 4) },
};
const NONLINEAR = [-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113];

/** By ggml's number for each. */
export const BLOCK_TYPES: ReadonlyMap<number, BlockType> = new Map<number, BlockType>([
  [2, { ...SMALL, name: "Q4_0", bytes: 18, codes: striped(2, 4, 16), values: 8 }],
  [3, { ...SMALL, name: "Q4_1", bytes: 20, codes: striped(4, 4, 16), offset: half(2) }],
  [6, { ...SMALL, name: "Q5_0", bytes: 22, codes: joined(striped(6, 4, 16), striped(2, 1, 1)), values: 16 }],
  [7, { ...SMALL, name: "Q5_1", bytes: 24, codes: joined(striped(8, 4, 16), striped(4, 1, 1)), offset: half(2) }],
  [8, { ...SMALL, name: "Q8_0", bytes: 34, codes: signed(2) }],
  [
    10,
    {
      name: "Q2_K",
      weights: 256,
      bytes: 84,
      codes: striped(16, 2, 32),
      scale: half(80),
      offset: half(82),
      groups: { count: 16, scales: nibble(0), offsets: nibble(4) },
    },
  ],
  [
    11,
    {
      name: "Q3_K",
      weights: 256,
      bytes: 110,
      codes: joined(striped(32, 2, 32), striped(0, 1, 32)),
      values: 4,
      scale: half(108),
      groups: { count: 16, scales: joined(striped(96, 4, 8), striped(104, 2, 4)), zero: 32 },
    },
  ],
  [12, { ...K_QUANT, name: "Q4_K", bytes: 144, codes: striped(16, 4, 32) }],
  [13, { ...K_QUANT, name: "Q5_K", bytes: 176, codes: joined(striped(48, 4, 32), striped(16, 1, 32)) }],
  [
    14,
    {
      name: "Q6_K",
      weights: 256,
      bytes: 210,
      codes: joined(striped(0, 4, 64), striped(128, 2, 32)),
      values: 32,
      scale: half(208),
      groups: { count: 16, scales: signed(192) },
    },
  ],
  [20, { ...SMALL, name: "IQ4_NL", bytes: 18, codes: striped(2, 4, 16), values: NONLINEAR }],
  [
    23,
    {
      name: "IQ4_XS",
      weights: 256,
      bytes: 136,
      codes: striped(8, 4, 16),
      values: NONLINEAR,
      scale: half(0),
      groups: { count: 8, scales: joined(striped(4, 4, 1), striped(2, 2, 1)), zero: 32 },
    },
  ],
]);

/** `bytes` are the tensor's blocks, as uint8. */
export function packedBlocks(name: string, shape: Shape, type: BlockType, bytes: Span): Packed {
  const blocks = sizeOf(shape) / type.weights;
  const field = (suffix: string, reader: Reader, own: Shape): Field => {
    const decoded = (): Float64Array => {
      const [all, stored, each] = [allocate(own), bytes.source.read(bytes.offset, bytes.count), sizeOf(own) / blocks];
      for (let block = 0; block < blocks; block++) {
        const view = stored.subarray(block * type.bytes);
        for (let index = 0; index < each; index++) all[block * each + index] = reader.read(view, index);
      }
      return all;
    };
    const data = { ...dataOf(decoded), digest: storedData(bytes).digest };
    return { name: name + suffix, aliases: suffix ? [name] : [], type: reader.type, shape: own, data };
  };
  const { groups, values = 0 } = type;
  const [byBlock, byGroup] = [
    [blocks, 1, 1],
    [blocks, groups?.count ?? 1, 1],
  ];
  const [codes, scale] = [field("", type.codes, shape), field(".scale", type.scale, byBlock)];
  const offset = type.offset && field(".offset", type.offset, byBlock);
  const groupScales = groups && field(".group_scale", groups.scales, byGroup);
  const groupOffsets = groups?.offsets && field(".group_offset", groups.offsets, byGroup);
  return (enter): Tensor => {
    const grouped = enter(codes).reshape(byGroup.with(-1, -1));
    const value = typeof values === "number" ? grouped.sub(values) : grouped.builder.constant(values).gather(grouped);
    const scaled = value.mul(enter(scale).mul(groupScales ? enter(groupScales).sub(groups!.zero ?? 0) : 1));
    // A K-quant subtracts its offsets.
    const shift = offset ? enter(offset).mul(groupOffsets ? enter(groupOffsets).neg() : 1) : 0;
    return scaled.add(shift).reshape(shape);
  };
}
