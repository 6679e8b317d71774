/** Chooses where to cut the levels into stages. Any choice is sound, so this only has to be good. */

import type { Stages } from "../../checker/format/index.js";
import { limits } from "../../checker/kernel/index.js";
import { discreteBits, type Level, type Tally } from "./tally.js";

/** The real gap is found from H at this many times the sample (docs/reference/theory.md, "From the count to the claims"). */
export const POOL = 32;

const lg = Math.log2;

/** Degrees past 2^MODERATE are scaled down, so that sums with them stay finite. */
const MODERATE = 500;

/** h for a stage that ends at `last`, has `tests` tests in all, and tests of degree 2^lgTestDegree at most. */
function stageBits(last: Level, tests: number, lgTestDegree: number, m: number): number {
  const { parameters: W, variables, links, guards, alpha } = last;
  if (tests === 0 || W === 0) return 0;
  const lgBeta = Math.max(lgTestDegree, last.lgEquationDegree);
  const sets = (count: number): number => W * (Math.LOG2E + Math.max(0, lg((m * count) / W) + tests - last.tests));
  const excess = Math.max(0, lgBeta - MODERATE);
  const [beta, n, r] = [2 ** (lgBeta - excess), W * (1 + variables), W * links];
  const components =
    (r * (r - 1)) / 2 +
    1 +
    lgBeta +
    (n - 1) * (lg(alpha + 2 * beta - 1) + excess) +
    r * (lg((2 * n - 1) * alpha + 2 * n * (beta - 1) + 2) + excess);
  const cells = components + sets(2 * tests + guards);
  return variables > 0 ? cells : Math.min(cells, 1 + W * (1 + lgBeta) + sets(tests));
}

/** The cheapest way found to cover the levels up to some point, by its last stage. */
interface Cover {
  bits: number;
  start: number;
  tests: number;
  lgTestDegree: number;
}

/** Every stage of up to this many levels is tried. */
const SHORT_STAGE = 32;

export interface Staging {
  stages: Stages;
  /** An estimate of H(m). */
  bits: number;
}

/**
 * Dynamic programming over the last stage's start. To stay linear in depth, a long stage is tried only as a longer form
 * of the best one so far, or as everything since the last routing.
 */
export function bestStages(tally: Tally, m: number): Staging {
  const { levels } = tally;
  const best: Cover[] = [{ bits: 0, start: 0, tests: 0, lgTestDegree: 0 }];
  let longest = best[0]!;
  for (const [index, last] of levels.entries()) {
    const joined = ({ tests, lgTestDegree }: Cover, level: Level, start: number): Cover => {
      const [allTests, degree] = [tests + level.tests, Math.max(lgTestDegree, level.lgTestDegree)];
      return {
        bits: best[start]!.bits + stageBits(last, allTests, degree, m),
        start,
        tests: allTests,
        lgTestDegree: degree,
      };
    };
    const candidates = [joined(best[0]!, last, index)];
    const standsAlone = last.routes || index === 0 || levels[index - 1]!.routes;
    longest = standsAlone ? candidates[0]! : joined(longest, last, longest.start);
    for (let start = index - 1; start >= Math.max(longest.start, index - SHORT_STAGE); start--) {
      candidates.push(joined(candidates.at(-1)!, levels[start]!, start));
    }
    if (!standsAlone) candidates.push(longest, joined(best[index]!, last, best[index]!.start));
    best.push(candidates.reduce((least, cover) => (cover.bits < least.bits ? cover : least)));
  }
  const cuts: number[] = [];
  for (let end = levels.length; end > 0; end = best[end]!.start) cuts.push(end);
  return { stages: thinned(cuts.reverse(), levels), bits: best.at(-1)!.bits + discreteBits(tally, m) };
}

/** Merges neighbouring stages, if there are more than the checker takes. */
function thinned(cuts: readonly number[], levels: readonly Level[]): Stages {
  if (cuts.length <= limits.stages) return cuts;
  const every = Math.ceil((2 * cuts.length) / limits.stages);
  return cuts.filter(
    (cut, index) => index % every === 0 || cut === levels.length || levels[cut - 1]!.routes || levels[cut]!.routes,
  );
}

/** H grows only as lg m, so a few rounds fix both the stages and the m that they are chosen for. */
const ROUNDS = 4;

/** The best stages for an m that depends on H itself, as K and N do. */
export function convergedStages(tally: Tally, sizeFrom: (bits: number) => number): Staging {
  let staging: Staging = { stages: [], bits: 1 + (tally.levels.at(-1)?.parameters ?? 0) };
  for (let round = 0; round < ROUNDS; round++) {
    const next = bestStages(tally, Math.min(Math.max(1, sizeFrom(staging.bits)), 1e200));
    const hasConverged = round > 0 && next.bits <= 1.001 * staging.bits;
    staging = next;
    if (hasConverged) break;
  }
  return staging;
}
