import type { Claims } from "../../checker/format/index.js";
import type { Analysis, Fraction } from "../../checker/kernel/index.js";
import { growth, holdoutHolds, realGap, storedGap } from "../../checker/kernel/index.js";
import { fraction, isLess, parseRational } from "../base/fraction.js";
import type { CLAIMS, Values } from "../options/table.js";
import { bisect, least, roundedUp } from "./search.js";
import { bestStages, convergedStages, POOL } from "./stages.js";
import type { Tally } from "./tally.js";

/** What to claim. Numbers are decimals, as the certificate spells them. */
export interface Wanted {
  epsilon: string;
  delta: string;
  samples?: bigint;
  holdout?: { samples: bigint; loss: string };
}

export function wantedOf({ epsilon = 0.05, delta = 0.05, samples, holdout }: Values<typeof CLAIMS>): Wanted {
  const spelled = (value: number | string): string => String(Number(value));
  return {
    epsilon: spelled(epsilon),
    delta: spelled(delta),
    samples: samples === undefined ? undefined : BigInt(samples),
    holdout: holdout && { samples: BigInt(holdout.samples), loss: spelled(holdout.loss) },
  };
}

function dimension(analysis: Analysis, tally: Tally): Claims["dimension"] {
  const kind = analysis.dimensionKind;
  if (!analysis.hasNumber) return { kind, bound: null, stages: [] };
  const { stages } = convergedStages(tally, (bits) => bits);
  const unshattered = least((m) => {
    const bits = growth(analysis, m, stages);
    return { holds: isLess(bits, fraction(m)), next: bits.numerator / bits.denominator };
  });
  return { kind, bound: String(unshattered - 1n), stages };
}

/** A gap falls about as 1/√m. */
function leastSample(gapAt: (m: bigint) => Fraction, epsilon: string): string {
  const most = parseRational(epsilon);
  const attempt = (m: bigint): { holds: boolean; next: bigint } => {
    const gap = gapAt(m);
    const next = (m * (gap.numerator * most.denominator) ** 2n) / (gap.denominator * most.numerator) ** 2n;
    return { holds: !isLess(most, gap), next };
  };
  return String(least(attempt));
}

function samples(analysis: Analysis, tally: Tally, { epsilon, delta }: Wanted): Claims["samples"] {
  const stored = leastSample((m) => storedGap(analysis, m, delta), epsilon);
  if (!analysis.hasNumber) return { real: null, stages: [], stored };
  const { stages } = convergedStages(tally, (bits) => (POOL * Math.LN2 * bits) / (2 * Number(epsilon) ** 2));
  return { real: leastSample((m) => realGap(analysis, m, stages, delta), epsilon), stages, stored };
}

function gap(analysis: Analysis, tally: Tally, m: bigint, delta: string): Claims["gap"] {
  const stages = analysis.hasNumber ? bestStages(tally, POOL * Number(m)).stages : [];
  const real = analysis.hasNumber ? roundedUp(realGap(analysis, m, stages, delta)) : null;
  return { samples: String(m), real, stages, stored: roundedUp(storedGap(analysis, m, delta)) };
}

const HOLDOUT_GRID = 1_000_000n;

function holdout(
  analysis: Analysis,
  { samples, loss }: NonNullable<Wanted["holdout"]>,
  delta: string,
): Claims["holdout"] {
  const decimal = (steps: bigint): string => String(Number(steps) / Number(HOLDOUT_GRID));
  const bound = bisect(0n, HOLDOUT_GRID, (steps) => holdoutHolds(analysis, samples, loss, decimal(steps), delta));
  return { samples: String(samples), loss, bound: decimal(bound) };
}

/** The strongest claims that the checker's inequalities allow, for the stages that the tally suggests. */
export function claimsOf(analysis: Analysis, tally: Tally, wanted: Wanted): Claims {
  const { epsilon, delta } = wanted;
  return {
    structure: analysis.structure,
    parameters: String(analysis.parameters),
    bits: String(analysis.bits),
    conditions: [...new Set(analysis.conditions.map(({ kind }) => kind))].sort() as Claims["conditions"],
    epsilon,
    delta,
    dimension: dimension(analysis, tally),
    samples: samples(analysis, tally, wanted),
    ...(wanted.samples !== undefined && { gap: gap(analysis, tally, wanted.samples, delta) }),
    ...(wanted.holdout && { holdout: holdout(analysis, wanted.holdout, delta) }),
  };
}
