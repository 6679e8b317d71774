import type { Wanted } from "../data/types.js";

/** The columns that one pass over the data reads. */
export class Selection {
  /** The features come first, as the model's inputs are filled from those places. */
  constructor(readonly wanted: Wanted[] = []) {}

  /** Gives the column's place in each batch. */
  add(column: Wanted): number {
    const isSame = ({ index, kind, verbatim }: Wanted): boolean =>
      index === column.index && kind === column.kind && verbatim === column.verbatim;
    const place = this.wanted.findIndex(isSame);
    return place >= 0 ? place : this.wanted.push(column) - 1;
  }
}
