/** Routes 16 rows an instruction, with no branches. A number enters as its rank among the feature's thresholds. */
import type { Split } from "../../import/trees/forest.js";
import { kernelWith, RECORD } from "./kernel.js";
import { BLOCK, keyOf, type Routed, type Router, readBlock, type TreeLayout } from "./layout.js";
import { Ranks } from "./ranks.js";

/** A state below `BEYOND` is a category's code, or how many thresholds of a run the value fails. */
const BEYOND = 126;
const MISSING = 127;
const INPUT_BYTES = 2 * BLOCK;
const MOST_LEAVES = 256;

export const suitsVectors = ({ leaves, splits }: TreeLayout): boolean =>
  leaves.length > 1 &&
  leaves.length <= MOST_LEAVES &&
  splits.every(({ split: { test } }) => typeof test === "number" || test.every((code) => code >= 0 && code < BEYOND));

/** A feature as a category or as a number. Each run of `BEYOND` thresholds has a block of states in the memory. */
interface Input {
  feature: number;
  ranks?: Ranks;
  offset: number;
}

function inputsOf(splits: readonly Split[]): { inputs: Map<number, Input>; end: number } {
  const tests = new Map<number, Set<number>>();
  for (const split of splits) {
    if (!tests.has(keyOf(split))) tests.set(keyOf(split), new Set());
    if (typeof split.test === "number") tests.get(keyOf(split))!.add(split.test);
  }
  const inputs = new Map<number, Input>();
  let offset = BLOCK;
  for (const [key, set] of tests) {
    inputs.set(key, {
      feature: key >> 1,
      offset,
      ranks: set.size > 0 ? new Ranks(Float64Array.from(set).sort()) : undefined,
    });
    offset += INPUT_BYTES * Math.max(1, Math.ceil(set.size / BEYOND));
  }
  return { inputs, end: offset };
}

function writeRecord(memory: Buffer, at: number, entry: TreeLayout["splits"][number], input: Input): void {
  const { test, missingPasses } = entry.split;
  const letPass = (state: number): void => {
    memory[at + RECORD.table + (state >> 3)]! |= 1 << (state & 7);
  };
  let run = 0;
  if (typeof test === "number") {
    const rank = input.ranks!.of(test, false);
    run = Math.floor(rank / BEYOND);
    for (let state = 0; state <= rank % BEYOND; state++) letPass(state);
  } else test.forEach(letPass);
  if (missingPasses) letPass(MISSING);
  memory.writeInt32LE(input.offset + run * INPUT_BYTES, at + RECORD.input);
  memory[at + RECORD.first] = entry.first;
  memory[at + RECORD.step] = entry.firstFailing - entry.first;
}

function writeState(memory: Uint8Array, at: number, state: number): void {
  memory[at] = state >> 3;
  memory[at + BLOCK] = 1 << (state & 7);
}

function writeCodes(memory: Uint8Array, offset: number, codes: Float64Array): void {
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row]!;
    writeState(memory, offset + row, code >= 0 && code < BEYOND ? code | 0 : Number.isNaN(code) ? MISSING : BEYOND);
  }
}

function writeRanks(memory: Uint8Array, input: Input, values: Float64Array, isStrict: boolean): void {
  const ranks = input.ranks!;
  const count = ranks.thresholds.length;
  for (let row = 0; row < values.length; row++) {
    const value = values[row]!;
    const rank = ranks.of(value, isStrict);
    for (let below = 0, at = input.offset + row; below < count; below += BEYOND, at += INPUT_BYTES)
      writeState(memory, at, Number.isNaN(value) ? MISSING : Math.min(Math.max(rank - below, 0), BEYOND));
  }
}

/** Undefined where this machine can't run it. */
export function vectorRouterOf(routed: Routed, layouts: ReadonlyMap<number, TreeLayout>): Router | undefined {
  const splits = [...layouts.values()].flatMap((layout) => layout.splits.map(({ split }) => split));
  const { inputs, end } = inputsOf(splits);
  const { kernel, memory } = kernelWith(end + RECORD.size * splits.length) ?? {};
  if (!kernel || !memory) return undefined;
  const records = new Map<number, { start: number; end: number }>();
  let at = end;
  for (const [tree, layout] of layouts) {
    records.set(tree, { start: at, end: at + RECORD.size * layout.splits.length });
    for (const entry of layout.splits) {
      writeRecord(memory, at, entry, inputs.get(keyOf(entry.split))!);
      at += RECORD.size;
    }
  }
  const scratch = new Float64Array(BLOCK);
  const positions = new Uint8Array(memory.buffer, 0, BLOCK);
  return {
    load(columns, start, rows) {
      const values = scratch.subarray(0, rows);
      for (const input of inputs.values()) {
        readBlock(values, columns[input.feature]!.subarray(start, start + rows), routed, !input.ranks);
        if (input.ranks) writeRanks(memory, input, values, routed.dialect.comparison === "<");
        else writeCodes(memory, input.offset, values);
      }
    },
    route(tree, rows) {
      const { start, end } = records.get(tree)!;
      kernel(start, end, rows);
      return positions;
    },
  };
}
