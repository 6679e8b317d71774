/** Runs an ONNX model in onnxruntime. */
import type * as Ort from "onnxruntime-web";
import { phrase } from "../../../checker/base/index.js";
import type { Caution } from "../../../checker/format/index.js";
import { refuse } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { Entry } from "../../model/importer.js";
import { PREPROCESSOR, TOKENIZER } from "../../model/settings-files.js";
import { option } from "../../options/table.js";
import { isStretch, type RunRows } from "../batching.js";
import { headOf } from "../preprocess/head.js";
import { classesIn, ModelConfig, Settings } from "../preprocess/settings.js";
import { RowFault } from "../rows.js";
import type { Input, RowForm, Runner, RunOptions, Scores, Session } from "../types.js";
import { AnswerReader } from "./answers.js";
import { batchingFor, type Job, outcomeOf, prepareRows } from "./batches.js";
import { castFault, castsIn, faultIn } from "./casts.js";
import { encodingsIn } from "./encoders.js";
import { type Engine, openEngine } from "./engine.js";
import { type Feeder, imageFeeder, slotFeeder, takesTokens, textFeeder } from "./feeders.js";
import { demandRepeatable, readRelease } from "./graph.js";
import { type GraphInput, inputsOf, rowDimensions, slotOf } from "./inputs.js";
import { mayMixRows } from "./mixing.js";
import { type JudgedOutput, judgedOutput } from "./output.js";
import { type RowValue, tensorOf, valuesOf } from "./tensors.js";
import { Wiring } from "./wiring.js";

/** With what it runs and how it feeds it, so that a changed copy of the model can be run in the same way. */
export interface OnnxSession extends Session {
  job: Job;
  feeder: Feeder;
}

const fetchedBy = ({ fetched, judged: { label }, casts }: Pick<Job, "fetched" | "judged" | "casts">): string[] => [
  ...new Set([fetched, ...(label ? [label.name] : []), ...casts.watched.map(({ value }) => value)]),
];

function unwatchedFault({ casts: { unwatched } }: Job, tensors: readonly Ort.Tensor[]): string | undefined {
  if (unwatched === undefined) return undefined;
  const holdsNan = (tensor: Ort.Tensor): boolean =>
    tensor.type.startsWith("float") && valuesOf(tensor).some(Number.isNaN);
  return tensors.some(holdsNan) ? castFault(unwatched, NaN) : undefined;
}

/** `classes` are the names that the files beside the model give. */
export function sessionOf(job: Job, feeder: Feeder, classes?: readonly string[]): Omit<OnnxSession, "files"> {
  const { files, inputs, judged, runtime } = job;
  const wanted = fetchedBy(job);
  const reader = new AnswerReader(judged, classes);
  let cutTexts = 0;
  let hasScored = false;
  const batching = batchingFor(job, feeder);
  let started: Promise<{ engine: Engine; model: Ort.InferenceSession }> | undefined;
  const start = (): NonNullable<typeof started> => {
    started ??= openEngine(runtime).then(async (engine) => ({ engine, model: await engine.load(files) }));
    return started;
  };

  /** The tensors of batches whose run has ended. */
  const spares: Ort.Tensor[][] = [];
  async function run(prepared: readonly RowValue[][], rows: readonly number[]): ReturnType<typeof outcomeOf> {
    const { engine, model } = await start();
    const spare = rows.length > 1 ? spares.pop() : undefined;
    const tensors = inputs.map((input, index) => {
      const own = prepared.map((values) => values[index]!);
      return tensorOf(engine, input, own, rows.length, spare?.[index]);
    });
    const feeds = inputs.map(({ name }, index) => [name, tensors[index]]);
    const outcome = await outcomeOf(job, rows.length, model.run(Object.fromEntries(feeds), wanted));
    if (rows.length > 1) spares.push(tensors);
    const fault = outcome && (faultIn(job.casts, outcome.results) ?? unwatchedFault(job, tensors));
    if (fault && rows.length === 1) throw new RowFault(rows[0]!, fault);
    // Running a faulty batch's rows alone finds the one at fault.
    return fault ? undefined : outcome;
  }
  const runner =
    (valuesFor: (rows: readonly number[]) => readonly RowValue[][]): RunRows =>
    async (rows) => {
      const outcome = await run(valuesFor(rows), rows);
      return outcome && reader.read(outcome.scores, outcome.results, rows);
    };

  async function score(given: readonly Input[], rows: number): Promise<Scores> {
    const { stretchOf } = feeder;
    if (stretchOf) {
      const valuesFor = (some: readonly number[]): RowValue[][] =>
        isStretch(some) ? [stretchOf(given, some[0]!, some.length)] : some.map((row) => stretchOf(given, row, 1));
      return batching.score(rows, runner(valuesFor));
    }
    const { prepared, groups } = await prepareRows(feeder, given, rows);
    cutTexts += prepared.filter(([first]) => first!.isCut).length;
    return batching.score(
      rows,
      runner((some) => some.map((row) => prepared[row]!)),
      groups,
    );
  }

  return {
    job,
    feeder,
    classes,
    dims: feeder.dims,
    hasOneShape: feeder.hasOneShape,
    start: async () => (await start()).engine.runtime,
    async score(given, rows) {
      const scores = await score(given, rows);
      reader.demandRising(scores);
      hasScored = true;
      return scores;
    },
    takeCautions() {
      const cautions: Caution[] = cutTexts > 0 ? [{ kind: "cut-texts", count: String(cutTexts) }] : [];
      // A model of one row a call has no other way to be run.
      const takesBatches = feeder.mostRows > 1 && inputs.every(({ batch }) => batch === "any");
      if (hasScored && takesBatches && batching.runsAlone) cautions.push({ kind: "ran-alone" });
      cutTexts = 0;
      hasScored = false;
      return cautions;
    },
    hasRetracted: () => batching.hasRetracted,
    async witness(given) {
      const values = await feeder.valuesOf(given, 0);
      const plain = (
        { name, batch, type }: GraphInput,
        index: number,
      ): [string, { shape: number[]; data: (number | string)[] }] => {
        const { shape, values: data } = values[index]!;
        const cast = (value: number | string): number | string =>
          type === "float32" ? Math.fround(value as number) : value;
        return [
          name,
          { shape: [...(batch === undefined ? [] : [1]), ...shape], data: Array.from<number | string>(data).map(cast) },
        ];
      };
      const { scores, results } = (await run([values], [0]))!;
      const own = judged.output === judged.label?.name ? valuesOf(results[judged.output]!) : scores.values;
      const expected = judged.programOrder ? Float64Array.from(judged.programOrder, (place) => own[place]!) : own;
      return { feeds: Object.fromEntries(inputs.map(plain)), expected };
    },
    async close() {
      const opened = started;
      started = undefined;
      await opened?.then(
        ({ model }) => model.release(),
        () => {},
      );
    },
  };
}

