/** Rotary position embeddings. Their frequencies follow from the config alone, and are written out as float32 literals. */

import * as t from "io-ts";
import { FiniteNumber } from "../../base/codecs.js";
import { listed, quoted } from "../../base/wording.js";
import { divide } from "../../layers/arithmetic.js";
import { indices } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import { Config, type Fields, Positive, Size } from "../config.js";
import { isOff, refuseUnasked } from "../config-keys.js";
import type { Weights } from "../weights.js";

/** Each [positions, pairs]. */
export interface Rotation {
  cos: Tensor;
  sin: Tensor;
}

export interface RopeTable {
  /** The width of a head, and the share of it that turns unless the parameters say otherwise. */
  width: number;
  share?: number;
  /** By default, the config's `rope_theta` and its `rope_scaling` or `rope_parameters`. */
  theta?: number;
  parameters?: Fields;
  /** Set if the parameters are for one type of layer. transformers then misses two settings. */
  isNested?: boolean;
  divisors?: Weights["rotaryDivisors"];
  /** Old names of kinds of scaling. */
  kinds?: Readonly<Record<string, string>>;
}

/** Parameters for each type of layer. */
export const ByLayerType: t.Type<Readonly<Record<string, Fields | null>>> = t.record(
  t.string,
  t.union([t.record(t.string, t.unknown), t.null]),
);

interface Setting {
  rope: Config;
  theta: number;
  /** How many coordinates of a head turn. */
  span: number;
  positions: number;
  longest: number;
  /** The length that the model was first trained at. */
  original: number;
  isNested: boolean;
}

/** A frequency for each pair, and a gain on the cosines and sines. */
type Scaling = (setting: Setting) => { frequencies: number[]; gain?: number };

const MOST_SPAN = 2048;

const plain = (theta: number, span: number): number[] =>
  indices(Math.ceil(span / 2)).map((pair) => theta ** ((-2 * pair) / span));

/** Interpolates from `frequency`, where `slowed` is 0 or less, to `frequency / factor`, where it is 1 or more. */
function blend(frequency: number, factor: number, slowed: number): number {
  const share = Math.min(1, Math.max(0, slowed));
  return frequency * (1 - share + share / factor);
}

const linear: Scaling = ({ rope, theta, span }) => {
  const factor = rope.get("factor", Positive);
  return { frequencies: plain(theta, span).map((frequency) => frequency / factor) };
};

const dynamic: Scaling = ({ rope, theta, span, positions, longest }) => {
  const stretch = 1 + rope.get("factor", Positive) * Math.max(0, positions / longest - 1);
  return { frequencies: plain(theta * stretch ** (span / (span - 2)), span) };
};

const llama3: Scaling = ({ rope, theta, span, original }) => {
  const [factor, low, high] = ["factor", "low_freq_factor", "high_freq_factor"].map((key) => rope.get(key, Positive));
  if (high! < low!) rope.refuse("high_freq_factor", "is below low_freq_factor.");
  const slowed = (frequency: number): number => (high! - (original * frequency) / (2 * Math.PI)) / (high! - low!);
  return { frequencies: plain(theta, span).map((frequency) => blend(frequency, factor!, slowed(frequency))) };
};

function yarnGain(rope: Config, factor: number): number {
  const gainAt = (weight: number): number => 1 + 0.1 * weight * Math.log(Math.max(factor, 1));
  const [over, under] = [rope.optional("mscale", FiniteNumber), rope.optional("mscale_all_dim", FiniteNumber)];
  return rope.optional("attention_factor", Positive) ?? (over && under ? gainAt(over) / gainAt(under) : gainAt(1));
}

const yarn: Scaling = ({ rope, theta, span, longest, original, isNested }) => {
  const factor = rope.optional("factor", Positive) ?? longest / original;
  const pairThatTurns = (times: number): number =>
    (span * Math.log(original / (2 * Math.PI * times))) / (2 * Math.log(theta));
  const fast = pairThatTurns(rope.optional("beta_fast", FiniteNumber) || 32);
  const slow = pairThatTurns(rope.optional("beta_slow", FiniteNumber) || 1);
  const isWhole = rope.flag("truncate");
  if (isNested && !isWhole) rope.refuse("truncate", "is ignored by transformers for this family. Remove it.");
  const first = Math.max(isWhole ? Math.floor(fast) : fast, 0);
  const ramp = Math.min(isWhole ? Math.ceil(slow) : slow, span - 1) - first || 0.001;
  return {
    frequencies: plain(theta, span).map((frequency, pair) => blend(frequency, factor, (pair - first) / ramp)),
    gain: yarnGain(rope, factor),
  };
};

