/** Fills a model's inputs from a batch's columns. Numbers are cast, and never scaled. */
import type { Caution } from "../../checker/format/index.js";
import { grouped, listed, quoted } from "../base/wording.js";
import type { Column, Numbers, Texts } from "../data/types.js";
import { numberIn } from "../data/words.js";
import { RowFault } from "../runtime/rows.js";
import type { Input, Slot, Strings } from "../runtime/types.js";
import type { Features, Stretch } from "./features.js";

const textAt = ({ codes, values }: Texts, row: number): string => values[codes[row]!] ?? "";

function stringsOf(columns: readonly Texts[], rows: number): Strings {
  const width = columns.length;
  const values = Array.from({ length: rows * width }, (_, at) => textAt(columns[at % width]!, Math.floor(at / width)));
  return { kind: "strings", width, values };
}

function numbersOf(stretches: readonly Stretch[], columns: readonly Column[], rows: number): Numbers {
  const width = stretches.reduce((total, stretch) => total + stretch.width, 0);
  const first = columns[stretches[0]!.column] as Numbers;
  if (stretches.length === 1 && first.width === width) return first;
  const values = new Float64Array(rows * width);
  let start = 0;
  for (const { column, offset, width: count } of stretches) {
    const { values: source, width: stride } = columns[column] as Numbers;
    for (let place = 0; place < count; place++, start++) {
      for (let row = 0; row < rows; row++) values[row * width + start] = source[row * stride + offset + place]!;
    }
  }
  return { kind: "numbers", width, values };
}

export class InputFiller {
  /** How many cells of each column held a category that the model never saw. */
  private readonly unseen = new Map<string, number>();
  private readonly codes = new Map<Slot, Map<string | number, number>>();

  /** `names` are the wanted columns'. */
  constructor(
    private readonly features: Features,
    private readonly names: readonly string[],
    readonly missing?: number,
  ) {}

  get cautions(): Caution[] {
    return [...this.unseen].map(([column, count]) => ({ kind: "unseen-category", column, count: String(count) }));
  }

  get notes(): string[] {
    return [...this.unseen].map(
      ([name, count]) =>
        `${grouped(count)} rows have a category in ${quoted(name)} that the model never saw. As in its library, that counts as missing.`,
    );
  }

  inputsOf(columns: readonly Column[], rows: number): Input[] {
    const { form, fills } = this.features;
    if (form.kind === "image") return [columns[0] as Input];
    if (form.kind === "texts") return columns.slice(0, form.count).map((column) => stringsOf([column as Texts], rows));
    return fills.map(({ slot, stretches }) => {
      const own = stretches.map(({ column }) => columns[column]!);
      if (slot.kind === "strings") {
        if (own.some(({ kind }) => kind !== "texts"))
          throw new RowFault(0, `input ${quoted(slot.name!)} takes text, and is given a list of numbers`);
        return stringsOf(own as Texts[], rows);
      }
      if (slot.categories && own[0]!.kind === "texts")
        return this.coded(slot, own[0]!, this.names[stretches[0]!.column]!, rows);
      const numbers = numbersOf(stretches, columns, rows);
      if (slot.integers) this.demandWhole(numbers, slot.integers, stretches);
      return slot.categories ? this.coded(slot, asTexts(numbers), this.names[stretches[0]!.column]!, rows) : numbers;
    });
  }

  private demandWhole(
    { values, width }: Numbers,
    [low, high]: readonly [number, number],
    stretches: readonly Stretch[],
  ): void {
    const at = values.findIndex((value) => !(Number.isInteger(value) && value >= low && value <= high));
    if (at < 0) return;
    const column = stretches.flatMap((stretch) => new Array<number>(stretch.width).fill(stretch.column))[at % width]!;
    const found = Number.isNaN(values[at]) ? "no value" : values[at];
    throw new RowFault(
      Math.floor(at / width),
      `it has ${found}, and the model takes a whole number from ${low} to ${high}`,
      this.names[column],
    );
  }

  private coded(slot: Slot, { codes, values: texts }: Texts, column: string, rows: number): Numbers {
    const { names, unseenIsMissing } = slot.categories!;
    if (!this.codes.has(slot))
      this.codes.set(slot, new Map(names.map((name, code) => [typeof name === "string" ? name.trim() : name, code])));
    const known = this.codes.get(slot)!;
    const table = Float64Array.from(texts, (text, index) => {
      const code =
        text === null
          ? NaN
          : (known.get(text) ?? known.get(numberIn(text)!) ?? (Number.isNaN(numberIn(text)) ? NaN : undefined));
      if (code !== undefined) return code;
      const alike = names.find((name) => String(name).toLowerCase() === text!.toLowerCase());
      if (alike === undefined && unseenIsMissing) return -1;
      const advice =
        alike === undefined
          ? `Its categories are ${listed(names.map((name) => quoted(String(name))))}`
          : `Spell it ${quoted(String(alike))}, as the model does`;
      throw new RowFault(codes.indexOf(index), `the model has no category ${quoted(text!)}. ${advice}`, column);
    });
    const values = new Float64Array(rows);
    let unseen = 0;
    for (let row = 0; row < rows; row++) {
      const code = table[codes[row]!]!;
      values[row] = code < 0 ? NaN : code;
      if (code < 0) unseen++;
    }
    if (unseen > 0) this.unseen.set(column, (this.unseen.get(column) ?? 0) + unseen);
    return { kind: "numbers", width: 1, values };
  }
}

const asTexts = ({ values }: Numbers): Texts => ({
  kind: "texts",
  codes: Int32Array.from(values, (_, row) => row),
  values: Array.from(values, (value) => (Number.isNaN(value) ? null : String(value))),
});
