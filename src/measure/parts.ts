/** Sums the losses of the rows that share a column's value. */
import { phrase } from "../../checker/base/index.js";
import { inputLimits } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import { grouped, quoted } from "../base/wording.js";
import type { Texts } from "../data/types.js";
import { option } from "../options/table.js";

export interface Count {
  examples: number;
  /** The summed loss. */
  total: number;
}

export interface PartCount extends Count {
  by: string;
  value: string;
}

const LONGEST_VALUE = 1000;

/** A whole number is one value, whether it was saved as 40 or as 40.0. An empty cell is a value too. */
const partValue = (text: string | null): string => (text ?? "").replace(/^(-?\d+)[.,]0{1,2}$/, "$1");

export class Parts {
  private readonly columns: Map<string, Count>[];

  constructor(private readonly names: readonly string[]) {
    this.columns = names.map(() => new Map());
  }

  /** `columns` are in the order of the names. */
  add(columns: readonly Pick<Texts, "codes" | "values">[], losses: Float64Array): void {
    for (const [index, { codes, values }] of columns.entries()) {
      const [examples, totals] = [new Float64Array(values.length), new Float64Array(values.length)];
      for (let row = 0; row < losses.length; row++) {
        examples[codes[row]!]!++;
        totals[codes[row]!]! += losses[row]!;
      }
      for (const [code, text] of values.entries()) {
        if (examples[code] === 0) continue;
        const count = this.countOf(index, partValue(text));
        count.examples += examples[code]!;
        count.total += totals[code]!;
      }
    }
  }

  counts(): PartCount[] {
    const isNumber = (value: string): boolean => /^-?\d+(\.\d+)?$/.test(value);
    const order = ([a]: [string, Count], [b]: [string, Count]): number =>
      Number(isNumber(b)) - Number(isNumber(a)) || (isNumber(a) && Number(a) - Number(b)) || (a < b ? -1 : 1);
    return this.columns.flatMap((parts, index) =>
      [...parts].sort(order).map(([value, count]) => ({ by: this.names[index]!, value, ...count })),
    );
  }

  private countOf(index: number, value: string): Count {
    const parts = this.columns[index]!;
    if (parts.has(value)) return parts.get(value)!;
    const isFull = this.columns.reduce((total, { size }) => total + size, 0) >= inputLimits.parts;
    if (isFull || value.length > LONGEST_VALUE) {
      const cause = isFull
        ? `makes over ${grouped(inputLimits.parts)} parts`
        : `has a value of over ${grouped(LONGEST_VALUE)} characters`;
      refuse(
        "limit",
        phrase`${option("by", [this.names[index]!])} ${cause}. Add a column that puts the values of ${quoted(this.names[index]!)} into a few groups.`,
        option("by"),
      );
    }
    return parts.set(value, { examples: 0, total: 0 }).get(value)!;
  }
}
