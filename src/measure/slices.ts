import type { Batch, Column } from "../data/types.js";
import type { RowForm } from "../runtime/types.js";

/** Texts and images are slow to run and large once prepared, so progress and memory need fewer at a time. */
const MOST_ROWS: Record<RowForm["kind"], number> = { slots: Infinity, texts: 512, image: 64 };

function sliced(column: Column, start: number, end: number): Column {
  if (column.kind === "images") return { ...column, values: column.values.slice(start, end) };
  if (column.kind === "texts") return { ...column, codes: column.codes.subarray(start, end) };
  return { ...column, values: column.values.subarray(start * column.width, end * column.width) };
}

export async function* smallBatches(
  batches: AsyncIterable<Batch>,
  kind: RowForm["kind"] = "slots",
): AsyncIterable<Batch> {
  let before = 0;
  for await (const batch of batches) {
    for (let start = 0, end = 0; start < batch.rows; start = end) {
      end = Math.min(batch.rows, start + MOST_ROWS[kind]);
      const first = start;
      yield {
        rows: end - start,
        columns: batch.columns.map((column) => sliced(column, start, end)),
        placeOf: (row) => batch.placeOf(first + row),
        share: before + ((batch.share - before) * end) / batch.rows,
      };
    }
    before = batch.share;
  }
}
