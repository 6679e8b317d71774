/** Inspect's logs: a row for each sample and epoch, and a grade for each scorer. */
import { isRecord } from "../../base/json.js";
import { grouped, listed, quoted } from "../../base/wording.js";
import { type Note, shown, type Table, type TableReader, unreadable } from "../table.js";
import { archiveOf, type InspectFile, jsonFileOf } from "./inspect-files.js";
import {
  at,
  digestOf,
  type Fields,
  Gathered,
  isInUnitInterval,
  isSameFigure,
  type Log,
  listAt,
  meanOf,
  partOf,
  recordAt,
} from "./log.js";

/** `value_to_float` in inspect_ai/scorer/_metric.py: correct, partial, incorrect and no answer, then words in any case. */
const LETTERS = new Map(Object.entries({ C: 1, P: 0.5, I: 0, N: 0 }));
const WORDS = new Map(Object.entries({ yes: 1, true: 1, no: 0, false: 0 }));

/** A scorer's value, or one key of it if it is a dictionary. */
interface Score {
  scorer: string;
  /** As Inspect's results name it. */
  name: string;
  /** Whether some value is a word that Inspect counts as 0, with a warning. */
  hasOtherWords: boolean;
}

class Samples extends Gathered {
  readonly ids: string[] = [];
  readonly epochs: number[] = [];
  readonly scores = new Map<string, Score>();
  /** The first fault. The header may know its cause, and in JSON that is read last. */
  fault?: string;

  add(sample: unknown): void {
    const id = at(sample, "id");
    const epoch = at(sample, "epoch");
    if ((typeof id !== "string" && typeof id !== "number") || typeof epoch !== "number")
      unreadable(quoted(this.name), "a sample has no id or epoch. Give the log as Inspect wrote it.");
    const key = `${id}_epoch_${epoch}`;
    if (this.rows.has(key))
      unreadable(quoted(this.name), `sample ${shown(key)} is there twice. Give each sample an id of its own.`);
    if (at(sample, "error")) this.fault ??= `sample ${shown(key)} ended in an error`;
    if (at(sample, "invalidation")) this.fault ??= `sample ${shown(key)} was invalidated`;
    const question = [questionOf(at(sample, "input")), listAt(sample, "choices"), listAt(sample, "target")];
    const row = this.addRow(key, digestOf(question), recordAt(sample, "metadata"));
    this.ids.push(String(id));
    this.epochs.push(epoch);
    for (const [scorer, score] of Object.entries(recordAt(sample, "scores"))) {
      const value = at(score, "value");
      for (const [name, leaf] of Object.entries(isRecord(value) ? value : { [scorer]: value }))
        this.addScore(scorer, name, row, leaf);
    }
  }

  private addScore(scorer: string, name: string, row: number, value: unknown): void {
    if (value === null || value === undefined || Number.isNaN(value)) {
      this.fault ??= `sample ${shown(this.ids[row]!)} has no score for ${quoted(name)}`;
      return;
    }
    const metric = scorer === name ? name : `${scorer}/${name}`;
    const score = this.scores.get(metric) ?? { scorer, name, hasOtherWords: false };
    this.scores.set(metric, score);
    const number = numberOf(value);
    score.hasOtherWords ||= number === undefined;
    if (!this.addValue(metric, row, number ?? 0))
      unreadable(quoted(this.name), `two scores are named ${quoted(metric)}. Rename a scorer.`);
  }
}

function numberOf(value: unknown): number | undefined {
  if (typeof value !== "string") return typeof value === "object" ? NaN : Number(value);
  const isNumber = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(value);
  return LETTERS.get(value) ?? WORDS.get(value.toLowerCase()) ?? (isNumber ? Number(value) : undefined);
}

/** Messages have ids that differ from run to run. */
const questionOf = (input: unknown): unknown =>
  Array.isArray(input) ? input.map((message) => [at(message, "role"), at(message, "content")]) : input;

