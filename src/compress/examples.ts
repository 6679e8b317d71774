/** Reads the training rows, runs each once in a shuffled order, and holds what trials need of as many as fit. */
import type { Phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import { grouped } from "../base/wording.js";
import type { Batch, Column, Numbers, Wanted } from "../data/types.js";
import { InputFiller } from "../measure/inputs.js";
import type { Judge } from "../measure/judge.js";
import { locating } from "../measure/measure.js";
import { nameOfData } from "../measure/names.js";
import type { DataPlan } from "../measure/plan.js";
import { type Judging, judgeFor } from "../measure/task.js";
import { indices, type Shape, sizeOf } from "../program/shape.js";
import { demandOneShape } from "../runtime/batching.js";
import { pickRows, rowOf } from "../runtime/rows.js";
import type { Input, RowForm } from "../runtime/types.js";
import { joinedFloats } from "./chunks.js";
import type { Report } from "./progress.js";
import { seeded, shuffled } from "./random.js";
import type { Chunk, Testbed, Values } from "./types.js";

/** For the rows as they were read, and again for what the testbed holds. */
const MOST_BYTES = 2 ** 30;
/** Many texts are taken at a time, so that enough of them have one length. */
const BLOCK_ROWS: Record<RowForm["kind"], number> = { slots: 2048, texts: 2048, image: 64 };
const BLOCK_BYTES = 2 ** 24;

interface Read extends Pick<Batch, "placeOf"> {
  inputs: readonly Input[];
  label: Column;
  /** The batch's rows that are kept, and for which `inputs` stand. */
  rows: number[];
}

const bytesIn = ({ kind, values }: Input): number =>
  kind === "numbers"
    ? values.byteLength
    : (values as readonly { length: number }[]).reduce((total, { length }) => total + 32 + length, 0);

/** A reader may use its buffers again. */
function copyOf<T extends Input | Column>(column: T): T {
  if (column.kind === "texts") return { ...column, codes: column.codes.slice() };
  return column.kind === "numbers" ? { ...column, values: column.values.map((value) => value) } : column;
}

/** Every `stride`th row, with the least stride that fits. */
async function readRows(
  plan: DataPlan,
  isRegression: boolean,
  report: Report,
  stride = 1,
): Promise<{ all: Read[]; stride: number; bytes: number; notes: string[] }> {
  const { data, label, run } = plan;
  const isNumeric = isRegression || sizeOf(data.columns[label]!.shape ?? []) > 1;
  const wanted: Wanted[] = [...run!.features.wanted, { index: label, kind: isNumeric ? "numbers" : "texts" }];
  const filler = new InputFiller(
    run!.features,
    wanted.map(({ index }) => data.columns[index]!.name),
  );
  const all: Read[] = [];
  let [seen, bytes] = [0, 0];
  for await (const batch of data.batches(wanted)) {
    await report(batch.share, `reading ${nameOfData(data)}`);
    const given = await locating(batch, async () => filler.inputsOf(batch.columns, batch.rows));
    const rows = indices(batch.rows).filter((row) => (seen + row) % stride === 0);
    const inputs = given.map((input) => (stride > 1 ? pickRows(input, rows) : copyOf(input)));
    all.push({ inputs, rows, label: copyOf(batch.columns.at(-1)!), placeOf: batch.placeOf.bind(batch) });
    seen += batch.rows;
    bytes += inputs.reduce((total, input) => total + bytesIn(input), 100 * rows.length);
    if (bytes > MOST_BYTES)
      return readRows(plan, isRegression, report, Math.ceil((stride * 1.5) / Math.max(batch.share, 0.01)));
  }
  if (seen === 0) refuse("unreadable", `${nameOfData(data)} has no rows.`, data.files[0]!.name);
  return { all, stride, bytes, notes: filler.notes };
}

interface Place {
  read: Read;
  at: number;
}

function inputsAt(places: readonly Place[]): Input[] {
  return places[0]!.read.inputs.map((first, index): Input => {
    const rows = places.map(({ read, at }) => pickRows(read.inputs[index]!, [at]).values);
    if (first.kind !== "numbers") return { ...first, values: rows.flat() } as Input;
    const values = new Float64Array(places.length * first.width);
    for (const [place, row] of rows.entries()) values.set(row as Numbers["values"], place * first.width);
    return { ...first, values };
  });
}

/** The first of the held rows, in whole chunks. */
export interface Subset {
  chunks: readonly Chunk[];
  rows: number;
}

export class Examples {
  private constructor(
    private readonly chunks: readonly Chunk[],
    /** These two are in the order of the chunks' rows. */
    readonly labels: Float64Array,
    readonly scores: Float32Array,
    readonly shape: Shape,
    readonly judge: (notes?: Phrase[]) => Judge,
    /** Whether every row of the data is held. */
    readonly isComplete: boolean,
    /** The inputs of the first chunk's rows. */
    readonly opening: readonly Input[],
    readonly notes: readonly Phrase[],
  ) {}

  static async hold(plan: DataPlan, judging: Judging, testbed: Testbed, report: Report): Promise<Examples> {
    const { data, label, reading, classes, run } = plan;
    const { all, stride, bytes, notes } = await readRows(plan, judging.kind === "regression", (share, doing) =>
      report(share / 10, doing),
    );
    const random = seeded(1);
    const order = shuffled(
      all.flatMap((read) => read.rows.map((_, at): Place => ({ read, at }))),
      random,
    );
    const block = Math.max(
      1,
      Math.min(BLOCK_ROWS[run!.features.form.kind], Math.floor((BLOCK_BYTES * order.length) / bytes)),
    );
    const judgeOf = (shape: Shape, notes: Phrase[] = []): Judge =>
      judgeFor(judging, { reading, column: data.columns[label]!, classes, notes }, shape);
    const [chunks, scores, places] = [[] as Chunk[], [] as ArrayLike<number>[], [] as Place[]];
    const labels = new Map<Read, ArrayLike<number>>();
    let [shape, held] = [undefined as Shape | undefined, 0];
    // The first block is small, so that a fault in the labels or the task shows before the long work.
    for (
      let start = 0, size = Math.min(block, 64);
      start < order.length && held < MOST_BYTES;
      start += size, size = block
    ) {
      await report(
        0.1 + 0.9 * Math.max(start / order.length, held / MOST_BYTES),
        `running the model on ${grouped(start)} rows`,
      );
      const some = order.slice(start, start + size);
      const placeOf = (row: number): string => some[row]!.read.placeOf(some[row]!.read.rows[some[row]!.at]!);
      const result = await locating({ placeOf } as Batch, () => testbed.hold(inputsAt(some), some.length));
      if (!shape) {
        const judge = judgeOf(result.scores.shape);
        for (const read of all)
          labels.set(read, await locating(read as unknown as Batch, async () => judge.labelsOf(read.label)));
      }
      shape ??= result.scores.shape;
      demandOneShape({ shape }, result.scores);
      for (const chunk of shuffled(result.chunks, random)) {
        chunks.push(chunk);
        held += chunk.bytes;
        scores.push(joinedFloats(chunk.rows.map((row) => rowOf(result.scores, row))));
        for (const row of chunk.rows) places.push(some[row]!);
      }
    }
    const width = sizeOf(data.columns[label]!.shape ?? []);
    const ordered = new Float64Array(places.length * width).map((_, index) => {
      const { read, at } = places[Math.floor(index / width)]!;
      return labels.get(read)![read.rows[at]! * width + (index % width)]!;
    });
    const isComplete = stride === 1 && places.length === order.length;
    const opening = inputsAt(places.slice(0, chunks[0]!.rows.length));
    return new Examples(
      chunks,
      ordered,
      joinedFloats(scores),
      shape!,
      (notes) => judgeOf(shape!, notes),
      isComplete,
      opening,
      [...run!.features.notes, ...data.notes, ...notes],
    );
  }

  /** At least `wanted` rows, if there are as many. */
  first(wanted = Infinity): Subset {
    let [count, rows] = [0, 0];
    while (rows < wanted && count < this.chunks.length) rows += this.chunks[count++]!.rows.length;
    return { chunks: this.chunks.slice(0, count), rows };
  }

  /** Of the first rows, by the rules of a certificate. */
  losses(scores: Values, judge = this.judge()): Float64Array {
    const rows = scores.length / sizeOf(this.shape);
    const width = this.labels.length / (this.scores.length / sizeOf(this.shape));
    return judge.lossesOf(scores, this.labels.subarray(0, rows * width), rows);
  }
}
