/** A CSV file's rows of cells, through Papa Parse. What it would guess at, such as a stray quote, is refused here. */
import type Papa from "papaparse";
import { MOST_ROW_BYTES, refuseLargeRow, rowOf, shown, unreadable } from "../table.js";
import type { Window } from "../text.js";
import { isNumeric } from "./head.js";

export interface Dialect {
  separator: string;
  lineEnd: "\n" | "\r";
}

/** Consecutive rows, empty ones included. */
export interface Run {
  rows: string[][];
  /** The first one's number as a spreadsheet shows it. */
  first: number;
  share: number;
}

interface Parsed {
  rows: string[][];
  /** The length of the text that the rows take up. */
  used: number;
  /** What is wrong with the next row. */
  fault?: string;
  /** The rows that have a line break inside quotes, each with its text. */
  folded: Map<number, string>;
}

const REQUOTE = 'Put the whole cell in quotes, and write each quote inside it twice (""), not as \\".';

function dropCarriageReturns(row: string[]): void {
  const last = row.length - 1;
  while (row[last]!.endsWith("\r")) row[last] = row[last]!.slice(0, -1);
}

export class RowParser {
  constructor(
    private readonly papa: typeof Papa,
    readonly dialect: Dialect,
  ) {}

  /** The whole rows at the start of the text, up to the first fault. */
  parse(all: string, isLast: boolean): Parsed {
    const { separator, lineEnd } = this.dialect;
    const text = isLast ? all + lineEnd : all.slice(0, all.lastIndexOf(lineEnd) + 1);
    const parsed: Parsed = { rows: [], used: 0, folded: new Map() };
    if (!text.includes('"')) {
      const rows = this.parserWith({}).parse(text, 0, true).data as string[][];
      if (text.includes("\r")) for (const row of rows) dropCarriageReturns(row);
      return { ...parsed, rows, used: text.length };
    }
    // The library looks to the end of its text for a quote that closes well, so after a stray one it gets less.
    for (let reach = text.length; ; reach = 2 * reach + 1) {
      const end = text.indexOf(lineEnd, parsed.used + reach) + 1 || text.length;
      const isMalformed = this.addQuotedRows(text.slice(0, end), parsed);
      if (!isMalformed && end < text.length) continue;
      if (parsed.used === text.length || !(isMalformed || isLast)) return parsed;
      const line = text.slice(parsed.used, text.indexOf(lineEnd, parsed.used));
      if (!isMalformed)
        return { ...parsed, fault: `a quote is never closed, in ${shown(line)}. Close it, or double it.` };
      // Many TSV files use no quoting, so a text there may simply begin with a quotation.
      if (separator !== "\t" || line.includes('\\"'))
        return {
          ...parsed,
          fault: `the quote that opens a cell of ${shown(line)} doesn't close at its end. ${REQUOTE}`,
        };
      parsed.rows.push(line.replace(/\r+$/, "").split(separator));
      parsed.used += line.length + 1;
      reach = 0;
    }
  }

  private parserWith(config: Papa.ParseConfig<string[][]>): Papa.Parser {
    const { separator: delimiter, lineEnd: newline } = this.dialect;
    // Its "fast mode" splits strings, which is the slower way in V8.
    return new this.papa.Parser({ delimiter, newline, fastMode: false, ...config });
  }

  /** Returns whether it stopped at a quote that closes inside its cell. */
  private addQuotedRows(text: string, parsed: Parsed): boolean {
    const start = parsed.used;
    let isMalformed = false;
    const step = ({ data, errors, meta }: Papa.ParseStepResult<string[][]>): void => {
      isMalformed = errors.length > 0;
      if (isMalformed) {
        parser.abort();
        return;
      }
      const written = text.slice(parsed.used, start + meta.cursor - 1);
      const row = data[0]!;
      if (written.includes(this.dialect.lineEnd)) parsed.folded.set(parsed.rows.length, written);
      if (row.at(-1)!.endsWith("\r") && !/\r" *\r*$/.test(written)) dropCarriageReturns(row);
      parsed.rows.push(row);
      parsed.used = start + meta.cursor;
    };
    const parser = this.parserWith({ step });
    return parser.parse(text.slice(start), 0, true).errors.length > 0 || isMalformed;
  }
}

/**
 * In a TSV file that uses no quoting, a quote at one cell's start and another at a later cell's end would swallow the
 * rows between. So a row with a line break is in doubt if each of its lines would pass for a row of this table.
 */
function swallowingRowIn({ rows, folded }: Parsed, lineEnd: string): number | undefined {
  const known: Set<string | undefined>[] = [];
  const fits = (cell: string, column: number, own: string): boolean => {
    if (own.includes(lineEnd) || cell === own) return true;
    if (isNumeric(own.trim())) return isNumeric(cell.trim());
    known[column] ??= new Set(rows.map((row) => row[column]));
    const isCategory = 2 * (known[column].size - 2) <= rows.length;
    return !isCategory || known[column].has(cell);
  };
  for (const [place, written] of folded) {
    const row = rows[place]!;
    const lines = written.split(lineEnd).map((line) => line.replace(/\r+$/, "").split("\t"));
    if (lines.some((cells) => cells.length !== row.length)) continue;
    if (lines.length > 2 || lines.every((cells) => cells.every((cell, at) => fits(cell, at, row[at]!)))) return place;
  }
  return undefined;
}

export async function* runsOf(
  name: string,
  windows: AsyncIterable<Window>,
  parser: RowParser,
  onFolded: (place: string) => void,
): AsyncGenerator<Run> {
  const { separator, lineEnd } = parser.dialect;
  let first = 1;
  for await (const window of windows) {
    const parsed = parser.parse(window.text, window.isLast);
    const { rows, used, fault, folded } = parsed;
    const swallowing = separator === "\t" ? swallowingRowIn(parsed, lineEnd) : undefined;
    if (swallowing !== undefined) {
      const problem = "the quote that opens a cell closes on a later line, and each line could be a row of its own.";
      unreadable(rowOf(name, first + swallowing), `${problem} Save the rows as CSV with commas, or as Parquet.`);
    }
    const [firstFolded] = folded.keys();
    if (firstFolded !== undefined) onFolded(rowOf(name, first + firstFolded));
    yield { rows, first, share: window.share };
    first += rows.length;
    window.used = used;
    if (fault) unreadable(rowOf(name, first), fault);
    if (window.text.length - used > MOST_ROW_BYTES)
      refuseLargeRow(rowOf(name, first), "Look for a quote that isn't closed.");
  }
}
