/** Replays the derivation of one end of an interval. */
import { refuse } from "../../base/rejection.js";
import type { Derivation } from "../../format/types.js";
import type { Fraction } from "../analysis.js";
import type { UpperLimits } from "../evidence/upper-limit.js";
import { fraction, greater, isLess, minus, negative, ONE, parseRational, plus, times } from "../exact.js";
import { applyRule } from "./closure.js";
import { type BoundedLeaf, observedIn } from "./leaves.js";
import type { Bound, End, Leaves, Quantity } from "./quantity.js";

/** How far a step of a goal's interval may be rounded outward. Otherwise a failed goal could be shown as undecided. */
const SLACK = fraction(1n, 100_000n);

export interface Replay {
  leaves: Leaves;
  upperLimits: UpperLimits;
  /** What was found for each leaf so far. A group's own interval and the worst group's rest on the same steps. */
  known: Map<BoundedLeaf, Map<string, boolean>>;
  mustBeTight: boolean;
}

export function leafHolds(
  leaf: BoundedLeaf,
  end: End,
  eta: Fraction,
  bound: Fraction,
  upperLimits: UpperLimits,
): boolean {
  const limit = end === "upper" ? bound : minus(ONE, bound);
  const observed = observedIn(leaf, end);
  return observed ? upperLimits.holds(observed, limit, eta) : limit.numerator === limit.denominator;
}

/** Gives the stated bound, once it is shown to follow. */
export function checkDerivation(
  stated: Derivation,
  quantity: Quantity,
  end: End,
  eta: Fraction,
  replay: Replay,
): Bound {
  const { rule, premises } = stated;
  if (rule !== quantity.rule) refuse(`a step must use the rule ${quantity.rule}, and uses "${rule.slice(0, 80)}"`);
  const arity = "of" in quantity ? quantity.of.length : 0;
  if (premises.length !== arity)
    refuse(`a step of the rule ${rule} must have ${arity} premises, and has ${premises.length}`);

  let holds: (bound: Fraction) => boolean;
  if ("name" in quantity && quantity.rule !== "unbounded") {
    const leaf = replay.leaves.find(quantity.name) as BoundedLeaf;
    holds = (bound) => {
      const known = replay.known.get(leaf) ?? new Map<string, boolean>();
      const key = `${end} ${eta.numerator}/${eta.denominator} ${bound.numerator}/${bound.denominator}`;
      const answer = known.get(key) ?? leafHolds(leaf, end, eta, bound, replay.upperLimits);
      replay.known.set(leaf, known.set(key, answer));
      return answer;
    };
  } else {
    const tightest = tightestOf(stated, quantity, end, eta, replay);
    if (tightest === null) return stated.bound === null ? null : refuse(`the rule ${rule} gives no ${end} end here`);
    holds = (bound) => !(end === "upper" ? isLess(bound, tightest) : isLess(tightest, bound));
  }

  const bound = parseRational(stated.bound ?? refuse(`the rule ${rule} gives a finite ${end} end here`));
  if (!holds(bound)) refuse(`the rule ${rule} doesn't give the ${end} end ${stated.bound}`);
  const slack = times(SLACK, greater(ONE, greater(bound, negative(bound))));
  if (replay.mustBeTight && holds(end === "upper" ? minus(bound, slack) : plus(bound, slack)))
    refuse(`the rule ${rule} gives a tighter ${end} end than ${stated.bound}, and a goal is judged on the tightest`);
  return bound;
}

function tightestOf({ premises }: Derivation, quantity: Quantity, end: End, eta: Fraction, replay: Replay): Bound {
  if (quantity.rule === "range") return quantity[end];
  if ("name" in quantity) return null;
  return applyRule(quantity, end, eta, replay.leaves, (premise, side, share, index) =>
    checkDerivation(premises[index]!, premise, side, share, replay),
  );
}
