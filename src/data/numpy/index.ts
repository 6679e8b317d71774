/** NumPy's .npz: each array is a column, whose first axis counts the rows. */
import { refuse } from "../../base/errors.js";
import type { Source } from "../../base/source.js";
import { grouped, quoted } from "../../base/wording.js";
import { refuseDamaged, seekable } from "../bytes.js";
import {
  BATCH_BYTES,
  BATCH_ROWS,
  cellOf,
  demandDistinct,
  inMib,
  MOST_HELD_BYTES,
  MOST_ROW_BYTES,
  type Note,
  refuseLargeRow,
  rowOf,
  type TableReader,
  unreadable,
} from "../table.js";
import type { Batch, Column, ColumnInfo, Wanted } from "../types.js";
import { columnOf, widthOf } from "../values.js";
import { type Member, MemberReader, membersOf } from "../zip.js";
import { type ArrayHeader, type Elements, elementsIn, headerOf, isText, rowsOfFortran } from "./array.js";

interface Stored extends ArrayHeader {
  member: Member;
  info: ColumnInfo;
  place: string;
}

const rowBytesOf = ({ shape, element }: Stored): number => widthOf(shape.slice(1)) * (element?.size ?? 0);

async function storedIn(source: Source, member: Member): Promise<Stored> {
  const name = member.name.slice(0, -".npy".length).trim();
  const place = cellOf(quoted(source.name), name);
  const reader = new MemberReader(source, member, 2 ** 12);
  const header = await headerOf(reader, place).finally(() => reader.close());
  const { shape, element, length } = header;
  if (element && length + widthOf(shape) * element.size !== member.size)
    refuseDamaged(source.name, `the size of ${quoted(name)} doesn't fit its shape`);
  const kind = element && (isText(element) ? "texts" : "numbers");
  return {
    ...header,
    member,
    place,
    info: { name, ...(kind && { kind }), ...(shape.length > 1 && { shape: shape.slice(1) }) },
  };
}

async function arraysIn(source: Source, note: Note): Promise<Stored[]> {
  const members = (await membersOf(source)).filter(
    ({ name }) => name.endsWith(".npy") && !name.startsWith("__MACOSX/"),
  );
  if (members.length === 0)
    unreadable(
      quoted(source.name),
      "it is a ZIP archive with no NumPy arrays. Unpack it, or save a workbook as .xlsx or CSV.",
    );
  const arrays: Stored[] = [];
  for (const member of members) {
    const array = await storedIn(source, member);
    if (array.shape.length > 0) arrays.push(array);
    else note(`${array.place} is a single value, and was passed over.`);
  }
  return arrays;
}

function demandReadable(array: Stored, first: Stored): void {
  const { place, element, isFortran, member, shape } = array;
  if (!element)
    unreadable(
      place,
      "it holds Python objects, records, dates or complex numbers. Save it with astype(float) or astype(str).",
    );
  if (shape[0] !== first.shape[0]) {
    const problem = `it has ${grouped(shape[0]!)} rows, and ${quoted(first.info.name)} has ${grouped(first.shape[0]!)}.`;
    unreadable(place, `${problem} Save one set of examples in a file, with a row for each in every array.`);
  }
  if (rowBytesOf(array) === 0) unreadable(place, "its rows are empty. Leave it out.");
  if (rowBytesOf(array) > MOST_ROW_BYTES) refuseLargeRow(place);
  if (isFortran && member.size > MOST_HELD_BYTES) {
    const problem = `an array in Fortran order may have at most ${inMib(MOST_HELD_BYTES)}.`;
    refuse("limit", `${place}: ${problem} Save it with numpy.ascontiguousarray.`, place);
  }
}

function columnIn(elements: Elements, { info, element }: Stored, want: Wanted, placeOf: Batch["placeOf"]): Column {
  const width = widthOf(info.shape);
  if (want.kind === "numbers" && !Array.isArray(elements)) {
    if (!(elements instanceof BigInt64Array || elements instanceof BigUint64Array))
      return { kind: "numbers", width, values: elements };
    const values = new Float64Array(elements.length);
    for (let at = 0; at < values.length; at++) values[at] = Number(elements[at]);
    return { kind: "numbers", width, values };
  }
  const cells = Array.from(elements as ArrayLike<unknown>, (value) => (element?.type === "b1" ? value !== 0 : value));
  if (width === 1) return columnOf(cells, { name: info.name }, want, placeOf);
  const lists = Array.from({ length: cells.length / width }, (_, row) => cells.slice(row * width, (row + 1) * width));
  return columnOf(lists, { name: info.name, shape: [width] }, want, placeOf);
}

async function* batchesOf(file: Source, all: Stored[], wanted: readonly Wanted[]): AsyncGenerator<Batch> {
  const arrays = wanted.map(({ index }) => all[index]!);
  for (const array of arrays) demandReadable(array, arrays[0]!);
  const total = (arrays[0] ?? all[0])?.shape[0] ?? 0;
  const step = Math.min(BATCH_ROWS, Math.ceil(BATCH_BYTES / arrays.reduce((sum, array) => sum + rowBytesOf(array), 1)));
  const source = await seekable(file);
  const readers = arrays.map(({ member }) => new MemberReader(source, member));
  try {
    const wholes: (Buffer | undefined)[] = [];
    for (const [place, { length, isFortran, member }] of arrays.entries()) {
      await readers[place]!.take(length);
      wholes.push(isFortran ? await readers[place]!.take(member.size - length) : undefined);
    }
    for (let first = 0; first < total; first += step) {
      const rows = Math.min(step, total - first);
      const placeOf = (row: number): string => rowOf(source.name, first + row + 1);
      const columns: Column[] = [];
      for (const [place, array] of arrays.entries()) {
        const whole = wholes[place];
        const bytes = whole
          ? rowsOfFortran(whole, array.shape, array.element!.size, first, rows)
          : await readers[place]!.take(rows * rowBytesOf(array));
        columns.push(columnIn(elementsIn(bytes, array.element!, array.place), array, wanted[place]!, placeOf));
      }
      yield { rows, columns, placeOf, share: (first + rows) / total };
    }
  } finally {
    for (const reader of readers) await reader.close();
  }
}

export const openNpz: TableReader = async (source, note) => {
  const arrays = await arraysIn(await seekable(source), note);
  const columns = arrays.map(({ info }) => info);
  demandDistinct(
    quoted(source.name),
    columns.map(({ name }) => name),
  );
  return { columns, batches: (wanted) => batchesOf(source, arrays, wanted) };
};
