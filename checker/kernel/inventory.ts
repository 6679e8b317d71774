/** What the whole expanded program stores and assumes, upstream of the loss or not. */

import { refuse } from "../base/rejection.js";
import type { ConditionKind, Shape, Step } from "../format/types.js";
import type { Condition, Forest } from "./analysis.js";
import type { Facts } from "./facts.js";
import type { Gate } from "./library.js";
import { limit } from "./limits.js";
import { isWithin, NON_NEGATIVE, POSITIVE, show } from "./range.js";
import { sizesDivisor, storedForest } from "./rules/routing.js";
import { showShape, sizeOf } from "./shape.js";
import { valueType } from "./value-types.js";

const MAX_LITERALS = 1024;

export class Inventory {
  parameters = 0n;
  bits = 0n;
  readonly inputs: { name: string; shape: Shape; facts: Facts }[] = [];
  /** δ is divided by each of these: one for each routing whose sizes came from the data. */
  readonly deltaDivisors: bigint[] = [];
  private readonly assumed: Condition[] = [];
  private readonly names = new Set<string>();
  private readonly literals = new Set<string>();
  private readonly chains = new Set<string>();
  private literalScalars = 0;
  private coefficients = 0;
  private frozenScalars = 0n;
  private routings = 0;

  constructor(private readonly spend: (work: number) => void) {}

  get fixedScalars(): bigint {
    return BigInt(this.literalScalars) + this.frozenScalars;
  }

  /** The coefficients of the signer's own chains and series, if with the literals they pass the limit on those. Otherwise 0. */
  get excessCoefficients(): number {
    return this.literalScalars + this.coefficients > MAX_LITERALS ? this.coefficients : 0;
  }

  get conditions(): readonly Condition[] {
    if (this.literalScalars === 0) return this.assumed;
    const detail = `scalars written out in the certificate and held fixed: ${this.literalScalars}`;
    return [{ kind: "literal", at: "derivation", detail }, ...this.assumed];
  }

  assume(kind: ConditionKind, at: string, detail: string): void {
    this.spend(16 + (at.length >> 2));
    this.assumed.push({ kind, at, detail });
  }

  /** `gate` is the standard gate in which the step directly stands, and `at` gives its path. */
  record(step: Step, facts: Facts, gate: Gate | undefined, at: () => string): void {
    if (step.op === "input" || step.op === "parameter") this.variable(step, facts);
    else if (step.op === "constant") this.literal(step);
    else if (step.op === "chain" && !gate) this.chain(step);
    else if (step.op === "series") this.series(step);
    else if (step.op === "analytic") this.analytic(step, at);
    else if (step.op === "frozen") this.frozen(step);
    else if (step.op === "positive") this.positive(facts, gate, at);
    else if (step.op === "fixed-point") this.assume(step.op, at(), "the fixed point exists and is unique");
    else if (facts.cost?.kind === "routing") this.routing(step as Step<"route">, facts.cost.forest);
  }

  private claimName(name: string): void {
    if (this.names.has(name)) refuse(`the name "${name}" is used twice`);
    this.names.add(name);
  }

  private variable({ op, name, shape, type }: Step<"input" | "parameter">, facts: Facts): void {
    this.claimName(name);
    const { range, bits } = valueType(type);
    if (!isWithin(range, facts.range)) this.assume("range", name, `the ${op} stays within ${show(facts.range)}`);
    if (op === "input") {
      this.inputs.push({ name, shape, facts });
    } else {
      this.parameters += sizeOf(shape);
      this.bits += sizeOf(shape) * bits;
    }
  }

  private literal({ shape, values }: Step<"constant">): void {
    const key = `${shape};${values}`;
    if (this.literals.has(key)) return;
    this.literals.add(key);
    this.literalScalars += values.length;
    if (this.literalScalars > MAX_LITERALS) refuse(`more than ${MAX_LITERALS} scalars are written out as constants`);
  }

  private chain({ reals, links, result }: Step<"chain">): void {
    const key = JSON.stringify([reals, links, result]);
    if (this.chains.has(key)) return;
    this.chains.add(key);
    this.coefficients += reals.length + result.length;
    for (const link of links) {
      this.coefficients += link.a.length;
      if (link.form !== "reciprocal") this.coefficients += 1 + (link.form === "linear" ? link.b : link.p).length;
    }
  }

  /** A series could hide trained values as a chain could. Its witnesses change no value, and are left out. */
  private series({ centre, first, stride, initial, p, q }: Step<"series">): void {
    const key = JSON.stringify([centre, first, stride, initial, p, q]);
    if (this.chains.has(key)) return;
    this.chains.add(key);
    this.coefficients += 2 + p.length + q.length;
  }

  private analytic({ name, domain }: Step<"analytic">, at: () => string): void {
    this.assume("analytic", at(), `the function ${JSON.stringify(name)} is analytic around ${domain.join(" × ")}`);
  }

  private frozen({ name, shape, range }: Step<"frozen">): void {
    this.frozenScalars += sizeOf(shape);
    this.assume("frozen", name, `values of shape ${showShape(shape)} are held fixed, within ${range}`);
  }

  private positive(facts: Facts, gate: Gate | undefined, at: () => string): void {
    const { range } = facts.premises[0]!;
    if (isWithin(range, gate?.exact ? NON_NEGATIVE : POSITIVE)) return;
    this.assume("partial", at(), `a value in ${show(range)} is replaced by 1 where it is not positive`);
  }

  private routing(step: Step<"route">, forest: Forest): void {
    this.claimName(step.name);
    limit("routings", ++this.routings);
    const stored = storedForest(step, forest);
    this.parameters += stored.parameters;
    this.bits += stored.bits;
    if (step.splits !== undefined) this.deltaDivisors.push(sizesDivisor(step, forest));
  }
}
