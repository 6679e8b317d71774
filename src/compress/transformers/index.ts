/** Trials of a Hugging Face folder or adapter, which python/trials.py runs in the user's own transformers. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as t from "io-ts";
import { Natural } from "../../base/codecs.js";
import { Refusal } from "../../base/errors.js";
import type { Source } from "../../base/source.js";
import { listed, quoted } from "../../base/wording.js";
import { type Batching, groupedBy } from "../../runtime/batching.js";
import { batchingFor, sessionOf } from "../../runtime/transformers/index.js";
import type { Input, RowForm, Runner, RunOptions, Session } from "../../runtime/types.js";
import { readSafetensors } from "../../weights/safetensors.js";
import { type Capture, captured } from "../chunks.js";
import { changedTensors, encoded, isWhole } from "../tensors.js";
import type { Chunk, Layer, Observed, Stored, Tensor, Testbed, Values, Weights } from "../types.js";

const Place = t.union([Natural, t.null]);
const Found = t.type({
  matched: t.array(Natural),
  layers: t.array(
    t.type({
      weight: Natural,
      bias: Place,
      offset: t.union([t.array(t.number), t.null]),
      units: Natural,
      groups: Natural,
      isTransposed: t.boolean,
    }),
  ),
});
const Captured = t.type({ id: Natural, bytes: Natural, shape: t.array(Natural) });
const Kept = t.type({ parameters: Natural, skips: t.boolean });
const Done = t.type({});

export function inSafetensors(file: Source): Stored[] {
  return file.name.endsWith(".safetensors") ? readSafetensors(file) : [];
}

type Scorer = ReturnType<typeof sessionOf>;

export class TransformersTestbed implements Testbed {
  private readonly batching: Batching;
  /** What Python now has, where that isn't the file's own. */
  private current: Weights = new Map();
  private known = { parameters: 0, skips: true };

  private constructor(
    private readonly scorer: Scorer,
    form: RowForm,
    /** Python knows each by its place here. */
    private readonly changed: readonly Tensor[],
    readonly tensors: readonly Tensor[],
    public layers: readonly Layer[],
  ) {
    this.batching = batchingFor(form);
  }

  static async open(
    { files, output }: Runner,
    form: RowForm,
    reference: readonly Stored[],
    options: RunOptions,
  ): Promise<TransformersTestbed> {
    const own = files.filter(({ name }) => !name.startsWith("base/")).flatMap(inSafetensors);
    const changed = changedTensors(
      own.filter((stored) => !isWhole(stored)),
      reference,
    );
    const scorer = sessionOf(form, files, options, output, "trials.py");
    try {
      await scorer.start();
      const tensors = changed.map(({ source, name }) => ({ file: source.name, name }));
      const found = await scorer.python().ask("find", { tensors }, Found);
      const layers = found.layers.map(
        ({ weight, bias, offset, ...layer }): Layer => ({
          ...layer,
          weight: changed[weight]!,
          bias: bias === null ? undefined : changed[bias],
          offset: offset ? Float32Array.from(offset) : undefined,
          width: changed[weight]!.count / layer.units,
          isRectified: false,
        }),
      );
      return new TransformersTestbed(
        scorer,
        form,
        changed,
        found.matched.map((index) => changed[index]!),
        layers,
      );
    } catch (error) {
      await scorer.close();
      throw error;
    }
  }

  async hold(inputs: readonly Input[], rows: number): ReturnType<Testbed["hold"]> {
    const python = this.scorer.python();
    const capture: Capture<Omit<Chunk, "rows">> = async (some) => {
      try {
        const { shape, ...kept } = await python.ask("capture", { rows: some }, Captured);
        return { scores: { shape: [1, ...shape], values: this.reply() }, kept };
      } catch (error) {
        if (some.length > 1 && error instanceof Refusal) return undefined;
        throw error;
      }
    };
    const { scores, calls } = await captured(
      this.batching,
      rows,
      groupedBy(await this.scorer.hold(inputs, rows)),
      capture,
    );
    const chunks = calls.map(({ rows, kept }) => ({ ...kept, rows }));
    const isFirst = this.known.parameters === 0;
    const { order, ...known } = await python.ask(
      "keep",
      { ids: chunks.map(({ id }) => id) },
      t.intersection([Kept, t.type({ order: t.array(Natural) })]),
    );
    this.known = known;
    if (isFirst) this.layers = order.map((index) => this.layers[index]!);
    return { scores, chunks };
  }

  parameters(): number {
    return this.known.parameters;
  }

  async score(weights: Weights, chunks: readonly Chunk[]): Promise<Values> {
    await this.load(weights);
    await this.scorer.python().ask("score", { ids: chunks.map(({ id }) => id) }, Done);
    return this.reply();
  }

  async observe(weights: Weights, layer: Layer, chunks: readonly Chunk[], perRow: number): Promise<Observed> {
    await this.load(weights);
    const request = { ids: chunks.map(({ id }) => id), weight: this.changed.indexOf(layer.weight), per_row: perRow };
    const { places } = await this.scorer.python().ask("observe", request, t.type({ places: Natural }));
    return { samples: this.reply(), places };
  }

  async whole(weights: Weights): Promise<Session> {
    await this.load(weights);
    return { ...this.scorer, close: async () => {} };
  }

  notes(): string[] {
    const left = this.changed.filter((tensor) => !this.tensors.includes(tensor)).map(({ name }) => quoted(name));
    return [
      ...(left.length > 0
        ? [`transformers doesn't use ${listed(left)} as stored, so no value there was changed.`]
        : []),
      ...(this.known.skips
        ? []
        : ["Tensors were changed near the start of the model, so each trial had to run most of it."]),
    ];
  }

  close(): Promise<void> {
    return this.scorer.close();
  }

  /** Numbers go both ways through a file, since a line of JSON would be slow. */
  private get exchange(): string {
    return join(this.scorer.python().folder, "numbers");
  }

  private reply(): Float32Array {
    return new Float32Array(new Uint8Array(readFileSync(this.exchange)).buffer);
  }

  private async load(weights: Weights): Promise<void> {
    const valuesIn = (all: Weights, tensor: Tensor): Values => all.get(tensor) ?? tensor.values;
    const stale = this.tensors.filter((tensor) => valuesIn(weights, tensor) !== valuesIn(this.current, tensor));
    if (stale.length === 0) return;
    writeFileSync(this.exchange, Buffer.concat(stale.map((tensor) => encoded(tensor, valuesIn(weights, tensor)))));
    this.current = new Map(weights);
    await this.scorer.python().ask("assign", { tensors: stale.map((tensor) => this.changed.indexOf(tensor)) }, Done);
  }
}
