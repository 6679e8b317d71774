/** Fills a model's inputs from a batch's columns. Numbers are cast, and never scaled. */
import type { Caution } from "../../checker/format/index.js";
import { quoted } from "../base/wording.js";
import type { Column, Numbers, Texts } from "../data/types.js";
import { numberIn } from "../data/words.js";
import { Categories, type Found, missingTextOf } from "../runtime/categories.js";
import { RowFault } from "../runtime/rows.js";
import type { Encoding, Input, Slot, Strings } from "../runtime/types.js";
import type { Features, Stretch } from "./features.js";

/** Each column comes with the string for each of its distinct texts. */
function stringsOf(columns: readonly { codes: Int32Array; texts: readonly string[] }[], rows: number): Strings {
  const width = columns.length;
  const values = new Array<string>(rows * width).fill("");
  for (const [place, { codes, texts }] of columns.entries())
    for (let row = 0; row < rows; row++) values[row * width + place] = texts[codes[row]!]!;
  return { kind: "strings", width, values };
}

const asWritten = ({ codes, values }: Texts): { codes: Int32Array; texts: string[] } => ({
  codes,
  texts: values.map((text) => text ?? ""),
});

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

const asTexts = ({ values }: Numbers): Texts => ({
  kind: "texts",
  codes: Int32Array.from(values, (_, row) => row),
  values: Array.from(values, (value) => (Number.isNaN(value) ? null : String(value))),
});

function hasValue(column: Column): boolean {
  if (column.kind === "numbers") return column.values.some((value) => !Number.isNaN(value));
  return column.kind === "images" || column.codes.some((code) => column.values[code] !== null);
}

export class InputFiller {
  /** By a wanted column's place: how many of its cells held a category that the model never saw. */
  private readonly unseen = new Map<number, number>();
  /** The places of those that have had no value so far. */
  private readonly empty: Set<number>;
  private readonly categories = new Map<Slot | Encoding, Categories>();

  /** `names` are the wanted columns'. `missing` is a number that stands for a missing value. */
  constructor(
    private readonly features: Features,
    private readonly names: readonly string[],
    readonly missing?: number,
  ) {
    this.empty = new Set(features.wanted.keys());
  }

  get cautions(): Caution[] {
    const unseen = [...this.unseen].sort(([a], [b]) => a - b);
    return [
      ...unseen.map(
        ([place, count]): Caution => ({ kind: "unseen-category", column: this.names[place], count: String(count) }),
      ),
      ...[...this.empty].map((place): Caution => ({ kind: "empty-feature", column: this.names[place] })),
    ];
  }

  inputsOf(given: readonly Column[], rows: number): Input[] {
    const { form, fills, wanted } = this.features;
    const columns = given.slice(0, wanted.length).map((column) => this.withMissing(column));
    for (const place of this.empty) if (hasValue(columns[place]!)) this.empty.delete(place);
    if (form.kind === "image") return [columns[0] as Input];
    if (form.kind === "texts") return columns.map((column) => stringsOf([asWritten(column as Texts)], rows));
    return fills.map(({ slot, stretches }) => {
      if (slot.kind === "strings") {
        if (stretches.some(({ column }) => columns[column]!.kind !== "texts"))
          throw new RowFault(0, `input ${quoted(slot.name!)} takes text, and is given a list of numbers`);
        const own = stretches.map(({ column }, at) =>
          this.spelled(slot.encodings?.[at], columns[column] as Texts, column),
        );
        return stringsOf(own, rows);
      }
      const place = stretches[0]!.column;
      const first = columns[place]!;
      if (slot.categories && first.kind === "texts") return this.coded(slot, first, place);
      const numbers = numbersOf(stretches, columns, rows);
      if (slot.integers) this.demandWhole(numbers, slot.integers, stretches);
      return slot.categories ? this.coded(slot, asTexts(numbers), place) : numbers;
    });
  }

  /** Compared in single precision, as XGBoost does. */
  private withMissing(column: Column): Column {
    if (this.missing === undefined || column.kind === "images") return column;
    const missing = Math.fround(this.missing);
    if (column.kind === "texts") {
      const isMissing = (text: string | null): boolean => Math.fround(numberIn(text?.trim() ?? "") ?? NaN) === missing;
      const isCategory = this.features.form.kind === "slots";
      return isCategory ? { ...column, values: column.values.map((text) => (isMissing(text) ? null : text)) } : column;
    }
    const values = new Float64Array(column.values);
    for (let at = 0; at < values.length; at++) if (Math.fround(values[at]!) === missing) values[at] = NaN;
    return { ...column, values };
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

  private categoriesFor(
    owner: Slot | Encoding,
    place: number,
    known: () => NonNullable<Slot["categories"]>,
  ): Categories {
    if (!this.categories.has(owner))
      this.categories.set(owner, new Categories(known(), this.features.typed?.[place] === true));
    return this.categories.get(owner)!;
  }

  /** Counts the unseen cells, and stops at the first faulty one. A text that no row of the batch holds is no fault. */
  private account(found: readonly Found[], codes: Int32Array, place: number): void {
    if (found.every((each) => typeof each === "number" || each === "missing")) return;
    let unseen = 0;
    for (let row = 0; row < codes.length; row++) {
      const each = found[codes[row]!];
      if (typeof each === "object") throw new RowFault(row, each.fault, this.names[place]);
      if (each === "unseen") unseen++;
    }
    if (unseen > 0) this.unseen.set(place, (this.unseen.get(place) ?? 0) + unseen);
  }

  private coded(slot: Slot, { codes, values: texts }: Texts, place: number): Numbers {
    const found = this.categoriesFor(slot, place, () => slot.categories!).find(texts);
    this.account(found, codes, place);
    const table = Float64Array.from(found, (code) => (typeof code === "number" ? code : NaN));
    const values = new Float64Array(codes.length);
    for (let row = 0; row < codes.length; row++) values[row] = table[codes[row]!]!;
    return { kind: "numbers", width: 1, values };
  }

  /** A column's texts as an ONNX model's encoders spell them. */
  private spelled(encoding: Encoding | undefined, column: Texts, place: number): ReturnType<typeof asWritten> {
    if (!encoding?.lists.length) return asWritten(column);
    const categories = this.categoriesFor(encoding, place, () => ({
      names: [...new Set(encoding.lists.flat())],
      unseenIsMissing: true,
    }));
    const missing = missingTextOf(encoding);
    const found = categories.find(column.values).map((each): Found => {
      if (each !== "missing") return each;
      return typeof missing === "object" ? missing : (categories.placeOf(missing) ?? "unseen");
    });
    // An imputer alone lists only the text that it replaces.
    if (categories.names.length > 1) this.account(found, column.codes, place);
    const texts = found.map((each, at) =>
      typeof each === "number" ? String(categories.names[each]) : (column.values[at] ?? ""),
    );
    return { codes: column.codes, texts };
  }
}
