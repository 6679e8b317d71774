/** Turns a constant into steps, for one role. */
import type { Builder } from "../../../program/builder.js";
import { sizeOf } from "../../../program/shape.js";
import { Depth } from "../folding.js";
import type { Constant, FoldedNode, Masked, Term } from "../term.js";
import { isCast, isRounding } from "../traits.js";
import { isFloat, isInteger } from "../types.js";
import type { Leaf } from "./leaf.js";
import type { Leaves } from "./leaves.js";
import { maskedConstant } from "./literals.js";
import { roleOfOperand } from "./operands.js";
import type { Role } from "./role.js";

const MOST_WRITTEN = 4;
const MOST_ROUNDED = 2 ** 22;

/** Its result jumps, so it is taken from the runtime's own float32 arithmetic, which may also pass through log 0. */
function rounds({ site: { node, inputs } }: FoldedNode, { type }: Term): boolean {
  return isRounding(node) || (isCast(node) && isInteger(type) && isFloat(inputs[0]!.type));
}

/** A constant as it is read in one role, on the way from another. */
interface Visit {
  constant: Constant;
  role: Role;
  from?: Visit;
}

function partsOf(from: Visit): Visit[] {
  const { site, parts = [] } = from.constant.origin.folded ?? {};
  return parts.map(({ index, asked }) => ({
    constant: site!.inputs[index]!.constant!,
    role: roleOfOperand(site!, index, asked, from.role),
    from,
  }));
}

class ByRole<T> {
  private readonly known = new Map<Constant, Partial<Record<Role["kind"], T>>>();

  get({ constant, role }: Visit): T | undefined {
    return this.known.get(constant)?.[role.kind];
  }
  set({ constant, role }: Visit, value: T): void {
    this.known.set(constant, { ...this.known.get(constant), [role.kind]: value });
  }
}

export class Views {
  private readonly made = new ByRole<Masked>();
  private readonly isFixed = new ByRole<boolean>();
  private readonly depth = new Depth();

  constructor(
    private readonly builder: Builder,
    private readonly leaves: Leaves,
    /** Lowers a constant's node again, in the program. */
    private readonly lower: (folded: FoldedNode, role: Role) => Masked,
  ) {}

  of(term: Term, role: Role): Masked {
    const constant = term.constant!;
    const { leaf } = constant.origin;
    if (leaf) return this.leaves.view(leaf, role);
    const visit = { constant, role };
    if (!this.made.get(visit))
      this.made.set(
        visit,
        this.depth.deeper(() => this.make(term, role)),
      );
    return this.made.get(visit)!;
  }

  /** Its numbers, if the role holds all of it fixed. */
  fixedValues(constant: Constant, role: Role): Float64Array | undefined {
    const visits: Visit[] = [{ constant, role }];
    const seen = new ByRole<true>();
    const held = new Map<Leaf, Role>();
    for (const visit of visits) {
      const known = this.isFixed.get(visit);
      if (known || seen.get(visit)) continue;
      seen.set(visit, true);
      const { leaf } = visit.constant.origin;
      if (known === false || (leaf && this.leaves.fateOf(leaf, visit.role).end === "counted")) {
        for (let each: Visit | undefined = visit; each; each = each.from) this.isFixed.set(each, false);
        return undefined;
      }
      if (leaf) held.set(leaf, visit.role);
      visits.push(...partsOf(visit));
    }
    for (const visit of visits) this.isFixed.set(visit, true);
    for (const [leaf, itsRole] of held) this.leaves.hold(leaf, itsRole);
    return constant.values();
  }

  /** Few fixed numbers are written out. Anything large stays symbolic, so that its size costs nothing. */
  private make(term: Term, role: Role): Masked {
    const constant = term.constant!;
    const { folded } = constant.origin;
    const most = !folded ? Infinity : rounds(folded, term) ? MOST_ROUNDED : MOST_WRITTEN;
    const values = sizeOf(term.shape) <= most ? this.fixedValues(constant, role) : undefined;
    return values ? maskedConstant(this.builder, values, term.shape) : this.lower(folded!, role);
  }
}
