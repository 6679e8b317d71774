/** From a test set's leaves to the tightest derivations that the kernel accepts. */
import type { Derivation, Interval, Leaf, Metric, Result } from "../../../checker/format/index.js";
import {
  applyRule,
  type Bound,
  type BoundedLeaf,
  type End,
  etaOf,
  type Fraction,
  Leaves,
  leafHolds,
  observedIn,
  type Quantity,
  type ResultSetting,
  shapesOf,
  UpperLimits,
} from "../../../checker/kernel/index.js";
import { toNumber, upperLimit } from "./limits.js";

/** A bound has this many places, or more where it is so small that it would have fewer significant figures. */
const FIGURES = 7;
/** A leaf's moments have 12 places, so more than these would say nothing. */
const LEAF_PLACES = 14;
const MOST_PLACES = 60;

/** A decimal, as a fraction whose denominator is a power of ten. */
function roundedOutward(value: Fraction, end: End, mostPlaces: number): Fraction {
  const magnitude = Math.floor(Math.log10(Math.abs(toNumber(value))));
  const denominator = 10n ** BigInt(Math.min(mostPlaces, Math.max(FIGURES, FIGURES - 1 - magnitude)));
  const scaled = value.numerator * denominator;
  const remainder = scaled % value.denominator;
  const carry = end === "upper" ? Number(remainder > 0n) : -Number(remainder < 0n);
  return { numerator: scaled / value.denominator + BigInt(carry), denominator };
}

function spelled({ numerator, denominator }: Fraction): string {
  const size = numerator < 0n ? -numerator : numerator;
  const places = String(denominator + (size % denominator))
    .slice(1)
    .replace(/0+$/, "");
  return `${numerator < 0n ? "-" : ""}${size / denominator}${places && `.${places}`}`;
}

/** Starts from the floating-point limit, and moves outward in growing steps until the kernel agrees. */
function leafBound(leaf: BoundedLeaf, end: End, eta: Fraction): Fraction {
  const observed = observedIn(leaf, end);
  const limit = observed ? upperLimit(observed, eta) : 1;
  const guess = {
    numerator: BigInt(Math.round((end === "upper" ? limit : 1 - limit) * 1e18)),
    denominator: 10n ** 18n,
  };
  let { numerator, denominator } = roundedOutward(guess, end, LEAF_PLACES);
  for (let stride = 1n; numerator > 0n || end === "upper"; stride *= 4n) {
    if (numerator >= denominator && end === "upper") return { numerator: 1n, denominator: 1n };
    if (leafHolds(leaf, end, eta, { numerator, denominator }, new UpperLimits())) return { numerator, denominator };
    numerator += end === "upper" ? stride : -stride;
  }
  return { numerator: 0n, denominator: 1n };
}

class Deriver {
  /** A group's leaf is asked for at one η by its own interval and by the worst group's, and by several results. */
  private readonly known = new Map<Leaf, Map<string, Fraction>>();

  constructor(private readonly leaves: Leaves) {}

  derive(quantity: Quantity, end: End, eta: Fraction): { derivation: Derivation; bound: Bound } {
    const premises: Derivation[] = [];
    const bound = this.boundOf(quantity, end, eta, premises);
    return { derivation: { rule: quantity.rule, bound: bound && spelled(bound), premises }, bound };
  }

  private boundOf(quantity: Quantity, end: End, eta: Fraction, premises: Derivation[]): Bound {
    if ("name" in quantity) {
      const leaf = this.leaves.find(quantity.name);
      if (leaf?.kind !== quantity.rule)
        throw new Error(`No ${quantity.rule} leaf is ${JSON.stringify(quantity.name)}.`);
      return leaf.kind === "unbounded" ? null : this.ofLeaf(leaf, end, eta);
    }
    const tightest =
      quantity.rule === "range"
        ? quantity[end]
        : applyRule(quantity, end, eta, this.leaves, (premise, side, share) => {
            const { derivation, bound } = this.derive(premise, side, share);
            premises.push(derivation);
            return bound;
          });
    return tightest && roundedOutward(tightest, end, MOST_PLACES);
  }

  private ofLeaf(leaf: BoundedLeaf, end: End, eta: Fraction): Fraction {
    const bounds = this.known.get(leaf) ?? new Map<string, Fraction>();
    const key = `${end} ${eta.numerator}/${eta.denominator}`;
    const bound = bounds.get(key) ?? leafBound(leaf, end, eta);
    this.known.set(leaf, bounds.set(key, bound));
    return bound;
  }
}

/** `leaves` are those that the kernel's `leavesNeeded` names. */
export function deriveResults(metrics: readonly Metric[], setting: ResultSetting, leaves: readonly Leaf[]): Result[] {
  const deriver = new Deriver(new Leaves(leaves));
  const eta = etaOf(setting);
  const intervalOf = (quantity: Quantity): Interval => ({
    lower: deriver.derive(quantity, "lower", eta).derivation,
    upper: deriver.derive(quantity, "upper", eta).derivation,
  });
  return shapesOf(metrics, setting).map(({ metric, quantity, groups }) => ({
    metric,
    ...(quantity && { interval: intervalOf(quantity) }),
    ...(groups && { groups: groups.map((group) => intervalOf(group.quantity)) }),
  }));
}
