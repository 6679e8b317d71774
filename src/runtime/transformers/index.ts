/** Runs a Hugging Face folder or adapter in the user's own transformers. */
import * as t from "io-ts";
import type { Caution } from "../../../checker/format/index.js";
import { decode, Natural } from "../../base/codecs.js";
import { Refusal, refuse } from "../../base/errors.js";
import { isRecord, readJson } from "../../base/json.js";
import type { Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import type { Images, Numbers } from "../../data/types.js";
import { indices } from "../../program/shape.js";
import { readSafetensors } from "../../weights/safetensors.js";
import { Batching, groupedBy, type RunRows } from "../batching.js";
import { headOf, positionsOf } from "../preprocess/head.js";
import { classesIn, ModelConfig } from "../preprocess/settings.js";
import { RowFault } from "../rows.js";
import type { Input, RowForm, Runner, RunOptions, Session, Slot, Strings } from "../types.js";
import { Python } from "./python.js";

const Held = t.union([t.type({ keys: t.array(t.string), cut: Natural }), t.type({ row: Natural, fault: t.string })]);
const Result = t.type({ shape: t.array(Natural), values: t.string });
const Feeds = t.type({ feeds: t.record(t.string, t.type({ shape: t.array(Natural), data: t.array(t.number) })) });

const TOKENS: readonly [number, number] = [0, 2 ** 31];
const optional = (name: string): Slot => ({ name, kind: "numbers", integers: TOKENS, isOptional: true });

/** The inputs that data may give ready made, by what the model's class is for. */
function slotsOf(className: string): Slot[] {
  if (className.includes("Image")) return [{ name: "pixel_values", kind: "numbers" }];
  if (className.includes("Audio"))
    return ["input_values", "input_features"].map((name) => ({ name, kind: "numbers", isOptional: true }));
  return [
    { name: "input_ids", kind: "numbers", integers: TOKENS },
    optional("attention_mask"),
    optional("token_type_ids"),
  ];
}

function rowsOf(form: RowForm, inputs: readonly Input[], rows: number): unknown[] {
  return indices(rows).map((row) => {
    if (form.kind === "texts") return (inputs as Strings[]).map(({ values }) => values[row]);
    if (form.kind === "image") return Buffer.from((inputs[0] as Images).values[row]!).toString("base64");
    const tensors = (inputs as Numbers[]).map(({ width, values }, index) => {
      const data = Array.from(values.subarray(row * width, (row + 1) * width));
      if (!data.every(Number.isFinite)) throw new RowFault(row, "a value is missing");
      return [form.names[index], { shape: [1, ...form.shapes[index]!], data }];
    });
    return Object.fromEntries(tensors);
  });
}

export const batchingFor = ({ kind }: RowForm): Batching => new Batching(kind === "texts" ? 32 : 16);

function configIn(files: readonly Source[]): ModelConfig {
  const source = files.find(({ name }) => /^(base\/)?config\.json$/.test(name)) ?? files[0]!;
  return decode(ModelConfig, readJson(source), { what: quoted(source.name) });
}

/** An adapter that brings its own head says how many labels there are, whatever its base says. */
function labelsOfAdapter(files: readonly Source[]): number | undefined {
  const adapter = files.find(({ name }) => name === "adapter_model.safetensors");
  const isHead = ({ name }: { name: string }): boolean =>
    /^base_model\.model\.(classifier|score|.*out_proj)\.weight$/.test(name);
  return adapter && readSafetensors(adapter).find(isHead)?.shape[0];
}

function namesRemoteCode(file: Source): boolean {
  const settings = /(^|\/)(tokenizer_|preprocessor_)?config\.json$/.test(file.name) && readJson(file);
  return isRecord(settings) && Boolean(settings.auto_map);
}

/** `script` names one that extends score.py, whose further methods `python` then reaches. */
export function sessionOf(
  form: RowForm,
  files: readonly Source[],
  options: RunOptions,
  output: string,
  script?: string,
): Session & { python(): Python; hold(inputs: readonly Input[], rows: number): Promise<string[]> } {
  const batching = batchingFor(form);
  let python: Python | undefined;
  let started: Promise<{ version: string }> | undefined;
  let cutTexts = 0;
  let hasScored = false;
  const start = (): Promise<{ version: string }> => {
    python ??= new Python(options.python ?? (process.platform === "win32" ? "python" : "python3"), files, script);
    started ??= python.ask(
      "start",
      { form: form.kind, output, longest: options.dims?.sequence ?? null, positions: positionsOf(configIn(files)) },
      t.type({ version: t.string }),
    );
    return started;
  };

  async function hold(inputs: readonly Input[], rows: number): Promise<{ keys: string[]; cut: number }> {
    await start();
    const held = await python!.ask("hold", { rows: rowsOf(form, inputs, rows) }, Held);
    if ("fault" in held) throw new RowFault(held.row, held.fault);
    return held;
  }

  const run: RunRows = async (rows) => {
    try {
      const { shape, values } = await python!.ask("run", { rows }, Result);
      return { shape: [1, ...shape], values: new Float32Array(Uint8Array.from(Buffer.from(values, "base64")).buffer) };
    } catch (error) {
      // A decoder with no padding token takes only one row at a time.
      if (rows.length > 1 && error instanceof Refusal) return undefined;
      throw error;
    }
  };

  const tokens = form.kind === "slots" ? form.shapes[form.names.indexOf("input_ids")]?.at(-1) : undefined;
  return {
    python: () => python!,
    hold: async (inputs, rows) => (await hold(inputs, rows)).keys,
    files: [],
    dims: tokens === undefined ? {} : { sequence: tokens },
    hasOneShape: form.kind === "slots",
    start() {
      const runtime = start().then(({ version }) => ({ name: "transformers", version }));
      // A caller that fails meanwhile closes the session, and never waits for this.
      runtime.catch(() => {});
      return runtime;
    },
    async score(inputs, rows) {
      const { keys, cut } = await hold(inputs, rows);
      cutTexts += cut;
      hasScored = true;
      return batching.score(rows, run, groupedBy(keys));
    },
    takeCautions() {
      const cautions: Caution[] = cutTexts > 0 ? [{ kind: "cut-texts", count: String(cutTexts) }] : [];
      if (hasScored && batching.runsAlone) cautions.push({ kind: "ran-alone" });
      cutTexts = 0;
      hasScored = false;
      return cautions;
    },
    hasRetracted: () => batching.hasRetracted,
    async witness(inputs) {
      await hold(inputs, 1);
      const { feeds } = await python!.ask("feeds", { row: 0 }, Feeds);
      return { feeds, expected: (await run([0]))!.values };
    },
    close: async () => python?.close(),
  };
}

export function transformersRunner(format: string, files: readonly Source[], options: RunOptions): Runner {
  if (!files.some(({ name }) => name.endsWith(".safetensors"))) {
    refuse(
      "usage",
      `${quoted(files[0]!.name)} comes with no weights, so there is nothing to run. Name a folder that holds them.`,
      files[0]!.name,
    );
  }
  const config = configIn(files);
  const className = config.architectures?.[0] ?? "";
  const { task, link } = headOf(config, labelsOfAdapter(files));
  const output = options.output ?? "logits";
  const slots = slotsOf(className);
  return {
    format,
    files,
    slots,
    namesFeatures: slots.length > 1,
    takesTexts: slots[0]!.name === "input_ids",
    output,
    task,
    link: output === "logits" ? link : undefined,
    cautions: files.some(namesRemoteCode) ? [{ kind: "remote-code" }] : [],
    classes: classesIn(config),
    threshold: { value: 0, isCertain: true },
    notes: [],
    open: async (form) => sessionOf(form, files, options, output),
  };
}
