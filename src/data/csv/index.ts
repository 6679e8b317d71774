/** CSV and TSV, as spreadsheets, pandas, R and Spark save them. */
import type { Source } from "../../base/source.js";
import { firstBytes } from "../bytes.js";
import { cellOf, EMPTY_PART, type Note, type PartReader, rowOf, shown, unreadable } from "../part.js";
import { type Decode, decoderFor, textChunksOf, windowsOf } from "../text.js";
import type { Batch, Column, Wanted } from "../types.js";
import { columnOf } from "../values.js";
import { isTotalsWord } from "../words.js";
import { Cells } from "./cells.js";
import { numbersAt, textsAt } from "./columns.js";
import { type Head, headOf, MOST_HEAD_BYTES } from "./head.js";
import { Marks } from "./marks.js";

type PlaceOf = Batch["placeOf"];

/** Unnamed columns before the first name are an index. A later one with a value in it may be a feature. */
function demandUnnamedEmpty(cells: Cells, { names }: Head, decode: Decode, placeOf: PlaceOf): void {
  for (let column = names.findIndex(Boolean); column < names.length; column++) {
    if (names[column]) continue;
    const { codes, values } = textsAt(cells, column, false, decode);
    const row = codes.findIndex((code) => values[code] !== null);
    if (row < 0) continue;
    const problem = `it holds ${shown(values[codes[row]!]!)}, but the header has no name for it.`;
    unreadable(`${placeOf(row)}, column ${column + 1}`, `${problem} Name the column, or delete it.`);
  }
}

/** The word by which the last scanned row looks like totals: it stands among numbers, and in no row above. */
function totalsWordIn(cells: Cells, decode: Decode): string | undefined {
  const { bytes, spans, width, numbers } = cells;
  const first = 2 * width * (numbers.length - 1);
  let found: { column: number; text: string } | undefined;
  for (let column = 0; column < width; column++) {
    const text = decode(bytes, spans[first + 2 * column]!, spans[first + 2 * column + 1]!).trim();
    if (isTotalsWord(text)) found ??= { column, text };
    else if (!/^[\d\s.,e+-]*$/i.test(text)) return undefined;
  }
  if (!found) return undefined;
  const { codes } = textsAt(cells, found.column, false, decode);
  return codes.indexOf(codes.at(-1)!) === codes.length - 1 ? found.text : undefined;
}

async function* batchesOf(source: Source, head: Head, wanted: readonly Wanted[], note: Note): AsyncGenerator<Batch> {
  const places = head.names.flatMap((name, place) => (name ? [place] : []));
  const cells = new Cells(source.name, head);
  const marks = new Marks(head.separator);
  const decode = decoderFor(source.name, note);
  let skip = head.bytes;
  let last: { place: string; totals: string | undefined } | undefined;
  for await (const window of windowsOf(source)) {
    const start = Math.min(skip, window.bytes.length);
    skip -= start;
    window.used = cells.scan(window.bytes, start, window.isLast);
    const { numbers } = cells;
    if (numbers.length === 0) continue;
    const placeOf: PlaceOf = (row) => rowOf(source.name, numbers[row]!);
    const read = (want: Wanted): Column => {
      const place = places[want.index]!;
      const name = head.names[place]!;
      if (want.kind === "texts") return textsAt(cells, place, want.verbatim ?? false, decode);
      if (want.kind === "images") return columnOf([null], { name }, want, placeOf);
      return numbersAt(cells, place, marks, decode, (row) => cellOf(placeOf(row), name));
    };
    demandUnnamedEmpty(cells, head, decode, placeOf);
    const columns = wanted.map(read);
    marks.decide(false);
    last = { place: placeOf(numbers.length - 1), totals: totalsWordIn(cells, decode) };
    yield { rows: numbers.length, columns, placeOf, share: window.share };
  }
  marks.decide(true);
  if (last?.totals)
    unreadable(
      last.place,
      `${shown(last.totals)} looks like a row of totals. Delete it, or if it is an example, move it up.`,
    );
  if (cells.firstFolded)
    note(`${rowOf(source.name, cells.firstFolded)} has a line break inside quotes, which was read as part of a cell.`);
}

export const openCsv: PartReader = async (source, note) => {
  const start = await firstBytes(textChunksOf(source), MOST_HEAD_BYTES);
  const head = await headOf(source.name, start.subarray(0, MOST_HEAD_BYTES), decoderFor(source.name, note), note);
  if (!head) return EMPTY_PART;
  return {
    columns: head.names.filter(Boolean).map((name) => ({ name })),
    batches: (wanted) => batchesOf(source, head, wanted, note),
  };
};
