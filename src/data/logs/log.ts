/** What the logs of both tools share. Ids and grades are held; the samples' own fields are read again when wanted. */
import { createHash } from "node:crypto";
import { refuse } from "../../base/errors.js";
import { isRecord } from "../../base/json.js";
import { grouped, quoted } from "../../base/wording.js";
import { BATCH_BYTES, BATCH_ROWS, type Note, shown, type Table, unreadable } from "../table.js";
import type { Batch, ColumnInfo, EvaluationLog, Wanted } from "../types.js";
import { columnOf } from "../values.js";

const MOST_ROWS = 1_000_000;
/** Of grades, and of fields. */
const MOST_COLUMNS = 1000;
const MOST_GRADE_VALUES = 20_000_000;
const MOST_ID_LENGTH = 1000;

export type Fields = Record<string, unknown>;

/** 128 bits tell documents apart, and keep a long log's digests small. */
export const digestOf = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest().toString("hex", 0, 16);

export const meanOf = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** The tools add in another order, and some metrics in single precision. */
export const isSameFigure = (mean: number, figure: unknown): boolean =>
  typeof figure === "number" && Math.abs(mean - figure) <= 2e-7;

export const isInUnitInterval = (values: readonly number[]): boolean =>
  values.every((value) => value >= 0 && value <= 1);

/** What a first reading gathers. */
export class Gathered {
  /** The row of each key. */
  readonly rows = new Map<string, number>();
  readonly documents: string[] = [];
  /** Each metric's value by row: NaN for one that is no number, and nothing where there is none. */
  readonly metrics = new Map<string, number[]>();
  /** A field is no column if it holds a list or an object in any row. */
  readonly fields = new Map<string, "numbers" | "texts" | "nested" | undefined>();

  constructor(readonly name: string) {}

  addRow(key: string, document: string, fields: Fields): number {
    this.demandAtMost(this.rows.size + 1, MOST_ROWS, "samples");
    this.demandAtMost(key.length, MOST_ID_LENGTH, "characters in an id");
    this.rows.set(key, this.rows.size);
    for (const [field, value] of Object.entries(fields)) {
      const before = this.fields.get(field);
      if (value === null || before === "nested") this.fields.set(field, before);
      else if (typeof value === "object") this.fields.set(field, "nested");
      else this.fields.set(field, typeof value === "string" ? "texts" : (before ?? "numbers"));
    }
    this.demandAtMost(this.fields.size, MOST_COLUMNS, "fields");
    return this.documents.push(document) - 1;
  }

  /** Returns false if the row has a value for this metric already. */
  addValue(metric: string, row: number, value: number): boolean {
    const values = this.metrics.get(metric) ?? [];
    this.metrics.set(metric, values);
    this.demandAtMost(this.metrics.size, MOST_COLUMNS, "metrics");
    this.demandAtMost(this.metrics.size * this.rows.size, MOST_GRADE_VALUES, "scores");
    if (values[row] !== undefined) return false;
    values[row] = value;
    return true;
  }

  /** A mean over the samples that happened to be scored is no mean over the benchmark. */
  demandScored(metric: string, values: readonly number[]): void {
    for (const [key, row] of this.rows)
      if (values[row] === undefined) this.refuseUnscored(`sample ${shown(key)} has no score for ${quoted(metric)}`);
  }

  refuseUnscored(problem: string): never {
    return unreadable(
      quoted(this.name),
      `${problem}, so the run failed, was cut short or left samples unscored. Run it again to its end.`,
    );
  }

  private demandAtMost(count: number, most: number, what: string): void {
    if (count > most)
      refuse(
        "limit",
        `${quoted(this.name)}: a log may have at most ${grouped(most)} ${what}. Evaluate a smaller task.`,
        this.name,
      );
  }
}

export interface HeldColumn {
  name: string;
  kind: "numbers" | "texts";
  values: readonly unknown[];
}