const longrope: Scaling = ({ rope, theta, span, positions, longest, original }) => {
  const frequencies = plain(theta, span);
  const [short, long] = ["short_factor", "long_factor"].map((key) => {
    const factors = rope.get(key, t.array(Positive));
    if (factors.length === frequencies.length) return factors;
    return rope.refuse(key, `has ${factors.length} numbers, and a head turns ${frequencies.length} pairs.`);
  });
  const factors = positions > original ? long! : short!;
  const stretch = Math.max(1, rope.optional("factor", Positive) ?? longest / original);
  return {
    frequencies: frequencies.map((frequency, pair) => frequency / factors[pair]!),
    gain: rope.optional("attention_factor", Positive) ?? Math.sqrt(1 + Math.log(stretch) / Math.log(original)),
  };
};

const unscaled: Scaling = ({ theta, span }) => ({ frequencies: plain(theta, span) });

const SCALINGS = new Map(Object.entries({ default: unscaled, linear, dynamic, llama3, yarn, longrope }));

function scalingOf(rope: Config, { kinds = {} }: RopeTable): Scaling {
  const [kind = "default"] = ["rope_type", "type"].flatMap((key) => rope.optional(key, t.string) ?? []);
  const scaling = SCALINGS.get(new Map(Object.entries(kinds)).get(kind) ?? kind);
  return (
    scaling ??
    rope.refuse("rope_type", `is ${quoted(kind)}. The kinds that are read are ${listed([...SCALINGS.keys()])}.`)
  );
}

function spanOf(rope: Config, { width, share }: RopeTable): number {
  const turning = rope.optional("partial_rotary_factor", Positive) ?? share ?? 1;
  if (share === undefined && turning !== 1) rope.refuse("partial_rotary_factor", "is not supported for this family.");
  const span = Math.floor(width * turning);
  if (span >= 1 && span + (span % 2) <= Math.min(width, MOST_SPAN)) return span;
  return rope.refuse("partial_rotary_factor", `and head_dim can't turn ${span} of a head's ${width} coordinates.`);
}

/** Version 4 spells them `rope_scaling`, which wins if it is set. */
function parametersOf(config: Config, given: Fields | undefined): Config {
  const [old, current] = [config.fieldsOf("rope_scaling"), config.fieldsOf("rope_parameters")];
  const [path, fields] = isOff(old) ? ["rope_parameters.", current] : ["rope_scaling.", old];
  return new Config(config.file, given ?? fields, { defaults: { truncate: true } }, path);
}

export function rotationOf(ids: Tensor, config: Config, table: RopeTable): Rotation {
  const [builder, positions] = [ids.builder, ids.dim(1)];
  const rope = parametersOf(config, table.parameters);
  const outerTheta = table.theta ?? config.get("rope_theta", Positive);
  const longest = config.size("max_position_embeddings");
  const { isNested = false } = table;
  const [original = longest] = (isNested ? [rope] : [config, rope]).flatMap(
    (at) => at.optional("original_max_position_embeddings", Size) ?? [],
  );
  const theta = rope.optional("rope_theta", Positive) ?? outerTheta;
  const setting = { rope, theta, span: spanOf(rope, table), positions, longest, original, isNested };
  const { frequencies, gain = 1 } = scalingOf(rope, table)(setting);
  refuseUnasked(rope, (key, value) => isOff(value) || key === "finetuned");
  if (![gain, ...frequencies].map(Math.fround).every(Number.isFinite)) {
    config.refuse("rope_theta", "and the scaling give frequencies that are not finite.");
  }
  return builder.compose("rotary-table", "rotary_emb", () => {
    const places = builder.iota(positions).reshape([positions, 1]);
    const divisors = table.divisors?.(positions, frequencies.length);
    const angles = places.mul(divide(builder.constant(frequencies.map(Math.fround)), divisors ?? 1));
    return { cos: angles.cos().mul(Math.fround(gain)), sin: angles.sin().mul(Math.fround(gain)) };
  });
}
