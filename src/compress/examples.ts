/** Reads the training rows, runs each once in a shuffled order, and holds what trials need of as many as fit. */
import type { Phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import { grouped } from "../base/wording.js";
import type { Batch, Column, NumberArray, Numbers } from "../data/types.js";
import type { ExampleSet } from "../measure/example-set.js";
import { fingerprintsOf } from "../measure/fingerprints.js";
import { Growing } from "../measure/growing.js";
import { firstEqualRows, multiplicities } from "../measure/hashes.js";
import { fillerFor, labelWanted } from "../measure/model-pass.js";
import { nameOfData } from "../measure/names.js";
import { locating } from "../measure/row-faults.js";
import { rulesFor, type TaskSetup } from "../measure/task.js";
import { ANSWERS_ALONE, lossesOf, type TaskRules } from "../measure/task-rules.js";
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
  set: ExampleSet,
  task: TaskSetup,
  report: Report,
  stride = 1,
): Promise<{ all: Read[]; stride: number; bytes: number }> {
  const { data, model } = set;
  const wanted = [...model.run!.features.wanted, labelWanted(set, task)];
  const filler = fillerFor(set, model);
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
    if (bytes > MOST_BYTES) return readRows(set, task, report, Math.ceil((stride * 1.5) / Math.max(batch.share, 0.01)));
  }
  if (seen === 0) refuse("unreadable", `${nameOfData(data)} has no rows.`, data.files[0]!.name);
  return { all, stride, bytes };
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

function copiesIn(all: readonly Read[], labels: ReadonlyMap<Read, NumberArray>): number {
  const fingerprints = new Growing<Int32Array>(Int32Array);
  for (const read of all) fingerprints.append(fingerprintsOf([...read.inputs, labels.get(read)!], read.rows.length));
  return multiplicities(firstEqualRows(fingerprints.take()).firsts).reduce((sum, copies) => sum + copies, 0);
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
    readonly rules: (notes?: Phrase[]) => TaskRules,
    /** Whether every row of the data is held. */
    readonly isComplete: boolean,
    /** The sum of each row's copies, where every row is held. */
    readonly copies: number,
    /** The inputs of the first chunk's rows. */
    readonly opening: readonly Input[],
    readonly notes: readonly Phrase[],
  ) {}

  static async hold(set: ExampleSet, task: TaskSetup, testbed: Testbed, report: Report): Promise<Examples> {
    const { data, model } = set;
    const { run } = model;
    const { all, stride, bytes } = await readRows(set, task, (share, doing) => report(share / 10, doing));
    const random = seeded(1);
    const order = shuffled(
      all.flatMap((read) => read.rows.map((_, at): Place => ({ read, at }))),
      random,
    );
    const block = Math.max(
      1,
      Math.min(BLOCK_ROWS[run!.features.form.kind], Math.floor((BLOCK_BYTES * order.length) / bytes)),
    );
    const rulesOf = (shape: Shape, notes: Phrase[] = []): TaskRules =>
      rulesFor(task, model, data.columns[set.label!], { first: { shape, values: new Float32Array() }, rows: 0 }, notes);
    const [chunks, scores, places] = [[] as Chunk[], [] as ArrayLike<number>[], [] as Place[]];
    const labels = new Map<Read, NumberArray>();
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
      const result = await locating({ placeOf }, () => testbed.hold(inputsAt(some), some.length));
      if (!shape) {
        const rules = rulesOf(result.scores.shape);
        for (const read of all) labels.set(read, await locating(read, async () => rules.labelsOf(read.label)));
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
    const { task: stated } = rulesOf(shape!);
    const width = stated.kind === "regression" ? sizeOf(data.columns[set.label!]!.shape ?? []) : stated.positions;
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
      (notes) => rulesOf(shape!, notes),
      isComplete,
      isComplete ? copiesIn(all, labels) : 0,
      opening,
      [...run!.features.notes, ...data.notes],
    );
  }

  /** At least `wanted` rows, if there are as many. */
  first(wanted = Infinity): Subset {
    let [count, rows] = [0, 0];
    while (rows < wanted && count < this.chunks.length) rows += this.chunks[count++]!.rows.length;
    return { chunks: this.chunks.slice(0, count), rows };
  }

  /** Of the first rows, by the rules of a certificate. */
  losses(scores: Values, rules = this.rules()): Float64Array {
    const rows = scores.length / sizeOf(this.shape);
    const width = this.labels.length / (this.scores.length / sizeOf(this.shape));
    const labels = this.labels.subarray(0, rows * width);
    return lossesOf(rules.outcomesOf({ shape: this.shape, values: scores }, labels, rows, ANSWERS_ALONE), labels);
  }
}
