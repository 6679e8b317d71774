/** Builds the weights that some settings give, and estimates their guarantee on a subset of the rows. */
import { Refusal } from "../base/errors.js";
import { sizeOf } from "../program/shape.js";
import type { Examples } from "./examples.js";
import { type Goal, pooledBits } from "./goal.js";
import type { Logits } from "./head/logits.js";
import { logitsOf, type Parts, type Sampled, tensorsOf } from "./parts.js";
import { Form, gram, weightedSum } from "./rounding/algebra.js";
import type { Fit } from "./rounding/layer.js";
import { onGrid, withDigits } from "./rounding/plain.js";
import { rowLength, samplesOf, weightsOf } from "./rounding/rows.js";
import type { Tensor, Testbed, Values, Weights } from "./types.js";

/** A grid is coarser at a higher level. Only a layer has units to zero, and only a loose tensor has digits. */
export type Setting =
  | { kind: "kept" | "reverted" }
  | { kind: "grid"; level: number; zeroed: readonly number[] }
  | { kind: "digits"; level: number };

/** One for each loose tensor, and then for each layer. */
export type Settings = readonly Setting[];

export interface Trial {
  settings: Settings;
  /** All but the head's. */
  weights: Weights;
  bits: readonly number[];
  rating: number;
}

interface Built {
  entries: [Tensor, Values][];
  bits: number;
}

/** The squared error of a layer at level 0, as a share of what it gives, if it held all the weights. */
const ERROR_SHARE = 0.1;
/** What a head's weight is taken to cost while the rest is searched. */
const HEAD_BITS = 1.5;
const BLUR = 0.4;

/** Holds what was last made under a few keys. */
class Recent<T> {
  private readonly made = new Map<string, T>();

  async get(key: string, make: () => T | Promise<T>): Promise<T> {
    const value = this.made.get(key) ?? (await make());
    this.made.delete(key);
    this.made.set(key, value);
    if (this.made.size > 3) this.made.delete(this.made.keys().next().value!);
    return value;
  }
}

const plainly = (tensor: Tensor, setting: Setting): Values => {
  if (setting.kind === "grid") return onGrid(tensor, setting.level);
  if (setting.kind === "digits") return withDigits(tensor, -setting.level);
  return (setting.kind === "reverted" && tensor.counterpart) || tensor.values;
};

const builtOf = (entries: Built["entries"]): Built => ({ entries, bits: pooledBits(entries) });

export class Trials {
  private readonly built: Recent<Built>[];
  private readonly fits: Recent<Fit>[];
  private original?: Logits;

  constructor(
    private readonly testbed: Testbed,
    private readonly examples: Examples,
    readonly parts: Parts,
    private readonly goal: Goal,
  ) {
    this.built = [...parts.loose, ...parts.layers].map(() => new Recent());
    this.fits = parts.layers.map(() => new Recent());
  }

  /** Settings under which the model no longer runs are only bad ones. */
  async run(settings: Settings): Promise<Trial> {
    try {
      const { weights, bits } = await this.build(settings);
      const { head, subset } = this.parts;
      const loss = head
        ? (await this.refitted(await logitsOf(this.testbed, this.examples, head, weights, subset))).softError(BLUR)
        : await this.lossOf(weights);
      const all = bits.reduce(
        (sum, each) => sum + each,
        head ? Math.min(HEAD_BITS * head.weight.count, this.goal.examples / 10) : 0,
      );
      return { settings, weights, bits, rating: this.goal.rate(loss, all) };
    } catch (error) {
      if (!(error instanceof Refusal) || error.problems[0]!.code !== "unsupported") throw error;
      return { settings, weights: new Map(), bits: settings.map(() => 0), rating: Infinity };
    }
  }

  /** The head as it best gives its old scores from new inputs. The first of its rows are the subset's. */
  async refitted(logits: Logits): Promise<Logits> {
    const { testbed, examples, parts } = this;
    if (parts.layers.length + parts.loose.length === 0) return logits;
    this.original ??= await logitsOf(testbed, examples, parts.head!, new Map(), parts.subset);
    const inputs = {
      ...logits.inputs,
      count: Math.min(this.original.inputs.count, logits.inputs.count, 100 * logits.inputs.width),
    };
    const form = new Form(gram(inputs), inputs.width);
    for (const [unit, row] of logits.rows.entries()) {
      const [old, now] = [this.original, logits].map(({ scores }) => scores[logits.classOf(unit)]!);
      const change = form.solve(
        weightedSum(
          inputs,
          old!.map((score, at) => score - now![at]!),
        ),
      );
      logits.set(
        unit,
        row.map((value, index) => value + change[index]!),
      );
    }
    return logits;
  }

  private async lossOf(weights: Weights): Promise<number> {
    const { subset } = this.parts;
    const scores = await this.testbed.score(weights, subset.chunks);
    if (scores.length !== subset.rows * sizeOf(this.examples.shape)) return 1;
    return this.examples.losses(scores).reduce((sum, loss) => sum + loss, 0) / subset.rows;
  }

  private async build(settings: Settings): Promise<Pick<Trial, "weights" | "bits">> {
    const { loose, layers } = this.parts;
    const [weights, bits] = [new Map<Tensor, Values>(), [] as number[]];
    for (const [index, setting] of settings.entries()) {
      const [tensor, sampled] = [loose[index], layers[index - loose.length]];
      const isFitted = sampled !== undefined && setting.kind === "grid";
      const earlier =
        isFitted && this.parts.isInSequence && weights.size > 0 ? JSON.stringify(settings.slice(0, index)) : "";
      const built = await this.built[index]!.get(earlier + JSON.stringify(setting), async () => {
        if (!isFitted)
          return builtOf(
            (tensor ? [tensor] : tensorsOf(sampled!.rounder.layer)).map((each) => [each, plainly(each, setting)]),
          );
        const fit = await this.fits[index - loose.length]!.get(earlier, () =>
          this.fit(sampled, earlier ? weights : undefined),
        );
        const { rows, step } = sampled.rounder.round(fit, this.priceAt(sampled, setting.level), setting.zeroed);
        return builtOf(weightsOf(sampled.rounder.layer, rows, step));
      });
      for (const [each, values] of built.entries) if (values !== each.values) weights.set(each, values);
      bits.push(built.bits);
    }
    return { weights, bits };
  }

  private async fit({ rounder, subset, perRow }: Sampled, earlier: Weights | undefined): Promise<Fit> {
    if (!earlier) return rounder.fit(rounder.original);
    return rounder.fit(
      samplesOf(rounder.layer, (await this.testbed.observe(earlier, rounder.layer, subset.chunks, perRow)).samples),
    );
  }

  /** Bits are best spread so that each buys as much, so a small layer gets a finer grid than a large one. */
  private priceAt({ rounder }: Sampled, level: number): number {
    const all = this.parts.layers.reduce((total, { rounder: { layer } }) => total + layer.units * rowLength(layer), 0);
    const energy = rounder.importance.reduce((sum, importance, unit) => sum + importance * rounder.energyOf(unit), 0);
    return (ERROR_SHARE * (energy || 1) * 2 ** (level / 2)) / all;
  }
}