export interface Log extends Omit<EvaluationLog, "grades"> {
  /** The tool's own columns, which `unit`, `key` and `document` point into. */
  own: readonly HeldColumn[];
  /** Each metric with its values, and why it is no grade if it is none. */
  metrics: readonly { name: string; values: readonly number[]; whyNoGrade?: string }[];
  /** What goes before the name of a field that another column has too. */
  fieldPrefix: string;
  /** Each row's fields, from the file again. */
  fields(): AsyncIterable<Fields>;
}

export function partOf(gathered: Gathered, { own, metrics, fieldPrefix, fields, ...log }: Log, note: Note): Table {
  const file = quoted(gathered.name);
  const grades = metrics.filter(({ whyNoGrade }) => !whyNoGrade);
  const reasons = metrics.flatMap(({ name, whyNoGrade }) =>
    whyNoGrade ? [`${quoted(name)} is no grade: ${whyNoGrade}.`] : [],
  );
  if (grades.length === 0)
    unreadable(
      file,
      `it has no grade. ${[...reasons.slice(0, 8), "Evaluate a metric that is a mean of values from 0 to 1."].join(" ")}`,
    );
  for (const reason of reasons) note(`In ${file}, ${reason}`);

  const taken = new Set<string>();
  const distinct = (wished: string, prefix: string): string => {
    let name = wished.trim() || prefix;
    while (taken.has(name)) name = prefix + name;
    if (name !== wished.trim())
      note(`In ${file}, two columns would be named ${quoted(wished)}, so one is ${quoted(name)}.`);
    taken.add(name);
    return name;
  };
  // Grades are named first, since they must keep the tool's names.
  const gradeColumns = grades.map(
    ({ name, values }): HeldColumn => ({ name: distinct(name, "score."), kind: "numbers", values }),
  );
  const held = [...own.map((column) => ({ ...column, name: distinct(column.name, "log.") })), ...gradeColumns];
  const scalars = [...gathered.fields].flatMap(([key, kind]) => (kind === "nested" ? [] : [{ key, kind }]));
  const columns: ColumnInfo[] = [
    ...held.map(({ name, kind }) => ({ name, kind })),
    ...scalars.map(({ key, kind }) => ({ name: distinct(key, fieldPrefix), ...(kind && { kind }) })),
  ];
  const count = gathered.rows.size;

  async function* batches(wanted: readonly Wanted[]): AsyncGenerator<Batch> {
    const keys = wanted.map(({ index }) => scalars[index - held.length]?.key);
    const reread = keys.some((key) => key !== undefined) ? fields()[Symbol.asyncIterator]() : undefined;
    try {
      for (let row = 0; row < count; ) {
        const first = row;
        const cells = wanted.map((): unknown[] => []);
        for (let size = 0; row < Math.min(count, first + BATCH_ROWS) && size < BATCH_BYTES; row++) {
          const record: Fields = (reread && (await reread.next()).value) ?? {};
          for (const [place, key] of keys.entries()) {
            const cell =
              key === undefined
                ? held[wanted[place]!.index]!.values[row]
                : Object.hasOwn(record, key)
                  ? record[key]
                  : null;
            cells[place]!.push(cell);
            size += typeof cell === "string" ? cell.length : 8;
          }
        }
        const placeOf = (place: number): string =>
          `${file}, sample ${shown(String(own[log.key]!.values[first + place]))}`;
        const read = wanted.map((want, place) => columnOf(cells[place]!, columns[want.index]!, want, placeOf));
        yield { rows: row - first, columns: read, placeOf, share: row / count };
      }
    } finally {
      await reread?.return?.();
    }
  }

  return { columns, batches, log: { ...log, grades: grades.map((_, place) => own.length + place) } };
}

/** The value at a path of keys in parsed JSON, if it is there. */
export function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((outer, key) => (isRecord(outer) && Object.hasOwn(outer, key) ? outer[key] : undefined), value);
}

export const listAt = (value: unknown, ...path: string[]): unknown[] => [at(value, ...path) ?? []].flat();

export function recordAt(value: unknown, ...path: string[]): Fields {
  const found = at(value, ...path);
  return isRecord(found) ? found : {};
}
