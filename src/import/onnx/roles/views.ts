/** Turns a constant into steps, for one role. */
import type { Builder } from "../../../program/builder.js";
import { sizeOf } from "../../../program/shape.js";
import { Depth } from "../folding.js";
import type { Constant, Derivation, Masked, Term } from "../term.js";
import { isCast, oneOf } from "../traits.js";
import { isFloat, isInteger } from "../types.js";
import type { Leaf } from "./leaf.js";
import { type Leaves, maskedConstant } from "./leaves.js";
import { roleOfOperand } from "./operands.js";
import type { Role } from "./role.js";

const MOST_WRITTEN = 4;
const MOST_ROUNDED = 2 ** 22;

const isRounding = oneOf("Floor Ceil Round");

/** Its result jumps, so it is taken from the runtime's own float32 arithmetic, which may also pass through log 0. */
function rounds({ site: { node, inputs } }: Derivation, { type }: Term): boolean {
  return isRounding(node) || (isCast(node) && isInteger(type) && isFloat(inputs[0]!.type));
}

export class Views {
  private readonly made = new Map<Constant, Map<string, Masked>>();
  private readonly depth = new Depth();

  constructor(
    private readonly builder: Builder,
    private readonly leaves: Leaves,
    /** Lowers a constant's node again, in the program. */
    private readonly lower: (derivation: Derivation, role: Role) => Masked,
  ) {}

  of(term: Term, role: Role): Masked {
    const constant = term.constant!;
    const { leaf } = constant.origin;
    if (leaf) return this.leaves.view(leaf, role);
    const byRole = this.made.get(constant) ?? new Map<string, Masked>();
    this.made.set(constant, byRole);
    if (!byRole.has(role.kind))
      byRole.set(
        role.kind,
        this.depth.deeper(() => this.make(term, role)),
      );
    return byRole.get(role.kind)!;
  }

  /** Each stored tensor behind the constant with why it is held fixed, or undefined if any is a parameter. */
  heldBehind(root: Constant, role: Role): Map<Leaf, string> | undefined {
    const held = new Map<Leaf, string>();
    const seen = new Map<Constant, Set<string>>();
    const queue: [Constant, Role][] = [[root, role]];
    for (const [constant, inherited] of queue) {
      const kinds = seen.get(constant) ?? new Set<string>();
      if (kinds.has(inherited.kind)) continue;
      seen.set(constant, kinds.add(inherited.kind));
      const { leaf, derivation } = constant.origin;
      const why = leaf && this.leaves.heldIn(leaf, inherited);
      if (leaf && !why) return undefined;
      if (leaf) held.set(leaf, why!);
      for (const { index, asked } of derivation?.parts ?? []) {
        const { site } = derivation!;
        queue.push([site.inputs[index]!.constant!, roleOfOperand(site, index, asked, inherited)]);
      }
    }
    return held;
  }

  /** Its numbers, if the role holds all of it fixed. */
  fixedValues(constant: Constant, role: Role): Float64Array | undefined {
    const held = this.heldBehind(constant, role);
    for (const [leaf, why] of held ?? []) this.leaves.hold(leaf, why);
    return held && constant.values();
  }

  /** Few fixed numbers are written out. Anything large stays symbolic, so that its size costs nothing. */
  private make(term: Term, role: Role): Masked {
    const constant = term.constant!;
    const { derivation } = constant.origin;
    const most = !derivation ? Infinity : rounds(derivation, term) ? MOST_ROUNDED : MOST_WRITTEN;
    const values = sizeOf(term.shape) <= most ? this.fixedValues(constant, role) : undefined;
    return values ? maskedConstant(this.builder, values, term.shape) : this.lower(derivation!, role);
  }
}
