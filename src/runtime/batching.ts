/** Runs rows together only while that gives what running each alone would. */
import { refuse } from "../base/errors.js";
import { indices, sameShape, showShape, sizeOf } from "../program/shape.js";
import { relativeDifference, rowOf } from "./rows.js";
import type { Scores } from "./types.js";

/** Runs these rows in one call. Gives `undefined` if the model can't take them together. */
export type RunRows = (rows: readonly number[]) => Promise<Scores | undefined>;

/** Well within the margin that an audit leaves, and above what another order of float32 sums does. */
const SAME_RESULT = 2e-5;
/** Of the first batch this many rows are also run alone. Of a later batch that is checked, one is. */
const FIRST_CHECKS = 4;

export class Batching {
  /** Set once a batch differs from its rows run alone, after earlier batches had been taken as good. */
  hasRetracted = false;
  private isTried = false;
  private isKnownRepeatable = false;

  /** `isKnownApart` says that the model's operators keep rows apart, so that one batch of each call is check enough. */
  constructor(
    private mostRows: number,
    private readonly isKnownApart = false,
  ) {}

  get runsAlone(): boolean {
    return this.mostRows === 1;
  }

  /** `groups` share out the rows from 0 to `rows`, each in order, and only rows of one group can be run together. */
  async score(rows: number, run: RunRows, groups: readonly (readonly number[])[] = [indices(rows)]): Promise<Scores> {
    let all: Scores | undefined;
    let isChecked = false;
    for (const group of groups) {
      for (let start = 0; start < group.length; ) {
        const some = group.slice(start, start + this.mostRows);
        const scores =
          some.length === 1
            ? await this.alone(some[0]!, run)
            : await (this.isKnownApart && isChecked ? run(some) : this.together(some, run));
        isChecked ||= some.length > 1;
        if (!scores) {
          this.mostRows = 1;
          continue;
        }
        const width = sizeOf(scores.shape);
        all ??= { shape: scores.shape, values: new Float64Array(rows * width) };
        demandOneShape(all, scores);
        if (isStretch(some)) all.values.set(scores.values, some[0]! * width);
        else for (const [place, row] of some.entries()) all.values.set(rowOf(scores, place), row * width);
        if (scores.answers) {
          const positions = scores.answers.length / some.length;
          all.answers ??= new Int32Array(rows * positions);
          for (let at = 0; at < scores.answers.length; at++)
            all.answers[some[Math.floor(at / positions)]! * positions + (at % positions)] = scores.answers[at]!;
        }
        start += some.length;
      }
    }
    return all!;
  }

  private async alone(row: number, run: RunRows): Promise<Scores> {
    const scores = (await run([row]))!;
    if (!this.isKnownRepeatable && relativeDifference(scores.values, (await run([row]))!.values) > SAME_RESULT) {
      refuse(
        "unsupported",
        "The model gives different results for one row run twice, so it is random or keeps state. Export it for inference.",
      );
    }
    this.isKnownRepeatable = true;
    return scores;
  }

  private async together(rows: readonly number[], run: RunRows): Promise<Scores | undefined> {
    const scores = await run(rows);
    const isFirst = !this.isTried;
    const checks = isFirst ? Math.min(FIRST_CHECKS, rows.length) : 1;
    if (scores && isFirst && !(await isUnmovedByOthers(rows, scores, run))) return undefined;
    this.isTried = true;
    // The last row is the one that a running sum, or any other state, would change most.
    for (let check = 0; scores && check < checks; check++) {
      const place = rows.length - 1 - Math.floor((check * rows.length) / checks);
      const single = await this.alone(rows[place]!, run);
      if (
        !sameShape(single.shape, scores.shape) ||
        relativeDifference(single.values, rowOf(scores, place)) > SAME_RESULT
      ) {
        this.hasRetracted = !isFirst;
        return undefined;
      }
    }
    return scores;
  }
}

/**
 * Replaces every other row by a copy of its neighbour. A batch of one size is summed in one order, so no tolerance is
 * needed, and the smallest effect of one row on another shows.
 */
async function isUnmovedByOthers(rows: readonly number[], scores: Scores, run: RunRows): Promise<boolean> {
  const again = await run(rows.map((_, place) => rows[place - (place % 2)]!));
  const isSame = (place: number): boolean => relativeDifference(rowOf(scores, place), rowOf(again!, place)) === 0;
  return again !== undefined && rows.every((_, place) => place % 2 === 1 || isSame(place));
}

export const isStretch = (rows: readonly number[]): boolean => rows.every((row, place) => row === rows[0]! + place);

export function demandOneShape(first: Pick<Scores, "shape">, other: Pick<Scores, "shape">): void {
  if (sameShape(first.shape, other.shape)) return;
  const shapes = `${showShape(first.shape)} for one row and ${showShape(other.shape)} for another`;
  refuse(
    "unsupported",
    `The model's output has the shape ${shapes}, so no one label fits it. A guarantee needs a classifier or a regressor of whole rows.`,
  );
}

/** The rows from 0 on, grouped by equal keys. */
export function groupedBy(keys: readonly (string | number)[]): number[][] {
  const groups = new Map<string | number, number[]>();
  for (const [row, key] of keys.entries()) {
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(row);
  }
  return [...groups.values()];
}
