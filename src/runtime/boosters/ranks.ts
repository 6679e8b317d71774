/** A value's rank among a feature's thresholds. A grid of equal cells leaves only a few of them to search. */

const CELLS_A_THRESHOLD = 16;
/** A split on whether a value is missing has a threshold beyond this, which would stretch the grid over nothing. */
const LARGEST_USUAL = 1e30;

export class Ranks {
  private readonly low: number;
  private readonly scale: number;
  private readonly lastCell: number;
  /** For each cell, how many thresholds lie in earlier cells. */
  private readonly before: Int32Array;

  /** `thresholds` are sorted. */
  constructor(readonly thresholds: Float64Array) {
    const usual = thresholds.filter((threshold) => Math.abs(threshold) < LARGEST_USUAL);
    this.low = usual[0] ?? 0;
    this.lastCell = CELLS_A_THRESHOLD * thresholds.length;
    this.scale = this.lastCell / ((usual.at(-1) ?? 0) - this.low || 1);
    this.before = new Int32Array(this.lastCell + 2);
    for (const threshold of thresholds) this.before[this.cellOf(threshold) + 1]!++;
    for (let cell = 1; cell < this.before.length; cell++) this.before[cell]! += this.before[cell - 1]!;
  }

  /** How many thresholds the value fails: those below it, and with `isStrict` one that equals it. */
  of(value: number, isStrict: boolean): number {
    const cell = this.cellOf(value);
    let rank = this.before[cell]!;
    for (let end = this.before[cell + 1]!; rank < end; ) {
      const middle = (rank + end) >> 1;
      const threshold = this.thresholds[middle]!;
      if (isStrict ? threshold <= value : threshold < value) rank = middle + 1;
      else end = middle;
    }
    return rank;
  }

  /** It never falls as the value rises, however it rounds, which is all that `of` relies on. */
  private cellOf(value: number): number {
    const place = (value - this.low) * this.scale;
    return place >= this.lastCell ? this.lastCell : place > 0 ? place | 0 : 0;
  }
}
