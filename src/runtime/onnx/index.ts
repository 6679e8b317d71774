/** Runs an ONNX model in onnxruntime. */
import type * as Ort from "onnxruntime-web";
import { phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import type { Entry } from "../../model/importer.js";
import { option } from "../../options/table.js";
import { isStretch, type RunRows } from "../batching.js";
import { classesIn, ModelConfig, Settings } from "../preprocess/settings.js";
import type { RowForm, Runner, RunOptions, Session } from "../types.js";
import { batchingFor, type Job, outcomeOf, prepareRows } from "./batches.js";
import { type Engine, openEngine } from "./engine.js";
import { type Feeder, imageFeeder, slotFeeder, takesTokens, textFeeder } from "./feeders.js";
import { demandRepeatable, readRelease } from "./graph.js";
import { type GraphInput, inputsOf, rowDimensions, slotOf } from "./inputs.js";
import { mayMixRows } from "./mixing.js";
import { judgedOutput } from "./output.js";
import { type RowValue, tensorOf } from "./tensors.js";

/** With what it runs and how it feeds it, so that a changed copy of the model can be run in the same way. */
export interface OnnxSession extends Session {
  job: Job;
  feeder: Feeder;
}

export function sessionOf(job: Job, feeder: Feeder): Omit<OnnxSession, "files"> {
  const { files, inputs, fetched, runtime } = job;
  const batching = batchingFor(job, feeder);
  let started: Promise<{ engine: Engine; model: Ort.InferenceSession }> | undefined;
  const start = (): NonNullable<typeof started> => {
    started ??= openEngine(runtime).then(async (engine) => ({ engine, model: await engine.load(files) }));
    return started;
  };

  /** The tensors of batches whose run has ended. */
  const spares: Ort.Tensor[][] = [];
  const runner =
    (valuesFor: (rows: readonly number[]) => readonly RowValue[][]): RunRows =>
    async (rows) => {
      const { engine, model } = await start();
      const prepared = valuesFor(rows);
      const spare = rows.length > 1 ? spares.pop() : undefined;
      const tensors = inputs.map((input, index) => {
        const own = prepared.map((values) => values[index]!);
        return tensorOf(engine, input, own, rows.length, spare?.[index]);
      });
      const feeds = inputs.map(({ name }, index) => [name, tensors[index]]);
      const outcome = await outcomeOf(job, rows.length, model.run(Object.fromEntries(feeds), [fetched]));
      if (rows.length > 1) spares.push(tensors);
      return outcome?.scores;
    };

  return {
    job,
    feeder,
    dims: feeder.dims,
    hasOneShape: feeder.hasOneShape,
    start: async () => (await start()).engine.runtime,
    async score(given, rows) {
      const { stretchOf } = feeder;
      if (stretchOf) {
        const valuesFor = (some: readonly number[]): RowValue[][] =>
          isStretch(some) ? [stretchOf(given, some[0]!, some.length)] : some.map((row) => stretchOf(given, row, 1));
        return batching.score(rows, runner(valuesFor));
      }
      const { prepared, groups } = await prepareRows(feeder, given, rows);
      return batching.score(
        rows,
        runner((some) => some.map((row) => prepared[row]!)),
        groups,
      );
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
      return { feeds: Object.fromEntries(inputs.map(plain)), expected: (await runner(() => [values])([0]))!.values };
    },
    async close() {
      await started?.then(
        ({ model }) => model.release(),
        () => {},
      );
    },
  };
}

export function onnxRunner(entry: Entry, options: RunOptions): Runner {
  const { model, vocabulary, main, external, files } = readRelease(entry);
  demandRepeatable(model);
  const { graph } = model;
  const { fetched, ...judged } = judgedOutput(graph, options.output, (code) => vocabulary.textOf(code));
  const inputs = inputsOf(graph, options.dims ?? {});
  if (inputs.length === 0) refuse("unsupported", "The model has no inputs, so there is nothing to measure.", main.name);
  const job: Job = {
    files: { main, external, exposed: graph.outputs.some(({ name }) => name === fetched) ? [] : [fetched] },
    inputs,
    fetched,
    runsAlone: mayMixRows(model) || inputs.some(({ batch }) => batch !== "any"),
    runtime: options.runtime,
  };

  async function open(form: RowForm): Promise<Session> {
    if (form.kind === "slots") return { files: [], ...sessionOf(job, slotFeeder(inputs, form.shapes)) };
    const settings = new Settings(entry.folder);
    const config = settings.read("config.json", ModelConfig);
    const isPinned = inputsOf(graph, {}).some((input) => typeof rowDimensions(input)[0] === "string");
    const feeder =
      form.kind === "texts" ? await textFeeder(inputs, settings, config, isPinned) : imageFeeder(inputs, settings);
    return { files: settings.files, classes: classesIn(config), ...sessionOf(job, feeder) };
  }

  const isGuess = options.output === undefined && graph.outputs.length > 1;
  const notes = isGuess
    ? [
        phrase`Of ${graph.outputs.length} outputs, ${quoted(judged.output)} is the one judged. ${option("output")} changes that.`,
      ]
    : [];
  const takesTexts = takesTokens(inputs);
  return {
    format: "onnx",
    files,
    slots: inputs.map(slotOf),
    namesFeatures: inputs.length > 1,
    takesTexts,
    ...judged,
    notes,
    open,
  };
}
