/** Matches the rows of a file of predictions to the data's, by an id or else by their order. */
import { phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { grouped, quoted } from "../../base/wording.js";
import type { Batch, Dataset, Texts, Wanted } from "../../data/types.js";
import { RowFault } from "../../runtime/rows.js";
import { Growing } from "../growing.js";
import { nameOfData } from "../names.js";
import { locating } from "../row-faults.js";
import { valueText } from "../subgroups.js";
import type { Layout } from "./layout.js";

/** What one Map can hold. */
const MOST_IDS = 16_000_000;

/** Which columns to read, and how a batch of them becomes `width` numbers a row. */
export interface Encoding {
  wanted: readonly Wanted[];
  width: number;
  encode(batch: Batch): Float64Array;
}

const idOf = ({ codes, values }: Texts, row: number): string => valueText(values[codes[row]!]!);

export class MatchedRows {
  private readonly batches: AsyncIterator<Batch>;
  private held: Float64Array = new Float64Array();
  private byId?: { rows: Map<string, number>; numbers: Float64Array };
  private taken = 0;

  constructor(
    private readonly data: Dataset,
    private readonly layout: Layout,
    private readonly encoding: Encoding,
  ) {
    const { source, ids } = layout;
    const id: Wanted[] = ids ? [{ index: ids[1], kind: "texts" }] : [];
    this.batches = source.batches([...encoding.wanted, ...id])[Symbol.asyncIterator]();
  }

  /** For the data's next rows. `ids` are theirs, where rows are matched so. */
  async next(rows: number, ids: Texts | undefined): Promise<Float64Array> {
    const numbers = ids ? await this.lookUp(rows, ids) : await this.inOrder(rows);
    this.taken += rows;
    return numbers;
  }

  /** Predictions that no row took may be those of rows that were left out. */
  async demandAllTaken(): Promise<void> {
    const isLeft = this.byId ? this.byId.rows.size > 0 : this.held.length > 0 || (await this.read()) !== undefined;
    if (!isLeft) return;
    const which = this.byId ? `, such as ${quoted(this.byId.rows.keys().next().value!)}` : "";
    const message = `${nameOfData(this.layout.source)} has scores for more than the ${grouped(this.taken)} rows of ${nameOfData(this.data)}${which}. Each row needs just one.`;
    refuse("unreadable", message, this.layout.given);
  }

  async close(): Promise<void> {
    await this.batches.return?.();
  }

  private async read(): Promise<{ batch: Batch; numbers: Float64Array } | undefined> {
    const { value: batch, done } = await this.batches.next();
    return done ? undefined : { batch, numbers: await locating(batch, async () => this.encoding.encode(batch)) };
  }

  private async inOrder(rows: number): Promise<Float64Array> {
    const { width } = this.encoding;
    const numbers = new Float64Array(rows * width);
    for (let filled = 0; filled < numbers.length; ) {
      const more = this.held.length > 0 ? this.held : (await this.read())?.numbers;
      if (!more) {
        const fault = `${nameOfData(this.layout.source)} ends before this row. Each row needs its scores`;
        throw new RowFault(filled / width, fault);
      }
      const count = Math.min(more.length, numbers.length - filled);
      numbers.set(more.subarray(0, count), filled);
      this.held = more.subarray(count);
      filled += count;
    }
    return numbers;
  }

  private async index(): Promise<NonNullable<MatchedRows["byId"]>> {
    const { given } = this.layout;
    const rows = new Map<string, number>();
    const all = new Growing<Float64Array>(Float64Array);
    for (let found = await this.read(); found; found = await this.read()) {
      const { batch, numbers } = found;
      for (let row = 0; row < batch.rows; row++) {
        const id = idOf(batch.columns.at(-1) as Texts, row);
        if (id === "" || rows.has(id)) {
          const cause = id === "" ? "it has no id" : `the id ${quoted(id)} came before`;
          const wayOut = "Each row needs an id of its own; or take the column out, to match rows by their order.";
          refuse("unreadable", `${batch.placeOf(row)}: ${cause}. ${wayOut}`, given);
        }
        if (rows.size >= MOST_IDS) {
          const message = phrase`${given} has over ${grouped(MOST_IDS)} ids. Save the scores in the data's order, with no id.`;
          refuse("limit", message, given);
        }
        rows.set(id, rows.size);
      }
      all.append(numbers);
    }
    return { rows, numbers: all.take() };
  }

  private async lookUp(rows: number, ids: Texts): Promise<Float64Array> {
    this.byId ??= await this.index();
    const { byId } = this;
    const { width } = this.encoding;
    const { source, ids: columns } = this.layout;
    const numbers = new Float64Array(rows * width);
    for (let row = 0; row < rows; row++) {
      const id = idOf(ids, row);
      const place = byId.rows.get(id);
      if (place === undefined) {
        const fault = `${nameOfData(source)} has no scores for the id ${quoted(id)}, or an earlier row has that id too`;
        throw new RowFault(row, fault, source.columns[columns![1]]!.name);
      }
      byId.rows.delete(id);
      for (let at = 0; at < width; at++) numbers[row * width + at] = byId.numbers[place * width + at]!;
    }
    return numbers;
  }
}

/** Puts columns of numbers side by side. */
export function interleaved(columns: readonly ArrayLike<number>[], rows: number): Float64Array {
  const width = columns.reduce((total, { length }) => total + length / rows, 0);
  const numbers = new Float64Array(rows * width);
  let start = 0;
  for (const values of columns) {
    const own = values.length / rows;
    for (let at = 0; at < values.length; at++) numbers[Math.floor(at / own) * width + start + (at % own)] = values[at]!;
    start += own;
  }
  return numbers;
}

/** Of each row's `width` numbers, `count` from `start` on. */
export function columnsAt(numbers: Float64Array, width: number, start: number, count: number): Float64Array {
  if (count === width) return numbers;
  const own = new Float64Array((numbers.length / width) * count);
  for (let at = 0; at < own.length; at++) own[at] = numbers[Math.floor(at / count) * width + start + (at % count)]!;
  return own;
}
