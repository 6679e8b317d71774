/** Replays the derivation, expanding each use of a definition in place. */

import { locate } from "../base/rejection.js";
import type { Step } from "../format/types.js";
import { checkConclusions } from "./conclusions.js";
import type { Facts, Premises, Rule } from "./facts.js";
import { Inventory } from "./inventory.js";
import type { Gate } from "./library.js";
import { limit } from "./limits.js";
import { fixedPoint } from "./rules/fixed-point.js";
import { type Primitive, RULES } from "./rules/index.js";
import { type Body, type Line, nameOf, ruleOf, type StepScope } from "./scopes.js";
import { checkShape } from "./shape.js";
import { heldWork } from "./work.js";

export class Expansion {
  /** Every step of the expanded program, each after its premises. */
  readonly program: Facts[] = [];
  readonly inventory = new Inventory((work) => this.spend(work));
  private readonly values: Facts[] = [];
  private work: number;

  constructor(readonly derivation: StepScope) {
    this.work = derivation.work;
    this.run(derivation, this.values, "", undefined);
  }

  /** The top-level result that a reference names. */
  facts(reference: string): Facts {
    return this.values[this.derivation.slot(reference)]!;
  }

  private spend(work: number): void {
    this.work += work;
    limit("work", this.work);
  }

  /** Appends each line's results to `values`. Only the top level has the empty path. */
  private run(scope: StepScope, values: Facts[], path: string, gate: Gate | undefined): void {
    for (const line of scope.lines) {
      const at = (): string => path + nameOf(line.step);
      try {
        const premises = line.slots.map((slot) => values[slot]!);
        const results = this.replay(line, premises, gate, at);
        if (path === "") checkConclusions(line.step, results);
        for (const result of results) values.push(result);
      } catch (error) {
        throw locate(error, at(), ruleOf(line.step));
      }
    }
  }

  private replay({ step, callee }: Line, premises: Facts[], gate: Gate | undefined, at: () => string): Facts[] {
    if (step.op === "call") return this.apply(callee!, premises, at());
    const facts =
      step.op === "fixed-point"
        ? fixedPoint(step, premises, (z) => this.apply(callee!, [z, ...premises], at())[0]!)
        : (RULES[step.op] as Rule<Primitive>)(step as Step<Primitive>, premises as unknown as Premises);
    checkShape(facts.shape);
    this.spend(heldWork(facts));
    this.inventory.record(step, facts, gate, at);
    this.program.push(facts);
    return [facts];
  }

  private apply(body: Body, values: Facts[], at: string): Facts[] {
    this.run(body.scope, values, `${at}/`, body.gate);
    return body.results.map((slot) => values[slot]!);
  }
}
