/** What a certificate counts and what it holds fixed, tensor by tensor. */

import { plural } from "../../checker/base/index.js";
import type { Predicate, Step } from "../../checker/format/index.js";
import { type Analysis, valueType } from "../../checker/kernel/index.js";
import { splitsOf } from "../program/facts/rules.js";
import { exactSizeOf, showShape } from "../program/shape.js";

export interface LedgerRow {
  /** With `*` for each number in which its tensors' names differ. */
  name: string;
  tensors: number;
  type: string;
  shape: string;
  scalars: bigint;
  bits: bigint;
}

export interface Ledger {
  counted: readonly LedgerRow[];
  frozen: readonly LedgerRow[];
  /** Each parameter's or routing's share of the stored bits, by its name. */
  shares: ReadonlyMap<string, number>;
}

export const totalOf = (rows: readonly LedgerRow[], field: "scalars" | "bits"): bigint =>
  rows.reduce((sum, row) => sum + row[field], 0n);

export const shareOf = (part: bigint, all: bigint): number => (all === 0n ? 0 : Number(part) / Number(all));

function tensorRow(step: Step<"parameter" | "frozen">): LedgerRow {
  const scalars = exactSizeOf(step.shape);
  const [type, bits] = step.op === "frozen" ? ["frozen", 0n] : [step.type, scalars * valueType(step.type).bits];
  return { name: step.name, tensors: 1, type, shape: showShape(step.shape), scalars, bits };
}

/** The kernel gives the bits of all routings together, so several routings divide them by their sizes. */
function routingRows(routings: readonly Step<"route">[], bits: bigint): LedgerRow[] {
  const rows = routings.map((routing) => ({
    name: routing.name,
    tensors: 1,
    type: "splits",
    shape: `in ${plural(routing.trees, "tree")}`,
    scalars: splitsOf(routing) + BigInt(routing.scaler?.size ?? 0),
    bits: 0n,
  }));
  const whole = totalOf(rows, "scalars") + BigInt(rows.length);
  return rows.map((row) => ({ ...row, bits: (bits * (row.scalars + 1n)) / whole }));
}

/** A shorter ledger is as quickly read in full. */
const FEWEST_FOLDED = 24;

function patternOf(names: readonly string[]): string {
  const pieces = names.map((name) => name.split(/(\d+)/));
  return pieces[0]!.map((piece, index) => (pieces.every((other) => other[index] === piece) ? piece : "*")).join("");
}

function foldAlike(rows: readonly LedgerRow[]): readonly LedgerRow[] {
  if (rows.length < FEWEST_FOLDED) return rows;
  const alike = new Map<string, LedgerRow[]>();
  for (const row of rows) {
    const key = JSON.stringify([row.name.split(/\d+/), row.type, row.shape]);
    if (!alike.has(key)) alike.set(key, []);
    alike.get(key)!.push(row);
  }
  return [...alike.values()].map((group) => ({
    ...group[0]!,
    name: patternOf(group.map(({ name }) => name)),
    tensors: group.length,
    scalars: totalOf(group, "scalars"),
    bits: totalOf(group, "bits"),
  }));
}

export function ledgerOf({ derivation, definitions }: Predicate, { bits }: Analysis): Ledger {
  const tensors = derivation.filter((step) => step.op === "parameter").map(tensorRow);
  const routings = derivation.filter((step) => step.op === "route");
  const counted = [...tensors, ...routingRows(routings, bits - totalOf(tensors, "bits"))];
  const frozen = [...derivation, ...definitions.flatMap(({ steps }) => steps)].filter((step) => step.op === "frozen");
  return {
    counted: foldAlike(counted),
    frozen: foldAlike(frozen.map(tensorRow)),
    shares: new Map(counted.map((row) => [row.name, shareOf(row.bits, bits)])),
  };
}