function demandSuccess(samples: Samples, header: unknown): void {
  const file = quoted(samples.name);
  const status = at(header, "status");
  if (status !== "success")
    unreadable(
      file,
      `the run failed or was cut short: its status is ${shown(String(status))}. Run it again, or use inspect eval-retry.`,
    );
  if (at(header, "invalidated")) samples.refuseUnscored("some of its samples were invalidated");
  if (samples.fault) samples.refuseUnscored(samples.fault);
  if (samples.rows.size === 0) unreadable(file, "it has no samples. Run the task again, and let it log them.");
  if (samples.metrics.size === 0) unreadable(file, "its samples are unscored. Score them with inspect score.");
  for (const field of ["total_samples", "completed_samples"]) {
    const count = at(header, "results", field);
    if (typeof count === "number" && count !== samples.rows.size)
      samples.refuseUnscored(
        `it has ${grouped(samples.rows.size)} samples and epochs, and its ${field} is ${grouped(count)}`,
      );
  }
  for (const [metric, values] of samples.metrics) samples.demandScored(metric, values);

  // With as many epochs for each sample, the mean of the rows is the mean of the samples' means.
  const counts = new Map<string, number>();
  for (const id of samples.ids) counts.set(id, (counts.get(id) ?? 0) + 1);
  const epochs = at(header, "eval", "config", "epochs") ?? counts.get(samples.ids[0]!);
  for (const [id, count] of counts)
    if (count !== epochs) samples.refuseUnscored(`sample ${shown(id)} has ${count} of ${epochs} epochs`);

  const reducers = [
    ...listAt(header, "eval", "config", "epochs_reducer"),
    ...listAt(header, "results", "scores").flatMap((score) => listAt(score, "reducer")),
  ].map(String);
  if (reducers.length > 0 && !reducers.includes("mean"))
    unreadable(
      file,
      `its epochs are reduced by ${listed([...new Set(reducers)].map(quoted))}, and only the reducer "mean" can be bounded. Score it again with that.`,
    );
}

function whyNoGrade(
  { scorer, name, hasOtherWords }: Score,
  values: readonly number[],
  header: unknown,
): string | undefined {
  if (!isInUnitInterval(values)) return "it is not a mean of values from 0 to 1";
  const figures = listAt(header, "results", "scores")
    .filter(
      (score) =>
        at(score, "scorer") === scorer && at(score, "name") === name && (at(score, "reducer") ?? "mean") === "mean",
    )
    .flatMap((score) => Object.entries(recordAt(score, "metrics")))
    .filter(([metric]) => !/(^|[/_])(stderr|std|var)\d*$/.test(metric));
  const means = figures.filter(([metric]) => /(^|\/)(accuracy|mean)$/.test(metric));
  if (hasOtherWords && means.length === 0) return "its values are words that stand for no number";
  const stated = (means.length > 0 ? means : figures).map(([, metric]) => at(metric, "value"));
  const mean = meanOf(values);
  if (stated.length === 0 || stated.some((figure) => isSameFigure(mean, figure))) return undefined;
  return `Inspect's figure, ${stated[0]}, is not the mean of its values, ${mean}`;
}

/** Providers sample unless they are told not to. */
function isSampledIn(header: unknown): boolean {
  const temperature =
    at(header, "plan", "config", "temperature") ?? at(header, "eval", "model_generate_config", "temperature");
  return temperature !== 0 && at(header, "eval", "model_args", "do_sample") !== false;
}

async function openLog(name: string, file: InspectFile, note: Note): Promise<Table> {
  const samples = new Samples(name);
  for await (const sample of file.samples()) samples.add(sample);
  const header = file.header();
  demandSuccess(samples, header);
  const available = at(header, "eval", "dataset", "samples");
  const count = new Set(samples.ids).size;
  if (typeof available === "number" && available > count)
    note(`The run was limited to ${grouped(count)} of the task's ${grouped(available)} samples.`);

  const scores = [...samples.scores.values()];
  const metrics = [...samples.scores].map(([metric, score]) => {
    const isShared = metric !== score.name && scores.some((other) => other !== score && other.name === score.name);
    if (isShared)
      note(`In ${quoted(name)}, two scores would be named ${quoted(score.name)}, so one is ${quoted(metric)}.`);
    const values = samples.metrics.get(metric)!;
    return { name: isShared ? metric : score.name, values, whyNoGrade: whyNoGrade(score, values, header) };
  });
  async function* fields(): AsyncGenerator<Fields> {
    for await (const sample of file.samples()) yield recordAt(sample, "metadata");
  }
  const log: Log = {
    tool: "inspect",
    task: String(at(header, "eval", "task") ?? name),
    isSampled: isSampledIn(header),
    own: [
      { name: "id", kind: "texts", values: samples.ids },
      { name: "epoch", kind: "numbers", values: samples.epochs },
      { name: "sample_key", kind: "texts", values: [...samples.rows.keys()] },
      { name: "sample_digest", kind: "texts", values: samples.documents },
    ],
    unit: 0,
    key: 2,
    document: 3,
    metrics,
    fieldPrefix: "metadata.",
    fields,
  };
  return partOf(samples, log, note);
}

export const openInspectArchive: TableReader = async (source, note) =>
  openLog(source.name, await archiveOf(source), note);

export const openInspectJson: TableReader = (source, note) => openLog(source.name, jsonFileOf(source), note);
