/** Resolves every name, and measures the expansion, before any step is replayed. */

import { locate, located, refuse } from "../base/rejection.js";
import type { Definition, Op, Proof, Step } from "../format/types.js";
import { checkRule, type Gate, standardGate } from "./library.js";
import { limit } from "./limits.js";
import { plannedWork } from "./work.js";

/** A scope's values stand in a list: its formal premises, then each step's results. A slot is an index into it. */
export interface Line {
  step: Step;
  slots: readonly number[];
  callee: Body | undefined;
}

/** A definition with its references resolved. */
export interface Body {
  name: string;
  scope: StepScope;
  formals: number;
  results: readonly number[];
  gate: Gate | undefined;
}

const TOP_LEVEL_ONLY: readonly Op[] = ["input", "parameter", "route"];

export const nameOf = (step: Step): string => (step.label ? `${step.id} (${step.label})` : step.id);
export const ruleOf = (step: Step): string => `rule ${step.rule}, op ${step.op}`;

/** The derivation, or one definition. Only what has been added so far can be referred to. */
export class StepScope {
  readonly lines: Line[] = [];
  /** Once expanded: the steps, calls included, their work, and how deeply calls nest. */
  steps = 0;
  work = 0;
  depth = 0;
  reparameterises = false;
  private readonly ids = new Map<string, { first: number; count: number; line?: Line }>();
  private size = 0;

  declare(id: string, count: number, line?: Line): void {
    if (!/^[\w-]+$/.test(id)) refuse(`"${id}" is not an id`);
    if (this.ids.has(id)) refuse(`the id "${id}" is used twice`);
    this.ids.set(id, { first: this.size, count, line });
    this.size += count;
  }

  slot(reference: string): number {
    const [, id, result = 0] = /^([\w-]+)(?::([1-9]\d*))?$/.exec(reference) ?? [];
    const entry = this.ids.get(id!);
    if (!entry || Number(result) >= entry.count) refuse(`"${reference}" is no earlier result in this scope`);
    return entry.first + Number(result);
  }

  /** The line that a bare id names. */
  line(id: string): Line | undefined {
    return this.ids.get(id)?.line;
  }

  add(step: Step, callee: Body | undefined): void {
    const line = { step, slots: step.premises.map((reference) => this.slot(reference)), callee };
    this.lines.push(line);
    this.declare(step.id, callee?.results.length ?? 1, line);
    this.steps += 1;
    this.work += plannedWork(step);
    this.reparameterises ||= step.op === "reparameterise";
    if (callee) {
      this.steps += callee.scope.steps;
      this.work += callee.scope.work + callee.results.length;
      this.depth = Math.max(this.depth, callee.scope.depth + 1);
      this.reparameterises ||= callee.scope.reparameterises;
    }
    limit("expandedSteps", this.steps);
    limit("work", this.work);
    limit("callDepth", this.depth);
  }
}

/** The definitions so far. None can see itself or a later one, so there is no recursion. */
class Definitions {
  private readonly bodies = new Map<string, Body>();
  readonly unused = new Set<string>();

  define(definition: Definition): void {
    const { name, premises, steps, results } = definition;
    if (this.bodies.has(name)) refuse("its name is used twice");
    const gate = standardGate(definition);
    const scope = new StepScope();
    for (const id of premises) scope.declare(id, 1);
    this.fill(scope, steps, `${name}/`, checkInner);
    if (results.length === 0) refuse("it must have a result");
    const slots = results.map((reference) => scope.slot(reference));
    this.bodies.set(name, { name, scope, formals: premises.length, results: slots, gate });
    this.unused.add(name);
  }

  fill(scope: StepScope, steps: readonly Step[], path: string, check?: (step: Step) => void): void {
    for (const step of steps) {
      try {
        checkRule(step);
        check?.(step);
        scope.add(step, step.op === "call" || step.op === "fixed-point" ? this.use(step) : undefined);
      } catch (error) {
        throw locate(error, path + nameOf(step), ruleOf(step));
      }
    }
  }

  private use(step: Step<"call" | "fixed-point">): Body {
    const body = this.bodies.get(step.definition) ?? refuse(`"${step.definition}" is no earlier definition`);
    this.unused.delete(step.definition);
    const given = step.premises.length + (step.op === "call" ? 0 : 1);
    if (given !== body.formals) refuse(`"${step.definition}" takes ${body.formals} premises, and is given ${given}`);
    if (step.op === "call") return body;
    if (body.results.length !== 1) refuse("a fixed point's definition must have one result");
    if (body.scope.reparameterises) refuse("a fixed point's definition must not reparameterise");
    return body;
  }
}

function checkInner(step: Step): void {
  if (TOP_LEVEL_ONLY.includes(step.op)) refuse(`${step.op} may stand only at the top level`);
  if (step.conclusions) refuse("a step in a definition states no conclusions");
}

/** The derivation's scope, through which every definition is reached. */
export function resolve(proof: Proof): StepScope {
  const definitions = new Definitions();
  for (const definition of proof.definitions) {
    located(definition.name, "definition", () => definitions.define(definition));
  }
  const scope = new StepScope();
  definitions.fill(scope, proof.derivation, "");
  for (const name of definitions.unused) refuse("the definition is never used", name);
  return scope;
}
