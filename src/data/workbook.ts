/** Excel's .xlsx, through read-excel-file. The sheet is then read as a CSV file would be, with its title and header. */
import { refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import { grouped, listed, quoted } from "../base/wording.js";
import { asBuffer, refuseDamaged, seekable } from "./bytes.js";
import { headOf, headRowsOf } from "./csv/head.js";
import type { Run } from "./csv/rows.js";
import { tableOf } from "./csv/table.js";
import { BATCH_ROWS, EMPTY_TABLE, inMib, type TableReader, unreadable } from "./table.js";
import { dateText } from "./values.js";
import { contentOf, membersOf } from "./zip.js";

/** The library holds a whole workbook. */
const MOST_UNPACKED_BYTES = 2 ** 28;
const MOST_CELLS = 2 ** 25;

interface Sheet {
  sheet: string;
  data: unknown[][];
}

/** The cells from A1 to the furthest row and column. The library fills in all that lie between. */
function extentOf(xml: string): number {
  let rows = 0;
  let columns = 0;
  for (const [, letters = "", digits] of xml.matchAll(/\sr=["']([A-Z]*)(\d+)["']/g)) {
    rows = Math.max(rows, Number(digits));
    columns = Math.max(
      columns,
      [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0),
    );
  }
  return rows * Math.max(1, columns);
}

async function sheetsOf(source: Source): Promise<Sheet[]> {
  const { name, size } = source;
  const members = await membersOf(source);
  if (
    Math.max(
      size,
      members.reduce((sum, member) => sum + member.size, 0),
    ) > MOST_UNPACKED_BYTES
  )
    refuse("limit", `${quoted(name)} unpacks to more than ${inMib(MOST_UNPACKED_BYTES)}. Save the sheet as CSV.`, name);
  // The library checks neither a member's size nor its checksum.
  let cells = 0;
  for (const member of members) {
    const content = await contentOf(source, member);
    if (/worksheets\/[^/]*\.xml$/.test(member.name)) cells += extentOf(content.toString("latin1"));
  }
  if (cells > MOST_CELLS) {
    const wayOut = "Delete the rows and columns beyond the table, or save the sheet as CSV.";
    refuse("limit", `${quoted(name)} spans more than ${grouped(MOST_CELLS)} cells. ${wayOut}`, name);
  }
  const { default: readWorkbook } = await import("read-excel-file/node");
  return readWorkbook(asBuffer(source.read(0, size)), { trim: false }).catch((error) => refuseDamaged(name, error));
}

const textOf = (cell: unknown): string => (cell instanceof Date ? (dateText(cell) ?? "") : String(cell ?? ""));

const isTable = ({ data }: Sheet): boolean =>
  data.filter((row) => row.filter((cell) => cell !== null).length > 1).length > 1;

export const openWorkbook: TableReader = async (source, note) => {
  const { name } = source;
  const filled = (await sheetsOf(await seekable(source))).filter(({ data }) => data.length > 0);
  const tables = filled.length > 1 ? filled.filter(isTable) : filled;
  if (filled.length > 1 && tables.length !== 1) {
    const names = listed(filled.map(({ sheet }) => quoted(sheet)));
    unreadable(quoted(name), `it has the sheets ${names}. Save the one with the examples as a file of its own.`);
  }
  const { sheet = "", data = [] } = tables[0] ?? {};
  if (filled.length > 1) note(`Of ${quoted(name)}, the sheet ${quoted(sheet)} was read: no other holds a table.`);
  const rowsAt = (at: number): string[][] => data.slice(at, at + BATCH_ROWS).map((row) => row.map(textOf));
  const first = headRowsOf(rowsAt(0));
  if (first.length === 0) return EMPTY_TABLE;
  function* runs(): Generator<Run> {
    for (let at = 0; at < data.length; at += BATCH_ROWS)
      yield { rows: rowsAt(at), first: at + 1, share: Math.min(1, (at + BATCH_ROWS) / data.length) };
  }
  return tableOf(name, headOf(name, first, ",", note), runs);
};
