/** Scores that were computed elsewhere, matched to the data's rows by an id, or else by their order. */
import { phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import { grouped, listed, quoted } from "../base/wording.js";
import type { Batch, Dataset, Numbers, Texts, Wanted } from "../data/types.js";
import { option } from "../options/table.js";
import { sizeOf } from "../program/shape.js";
import { RowFault } from "../runtime/rows.js";
import type { Scores } from "../runtime/types.js";
import { Floats } from "./floats.js";
import { columnsIn, findColumn, nameOfData } from "./names.js";

const ID = /^(id|idx|index|key|uuid|row|.*[_ -]id|row_?(id|number))$/i;
const SCORES = /score|prob|logit|margin/i;

/** The column that names each row, by its place in the data and in the predictions. */
export function idColumns(
  data: Dataset,
  predictions: Dataset,
  label: number,
): [inData: number, own: number] | undefined {
  const shared = predictions.columns.flatMap(({ name }, own): [number, number][] => {
    const inData = findColumn(data, name);
    return inData === undefined || inData === label ? [] : [[inData, own]];
  });
  const ids = shared.filter(([, own]) => ID.test(predictions.columns[own]!.name));
  const best = ids.find(([, own]) => predictions.columns[own]!.name.toLowerCase() === "id") ?? ids[0];
  return best ?? (shared.length === 1 ? shared[0] : undefined);
}

/** Those that are not also the data's. Where some are named as scores, only those; and by the classes' names if they have them. */
function scoreColumns(data: Dataset, predictions: Dataset, classes: readonly string[] | undefined): number[] {
  const { columns } = predictions;
  const own = columns.flatMap(({ name, kind = "numbers" }, index) =>
    kind === "numbers" && findColumn(data, name) === undefined ? [index] : [],
  );
  const stray = own.find((index) => /^(id|idx|index|row_?id)$/i.test(columns[index]!.name));
  if (stray !== undefined)
    refuse(
      "usage",
      `${nameOfData(predictions)} has the id ${quoted(columns[stray]!.name)}, and ${nameOfData(data)} has no such column. Add it there, or take it out to match rows by their order.`,
      option("predictions"),
    );
  const isNamed = (index: number, name: string): boolean =>
    `_${columns[index]!.name}`.toLowerCase().endsWith(`_${name}`.toLowerCase());
  const byClass = classes?.map((name) => own.filter((index) => isNamed(index, name)));
  if (byClass?.every(({ length }) => length === 1)) return byClass.flat();
  const named = own.filter((index) => SCORES.test(columns[index]!.name));
  const chosen = named.length > 0 ? named : own;
  const lists = chosen.filter((index) => columns[index]!.shape);
  if (chosen.length > 0 && (lists.length === 0 || chosen.length === 1)) return chosen;
  const cause =
    chosen.length === 0
      ? "has no column of scores"
      : `has several columns that could hold all the scores, ${listed(chosen.map((index) => quoted(columns[index]!.name)))}`;
  return refuse(
    "usage",
    `${nameOfData(predictions)} ${cause}. ${columnsIn(predictions)} It needs one list of scores, or a column for each.`,
    option("predictions"),
  );
}

const idOf = ({ codes, values }: Texts, row: number): string | undefined =>
  values[codes[row]!]?.replace(/^(\d+)\.0$/, "$1");

export class Predictions {
  private readonly wanted: Wanted[];
  private readonly width: number;
  private readonly batches: AsyncIterator<Batch>;
  private held = new Float64Array();
  private byId?: { rows: Map<string, number>; scores: Float64Array };
  private taken = 0;

  constructor(
    private readonly data: Dataset,
    private readonly source: Dataset,
    private readonly id: number | undefined,
    classes: readonly string[] | undefined,
  ) {
    this.wanted = scoreColumns(data, source, classes).map((index) => ({ index, kind: "numbers" }));
    this.width = this.wanted.reduce((total, { index }) => total + sizeOf(source.columns[index]!.shape ?? []), 0);
    this.batches = source
      .batches(id === undefined ? this.wanted : [...this.wanted, { index: id, kind: "texts" }])
      [Symbol.asyncIterator]();
  }

  /** For the data's next rows. `ids` are theirs, where rows are matched so. */
  async scoresOf(rows: number, ids: Texts | undefined): Promise<Scores> {
    const values = ids ? await this.lookUp(rows, ids) : await this.next(rows);
    this.taken += rows;
    return { shape: [1, this.width], values };
  }

  /** Scores that no row took may be those of rows that were left out. */
  async demandAllTaken(): Promise<void> {
    const isLeft = this.byId ? this.byId.rows.size > 0 : this.held.length > 0 || (await this.read()) !== undefined;
    if (!isLeft) return;
    const which = this.byId ? `, such as ${quoted(this.byId.rows.keys().next().value!)}` : "";
    refuse(
      "unreadable",
      `${nameOfData(this.source)} has scores for more than the ${grouped(this.taken)} rows of ${nameOfData(this.data)}${which}. Each row needs just one.`,
      option("predictions"),
    );
  }

  async close(): Promise<void> {
    await this.batches.return?.();
  }

  private async read(): Promise<{ batch: Batch; scores: Float64Array } | undefined> {
    const { value: batch, done } = await this.batches.next();
    if (done) return undefined;
    const scores = new Float64Array(batch.rows * this.width);
    let start = 0;
    for (const { values, width } of batch.columns.slice(0, this.wanted.length) as Numbers[]) {
      for (let at = 0; at < values.length; at++)
        scores[Math.floor(at / width) * this.width + start + (at % width)] = values[at]!;
      start += width;
    }
    return { batch, scores };
  }

  private async next(rows: number): Promise<Float64Array> {
    const values = new Float64Array(rows * this.width);
    for (let filled = 0; filled < values.length; ) {
      const more = this.held.length > 0 ? this.held : (await this.read())?.scores;
      if (!more)
        throw new RowFault(
          filled / this.width,
          `${nameOfData(this.source)} ends before this row. Each row needs its scores`,
        );
      const count = Math.min(more.length, values.length - filled);
      values.set(more.subarray(0, count), filled);
      this.held = more.subarray(count) as Float64Array<ArrayBuffer>;
      filled += count;
    }
    return values;
  }

  private async index(): Promise<NonNullable<Predictions["byId"]>> {
    const [rows, all] = [new Map<string, number>(), new Floats()];
    for (let found = await this.read(); found; found = await this.read()) {
      const { batch, scores } = found;
      for (let row = 0; row < batch.rows; row++) {
        const id = idOf(batch.columns.at(-1) as Texts, row);
        if (id === undefined || rows.has(id))
          refuse(
            "unreadable",
            `${batch.placeOf(row)}: ${id === undefined ? "it has no id" : `the id ${quoted(id)} came before`}. Each row needs an id of its own.`,
            option("predictions"),
          );
        if (rows.size >= MOST_IDS)
          refuse(
            "limit",
            phrase`${option("predictions")} has over ${grouped(MOST_IDS)} ids. Save the scores in the data's order, with no id.`,
            option("predictions"),
          );
        rows.set(id, rows.size);
      }
      all.append(scores);
    }
    return { rows, scores: all.view() };
  }

  private async lookUp(rows: number, ids: Texts): Promise<Float64Array> {
    this.byId ??= await this.index();
    const { width, byId } = this;
    const values = new Float64Array(rows * width);
    for (let row = 0; row < rows; row++) {
      const id = idOf(ids, row) ?? "";
      const place = byId.rows.get(id);
      if (place === undefined) {
        const fault = `${nameOfData(this.source)} has no scores for the id ${quoted(id)}, or an earlier row has that id too`;
        throw new RowFault(row, fault, this.source.columns[this.id!]!.name);
      }
      byId.rows.delete(id);
      values.set(byId.scores.subarray(place * width, (place + 1) * width), row * width);
    }
    return values;
  }
}

/** What one Map can hold. */
const MOST_IDS = 16_000_000;
