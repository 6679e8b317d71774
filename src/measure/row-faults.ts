import { phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import { quoted } from "../base/wording.js";
import type { Batch } from "../data/types.js";
import { RowFault } from "../runtime/rows.js";

/** Turns a fault of one of the batch's rows into a refusal that says where the row stands. */
export function locating<T>(batch: Pick<Batch, "placeOf">, work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => {
    if (!(error instanceof RowFault)) throw error;
    const place = `${batch.placeOf(error.row)}${error.column === undefined ? "" : `, column ${quoted(error.column)}`}`;
    return refuse("unreadable", phrase`${place}: ${error.fault}.`, place);
  });
}
