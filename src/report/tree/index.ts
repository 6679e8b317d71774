/** A checked certificate's derivation as a tree, folded by layer. */
import { type Predicate, remarksInLabel } from "../../../checker/format/index.js";
import type { Facts } from "../../program/facts/facts.js";
import { standardGates } from "../../program/standard.js";
import type { Ledger } from "../ledger.js";
import { type Branch, sumOf, totalsOf } from "./branch.js";
import { groupByLabel } from "./labels.js";
import { foldRepeats } from "./repeats.js";
import { realShares } from "./shares.js";
import { type Traced, trace } from "./trace.js";

export interface DerivationTree {
  roots: readonly Branch[];
  /** How often each closure rule is applied in the expanded program. */
  rules: ReadonlyMap<string, number>;
  /** False where the bound over the reals has no number to divide. */
  hasRealShares: boolean;
}

const nameOf = ({ operation }: Facts): string[] => ("name" in operation ? [operation.name] : []);
const isStored = ({ operation: { op } }: Facts): boolean => op === "parameter" || op === "frozen";

function kindOf({ step }: Traced): Branch["kind"] {
  if (!("definition" in step)) return "step";
  return step.op === "call" && standardGates.has(step.definition) ? "gate" : "definition";
}

/** Stored tensors and constants get no branch: a tensor is shown, and paid for, at the step that first reads it. */
class Grower {
  readonly rules = new Map<string, number>();
  readonly read = new Set<Facts>();

  constructor(
    private readonly real: ReadonlyMap<Facts, number>,
    private readonly stored: ReadonlyMap<string, number>,
  ) {}

  grow(scope: readonly Traced[]): Branch[] {
    for (const { step } of scope) this.rules.set(step.rule, (this.rules.get(step.rule) ?? 0) + 1);
    return scope.filter(({ step }) => step.rule !== "leaf" || step.op === "input").map((step) => this.branchOf(step));
  }

  branchOf(traced: Traced): Branch {
    const { step, premises, results, inner } = traced;
    const children = this.grow(inner);
    const below = totalsOf(children);
    const own = step.op === "call" ? [] : [...this.firstReads(premises), ...results];
    const trained = own.filter(({ operation: { op } }) => op === "parameter" || op === "route");
    return {
      kind: kindOf(traced),
      label: step.op === "input" && remarksInLabel(step.label) ? "" : (step.label ?? ""),
      action: "definition" in step ? step.definition : step.op,
      rule: step.rule,
      reads: own.flatMap(nameOf),
      shape: results.at(-1)!.shape,
      range: results.at(-1)!.range,
      structure: results.reduce((union, { structure }) => union | structure, 0),
      stored: below.stored + sumOf(trained.flatMap(nameOf), (name) => this.stored.get(name) ?? 0),
      real: below.real + sumOf(own, (facts) => this.real.get(facts) ?? 0),
      steps: step.op === "call" ? below.steps : below.steps + Number(step.rule !== "leaf"),
      times: 1,
      children,
    };
  }

  private firstReads(premises: readonly Facts[]): Facts[] {
    const fresh = [...new Set(premises)].filter((premise) => isStored(premise) && !this.read.has(premise));
    for (const premise of fresh) this.read.add(premise);
    return fresh;
  }
}

export function derivationOf(predicate: Predicate, { shares }: Ledger): DerivationTree {
  const { steps, loss } = trace(predicate);
  const real = realShares(loss, predicate.claims);
  const grower = new Grower(real, shares);
  const computed = grower.grow(steps);
  const unread = steps.filter(({ step, results }) => step.op === "parameter" && !grower.read.has(results[0]!));
  const roots = foldRepeats(groupByLabel([...computed, ...unread.map((step) => grower.branchOf(step))]));
  return { roots, rules: grower.rules, hasRealShares: real.size > 0 };
}
