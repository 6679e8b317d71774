/** JSON Lines: an object a line. Its first rows name the columns, and a key that a row lacks is a missing value. */
import { isRecord, parseJson } from "../base/json.js";
import type { Source } from "../base/source.js";
import {
  BATCH_BYTES,
  cellOf,
  demandDistinct,
  inMib,
  isIndexName,
  MOST_ROW_BYTES,
  refuseLargeRow,
  rowOf,
  shown,
  type TableReader,
  unreadable,
} from "./table.js";
import { lineEndOf, textOf, windowsOf } from "./text.js";
import type { Batch, ColumnInfo, Wanted } from "./types.js";
import { columnOf, shapeOf, widthOf } from "./values.js";

interface Line {
  number: number;
  text: string;
  row: Record<string, unknown>;
}

/** How much of the file is read to learn its keys. */
const HEAD_BYTES = 8 * 2 ** 20;
const WINDOW_LENGTH = 2 ** 18;

function objectIn(text: string, name: string, number: number): Line["row"] {
  let value: unknown;
  try {
    value = parseJson(text, name);
  } catch {
    value = undefined;
  }
  if (isRecord(value)) return value;
  const wayOut = 'Write one whole object a line, as to_json(orient="records", lines=True) does in pandas.';
  return unreadable(rowOf(name, number), `${shown(text)} is not a JSON object, or is cut short. ${wayOut}`);
}

export async function* linesOf(source: Source, encoding?: string): AsyncGenerator<{ lines: Line[]; share: number }> {
  let number = 1;
  for await (const window of windowsOf(textOf(source, encoding), WINDOW_LENGTH)) {
    const written = window.text.split(lineEndOf(window.text));
    const rest = window.isLast ? "" : written.pop()!;
    const lines: Line[] = [];
    for (const line of written) {
      if (line.length > MOST_ROW_BYTES) refuseLargeRow(rowOf(source.name, number));
      const text = line.trim();
      if (text) lines.push({ number, text, row: objectIn(text, source.name, number) });
      number++;
    }
    if (rest.length > MOST_ROW_BYTES) refuseLargeRow(rowOf(source.name, number));
    window.used = window.text.length - rest.length;
    if (lines.length > 0) yield { lines, share: window.share };
  }
}

/** A new key goes after the one before it in its line, so a first row that lacks a key doesn't change the order. */
function addKeys(keys: string[], { row, text }: Line): string[] {
  const written = Object.keys(row);
  // JavaScript lists keys that are integers first, wherever they stood.
  if (/^\d+$/.test(written[0]!)) {
    const places = new Map([...text.matchAll(/"((?:[^"\\]|\\.)*)"\s*(:?)/g)].flatMap(keyAndPlace).reverse());
    written.sort((a, b) => places.get(a)! - places.get(b)!);
  }
  const followers = new Map<string | undefined, string[]>([undefined, ...keys].map((key) => [key, []]));
  let run = followers.get(undefined)!;
  for (const key of written) {
    if (followers.has(key)) run = followers.get(key)!;
    else run.push(key);
  }
  return [...followers].flatMap(([key, added]) => (key === undefined ? added : [key, ...added]));
}

const keyAndPlace = ({ 1: key, 2: colon, index }: RegExpExecArray): [string, number][] =>
  colon ? [[JSON.parse(`"${key}"`), index]] : [];

function infoOf(key: string, value: unknown): ColumnInfo {
  const shape = shapeOf(value);
  const item = shape.reduce((list) => (list as unknown[])[0], value);
  const isNumber = typeof item === "number" || typeof item === "boolean" || (shape.length > 0 && item === null);
  const kind = typeof item === "string" ? "texts" : isNumber ? "numbers" : undefined;
  return { name: key.trim(), ...(kind && { kind }), ...(shape.length > 0 && { shape }) };
}

/** Every key of the first rows in order, with its first value that isn't null. */
async function samplesOf(source: Source, encoding: string | undefined): Promise<Map<string, unknown>> {
  const samples = new Map<string, unknown>();
  let keys: string[] = [];
  let size = 0;
  for await (const { lines } of linesOf(source, encoding)) {
    for (const line of lines) {
      const known = samples.size;
      for (const key in line.row) samples.set(key, samples.get(key) ?? line.row[key]);
      if (samples.size > known) keys = addKeys(keys, line);
      size += line.text.length;
    }
    if (size >= HEAD_BYTES) break;
  }
  return new Map(keys.map((key) => [key, samples.get(key)]));
}

export const openJsonLines: TableReader = async (source, _note, encoding) => {
  const samples = await samplesOf(source, encoding);
  const keys = [...samples.keys()].filter((key) => key.trim() && !isIndexName(key));
  const columns = keys.map((key) => infoOf(key, samples.get(key)));
  const firstRow = rowOf(source.name, 1);
  demandDistinct(
    firstRow,
    columns.map(({ name }) => name),
  );

  function batchOf(lines: readonly Line[], wanted: readonly Wanted[], share: number): Batch {
    const numbers = lines.map(({ number }) => number);
    const placeOf = (row: number): string => rowOf(source.name, numbers[row]!);
    for (const { row, number } of lines)
      for (const key in row) {
        if (samples.has(key)) continue;
        const problem = `no row in the first ${inMib(HEAD_BYTES)} has this key. Add it to the first row, as null.`;
        unreadable(cellOf(rowOf(source.name, number), key), problem);
      }
    const read = (want: Wanted) => {
      const key = keys[want.index]!;
      const cells = lines.map(({ row }) => (Object.hasOwn(row, key) ? row[key] : null));
      const rounded = want.kind === "texts" ? cells.findIndex(isRoundedInteger) : -1;
      if (rounded >= 0) unreadable(cellOf(placeOf(rounded), key), "the number is too long to keep. Put it in quotes.");
      return columnOf(cells, columns[want.index]!, want, placeOf);
    };
    return { rows: lines.length, columns: wanted.map(read), placeOf, share };
  }

  async function* batches(wanted: readonly Wanted[]): AsyncGenerator<Batch> {
    const width = wanted.reduce((sum, { index }) => sum + widthOf(columns[index]!.shape), 1);
    if (8 * width > MOST_ROW_BYTES) refuseLargeRow(firstRow);
    const step = Math.ceil(BATCH_BYTES / (8 * width));
    for await (const { lines, share } of linesOf(source, encoding))
      for (let at = 0; at < lines.length; at += step) yield batchOf(lines.slice(at, at + step), wanted, share);
  }

  return { columns, isSparse: true, batches };
};

const isRoundedInteger = (value: unknown): boolean => Number.isInteger(value) && !Number.isSafeInteger(value);
