/** A Parquet column, a page at a time. hyparquet's own readers hold a whole row group, which may be the whole file. */
import { type Context, createContext, Script } from "node:vm";
import type { ColumnMetaData, DecodedArray, SchemaTree } from "hyparquet";
import { refuse } from "../../base/errors.js";
import type { Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import { crcOf, demandCrc } from "../crc.js";
import { inMib, MOST_HELD_BYTES, MOST_ROW_BYTES, refuseLargeRow } from "../table.js";
import type { Library } from "./library.js";

type Page = ReturnType<Library["readPage"]>;
type Header = ReturnType<Library["parquetHeader"]>;

export type Cells = ArrayLike<unknown> & { slice(start: number, end: number): Cells };

const readerOf = (bytes: Uint8Array) => ({
  view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
  offset: 0,
});

/** A header doesn't state its own length, and statistics can make it long. */
function headerAt(source: Source, offset: number, end: number, library: Library): { header: Header; length: number } {
  for (let size = 2 ** 12; ; size *= 16) {
    const isAll = size >= Math.min(end - offset, MOST_ROW_BYTES);
    const reader = readerOf(new Uint8Array(source.read(offset, Math.min(size, end - offset))));
    try {
      const header = library.parquetHeader(reader);
      if (isAll || reader.offset < size) return { header, length: reader.offset };
    } catch (error) {
      if (isAll) throw error;
    }
  }
}

const countIn = (header: Header): number =>
  (header.data_page_header ?? header.data_page_header_v2 ?? header.dictionary_page_header)?.num_values ?? 0;

let watched: { script: Script; context: Context } | undefined;

/** A damaged run length keeps the library counting for minutes. Only a script can be stopped from outside. */
function withinTime(header: Header, read: () => Page): Page {
  watched ??= { script: new Script("read()"), context: createContext() };
  watched.context.read = read;
  const timeout = 3000 + Math.ceil((countIn(header) + header.uncompressed_page_size) / 500);
  return watched.script.runInContext(watched.context, { timeout });
}

function demandModestPage(name: string, header: Header): void {
  const count = countIn(header);
  if (Math.max(header.uncompressed_page_size, header.compressed_page_size, 16 * count) <= MOST_HELD_BYTES) return;
  const problem = `${quoted(name)} has a page that unpacks to more than ${inMib(MOST_HELD_BYTES)}.`;
  refuse("limit", `${problem} Save it with smaller row groups.`, name);
}

function* pagesOf(source: Source, chunk: ColumnMetaData, path: SchemaTree[], library: Library): Generator<Page> {
  const decoder = {
    ...chunk,
    pathInSchema: chunk.path_in_schema,
    element: path.at(-1)!.element,
    schemaPath: path,
    parsers: library.DEFAULT_PARSERS,
    compressors: library.compressors,
    utf8: false,
  };
  let dictionary: DecodedArray | undefined;
  let offset = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const end = offset + Number(chunk.total_compressed_size);
  while (offset < end - 1) {
    const { header, length } = headerAt(source, offset, end, library);
    demandModestPage(source.name, header);
    // A copy, since the library's values may be views of the whole buffer.
    const bytes = new Uint8Array(source.read(offset + length, header.compressed_page_size));
    offset += length + bytes.length;
    if (header.crc !== undefined) demandCrc(source.name, crcOf(bytes, 0), header.crc >>> 0);
    const page = withinTime(header, () => library.readPage(readerOf(bytes), header, decoder, dictionary, 0));
    if (header.type === "DICTIONARY_PAGE") dictionary = library.convert(page.data!, decoder);
    else yield page;
  }
}

interface Levels {
  data: DecodedArray[];
  definitionLevels: Uint8Array;
  repetitionLevels: Uint8Array;
}

const NO_LEVELS: Levels = { data: [], definitionLevels: new Uint8Array(), repetitionLevels: new Uint8Array() };

function joined(first: Uint8Array, second: ArrayLike<number>): Uint8Array {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** A list may go on in the next page, so each page's last row waits for it. */
export function* nestedRows(
  name: string,
  pages: Iterable<Page>,
  path: SchemaTree[],
  library: Library,
): Generator<Cells> {
  const present = library.getMaxDefinitionLevel(path);
  const rowsOf = (levels: Levels, count: number): Cells => {
    const leaves = new Map([[path.at(-1)!.path.join("."), { ...levels, skipped: 0 }]]);
    return library.assembleColumn(path[1]!, leaves, library.DEFAULT_PARSERS, 0, count, path);
  };
  let rest = NO_LEVELS;
  for (const page of pages) {
    const definitionLevels = joined(rest.definitionLevels, page.definitionLevels!);
    const repetitionLevels = joined(rest.repetitionLevels, page.repetitionLevels!);
    const all = { data: [...rest.data, page.data!], definitionLevels, repetitionLevels };
    const last = repetitionLevels.lastIndexOf(0);
    if (8 * (repetitionLevels.length - last) > MOST_ROW_BYTES) refuseLargeRow(quoted(name));
    if (last <= 0) {
      rest = all;
      continue;
    }
    let whole = 0;
    for (let at = 0; at < last; at++) if (repetitionLevels[at] === 0) whole++;
    yield rowsOf(all, whole);
    const waiting = definitionLevels.subarray(last).filter((level) => level === present).length;
    rest = {
      data: [page.data!.slice(page.data!.length - waiting)],
      definitionLevels: definitionLevels.slice(last),
      repetitionLevels: repetitionLevels.slice(last),
    };
  }
  if (rest.repetitionLevels.length > 0) yield rowsOf(rest, 1);
}

const isFilled = ({ data, definitionLevels }: Page): boolean => Boolean(data?.length || definitionLevels?.length);

/** A leaf that no list holds, such as an image's bytes in its struct, has one value or null a row. */
function leafRows({ data, definitionLevels }: Page, present: number): Cells {
  if (!definitionLevels?.length) return data!;
  let next = 0;
  return Array.from(definitionLevels, (level) => (level === present ? data![next++] : null));
}

/** The values of one leaf of the schema in one row group, in runs of whole rows. */
export function* runsOf(source: Source, chunk: ColumnMetaData, path: SchemaTree[], library: Library): Generator<Cells> {
  const pages = pagesOf(source, chunk, path, library);
  if (library.getMaxRepetitionLevel(path) > 0) yield* nestedRows(source.name, pages, path, library);
  else for (const page of pages) if (isFilled(page)) yield leafRows(page, library.getMaxDefinitionLevel(path));
}
