/** CSV and TSV, as spreadsheets, pandas, R and Spark save them. */
import { quoted } from "../../base/wording.js";
import { EMPTY_TABLE, type TableReader, unreadable } from "../table.js";
import { lineEndOf, textOf, WINDOW_LENGTH, windowsOf } from "../text.js";
import { commonest, HEAD_ROWS, headOf, headRowsOf, isNumeric, type Row } from "./head.js";
import { RowParser, runsOf } from "./rows.js";
import { tableOf } from "./table.js";

const MOST_HEAD_LENGTH = 2 ** 21;
const SAMPLE = { length: 2 ** 16, leastLines: 12 };
/** Where two fit equally well, the earlier wins: a comma may also be a decimal mark. */
const SEPARATORS = ["\t", ";", "|", ","];
/** A wide table gets longer windows, so that a batch has enough rows to pay for its columns. */
const WINDOW_LENGTH_PER_COLUMN = 128;
const MOST_WINDOW_LENGTH = 2 ** 20;

interface Fit {
  parser: RowParser;
  rows: Row[];
  /** The usual number of cells, and the share of the rows that have it. */
  width: number;
  share: number;
}

/** Whole lines from the start: enough to judge by, even if they are long. */
function sampleOf(start: string, lineEnd: string, isWhole: boolean): string {
  let end = 0;
  for (let lines = 0; lines < SAMPLE.leastLines || end < SAMPLE.length; lines++) {
    const next = start.indexOf(lineEnd, end);
    if (next < 0) return isWhole ? start : start.slice(0, end);
    end = next + 1;
  }
  return start.slice(0, end);
}

async function bestFit(start: string, isWhole: boolean): Promise<Fit> {
  const { default: papa } = await import("papaparse");
  const lineEnd = lineEndOf(start.replace(/^"[^"]*"/, ""));
  const sample = sampleOf(start, lineEnd, isWhole);
  const tried = (separator: string, skipped = 0): Fit => {
    const parser = new RowParser(papa, { separator, lineEnd });
    // The rows before a fault are enough to judge by. The fault is reported when its row is read.
    const parsed = parser.parse(sample, true);
    const rows = headRowsOf(parsed.rows).slice(skipped);
    const count = rows.length + (parsed.fault ? 1 : 0);
    const width = commonest(rows.map(({ cells }) => cells.length));
    return { parser, rows, width, share: rows.filter(({ cells }) => cells.length === width).length / count };
  };
  const stated = /^\s*"?sep=([^\r\n])"?[,;\t]*[\r\n]/i.exec(sample)?.[1];
  if (stated) return tried(stated, 1);
  // A quote opens a cell only at its start, so a space before it has to be part of the separator.
  const spaced = SEPARATORS.filter((each) => sample.includes(`${each} "`)).map((each) => `${each} `);
  const fits = [...spaced, ...SEPARATORS.filter((each) => sample.includes(each))].map((each) => tried(each));
  const [best] = fits.filter(({ width }) => width > 1).sort((a, b) => b.share - a.share || b.width - a.width);
  if (best) return best;
  const bySpaces = tried(" ");
  const isTable = bySpaces.width > 1 && bySpaces.share === 1 && bySpaces.rows.at(-1)!.cells.some(isNumeric);
  return isTable ? bySpaces : tried(",");
}

export const openCsv: TableReader = async (source, note, encoding) => {
  const { name } = source;
  let start = "";
  for await (const { text } of textOf(source, encoding)) {
    start += text;
    if (start.length >= MOST_HEAD_LENGTH) break;
  }
  const isWhole = start.length < MOST_HEAD_LENGTH;
  const { parser, rows } = await bestFit(start, isWhole);
  if (rows.length === 0) {
    if (isWhole && /^[\s,;|]*$/.test(start.replaceAll('""', ""))) return EMPTY_TABLE;
    const problem = `it has no header in its first ${HEAD_ROWS} rows and 2 MiB.`;
    unreadable(quoted(name), `${problem} Look for a quote that isn't closed.`);
  }
  const head = headOf(name, rows, parser.dialect.separator.trimEnd() || parser.dialect.separator, note);
  const length = Math.min(
    MOST_WINDOW_LENGTH,
    Math.max(WINDOW_LENGTH / 2, WINDOW_LENGTH_PER_COLUMN * head.names.length),
  );
  let firstFolded: string | undefined;
  const onFolded = (place: string): void => {
    firstFolded ??= place;
    note(`${firstFolded} has a line break inside quotes, which was read as part of a cell.`);
  };
  return tableOf(name, head, () => runsOf(name, windowsOf(textOf(source, encoding), length), parser, onFolded));
};
