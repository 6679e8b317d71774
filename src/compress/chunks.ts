/** Learns which rows a model may be given together, by the checks that measuring makes. */
import type { Batching } from "../runtime/batching.js";
import type { Scores } from "../runtime/types.js";

/** Gives the scores of rows that are run in one call, and what should be kept of that call. */
export type Capture<Kept> = (rows: readonly number[]) => Promise<{ scores: Scores; kept: Kept } | undefined>;

/** The calls that are kept cover each row once. Those that only served as checks, or that failed one, are dropped. */
export async function captured<Kept>(
  batching: Batching,
  rows: number,
  groups: readonly (readonly number[])[] | undefined,
  capture: Capture<Kept>,
): Promise<{ scores: Scores; calls: { rows: readonly number[]; kept: Kept }[] }> {
  const [alone, together] = [new Map<number, Kept>(), [] as { rows: readonly number[]; kept: Kept }[]];
  const run = async (some: readonly number[]): Promise<Scores | undefined> => {
    const result = await capture(some);
    if (result && some.length === 1) alone.set(some[0]!, result.kept);
    else if (result && new Set(some).size === some.length) together.push({ rows: some, kept: result.kept });
    return result?.scores;
  };
  const scores = await batching.score(rows, run, groups);
  const calls = together.filter((call) => !call.rows.every((row) => alone.has(row)));
  for (const call of calls) for (const row of call.rows) alone.delete(row);
  return { scores, calls: [...calls, ...[...alone].map(([row, kept]) => ({ rows: [row], kept }))] };
}

/** Where a row is sampled, of its `places`. python/trials.py does the same. */
export function sampledPlaces(row: number, places: number, perRow: number): number[] {
  if (perRow === 0) return [places - 1];
  const count = Math.min(perRow, places);
  return Array.from({ length: count }, (_, index) => (row * 7919 + Math.floor((index * places) / count)) % places);
}

export function joinedFloats(parts: readonly ArrayLike<number>[]): Float32Array {
  const all = new Float32Array(parts.reduce((total, { length }) => total + length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}
