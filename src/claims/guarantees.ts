/** From counts to the least guarantees that the checker's inequalities allow. */
import type { Reading } from "../../checker/format/index.js";
import { Guarantees } from "../../checker/kernel/index.js";
import { bisect } from "./search.js";

/** A bound has five places, or more where it is so small that they would be a large part of it. */
const GRIDS = [5, 7, 9, 12];

export interface Confidence {
  delta: string;
  reading: Reading;
}

export function leastBound(
  { delta, reading }: Confidence,
  holds: (guarantees: Guarantees, bound: string) => boolean,
): string {
  let bound = "1";
  for (const places of GRIDS) {
    const decimal = (steps: bigint): string => String(Number(`${steps}e-${places}`));
    const steps = bisect(0n, 10n ** BigInt(places), (tried) => holds(new Guarantees(delta, reading), decimal(tried)));
    bound = decimal(steps);
    if (steps >= 100n) break;
  }
  return bound;
}
