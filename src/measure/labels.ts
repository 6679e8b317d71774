/** Reads labels as the places of classes, or as numbers. A row with no label, or an unknown one, is an error. */
import { phrase } from "../../checker/base/index.js";
import { listed, quoted } from "../base/wording.js";
import type { ColumnInfo, Numbers, Texts } from "../data/types.js";
import { numberIn } from "../data/words.js";
import { option } from "../options/table.js";
import { RowFault } from "../runtime/rows.js";

const TRUTH: Readonly<Record<string, number>> = { false: 0, true: 1 };

/** "1", "1.0" and "True" are one label. */
function keyOf(text: string): string | number {
  const lower = text.trim().toLowerCase();
  // A decimal comma with nothing but zeros after it can't be a mark of thousands, as it would need three.
  const number = Object.hasOwn(TRUTH, lower) ? TRUTH[lower] : numberIn(lower.replace(/,0{1,2}$/, ""));
  return number === undefined || Number.isNaN(number) ? lower : number;
}

export class ClassLabels {
  private readonly places = new Map<string, number>();
  /** −1 where two classes share a key. */
  private readonly placesByKey = new Map<string | number, number>();

  /** `areOwn` is false where the classes are only the integers from 0. */
  constructor(
    readonly classes: readonly string[],
    private readonly areOwn: boolean,
    private readonly column: ColumnInfo,
  ) {
    for (const [place, name] of classes.entries()) {
      this.places.set(name.trim(), place);
      this.placesByKey.set(keyOf(name), this.placesByKey.has(keyOf(name)) ? -1 : place);
      if (!areOwn) this.places.set(`LABEL_${place}`, place);
    }
  }

  placesOf({ codes, values }: Texts): Int32Array {
    const table = Int32Array.from(values, (text) => (text === null ? -1 : this.placeOf(text)));
    const places = new Int32Array(codes.length);
    for (let row = 0; row < codes.length; row++) {
      places[row] = table[codes[row]!]!;
      if (places[row]! < 0) throw this.fault(row, values[codes[row]!]!);
    }
    return places;
  }

  private placeOf(text: string): number {
    const find = (name: string | undefined): number =>
      name === undefined ? -1 : (this.places.get(name) ?? this.placesByKey.get(keyOf(name)) ?? -1);
    const named = this.areOwn ? find(this.column.classNames?.[Number(text)]) : -1;
    return named >= 0 ? named : find(text);
  }

  private fault(row: number, text: string | null): RowFault {
    if (text === null) return new RowFault(row, "it has no label. Label it, or take the row out", this.column.name);
    const known = `${this.areOwn ? "" : "the model names none, so they are "}${listed(this.classes.map(quoted))}`;
    const isFraction = !Number.isInteger(numberIn(text) ?? 0) || this.classes.length === 2;
    const regression =
      isFraction && numberIn(text) !== undefined
        ? phrase`; or, if it predicts a number, add ${option("task", "regression")}`
        : "";
    return new RowFault(
      row,
      phrase`the label ${quoted(text)} is not one of the classes: ${known}. List the data's labels in the order of the model's scores with ${option("classes")}${regression}`,
      this.column.name,
    );
  }
}

/** Labels that come as numbers: a regression's, or a class's place for each of several positions. */
export function numericLabels({ values, width }: Numbers, column: string, classes?: number): Numbers["values"] {
  const isLabel = (value: number): boolean =>
    classes === undefined ? Number.isFinite(value) : Number.isInteger(value) && value >= 0 && value < classes;
  const at = values.findIndex((value) => !isLabel(value));
  if (at < 0) return values;
  const needed = classes === undefined ? "a finite number" : `a whole number from 0 to ${classes - 1}`;
  const fault = Number.isNaN(values[at])
    ? "it has no label. Label it, or take the row out"
    : `the label ${values[at]} is not ${needed}`;
  throw new RowFault(Math.floor(at / width), fault, column);
}
