/** Decimal and thousands marks. "1.234" can be read two ways, so the file's other numbers must settle it. */
import { shown, unreadable } from "../table.js";
import { numberIn } from "../words.js";

export type Mark = "." | ",";

const OTHER = { ".": ",", ",": "." } as const;
const DOUBTFUL = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = /^([+-]?[1-9]\d{0,2}([.,'’ \u00a0\u202f])\d{3}(?:\2\d{3})*)(?:([.,])(\d+))?$/;

export class Marks {
  /** Whether some number has shown, beyond doubt, that this is the decimal mark. */
  point = false;
  comma = false;
  /** The first number that was taken to have this decimal mark, though it could be a thousands mark. */
  readonly doubts: Partial<Record<Mark, { cell: string; text: string }>> = {};

  constructor(private readonly separator: string) {}

  /** NaN for a missing value, and undefined for what is no number. */
  read(written: string, cell: () => string): number | undefined {
    const text = written.replace("\u2212", "-");
    const mark = text.includes(",") ? "," : ".";
    if (text === mark) return numberIn(text);
    const plain = numberIn(text.replace(",", "."));
    if (plain === undefined) return this.readGrouped(text);
    if (DOUBTFUL.test(text)) this.doubts[mark] ??= { cell: cell(), text };
    else if (text.includes(mark)) this.saw(mark);
    return plain;
  }

  /** Refuses a doubtful number that others speak against, and at the file's end one that none speaks for. */
  decide(isEnd: boolean): void {
    const seen = { ".": this.point, ",": this.comma };
    for (const mark of [".", ","] as const) {
      const doubt = this.doubts[mark];
      const isUsual = mark === "." && this.separator !== ";";
      if (!doubt || !(seen[OTHER[mark]] || (isEnd && !seen[mark] && !isUsual))) continue;
      const readings = `${doubt.text.replace(mark, "")} or ${doubt.text.replace(mark, ".")}`;
      const wayOut = "Save the file with commas between cells, decimal points, and no thousands marks.";
      unreadable(doubt.cell, `${shown(doubt.text)} could be ${readings}. ${wayOut}`);
    }
  }

  private saw(mark: Mark): void {
    if (mark === ".") this.point = true;
    else this.comma = true;
  }

  private readGrouped(text: string): number | undefined {
    const [, whole, group, mark, fraction = ""] = GROUPED.exec(text) ?? [];
    if (whole === undefined || group === mark) return undefined;
    if (mark) this.saw(mark as Mark);
    else if (group === "." || group === ",") this.saw(OTHER[group]);
    return Number(`${whole.replaceAll(group!, "")}.${fraction}`);
  }
}
