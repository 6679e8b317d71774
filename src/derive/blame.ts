import type { Facts } from "../program/facts/facts.js";
import { isBounded } from "../program/facts/range.js";
import { upstream } from "../program/order.js";

/** The leaves whose ranges leave a step unbounded. */
export function unboundedLeaves(step: Facts): Facts[] {
  const isOpen = (facts: Facts): boolean => !isBounded(facts.range);
  return upstream([step], (facts) => facts.premises.filter(isOpen)).filter(
    (facts) => facts.premises.length === 0 && isOpen(facts),
  );
}

/** Every step behind these results, those inside fixed points included. */
export function allSteps(results: readonly Facts[]): Facts[] {
  return upstream(results, (facts) => (facts.body ? [...facts.premises, facts.body] : facts.premises));
}
