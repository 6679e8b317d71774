/** Reads a run's tensors as scores that rise with their classes, and as the places of the classes that are answered. */
import type * as Ort from "onnxruntime-web";
import { phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import { option } from "../../options/table.js";
import { type Shape, showShape, sizeOf } from "../../program/shape.js";
import { RowFault } from "../rows.js";
import type { Scores } from "../types.js";
import type { JudgedOutput, LabelOutput } from "./output.js";
import { valuesOf } from "./tensors.js";

/** So many answers of each class show which way the scores run. */
const LEAST_ANSWERS = 5;

export class AnswerReader {
  private readonly places: ReadonlyMap<string, number> | undefined;
  /** For each of two classes: how often it was answered, and the sum of the second class's lead on those rows. */
  private readonly leads = [0, 1].map(() => ({ count: 0, sum: 0 }));

  /** `names` are the classes' names from the files beside the model, which a label of text may use. */
  constructor(
    private readonly judged: JudgedOutput,
    private readonly names?: readonly string[],
  ) {
    this.places = judged.label?.labels && new Map(judged.label.labels.map((label, place) => [label, place]));
  }

  /** `raw` are the fetched values of these rows. Gives `undefined` if the label doesn't come a row at a time. */
  read(raw: Scores, results: Ort.InferenceSession.ReturnType, rows: readonly number[]): Scores | undefined {
    const { label, givesOnlyAnswers, isReversed, output } = this.judged;
    const scores = isReversed ? { ...raw, values: raw.values.map((_, at) => raw.values[at ^ 1]!) } : raw;
    if (!label) return scores;
    const tensor = results[label.name]!;
    const width = sizeOf(scores.shape);
    const positions = tensor.size / rows.length;
    const count = label.labels?.length ?? Math.max(2, width / positions);
    if (givesOnlyAnswers) {
      const answers = this.placesOf(tensor, label, count);
      const isBinary = this.judged.task === "binary";
      return isBinary
        ? { shape: [1, positions], values: new Float32Array(answers), answers }
        : oneHot(answers, positions, count);
    }
    if (!Number.isInteger(positions) || (width !== positions && width !== positions * count) || width % positions > 0) {
      if (rows.length > 1) return undefined;
      const message = phrase`The model gives ${positions} labels for a row, of ${count} classes, and scores of the shape ${showShape(scores.shape)} in ${quoted(output)}, which don't fit them. Judge the labels alone with ${option("output", label.name)}.`;
      refuse("unsupported", message, output);
    }
    const undecided = scores.values.findIndex(Number.isNaN);
    if (undecided >= 0) {
      const fault = "the model's scores are NaN, so its label depends on the runtime. Is a value missing?";
      throw new RowFault(rows[Math.floor(undecided / width)]!, fault);
    }
    return { ...scores, answers: this.placesOf(tensor, label, count) };
  }

  /** Scores that run against the label would turn every threshold and AUC round. */
  demandRising({ shape, values, answers }: Scores): void {
    const { label, output } = this.judged;
    const width = sizeOf(shape);
    if (!answers || width > 2 || answers.length * width !== values.length) return;
    for (let row = 0; row < answers.length; row++) {
      const lead = width === 1 ? values[row]! : values[2 * row + 1]! - values[2 * row]!;
      const tally = this.leads[answers[row]!];
      if (!tally || !Number.isFinite(lead)) continue;
      tally.count++;
      tally.sum += lead;
    }
    const [first, second] = this.leads.map(({ count, sum }) => (count < LEAST_ANSWERS ? NaN : sum / count));
    if (!(second! < first!)) return;
    const message = phrase`The scores in ${quoted(output)} run against the label in ${quoted(label!.name)}: they favour the class that isn't answered. Judge the labels alone with ${option("output", label!.name)}.`;
    refuse("unsupported", message, output);
  }

  private placesOf(tensor: Ort.Tensor, { name }: LabelOutput, count: number): Int32Array {
    const labels = tensor.type === "string" ? (tensor.data as string[]) : valuesOf(tensor);
    const known = new Map<string | number, number>();
    const placeOf = (label: string | number): number => {
      const place = this.places
        ? (this.places.get(String(label)) ?? -1)
        : typeof label === "string"
          ? this.names?.indexOf(label)
          : Number.isInteger(label) && label < count
            ? Math.max(label, -1)
            : undefined;
      if (place !== undefined) return place;
      const message = `Output ${quoted(name)} answers ${quoted(String(label))}, and the graph doesn't show which of its ${count} classes that is. Export it with labels from 0, or with one table of labels.`;
      return refuse("unsupported", message, name);
    };
    return new Int32Array(labels.length).map((_, at) => {
      if (!known.has(labels[at]!)) known.set(labels[at]!, placeOf(labels[at]!));
      return known.get(labels[at]!)!;
    });
  }
}

function oneHot(answers: Int32Array, positions: number, count: number): Scores {
  const shape: Shape = positions === 1 ? [1, count] : [1, positions, count];
  const values = new Float32Array(answers.length * count);
  for (const [at, answer] of answers.entries()) if (answer >= 0) values[at * count + answer] = 1;
  return { shape, values, answers };
}
