/** Makes a ladder of frequencies again from its formula: geometric, or rescaled for a long context by Llama 3 or YaRN. */
import { indices } from "../../../program/shape.js";
import type { DataType } from "../types.js";
import { agrees, BRAIN, HALF, isShort, type Precision, precisionOf, toDigits } from "./short-numbers.js";

type Rungs = readonly number[];

/** The rounding of float32 grows through the power or exponential that makes a rung. */
const COMPUTED: Precision = { relative: 2 ** -18, absolute: 0, isNarrow: false };
/** A blend of a rung with a much smaller one magnifies that again. */
const BLENDED = 2 ** -15;

const USUAL_BASES = [1e4, 5e5, 1e6];
const USUAL_FACTORS = [2, 4, 8, 16, 32];
const CONTEXTS = indices(18).map((power) => 2 ** (power + 3));
const MOST_RUNGS = 4096;

const hasBits = (value: number, bits: number): boolean =>
  Number.isInteger(value * 2 ** (bits - 1 - Math.floor(Math.log2(value))));

/** A model that was once cast to 16 bits keeps that rounding in a wider type. */
function precisionOfRungs(rungs: Rungs, type: DataType): Precision {
  if (precisionOf(type, 1).isNarrow) return precisionOf(type, 1);
  if (rungs.every((rung) => hasBits(rung, 8))) return BRAIN;
  return rungs.every((rung) => hasBits(rung, 11)) ? HALF : COMPUTED;
}

/** Short bases b for which rung i may be the first times b^(−i/span). */
function basesOf(rungs: Rungs, span: number, { isNarrow }: Precision): number[] {
  const probes = [1, Math.ceil(rungs.length / 4), rungs.length - 1];
  const estimates = probes.map((at) => (rungs[0]! / rungs[at]!) ** (span / at));
  const digits = isNarrow ? [1, 2] : [1, 2, 3];
  return [...new Set([...USUAL_BASES, ...estimates.flatMap((base) => digits.map((count) => toDigits(base, count)))])];
}

function geometric(rungs: Rungs, type: DataType, precision: Precision): number[] | undefined {
  const first = rungs[0]!;
  if (!isShort(first, type)) return undefined;
  for (const span of [rungs.length, rungs.length - 1, 1]) {
    const fits = (base: number): boolean =>
      rungs.every((rung, at) => agrees(rung, first * base ** (-at / span), precision));
    const base = basesOf(rungs, span, precision).find(fits);
    if (base !== undefined) return [first, base];
  }
  return undefined;
}

/** The share of each rung that is divided by the factor, as a function of its place and its plain frequency. */
type Ramp = (at: number, plain: number) => number;

const clamped = (share: number): number => Math.min(Math.max(share, 0), 1);

/** Llama 3 ramps by the turns that a rung makes in the original context, and YaRN by its place. */
function rampsOf(count: number, lastPlain: number): Ramp[] {
  const byTurns = CONTEXTS.map(
    (context): Ramp =>
      (_, plain) =>
        clamped((4 - (context * plain) / (2 * Math.PI)) / 3),
  );
  const byPlace = indices(2 * count).map(
    (more): Ramp =>
      (at) =>
        clamped((at - lastPlain) / (more + 1)),
  );
  return [...byTurns, ...byPlace];
}

function rescaled(rungs: Rungs, plainPrecision: Precision): number[] | undefined {
  const precision = { ...plainPrecision, relative: Math.max(plainPrecision.relative, BLENDED) };
  for (const base of basesOf(rungs, rungs.length, precision)) {
    const plain = rungs.map((_, at) => base ** (-at / rungs.length));
    const ramps = rampsOf(rungs.length, rungs.findIndex((rung, at) => !agrees(rung, plain[at]!, precision)) - 1);
    const fits = (factor: number): boolean =>
      ramps.some((ramp) =>
        plain.every((rung, at) => agrees(rungs[at]!, rung * (1 - ramp(at, rung) * (1 - 1 / factor)), precision)),
      );
    const factor = [toDigits(plain.at(-1)! / rungs.at(-1)!, 2), ...USUAL_FACTORS].find(fits);
    if (factor !== undefined) return [base, factor];
  }
  return undefined;
}

/** The few numbers from which distinct, positive frequencies follow, in either order. Undefined if there are none. */
export function ladderOf(rungs: Rungs, type: DataType): number[] | undefined {
  if (rungs.length < 3) return rungs.every((rung) => isShort(rung, type)) ? [...rungs] : undefined;
  if (rungs.length > MOST_RUNGS || !rungs.every((rung) => rung > 0 && rung < Infinity)) return undefined;
  const precision = precisionOfRungs(rungs, type);
  const either = geometric(rungs, type, precision) ?? geometric(rungs.toReversed(), type, precision);
  return either ?? rescaled(rungs, precision);
}
