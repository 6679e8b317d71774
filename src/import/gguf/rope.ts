/** llama.cpp's rotary positions: a few keys, and perhaps a stored tensor that divides each frequency. */
import * as t from "io-ts";
import { FiniteNumber, oneOf } from "../../base/codecs.js";
import { type Config, type Fields, Positive, Size, sizeUpTo } from "../../networks/config.js";
import { indices } from "../../program/shape.js";

export interface Rotary {
  /** How many coordinates of a head turn. */
  span: number;
  /** As transformers' `rope_parameters`. */
  parameters: Fields;
}

const LLAMA_3 = {
  rope_type: "llama3",
  low_freq_factor: 1,
  high_freq_factor: 4,
  original_max_position_embeddings: 8192,
};
/** The converter works in float32. */
const ROUNDING = 4e-6;

/** Llama 3's scaling, if the divisors are what its formula gives for some whole factor. They then hold nothing trained. */
export function llama3Scaling(divisors: Float64Array, theta: number): Fields | undefined {
  const factor = Math.round(divisors.at(-1)!);
  const { low_freq_factor: low, high_freq_factor: high, original_max_position_embeddings: original } = LLAMA_3;
  const fits = divisors.every((divisor, pair) => {
    const turns = (original * theta ** (-pair / divisors.length)) / (2 * Math.PI);
    const kept = Math.min(1, Math.max(0, (turns - low) / (high - low)));
    return Math.abs(divisor * (kept + (1 - kept) / factor) - 1) < ROUNDING;
  });
  return fits ? { ...LLAMA_3, factor } : undefined;
}

export const thetaOf = (keys: Config): number => keys.optional("rope.freq_base", Positive) ?? 10000;

export const firstLengthOf = (keys: Config): number =>
  keys.optional("rope.scaling.original_context_length", Size) ?? keys.size("context_length");

/** `known` is a scaling that the stored divisors were found to follow. */
export function rotaryOf(keys: Config, width: number, known: Fields | undefined): Rotary {
  const span = keys.optional("rope.dimension_count", sizeUpTo(width)) ?? width;
  if (span % 2 === 1 || span > 2048) keys.refuse("rope.dimension_count", "must be even, and at most 2,048.");
  keys.optional("rope.scaling.finetuned", t.boolean);
  const kind = keys.optional("rope.scaling.type", oneOf("none", "linear", "yarn")) ?? "linear";
  const [given] = ["rope.scaling.factor", "rope.scale_linear"].flatMap((key) => keys.optional(key, FiniteNumber) ?? []);
  const factor = (kind !== "none" && given) || 1;
  const [gain, original] = [keys.optional("rope.scaling.attn_factor", Positive) ?? 1, firstLengthOf(keys)];
  const ones = indices(span / 2).map(() => 1);
  const scalings = [
    known,
    factor !== 1 && { rope_type: kind, factor, ...(kind === "yarn" && { original_max_position_embeddings: original }) },
    gain !== 1 && { rope_type: "longrope", short_factor: ones, long_factor: ones, attention_factor: gain },
  ].filter((scaling) => scaling !== undefined && scaling !== false);
  if (scalings.length > 1)
    keys.refuse("rope.scaling.type", "comes with another kind of scaling, and only one at a time is read.");
  return { span, parameters: { ...scalings[0], rope_theta: thetaOf(keys) } };
}
