/** The gap against the sample's size, from the kernel's own bounds. All coordinates are logarithms to base 10. */

import type { Claims } from "../../checker/format/index.js";
import type { Analysis, Fraction } from "../../checker/kernel/index.js";
import { realGap, storedGap } from "../../checker/kernel/index.js";
import { fraction, parseRational } from "../base/fraction.js";

export interface Point {
  x: number;
  y: number;
}

export interface Curve {
  bound: "stored" | "real";
  points: readonly Point[];
  /** The claim: N examples, at the gap ε. */
  claimed: Point;
  /** The gap at the user's sample. */
  sampled?: Point;
}

export interface Chart {
  curves: readonly Curve[];
  /** The x axis starts at one example. */
  right: number;
  bottom: number;
  top: number;
  epsilon: number;
  sample?: number;
}

/** Bounds pass the largest float, so only the leading digits are converted. */
function log10({ numerator, denominator }: Fraction): number {
  const of = (digits: string): number => Math.log10(Number(digits.slice(0, 15))) + Math.max(0, digits.length - 15);
  return of(String(numerator)) - of(String(denominator));
}

function examplesAt(x: number): bigint {
  const zeros = Math.max(0, Math.floor(x) - 12);
  return BigInt(Math.round(10 ** (x - zeros))) * 10n ** BigInt(zeros);
}

const POINTS = 48;
/** Decades of gap that are shown above 1. Far into the vacuous region there is nothing more to see. */
const HEADROOM = { least: 2, most: 6 };

export function chartOf(claims: Claims, analysis: Analysis): Chart {
  const { samples, gap, delta } = claims;
  const epsilon = log10(parseRational(claims.epsilon));
  const xOf = (count: string): number => log10(fraction(BigInt(count)));
  const right =
    Math.max(...[samples.stored, samples.real, gap?.samples].map((count) => xOf(count ?? "1"))) * 1.06 + 1.5;
  const grid = Array.from({ length: POINTS + 1 }, (_, index) => examplesAt((right * index) / POINTS));

  const curve = (bound: Curve["bound"], enough: string, gapAt: (m: bigint) => Fraction): Curve => {
    const stated = gap?.[bound];
    return {
      bound,
      points: grid.map((m) => ({ x: log10(fraction(m)), y: log10(gapAt(m)) })),
      claimed: { x: xOf(enough), y: epsilon },
      sampled: gap && stated ? { x: xOf(gap.samples), y: log10(parseRational(stated)) } : undefined,
    };
  };
  const curves = [curve("stored", samples.stored, (m) => storedGap(analysis, m, delta))];
  if (samples.real !== null)
    curves.push(curve("real", samples.real, (m) => realGap(analysis, m, samples.stages, delta)));

  const sampled = curves.flatMap(({ sampled }) => (sampled ? [sampled.y] : []));
  const fitting = sampled.map((y) => Math.ceil(y + 0.3)).filter((decades) => decades <= HEADROOM.most);
  return {
    curves,
    right,
    bottom: Math.floor(Math.min(epsilon, ...sampled) - 1),
    top: Math.max(HEADROOM.least, ...fitting),
    epsilon,
    sample: gap && xOf(gap.samples),
  };
}
