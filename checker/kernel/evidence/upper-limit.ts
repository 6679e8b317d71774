/** Upper confidence limits on a rate and on a mean, which every guarantee from a test set comes down to. */
import type { Fraction } from "../analysis.js";
import { logarithmsFor } from "../bounds.js";
import { divergenceHolds } from "../divergence.js";
import { fraction, inverse, isLess, larger, minus, ONE, plus, times } from "../exact.js";
import { limit } from "../limits.js";
import type { Logarithms } from "../logarithm.js";
import { tailHolds } from "./binomial.js";

/** `size` is what the draws count as, once copies are discounted. `mean` and `variance` may be overstated. */
export type Observed =
  | { size: bigint; count: bigint; ones: bigint }
  | { size: bigint; mean: Fraction; variance: Fraction; extraNats?: bigint; cases?: bigint };

/** What rows count as, where their copies sum to `copies`. */
export const effectiveSize = (count: bigint, copies: bigint): bigint => larger(1n, (count * count) / copies);

/** It keeps count of the work that one statement takes. */
export class UpperLimits {
  private terms = 0;
  private readonly nats = new Map<string, bigint>();

  constructor(private readonly budget: "tailTerms" | "resultTerms" = "resultTerms") {}

  /** At least ln(1/η). Many leaves share one η. */
  private natsOf(eta: Fraction, logs: Logarithms): bigint {
    const key = `${logs.bits} ${eta.numerator}/${eta.denominator}`;
    if (!this.nats.has(key)) this.nats.set(key, logs.aboveRatio(inverse(eta)));
    return this.nats.get(key)!;
  }

  /** Whether the true value is above `bound` with probability at most η. A union bound covers any `cases`. */
  holds(observed: Observed, bound: Fraction, eta: Fraction): boolean {
    if ("ones" in observed) return this.rateHolds(observed, bound, this.natsOf(eta, logarithmsFor(observed.count)));
    const { size, mean, variance, extraNats = 0n, cases = 1n } = observed;
    if (!isLess(mean, ONE)) return bound.numerator === bound.denominator;
    // The worst values with these moments are 1, with probability p, and c. Then 1 − c is `spread`/(1 − mean).
    const room = minus(ONE, mean);
    const spread = plus(variance, times(room, room));
    const p = times(variance, inverse(spread));
    const q = minus(ONE, times(times(minus(ONE, bound), room), inverse(spread)));
    const logs = logarithmsFor(size);
    const needed = this.natsOf(times(eta, fraction(1n, cases)), logs) + extraNats * logs.one;
    return divergenceHolds(size, p, q, needed, logs);
  }

  /** `needed` is ln(1/η), in the fixed point of the logarithms for `count`. */
  rateHolds({ size, count, ones }: Extract<Observed, { ones: bigint }>, bound: Fraction, needed: bigint): boolean {
    const holds = (m: bigint, k: bigint): boolean =>
      tailHolds(m, k, bound, needed, logarithmsFor(count), (terms) => {
        this.terms += terms;
        limit(this.budget, this.terms);
      });
    return holds(count, ones) && (size === count || holds(size, (ones * size + count - 1n) / count));
  }
}
