/**
 * Takes the trees that the vector router can't: large ones, or with many categories. All rows go down a level at a
 * time, with no branch that depends on a row, so that the processor works on many at once.
 */
import { refuse } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { Split } from "../../import/trees/forest.js";
import { BLOCK, keyOf, type Routed, type Router, readBlock, type TreeLayout } from "./layout.js";

/**
 * A node's fields. Its four children are for a value that fails, passes, and twice for one that is missing. A child
 * is a node's offset, or the complement (~) of a leaf's position.
 */
const CHILDREN = 0;
const INPUT = 4;
const FIRST_BIT = 5;
const CODES = 6;
const FIELDS = 8;

const MOST_BITS = 2 ** 30;

interface Tables {
  nodes: Int32Array;
  /** NaN for a categorical split, since no value is below that. */
  thresholds: Float64Array;
  /** The category sets, end to end. Bit 0 is in none, and stands for every code that a set doesn't reach. */
  bits: Uint8Array;
  values: Float64Array;
  /** Each row's node, and the rows that are not yet at a leaf. */
  reached: Int32Array;
  walking: Int32Array;
}

function descend(tables: Tables, count: number, isStrict: boolean): number {
  const { nodes, thresholds, bits, values, reached, walking } = tables;
  let left = 0;
  for (let index = 0; index < count; index++) {
    const row = walking[index]!;
    const node = reached[row]!;
    const value = values[nodes[node + INPUT]! + row]!;
    const threshold = thresholds[node >> 3]!;
    const bit = (nodes[node + FIRST_BIT]! + (value | 0)) & -(Number(value >= 0) & Number(value < nodes[node + CODES]!));
    const passes =
      (isStrict ? Number(value < threshold) : Number(value <= threshold)) | ((bits[bit >> 3]! >> (bit & 7)) & 1);
    const child = nodes[node + CHILDREN + passes + 2 * Number(Number.isNaN(value))]!;
    reached[row] = child;
    walking[left] = row;
    left += ~child >>> 31;
  }
  return left;
}

function bitsOf(splits: readonly Split[], at: string) {
  const spans = new Map<Split["test"], { first: number; codes: number }>();
  let first = 1;
  for (const { test } of splits) {
    if (typeof test === "number" || spans.has(test)) continue;
    const codes = test.reduce((most, code) => Math.max(most, code + 1), 0);
    spans.set(test, { first, codes });
    first += codes;
  }
  if (first > MOST_BITS)
    refuse("limit", `${quoted(at)} has category codes that are too large. Number them from 0, and train again.`, at);
  const bits = new Uint8Array((first >> 3) + 1);
  for (const [test, { first }] of spans)
    for (const code of test as readonly number[])
      if (code >= 0) bits[(first + code) >> 3]! |= 1 << ((first + code) & 7);
  return { bits, spans };
}

export function walkerOf(routed: Routed, layouts: ReadonlyMap<number, TreeLayout>): Router {
  const all = [...layouts.values()].flatMap(({ splits }) => splits.map(({ split }) => split));
  const { bits, spans } = bitsOf(all, routed.forest.at);
  const inputs = new Map([...new Set(all.map(keyOf))].map((key, index) => [key, BLOCK * index]));
  const nodes = new Int32Array(FIELDS * all.length);
  const roots = new Map<number, number>();
  let node = 0;
  for (const [tree, { splits }] of layouts) {
    roots.set(tree, splits.length > 0 ? node : ~0);
    for (const { split, first, firstFailing } of splits) {
      const yes = split.yes < 0 ? ~first : node + FIELDS;
      const no = split.no < 0 ? ~firstFailing : node + FIELDS * (firstFailing - first);
      const missing = split.missingPasses ? yes : no;
      const span = spans.get(split.test);
      nodes.set([no, yes, missing, missing, inputs.get(keyOf(split))!, span?.first ?? 0, span?.codes ?? 0], node);
      node += FIELDS;
    }
  }
  const thresholds = Float64Array.from(all, ({ test }) => (typeof test === "number" ? test : NaN));
  const [values, reached, walking] = [
    new Float64Array(BLOCK * inputs.size),
    new Int32Array(BLOCK),
    new Int32Array(BLOCK),
  ];
  const tables = { nodes, thresholds, bits, values, reached, walking };
  return {
    load(columns, start, rows) {
      for (const [key, offset] of inputs)
        readBlock(values.subarray(offset), columns[key >> 1]!.subarray(start, start + rows), routed, key % 2 === 1);
    },
    route(tree, rows) {
      const root = roots.get(tree)!;
      reached.fill(root);
      for (let row = 0; row < rows; row++) walking[row] = row;
      for (let left = root < 0 ? 0 : rows; left > 0; ) left = descend(tables, left, routed.dialect.comparison === "<");
      for (let row = 0; row < rows; row++) reached[row] = ~reached[row]!;
      return reached;
    },
  };
}
