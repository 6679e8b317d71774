/** Reads each row's grades: from the predictions where they have them, and otherwise from the data. */
import { phrase } from "../../checker/base/index.js";
import type { Metric } from "../../checker/format/index.js";
import { refuse } from "../base/errors.js";
import { listed, quoted, suggestion } from "../base/wording.js";
import type { Batch, Dataset, Numbers, Texts, Wanted } from "../data/types.js";
import { option } from "../options/table.js";
import { sizeOf } from "../program/shape.js";
import { RowFault } from "../runtime/rows.js";
import type { Columns } from "./example-set.js";
import { hashesOfRows, hashesOfTexts } from "./hashes.js";
import { findColumn, nameOfData } from "./names.js";
import type { Layout } from "./predictions/layout.js";
import { columnsAt, interleaved, MatchedRows } from "./predictions/match.js";
import type { Outcomes } from "./records.js";
import type { Selection } from "./selection.js";

function gradeColumn(source: Dataset, name: string): Wanted {
  const index = findColumn(source, name);
  const known = source.log?.grades ?? [...source.columns.keys()];
  if (index !== undefined && known.includes(index) && sizeOf(source.columns[index]!.shape ?? []) === 1)
    return { index, kind: "numbers" };
  const names = known.map((each) => source.columns[each]!.name);
  const whyNot = source.notes.find((note) => note.includes(quoted(name)));
  const message = `${nameOfData(source)} has no grade ${quoted(name)}. It has ${listed(names.map(quoted), 12)}.${suggestion(name, names)}${whyNot ? ` ${whyNot}` : ""}`;
  return refuse("usage", message, option("plan"));
}

const documentsOf = ({ codes, values }: Texts): Int32Array => hashesOfRows(codes, hashesOfTexts(values));

export class GradeReader {
  private readonly inData: [name: string, place: number][];
  private readonly elsewhere: string[];
  private readonly matched?: MatchedRows;
  /** Set where two logs are paired, whose rows must be about the same documents. */
  private readonly document?: number;

  /** A champion's grades are never the data's. */
  constructor(
    { data, grades }: Columns,
    private readonly layout: Layout | undefined,
    private readonly metrics: readonly Metric[],
    selection: Selection,
    isChampion: boolean,
  ) {
    const source = layout?.source;
    const isElsewhere = (name: string): boolean =>
      isChampion ||
      (source !== undefined &&
        ((layout!.scores.length === 0 && layout!.answer === undefined) || findColumn(source, name) !== undefined));
    this.elsewhere = grades.filter(isElsewhere);
    this.inData = grades
      .filter((name) => !isElsewhere(name))
      .map((name) => [name, selection.add(gradeColumn(data, name))]);
    if (this.elsewhere.length === 0) return;
    if (!source) {
      const message = phrase`The champion's grades can't be computed here. Give them with ${option("championPredictions")}.`;
      refuse("usage", message, option("championPredictions"));
    }
    const wanted = this.elsewhere.map((name) => gradeColumn(source, name));
    const arePaired = data.log !== undefined && source.log !== undefined;
    if (arePaired) this.document = selection.add({ index: data.log!.document, kind: "texts" });
    this.matched = new MatchedRows(data, layout!, {
      wanted: arePaired ? [...wanted, { index: source.log!.document, kind: "texts" }] : wanted,
      width: wanted.length + (arePaired ? 2 : 0),
      encode: ({ columns, rows }) => {
        const grades = this.elsewhere.map((name, place) => this.checked(name, (columns[place] as Numbers).values));
        return interleaved(arePaired ? [...grades, documentsOf(columns[wanted.length] as Texts)] : grades, rows);
      },
    });
  }

  async gradesOf({ columns, rows }: Batch, ids: Texts | undefined): Promise<Outcomes> {
    const outcomes: Outcomes = {};
    for (const [name, place] of this.inData)
      outcomes[`grade ${name}`] = this.checked(name, (columns[place] as Numbers).values);
    if (!this.matched) return outcomes;
    const numbers = await this.matched.next(rows, ids);
    const width = numbers.length / rows;
    for (const [place, name] of this.elsewhere.entries())
      outcomes[`grade ${name}`] = columnsAt(numbers, width, place, 1);
    if (this.document === undefined) return outcomes;
    const theirs = columnsAt(numbers, width, width - 2, 2);
    const other = documentsOf(columns[this.document] as Texts).findIndex((word, at) => word !== theirs[at]);
    if (other < 0) return outcomes;
    const fault = `${nameOfData(this.layout!.source)} has another document under this id. Evaluate both on the same task and data`;
    throw new RowFault(other >> 1, fault);
  }

  async finish(): Promise<void> {
    await this.matched?.demandAllTaken();
  }

  async close(): Promise<void> {
    await this.matched?.close();
  }

  private checked(name: string, values: Numbers["values"]): Float64Array {
    const isPassOrFail = this.metrics.some(({ metric, grade }) => metric === "pass-rate" && grade === name);
    const row = values.findIndex((grade) => (isPassOrFail ? grade !== 0 && grade !== 1 : !(grade >= 0 && grade <= 1)));
    if (row < 0) return new Float64Array(values);
    const grade = values[row]!;
    if (Number.isNaN(grade)) throw new RowFault(row, "it has no grade. Grade every row", name);
    const fault =
      grade > 0 && grade < 1
        ? `its grade is ${grade}, and pass-rate takes only 0 and 1. Use mean-grade`
        : `its grade is ${grade}, which is not from 0 to 1. Rescale or cap the grades`;
    throw new RowFault(row, fault, name);
  }
}
