/** Collects a column whose values split the rows into subgroups. */
import { phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import { grouped, quoted } from "../base/wording.js";
import type { Column, Numbers, Texts } from "../data/types.js";
import { option } from "../options/table.js";
import { Growing } from "./growing.js";
import type { SubgroupColumn } from "./records.js";

const LONGEST_VALUE = 1000;
const MOST_VALUES = 1_000_000;

/** A whole number is one value, whether it was saved as 40 or as 40.0. An empty cell is a value too. */
export function valueText(text: string | null): string {
  if (text === null) return "";
  return text.endsWith("0") ? text.replace(/^(-?\d+)[.,]0{1,2}$/, "$1") : text;
}

/** The cuts [25, 40] give "<25", "25..40" and ">=40". The last name is for a missing number. */
const bandNames = (cuts: readonly string[]): string[] => [
  ...cuts.map((cut, place) => (place === 0 ? `<${cut}` : `${cuts[place - 1]}..${cut}`)),
  `>=${cuts.at(-1)}`,
  "",
];

/** Numbers come first, by their size. */
function orderOf(values: readonly string[]): number[] {
  const numbers = values.map((value) => (/^-?\d+(\.\d+)?$/.test(value) ? Number(value) : Infinity));
  const sorted = [...values.keys()].sort((a, b) => numbers[a]! - numbers[b]! || (values[a]! < values[b]! ? -1 : 1));
  const order = new Array<number>(values.length);
  for (const [place, code] of sorted.entries()) order[code] = place;
  return order;
}

export class SubgroupCollector {
  private readonly codes = new Growing<Int32Array>(Int32Array);
  private readonly known = new Map<string, number>();

  /** With `cuts`, the column is read as numbers and put into bands, in which the number `missing` is no value. */
  constructor(
    private readonly name: string,
    private readonly cuts?: readonly string[],
    private readonly missing?: string,
  ) {}

  add(column: Column): void {
    this.codes.append(this.cuts ? this.bandsOf(column as Numbers, this.cuts) : this.codesOf(column as Texts));
  }

  finish(): SubgroupColumn {
    const values = this.cuts ? bandNames(this.cuts) : [...this.known.keys()];
    const order = this.cuts ? [...values.keys()] : orderOf(values);
    const codes = values.length <= 128 ? this.codes.takeAs<Int8Array>(Int8Array) : this.codes.take();
    return { name: this.name, codes, values, order, isLabel: false };
  }

  private bandsOf({ values }: Numbers, stated: readonly string[]): Int32Array {
    // In single precision 0.7 is below 0.7, and would fall into the band before.
    const cuts = (values instanceof Float32Array ? Float32Array : Float64Array).from(stated.map(Number));
    const missing = Math.fround(Number(this.missing));
    const bands = new Int32Array(values.length);
    for (let row = 0; row < values.length; row++) {
      let band = 0;
      while (band < cuts.length && values[row]! >= cuts[band]!) band++;
      bands[row] = Number.isNaN(values[row]) || Math.fround(values[row]!) === missing ? cuts.length + 1 : band;
    }
    return bands;
  }

  private codesOf({ codes, values }: Texts): Int32Array {
    const table = new Int32Array(values.length).fill(-1);
    const own = new Int32Array(codes.length);
    for (let row = 0; row < codes.length; row++) {
      const code = codes[row]!;
      if (table[code]! < 0) table[code] = this.codeOf(valueText(values[code]!));
      own[row] = table[code]!;
    }
    return own;
  }

  private codeOf(value: string): number {
    const { known, name } = this;
    if (known.has(value)) return known.get(value)!;
    if (known.size >= MOST_VALUES || value.length > LONGEST_VALUE) {
      const cause =
        value.length > LONGEST_VALUE
          ? `a value of over ${grouped(LONGEST_VALUE)} characters`
          : `over ${grouped(MOST_VALUES)} values`;
      const message = phrase`${option("by", [name])} has ${cause}. Add a column that puts the values of ${quoted(name)} into a few groups, or give it "bands" in a plan.`;
      refuse("limit", message, option("by"));
    }
    known.set(value, known.size);
    return known.size - 1;
  }
}

/** A class is one subgroup, however its label is spelled. */
export const classesAsSubgroups = (
  name: string,
  labels: ArrayLike<number>,
  classes: readonly string[],
): SubgroupColumn => ({ name, codes: new Int32Array(labels), values: classes, order: orderOf(classes), isLabel: true });
