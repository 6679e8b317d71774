import type { Phrase } from "../../checker/base/index.js";
import type { ElementType } from "../program/element-type.js";
import type { Range } from "../program/facts/range.js";
import type { Node } from "../program/node.js";
import { exactSizeOf, type Shape } from "../program/shape.js";
import type { Tensor } from "../program/tensor.js";
import type { TensorData } from "../program/value.js";

/** A tensor in a model's files, or one that an architecture calls for. */
export interface Stored {
  name: string;
  /** Other names that globs match, such as those of the nodes that read it. */
  aliases?: readonly string[];
  /** The names of the file's tensors that are stacked in this one. */
  parts?: readonly string[];
  type: ElementType;
  shape: Shape;
  /** A range that the file itself declares for it. */
  range?: Range;
  /** Absent where the files hold no values. */
  data?: TensorData;
  /** Why no certificate may count it as a parameter until the user says what it is. */
  doubt?: Phrase;
}

/** Counted; held fixed as a `frozen` condition; held fixed by its role in the graph; or read by no output. */
export type Role = "parameter" | "frozen" | "fixed" | "unused";

/** One stored tensor, whether it is counted, and why. */
export interface LedgerEntry {
  name: string;
  /** Other names that `frozen`, `trainable` and `ranges` match. */
  aliases: readonly string[];
  type: string;
  shape: Shape;
  /** The number of scalars. */
  size: string;
  role: Role;
  why: string;
}

export type UnwordedEntry = Omit<LedgerEntry, "why"> & { why: Phrase };

interface Use {
  why: Phrase;
  /** Absent where the importer used the values without making a leaf of them. */
  tensor?: Tensor;
  isAbsorbed?: boolean;
}

const BY_PRECEDENCE: readonly Role[] = ["parameter", "frozen", "fixed", "unused"];

export class Ledger {
  private readonly uses = new Map<Stored, Map<Role, Use>>();

  /** Lists a tensor without making a leaf of it: as unused until something uses it, as a shape, or as a routing's splits. */
  list(stored: Stored, role: Role = "unused", why: Phrase = "it reaches no output"): void {
    this.usesOf(stored).set(role, { ...this.usesOf(stored).get(role), why });
  }

  /** The tensor's leaf in this role, made on first use. */
  use(stored: Stored, role: Role, why: Phrase, make: () => Tensor): Tensor {
    const use = this.usesOf(stored).get(role) ?? { why };
    use.tensor ??= make();
    this.usesOf(stored).set(role, use);
    return use.tensor;
  }

  /** Lists a tensor in place of another form of the same data, unless that has been used. */
  replace(old: Stored, stored: Stored): void {
    if ([...this.usesOf(old).keys()].every((role) => role === "unused")) this.uses.delete(old);
    this.list(stored);
  }

  /** Keeps a parameter counted although its leaf is dropped, because a routing pays for it instead. */
  absorb(leaf: Node, why: Phrase): void {
    for (const uses of this.uses.values()) {
      const use = uses.get("parameter");
      if (use?.tensor?.node === leaf) uses.set("parameter", { ...use, why, isAbsorbed: true });
    }
  }

  /** A fixed tensor may have been folded into a shape, so it keeps its role even if no step of it is live. */
  entries(live: ReadonlySet<Node>): UnwordedEntry[] {
    return [...this.uses].map(([{ name, aliases = [], type, shape }, uses]) => {
      const holds = (role: Role): boolean => {
        const use = uses.get(role);
        return (
          use !== undefined && (role === "fixed" || use.isAbsorbed === true || !use.tensor || live.has(use.tensor.node))
        );
      };
      const role = BY_PRECEDENCE.find(holds) ?? "unused";
      const why = uses.get(role)?.why ?? "it reaches no output";
      return { name, aliases, type, shape, size: String(exactSizeOf(shape)), role, why };
    });
  }

  /** The tensors that have a leaf in this role. */
  withLeaf(role: Role): Stored[] {
    return [...this.uses].flatMap(([stored, uses]) => (uses.get(role)?.tensor ? [stored] : []));
  }

  private usesOf(stored: Stored): Map<Role, Use> {
    if (!this.uses.has(stored)) this.uses.set(stored, new Map());
    return this.uses.get(stored)!;
  }
}
