/** Reads labels as the places of classes, or as numbers. A row with no label, or an unknown one, is an error. */
import { type Phrase, phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import { listed, quoted } from "../base/wording.js";
import type { ColumnInfo, Numbers, Texts } from "../data/types.js";
import { numberIn } from "../data/words.js";
import { option } from "../options/table.js";
import { RowFault } from "../runtime/rows.js";

const TRUTH: Readonly<Record<string, string>> = { false: "0", true: "1" };

/** "1", "1.0" and "True" are one label, however a file mixes them. */
export function spellingOf(text: string): string {
  const lower = text.trim().toLowerCase();
  // A decimal comma with one or two zeros after it can't be a mark of thousands, which would need three.
  return Object.hasOwn(TRUTH, lower) ? TRUTH[lower]! : lower.replace(/^(-?\d+)(\.0+|,0{1,2})$/, "$1");
}

/** As scikit-learn sorts classes: numbers by their size, and texts by their characters. */
export const byLabel = (a: string, b: string): number =>
  Number(spellingOf(a)) - Number(spellingOf(b)) || (a < b ? -1 : 1);

/** "01" may stand for the class 1 too, but not beside "1". */
function keyOf(text: string): string | number {
  const number = numberIn(spellingOf(text));
  return number === undefined || Number.isNaN(number) ? spellingOf(text) : number;
}

/** Where the classes' names are from. With `nowhere` they are the integers from 0. */
export type ClassSource = "user" | "model" | "nowhere";

const LIST_THEM = phrase`List the data's labels in the order of the model's scores with ${option("classes")}`;

/** Maps one column's labels to classes, one to one. */
export class ClassLabels {
  private readonly places = new Map<string, number>();
  /** −1 where two classes share a key. */
  private readonly placesByKey = new Map<string | number, number>();
  /** How the data first spelled each class. */
  private readonly spellings = new Map<number, string>();
  /** Set where the column's numbers stand for names, and those are the classes. */
  private readonly names?: readonly string[];

  constructor(
    readonly classes: readonly string[],
    private readonly source: ClassSource,
    private readonly column: ColumnInfo,
  ) {
    for (const [place, name] of classes.entries()) {
      this.places.set(name, place);
      this.placesByKey.set(keyOf(name), this.placesByKey.has(keyOf(name)) ? -1 : place);
      if (source === "nowhere") this.places.set(`LABEL_${place}`, place);
    }
    if (column.classNames && this.goesByName(column.classNames)) this.names = column.classNames;
  }

  /** −1 for a name that is no class. */
  placeOf(name: string): number {
    return this.places.get(name) ?? this.placesByKey.get(keyOf(name)) ?? -1;
  }

  placesOf({ codes, values }: Texts): Int32Array {
    const table = new Int32Array(values.length).fill(-1);
    const places = new Int32Array(codes.length);
    for (let row = 0; row < codes.length; row++) {
      const code = codes[row]!;
      if (table[code]! < 0) table[code] = this.demandPlace(values[code]!, row);
      places[row] = table[code]!;
    }
    return places;
  }

  /** A `ClassLabel` column is read wholly by its names or wholly by its numbers, since a mixture merges classes. */
  private goesByName(names: readonly string[]): boolean {
    const byName = names.map((name) => this.placeOf(name));
    const byNumber = names.map((_, number) => this.placeOf(String(number)));
    if (byName.every((place, number) => place < 0 || place === byNumber[number])) return false;
    if (this.source !== "nowhere" && (!byName.includes(-1) || byNumber.every((place) => place < 0))) return true;
    if (this.source === "user" && !byNumber.includes(-1)) return false;
    const message = phrase`The column ${quoted(this.column.name)} holds numbers that stand for the names ${listed(names.map(quoted))}, and the model's classes, ${listed(this.classes.map(quoted))}, could mean either. ${LIST_THEM}.`;
    return refuse("usage", message, option("classes"));
  }

  private demandPlace(cell: string | null, row: number): number {
    const fault = (text: Phrase): RowFault => new RowFault(row, text, this.column.name);
    if (cell === null) throw fault("it has no label. Label it, or take the row out");
    const text = this.names?.[Number(cell)] ?? cell;
    const place = this.placeOf(text);
    if (place < 0) throw fault(this.unknown(text));
    const isUnpadded = /^\d+$/.test(text) && text.length < String(this.classes.length - 1).length;
    if (this.column.isFolderName && this.source === "nowhere" && isUnpadded) {
      throw fault(
        phrase`the folders are numbered, and the model may count them as 0, 1, 2 or, as torchvision sorts them, as 0, 1, 10. ${LIST_THEM}`,
      );
    }
    const earlier = this.spellings.get(place) ?? text;
    if (spellingOf(earlier) !== spellingOf(text)) {
      throw fault(
        `the labels ${quoted(earlier)} and ${quoted(text)} would both be the class ${quoted(this.classes[place]!)}. Spell each class in one way`,
      );
    }
    this.spellings.set(place, earlier);
    return place;
  }

  private unknown(text: string): Phrase {
    const known = `${this.source === "nowhere" ? "the model names none, so they are " : ""}${listed(this.classes.map(quoted))}`;
    const number = numberIn(text);
    const mayBeRegression = number !== undefined && (!Number.isInteger(number) || this.classes.length === 2);
    const regression = mayBeRegression
      ? phrase`; or, if it predicts a number, add ${option("task", "regression")}`
      : "";
    return phrase`the label ${quoted(text)} is not one of the classes: ${known}. ${LIST_THEM}${regression}`;
  }
}

/** PyTorch's `ignore_index`, which Hugging Face data sets give to padding and to a word's later pieces. */
export const IGNORED = -100;

/** Labels that come as numbers: a regression's, or a class's place for each of several positions. */
export function numericLabels({ values, width }: Numbers, column: string, classes?: number): Numbers["values"] {
  const isLabel = (value: number): boolean =>
    classes === undefined
      ? Number.isFinite(value)
      : value === IGNORED || (Number.isInteger(value) && value >= 0 && value < classes);
  const at = values.findIndex((value) => !isLabel(value));
  if (at < 0) return values;
  const needed = classes === undefined ? "a finite number" : `a whole number from 0 to ${classes - 1}`;
  const fault = Number.isNaN(values[at])
    ? "it has no label. Label it, or take the row out"
    : `the label ${values[at]} is not ${needed}`;
  throw new RowFault(Math.floor(at / width), fault, column);
}

/** The place of the 1 in each run of `classes` numbers. */
export function oneHotLabels({ values, width }: Numbers, column: string, classes: number): Int32Array {
  return new Int32Array(values.length / classes).map((_, index) => {
    const own = values.subarray(index * classes, (index + 1) * classes);
    const place = own.indexOf(1);
    if (place >= 0 && own.every((value, at) => at === place || value === 0)) return place;
    const fault = phrase`its label has a number for each class, but is not one-hot. For soft labels add ${option("loss", "cross-entropy")}, and for several true classes ${option("task", "binary")}`;
    throw new RowFault(Math.floor((index * classes) / width), fault, column);
  });
}
