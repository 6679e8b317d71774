/** The model's stored tensors: their entries in the ledger, and their leaves in the program. */
import { Refusal } from "../../../base/errors.js";
import type { Draft } from "../../../model/draft.js";
import { matching } from "../../../model/globs.js";
import type { Stored } from "../../../model/ledger.js";
import { type Builder, LITERAL_BUDGET } from "../../../program/builder.js";
import type { Node } from "../../../program/node.js";
import { upstream } from "../../../program/order.js";
import type { Shape } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import { dataOf } from "../../../program/value.js";
import { compact } from "../patterns.js";
import { type Constant, leavesBehind, type Masked } from "../term.js";
import { Fill, type Leaf } from "./leaf.js";
import type { Role } from "./role.js";

const finitePart = (values: Float64Array): Float64Array => values.map((value) => (value === -Infinity ? 0 : value));

function liveOf(builder: Builder, values: Float64Array, shape: Shape, name?: string): Tensor {
  const live = values.map((value) => Number(value !== -Infinity));
  return compact(builder, live, shape, name);
}

/** Fixed numbers, with any −∞ kept apart. */
export function maskedConstant(builder: Builder, values: Float64Array, shape: Shape, name?: string): Masked {
  if (!values.includes(-Infinity)) return { tensor: compact(builder, values, shape, name) };
  return { tensor: compact(builder, finitePart(values), shape, name), live: liveOf(builder, values, shape, name) };
}

export class Leaves {
  /** The parameters that are one number, and that a side condition may ask to hold fixed. */
  readonly singles = new Map<Node, Leaf>();
  private readonly counted = new Map<Leaf, Masked>();
  private readonly held = new Map<Leaf, Masked>();
  private readonly reasons = new Map<Leaf, { counted?: string; held: Set<string> }>();
  private readonly read = new Set<Constant>();
  private readonly searched = new Set<Constant>();
  private readonly outOfRange = new Map<Node, Refusal>();

  constructor(private readonly draft: Draft) {}

  /** Why the role holds the leaf fixed, unless --trainable names it. */
  heldIn(leaf: Leaf, role: Role): string | undefined {
    const why = leaf.heldIn(role);
    return why && this.draft.isTrainable(leaf.stored) && !leaf.hasMinusInfinity ? undefined : why;
  }

  view(leaf: Leaf, role: Role): Masked {
    const why = this.heldIn(leaf, role);
    if (leaf instanceof Fill && !leaf.isCountedWhole(role)) {
      const { tensor, live } = why ? this.fixed(leaf.single, why) : this.parameter(leaf.single, role);
      return { tensor: tensor.reshape([]).broadcast(leaf.shape), live: live?.reshape([]) };
    }
    return why ? this.fixed(leaf, why) : this.parameter(leaf, role);
  }

  /** Records that the importer relied on the leaf's stored values. */
  hold(leaf: Leaf, why: string): void {
    const recorded = leaf instanceof Fill ? leaf.single : leaf;
    const { held } = this.reasonsOf(recorded);
    if (held.has(why)) return;
    this.draft.ledger.list(recorded.stored, "fixed", [...held.add(why)].join("; "));
    // Marks any --frozen pattern that names it as used, since one that matches nothing is an error.
    this.isFrozen(recorded);
  }

  /** Records that a counted number is read as keeping its sign. */
  holdSign(leaf: Leaf): void {
    const why = "it looks trained, so a side condition holds only its sign fixed";
    this.reasonsOf(leaf).counted = why;
    this.draft.ledger.list(leaf.stored, "parameter", why);
  }

  /** A table of trained values behind the constant, which only --frozen may hold fixed. */
  trainedBehind(constant: Constant): Leaf | undefined {
    const isTrained = (leaf: Leaf): boolean => leaf.size > 1 && leaf.looksTrained && !this.isFrozen(leaf);
    return leavesBehind(constant, this.searched).find(isTrained);
  }

  holdBehind(constant: Constant, why: string): void {
    for (const leaf of leavesBehind(constant, this.read)) this.hold(leaf, why);
  }

  /** Completes the ledger once the program's outputs are known. */
  finish(outputs: readonly Tensor[]): void {
    const live = new Set(this.outOfRange.size > 0 ? upstream(outputs.map(({ node }) => node)) : []);
    for (const [node, refusal] of this.outOfRange) if (live.has(node)) throw refusal;
    for (const [leaf, { counted, held }] of this.reasons) {
      if (!counted || held.size === 0 || this.counted.get(leaf)?.tensor.node.operation.op !== "parameter") continue;
      this.draft.ledger.list(
        leaf.stored,
        "parameter",
        `${counted}, though it is read as fixed where it is ${[...held].join("; ")}`,
      );
    }
  }

  private isFrozen({ stored }: Leaf): boolean {
    const frozen = this.draft.globs.filter(({ option }) => option === "frozen");
    return frozen.length > 0 && matching(frozen, [stored.name, ...(stored.aliases ?? [])]).length > 0;
  }

  private reasonsOf(leaf: Leaf): { counted?: string; held: Set<string> } {
    if (!this.reasons.has(leaf)) this.reasons.set(leaf, { held: new Set() });
    return this.reasons.get(leaf)!;
  }

  private fixed(leaf: Leaf, why: string): Masked {
    this.hold(leaf, why);
    if (!this.held.has(leaf)) this.held.set(leaf, this.written(leaf, why));
    return this.held.get(leaf)!;
  }

  private written(leaf: Leaf, why: string): Masked {
    const { stored, shape, size } = leaf;
    if (size > LITERAL_BUDGET && !leaf.isRegular)
      return { tensor: this.draft.frozen(stored, `${why}, too large to write out`) };
    return maskedConstant(this.draft.builder, stored.data.values(), shape, stored.name);
  }

  private parameter(leaf: Leaf, role: Role): Masked {
    leaf.isWeight ||= role.kind === "weight";
    if (!this.counted.has(leaf)) {
      const why = role.kind === "weight" ? role.why : "it reaches arithmetic";
      this.reasonsOf(leaf).counted = why;
      const isMasked = role.kind !== "weight" && leaf.hasMinusInfinity;
      this.counted.set(leaf, isMasked ? this.maskedParameter(leaf, why) : { tensor: this.weight(leaf, why) });
    }
    return this.counted.get(leaf)!;
  }

  private maskedParameter({ stored, shape }: Leaf, why: string): Masked {
    const values = stored.data.values();
    stored.data = dataOf(finitePart(values));
    const tensor = this.draft.weight(stored, `${why}; its entries of -inf are a mask`);
    return { tensor, live: liveOf(this.draft.builder, values, shape, stored.name) };
  }

  private weight(leaf: Leaf, why: string): Tensor {
    if (leaf.size > 1) return this.draft.weight(leaf.stored, why);
    const tensor = this.single(leaf.stored, why);
    if (tensor.node.operation.op === "parameter" && !this.draft.isTrainable(leaf.stored))
      this.singles.set(tensor.node, leaf);
    return tensor;
  }

  /** A broad --range may miss a number that a side condition goes on to hold fixed, so that refusal waits. */
  private single(stored: Stored, why: string): Tensor {
    try {
      return this.draft.weight(stored, why);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { name, type, shape, data } = stored;
      const make = (): Tensor => this.draft.builder.parameter({ name, type, shape }, data);
      const tensor = this.draft.ledger.use(stored, "parameter", why, make);
      this.outOfRange.set(tensor.node, error);
      return tensor;
    }
  }
}
