/**
 * The vector router's loop, as WebAssembly with 128-bit SIMD. The code is fixed, and a model enters only as data.
 *
 * Each row holds a byte: the position of the first leaf under the node that it has reached. The splits come depth
 * first, so the rows at a split are those whose byte is its `first`. Those that fail it move on by its `step`.
 * A row's feature is one of 128 states, and a split is a table with a bit for each state that passes.
 */
import { BLOCK } from "./layout.js";

/** The offsets in a split's record. A feature's block has each row's byte of the table, and then each row's bit. */
export const RECORD = { table: 0, input: 16, first: 20, step: 21, size: 24 } as const;

/** The rows' positions are written to the first `BLOCK` bytes of the memory. */
export type Kernel = (firstRecord: number, endOfRecords: number, rows: number) => void;

type Code = number[];

/** LEB128, with a zero sign bit, so that it serves for signed and unsigned numbers. */
const leb = (value: number): Code => (value < 64 ? [value] : [(value & 127) | 128, ...leb(value >> 7)]);
const sized = (bytes: Code): Code => [...leb(bytes.length), ...bytes];
const name = (text: string): Code => sized([...Buffer.from(text)]);
const sectionOfOne = (id: number, item: Code): Code => [id, ...sized([1, ...item])];

const [I32, V128] = [0x7f, 0x7b];
const get = (local: number): Code => [0x20, local];
const set = (local: number, value: Code): Code => [...value, 0x21, local];
const constant = (value: number): Code => [0x41, ...leb(value)];
const binary =
  (...opcode: Code) =>
  (a: Code, b: Code): Code => [...a, ...b, ...opcode];
const load =
  (...opcode: Code) =>
  (address: Code, offset: number): Code => [...address, ...opcode, 0, ...leb(offset)];

const i32 = { add: binary(0x6a), isBelow: binary(0x49), load: load(0x28) };
const bytes = {
  load: load(0xfd, 0x00),
  loadToAll: load(0xfd, 0x07),
  store: (address: Code, offset: number, value: Code): Code => [...address, ...value, 0xfd, 0x0b, 0, ...leb(offset)],
  lookUp: binary(0xfd, 0x0e),
  equal: binary(0xfd, 0x23),
  and: binary(0xfd, 0x4e),
  add: binary(0xfd, 0x6e),
};

/** Runs the body at least once, and then while the counter is below the end. */
function loop(counter: number, stride: number, end: number, body: Code[]): Code {
  const advance = set(counter, i32.add(get(counter), constant(stride)));
  return [0x03, 0x40, ...body.flat(), ...advance, ...i32.isBelow(get(counter), get(end)), 0x0d, 0, 0x0b];
}

function functionBody(): Code {
  const [firstRecord, endOfRecords, rows, row, record, input, zeros, table, first, step] = [
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
  ];
  // Eight vectors of 16 rows each stay in registers while the splits go by.
  const vectors = Array.from({ length: 8 }, (_, index) => ({ positions: 10 + index, offset: 16 * index }));
  const applySplit = vectors.map(({ positions, offset }) => {
    const tableBytes = bytes.lookUp(get(table), bytes.load(get(input), offset));
    const fails = bytes.equal(bytes.and(tableBytes, bytes.load(get(input), BLOCK + offset)), get(zeros));
    const moves = bytes.and(fails, bytes.equal(get(positions), get(first)));
    return set(positions, bytes.add(get(positions), bytes.and(moves, get(step))));
  });
  const eachSplit = loop(record, RECORD.size, endOfRecords, [
    set(table, bytes.load(get(record), RECORD.table)),
    set(input, i32.add(i32.load(get(record), RECORD.input), get(row))),
    set(first, bytes.loadToAll(get(record), RECORD.first)),
    set(step, bytes.loadToAll(get(record), RECORD.step)),
    ...applySplit,
  ]);
  const eachRow = loop(row, 16 * vectors.length, rows, [
    ...vectors.map(({ positions }) => set(positions, get(zeros))),
    set(record, get(firstRecord)),
    eachSplit,
    ...vectors.map(({ positions, offset }) => bytes.store(get(row), offset, get(positions))),
  ]);
  const locals = [2, 3, I32, 4 + vectors.length, V128];
  return [...locals, ...eachRow, 0x0b];
}

const moduleBytes = (): Uint8Array<ArrayBuffer> =>
  Uint8Array.from([
    ...Buffer.from("\0asm\x01\0\0\0"),
    // Its sections: the function's type, the imported memory, the function, its export, and its code.
    ...sectionOfOne(1, [0x60, ...sized([I32, I32, I32]), 0]),
    ...sectionOfOne(2, [...name("host"), ...name("memory"), 2, 0, 0]),
    ...sectionOfOne(3, [0]),
    ...sectionOfOne(7, [...name("route"), 0, 0]),
    ...sectionOfOne(10, sized(functionBody())),
  ]);

const PAGE = 2 ** 16;

/** Undefined where there is no WebAssembly, no SIMD, or not so much memory. */
export function kernelWith(size: number): { kernel: Kernel; memory: Buffer } | undefined {
  if (typeof WebAssembly === "undefined" || size >= 2 ** 31 || !WebAssembly.validate(moduleBytes())) return undefined;
  try {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(size / PAGE) });
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(moduleBytes()), { host: { memory } });
    return { kernel: exports.route as Kernel, memory: Buffer.from(memory.buffer) };
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
