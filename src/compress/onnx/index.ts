/** Trials of an ONNX model. The whole graph runs once for each row, and trials run only what follows the changed tensors. */
import type * as Ort from "onnxruntime-web";
import { refuse } from "../../base/errors.js";
import { bytesSource, type Source } from "../../base/source.js";
import type { Batching } from "../../runtime/batching.js";
import { batchingFor, outcomeOf, prepareRows } from "../../runtime/onnx/batches.js";
import { causeOf, type Engine, openEngine } from "../../runtime/onnx/engine.js";
import type { OnnxRelease } from "../../runtime/onnx/graph.js";
import { type OnnxSession, sessionOf } from "../../runtime/onnx/index.js";
import { tensorOf, valuesOf } from "../../runtime/onnx/tensors.js";
import type { Input, Session } from "../../runtime/types.js";
import { type Capture, captured, joinedFloats } from "../chunks.js";
import { changedTensors, patched } from "../tensors.js";
import type { Chunk, Layer, Observed, Stored, Tensor, Testbed, Values, Weights } from "../types.js";
import { frontierOf, PartWriter, subgraphFor } from "./cut.js";
import { layersIn, type OnnxLayer } from "./layers.js";
import { Sampler } from "./patches.js";
import { type Owned, storedIn } from "./stored.js";

type Feeds = Record<string, Ort.Tensor>;

const bytesIn = (feeds: Feeds): number =>
  Object.values(feeds).reduce(
    (total, { data }) => total + 200 + (Array.isArray(data) ? 32 * data.length : data.byteLength),
    0,
  );

export class OnnxTestbed implements Testbed {
  readonly tensors: readonly Tensor[];
  readonly layers: readonly OnnxLayer[];
  private readonly stored: readonly Owned[];
  private frontier: ReadonlySet<string>;
  private readonly writer: PartWriter;
  private readonly batching: Batching;
  private readonly held: Feeds[] = [];
  private isCut = true;
  private engine?: Engine;
  private model?: Ort.InferenceSession;

  constructor(
    private readonly release: OnnxRelease,
    private readonly session: OnnxSession,
    reference: readonly Stored[],
  ) {
    const [{ graph }, { job, feeder }] = [release.model, session];
    const used = subgraphFor(graph, job.fetched);
    this.stored = storedIn(release).filter(({ owner }) =>
      "op" in owner ? used.nodes.has(owner) : used.names.has(owner.name),
    );
    const changed = changedTensors(this.stored, reference) as (Tensor & Owned)[];
    this.layers = layersIn(graph, this.stored, changed);
    // A lone number is a setting, such as an epsilon, unless it is a layer's.
    const tensors = changed.filter(
      (tensor) => tensor.count > 1 || this.layers.some(({ weight, bias }) => tensor === weight || tensor === bias),
    );
    this.tensors = tensors;
    const inputs = job.inputs.map(({ name }) => name);
    this.frontier = new Set(frontierOf(graph, inputs, new Set(tensors.map(({ owner }) => owner)), job.fetched));
    this.writer = new PartWriter(release);
    this.batching = batchingFor(job, feeder);
  }

  async hold(given: readonly Input[], rows: number): ReturnType<Testbed["hold"]> {
    const inputs = this.session.job.inputs.map(({ name }) => name);
    try {
      return await this.holdAtFrontier(given, rows);
    } catch (error) {
      if (this.held.length > 0 || [...this.frontier].every((name) => inputs.includes(name))) throw error;
      // A sequence or a map can't be fetched, so then the trials start from the inputs.
      await this.close();
      [this.frontier, this.isCut] = [new Set(inputs), false];
      return this.holdAtFrontier(given, rows);
    }
  }