/** An export of a transformers model keeps its head's raw logits, and the config.json beside it says what follows them. */
function linkOf(judged: JudgedOutput, inputs: readonly GraphInput[], settings: Settings): Runner["link"] {
  const takesUsual = inputs.some(({ name }) => /^(input_(ids|values|features)|pixel_values)$/.test(name));
  const isExport = takesUsual || settings.has(TOKENIZER) || settings.has(PREPROCESSOR);
  if (!isExport || judged.label || judged.endsInProbabilities) return undefined;
  const config = settings.read("config.json", ModelConfig);
  const isHead = judged.output === "logits" || config?.architectures?.[0]?.endsWith("Classification");
  return config && isHead ? headOf(config).link : undefined;
}

export function onnxRunner(entry: Entry, options: RunOptions): Runner {
  const { model, vocabulary, main, external, files } = readRelease(entry);
  demandRepeatable(model);
  const { graph } = model;
  const wiring = new Wiring(graph, (code) => vocabulary.textOf(code));
  const judged = judgedOutput(wiring, options.output);
  const { fetched, label, output, task, classes, threshold, givesOnlyAnswers } = judged;
  const inputs = inputsOf(graph, options.dims ?? {});
  if (inputs.length === 0) refuse("unsupported", "The model has no inputs, so there is nothing to measure.", main.name);
  const casts = castsIn(model, wiring);
  const outputs = new Set(graph.outputs.map(({ name }) => name));
  const job: Job = {
    files: { main, external, exposed: fetchedBy({ fetched, judged, casts }).filter((name) => !outputs.has(name)) },
    inputs,
    fetched,
    judged,
    casts,
    runsAlone: inputs.some(({ batch }) => batch !== "any") || mayMixRows(model, [fetched, label?.name ?? fetched]),
    runtime: options.runtime,
  };
  const beside = new Settings(entry.folder);
  const link = linkOf(judged, inputs, beside);

  async function open(form: RowForm): Promise<Session> {
    if (form.kind === "slots")
      return { files: link ? beside.files : [], ...sessionOf(job, slotFeeder(inputs, form.shapes)) };
    const settings = new Settings(entry.folder);
    const config = settings.read("config.json", ModelConfig);
    const isPinned = inputsOf(graph, {}).some((input) => typeof rowDimensions(input)[0] === "string");
    const feeder =
      form.kind === "texts"
        ? await textFeeder(inputs, settings, config, isPinned)
        : imageFeeder(inputs, settings, config);
    return { files: settings.files, ...sessionOf(job, feeder, classesIn(config)) };
  }

  const isGuess = options.output === undefined && outputs.size > new Set([output, label?.name ?? output]).size;
  const notes = isGuess
    ? [
        phrase`Of ${outputs.size} outputs, ${quoted(label?.name ?? output)} is the one judged. ${option("output")} changes that.`,
      ]
    : [];
  const encodings = encodingsIn(inputs, wiring);
  return {
    format: "onnx",
    files,
    slots: inputs.map((input) => ({ ...slotOf(input), encodings: encodings.get(input.name) })),
    namesFeatures: inputs.length > 1,
    takesTexts: takesTokens(inputs),
    output,
    labelOutput: label?.name,
    givesOnlyAnswers,
    task,
    classes,
    threshold,
    link,
    notes,
    open,
  };
}
