/** The closure rules, in exact arithmetic. Which end of each premise they take, and at what share of η, is data in rules/. */
import table from "../../../rules/intervals.json" with { type: "json" };
import type { Fraction } from "../analysis.js";
import {
  floorRoot,
  fraction,
  greater,
  inverse,
  isLess,
  lesser,
  minus,
  ONE,
  parseRational,
  plus,
  times,
  ZERO,
} from "../exact.js";
import type { Bound, Closure, ClosureRule, End, Leaves, Quantity } from "./quantity.js";

/** A rule over any number of premises has one entry for them all, and j in its share is their number. */
type Premises = readonly (readonly [end: End | "outer", share: string])[];

export const INTERVAL_RULES = table as unknown as Readonly<
  Record<Quantity["rule"], { statement: string } & Record<End, Premises>>
>;

const TWO = fraction(2n);
/** Sums and roots are rounded outward to this grid, which keeps their numbers short. */
const GRID = 10n ** 40n;

/** For a premise whose true value lies in [0, 1]. */
const inUnit = (a: Fraction): Fraction => greater(ZERO, lesser(a, ONE));
const signed = (a: Fraction): Fraction => minus(times(TWO, inUnit(a)), ONE);
const isPositive = (a: Fraction): boolean => a.numerator > 0n;
const widest = (end: End): Fraction => (end === "upper" ? ONE : ZERO);

/** a·grid, rounded outward, for a ≥ 0. */
const onGrid = ({ numerator, denominator }: Fraction, grid: bigint, end: End): bigint =>
  (numerator * grid + (end === "upper" ? denominator - 1n : 0n)) / denominator;

function root(a: Fraction, end: End): Fraction {
  const square = onGrid(inUnit(a), GRID * GRID, end);
  const below = floorRoot(square);
  return fraction(end === "upper" && below * below < square ? below + 1n : below, GRID);
}

type Rule = (premises: readonly Bound[], end: End, step: Closure, leaves: Leaves) => Bound;

/** A rule whose end is infinite if any premise's is. */
const finite =
  (rule: (a: Fraction, b: Fraction, end: End, step: Closure) => Fraction): Rule =>
  (premises, end, step) =>
    premises.includes(null) ? null : rule(premises[0]!, premises[1]!, end, step);

/** `ignored` is the end at which an infinite premise never wins. */
const extreme =
  (pick: typeof lesser, ignored: End): Rule =>
  (premises, end) => {
    const known = premises.filter((premise) => premise !== null);
    return known.length === 0 || (end !== ignored && known.length < premises.length)
      ? null
      : known.reduce((a, b) => pick(a, b));
  };

const RULES: Record<ClosureRule, Rule> = {
  complement: finite((a) => minus(ONE, a)),
  signed: finite(signed),
  "positive-part": ([a], end) => (a ? greater(ZERO, a) : end === "lower" ? ZERO : null),
  f1: finite((a) => times(times(TWO, inUnit(a)), inverse(plus(ONE, inUnit(a))))),
  root: finite((a, _, end) => root(a, end)),
  times: finite((a, _, __, { factor }) => times(factor!, a)),
  scale([a], end, step, leaves) {
    const { over, championOver = "0" } = leaves.capped(step).uncapped!;
    return (end === "upper" ? over : championOver) === "0" ? times(step.factor!, a!) : null;
  },
  average: (premises, end) =>
    fraction(
      premises.reduce((sum, a) => sum + onGrid(inUnit(a!), GRID, end), 0n),
      GRID * BigInt(premises.length),
    ),
  difference: finite(minus),
  ratio: ([a, b], end) => (a && b && isPositive(b) ? inUnit(times(a, inverse(b))) : widest(end)),
  share: finite((a, b, end) => {
    const sum = plus(inUnit(a), inUnit(b));
    return isPositive(sum) ? times(inUnit(a), inverse(sum)) : widest(end);
  }),
  least: extreme(lesser, "upper"),
  greatest: extreme(greater, "lower"),
  paired: finite((p, q) => times(signed(p), q)),
};

/** The end of q that moves q·(2p − 1) outward, given p's. */
function outerEnd(p: Fraction, end: End): End {
  const pointsInward = end === "upper" ? isLess(signed(p), ZERO) : isLess(ZERO, signed(p));
  return pointsInward ? "lower" : "upper";
}

/** The tightest end that a step's rule gives. It asks `boundOf` for each premise in turn. */
export function applyRule(
  step: Closure,
  end: End,
  eta: Fraction,
  leaves: Leaves,
  boundOf: (premise: Quantity, end: End, eta: Fraction, index: number) => Bound,
): Bound {
  const wanted = INTERVAL_RULES[step.rule][end].map(([side, share]) => ({
    side,
    eta: times(eta, parseRational(share.replace("j", String(step.of.length)))),
  }));
  const bounds: Bound[] = [];
  for (const [index, premise] of step.of.entries()) {
    const { side, eta } = wanted[index] ?? wanted[0]!;
    bounds.push(boundOf(premise, side === "outer" ? outerEnd(bounds[0]!, end) : side, eta, index));
  }
  return RULES[step.rule](bounds, end, step, leaves);
}