  private async holdAtFrontier(given: readonly Input[], rows: number): ReturnType<Testbed["hold"]> {
    const { job, feeder } = this.session;
    const inner = [...this.frontier].filter((name) => !job.inputs.some((input) => input.name === name));
    const wanted = [...new Set([job.fetched, ...inner])];
    const exposed = wanted.filter((name) => !this.release.model.graph.outputs.some((output) => output.name === name));
    this.engine ??= await openEngine(job.runtime);
    this.model ??= await this.engine.load({ ...job.files, exposed });
    const { prepared, groups } = await prepareRows(feeder, given, rows);
    const capture: Capture<Feeds> = async (some) => {
      const feeds = Object.fromEntries(
        job.inputs.map((input, index) => [
          input.name,
          tensorOf(
            this.engine!,
            input,
            some.map((row) => prepared[row]![index]!),
          ),
        ]),
      );
      const outcome = await outcomeOf(job, some.length, this.model!.run(feeds, wanted));
      if (!outcome) return undefined;
      const kept = Object.fromEntries([...this.frontier].map((name) => [name, feeds[name] ?? outcome.results[name]!]));
      return { scores: outcome.scores, kept };
    };
    const { scores, calls } = await captured(this.batching, rows, groups, capture);
    return {
      scores,
      chunks: calls.map(({ rows, kept }) => ({ id: this.held.push(kept) - 1, rows, bytes: bytesIn(kept) })),
    };
  }

  parameters(): number {
    const { nodes, names } = subgraphFor(this.release.model.graph, this.session.job.fetched, this.frontier);
    const isRun = ({ owner }: Owned): boolean => ("op" in owner ? nodes.has(owner) : names.has(owner.name));
    return this.stored.filter(isRun).reduce((total, { count }) => total + count, 0);
  }

  async score(weights: Weights, chunks: readonly Chunk[]): Promise<Values> {
    return joinedFloats(await this.compute(weights, this.session.job.fetched, chunks, valuesOf));
  }

  async observe(weights: Weights, layer: Layer, chunks: readonly Chunk[], perRow: number): Promise<Observed> {
    const sampler = new Sampler(layer as OnnxLayer, perRow);
    const parts = await this.compute(weights, (layer as OnnxLayer).node.inputs[0]!, chunks, (input, { rows }) =>
      sampler.sample(valuesOf(input), input.dims, rows.length),
    );
    return {
      samples: joinedFloats(parts.map(({ samples }) => samples)),
      places: parts.reduce((total, { places }) => total + places, 0),
    };
  }

  async whole(weights: Weights): Promise<Session> {
    await this.close();
    const { job, feeder } = this.session;
    const external = new Map([...job.files.external].map(([location, file]) => [location, patched(file, weights)]));
    const files = { ...job.files, main: patched(job.files.main, weights), external };
    return { files: [], ...sessionOf({ ...job, files }, feeder) };
  }

  notes(): string[] {
    return this.isCut ? [] : ["The graph can't be cut before its changed tensors, so each trial ran all of it."];
  }

  async close(): Promise<void> {
    await this.model?.release();
    this.model = undefined;
  }

  private async compute<T>(
    weights: Weights,
    name: string,
    chunks: readonly Chunk[],
    take: (value: Ort.Tensor, chunk: Chunk) => T,
  ): Promise<T[]> {
    if (this.frontier.has(name)) return chunks.map((chunk) => take(this.held[chunk.id]![name]!, chunk));
    const part = subgraphFor(this.release.model.graph, name, this.frontier);
    const fed = [...this.frontier].filter((each) => part.names.has(each));
    const files = new Map(this.release.files.map((file) => [file.name, patched(file, weights)]));
    const current = (file: Source): Source => files.get(file.name)!;
    const bytes = this.writer.write(part, new Map(fed.map((each) => [each, this.held[0]![each]!.type])), name, current);
    // The writer brings in the main graph's own external tensors.
    const needsFiles = this.stored.some(({ owner, source }) => "op" in owner && source !== this.release.main);
    const external = new Map(
      needsFiles ? [...this.release.external].map(([location, file]) => [location, current(file)]) : [],
    );
    const model = await this.engine!.load({ main: bytesSource(bytes, this.release.main.name), external, exposed: [] });
    try {
      const taken: T[] = [];
      for (const chunk of chunks) {
        const feeds = Object.fromEntries(fed.map((each) => [each, this.held[chunk.id]![each]!]));
        const results = await model
          .run(feeds)
          .catch((error: unknown) =>
            refuse("unsupported", `onnxruntime failed on a trial: ${causeOf(error)}.`, this.release.main.name),
          );
        taken.push(take(results[name]!, chunk));
      }
      return taken;
    } finally {
      await model.release();
    }
  }
}
