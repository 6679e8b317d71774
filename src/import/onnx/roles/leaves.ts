/** Carries out the fate of each stored tensor: its entry in the ledger, and its leaf in the program. */
import { phrase } from "../../../../checker/base/index.js";
import { Refusal, refuse } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import type { Draft } from "../../../model/draft.js";
import { type Glob, matching } from "../../../model/globs.js";
import type { Stored } from "../../../model/ledger.js";
import { option } from "../../../options/table.js";
import { LITERAL_BUDGET } from "../../../program/builder.js";
import type { Node } from "../../../program/node.js";
import { upstream } from "../../../program/order.js";
import type { Tensor } from "../../../program/tensor.js";
import { dataOf } from "../../../program/value.js";
import { type Constant, leavesBehind, type Masked } from "../term.js";
import { Budget } from "./budget.js";
import { tensorOfValues } from "./catalogue.js";
import { type Fate, fateOf, type Naming, whyUnrecognised } from "./fates.js";
import { asStored, Leaf } from "./leaf.js";
import { finitePart, livePart, maskedConstant } from "./literals.js";
import { MASK, type Role } from "./role.js";

/** Roles in which any number is expected, so that an arbitrary one says nothing about the short ones beside it. */
const ARITHMETIC: readonly Role["kind"][] = ["weight", "filled", "makes-weight", "ordinary"];

export class Leaves {
  /** The parameters that are one number, and that a side condition may ask to hold fixed. */
  readonly singles = new Map<Node, Leaf>();
  readonly budget = new Budget();
  private readonly counted = new Map<Leaf, Masked>();
  private readonly held = new Map<Leaf, Masked>();
  private readonly reasons = new Map<Leaf, { counted?: string; held: Set<string> }>();
  private readonly read = new Map<string, Set<Constant>>();
  private readonly outOfRange = new Map<Node, Refusal>();

  constructor(
    private readonly draft: Draft,
    /** The roles, by their `key`, that an earlier pass found to be over the budget. */
    private readonly overBudget: ReadonlySet<string>,
  ) {}

  /** The stored tensors that are counted, or that --frozen took out of the count. */
  get weights(): Leaf[] {
    return [...this.counted.keys()];
  }

  /** Asking decides nothing yet. */
  fateOf(given: Leaf, asked: Role): Fate {
    const [leaf, role] = asStored(given, asked);
    return fateOf(leaf, role, {
      trainable: () => this.naming("trainable", leaf),
      frozen: () => this.naming("frozen", leaf),
      hasRange: () => this.naming("ranges", leaf) !== "no",
      isOverBudget: this.overBudget.has(role.key),
    });
  }

  /** The leaf as steps of the program. */
  view(given: Leaf, asked: Role): Masked {
    const [leaf, role] = asStored(given, asked);
    const { tensor, live } = this.stepsOf(leaf, role);
    if (leaf === given) return { tensor, live };
    return { tensor: tensor.reshape([]).broadcast(given.shape), live: live?.reshape([]) };
  }

  /** Records that the importer relies on the leaf's stored values. The role must not count it. */
  hold(given: Leaf, asked: Role): void {
    const [leaf, role] = asStored(given, asked);
    const fate = this.fateOf(leaf, role);
    if (fate.end === "declared") this.declared(leaf, role, fate.because);
    else if (fate.end === "recognised") this.recognise(leaf, role, fate.numbers);
    else {
      const message = phrase`${quoted(leaf.stored.name)} is ${role.why}, whose value must be known at import, so ${option("trainable")} can't count it`;
      refuse("unsupported", message);
    }
  }

  holdBehind(constant: Constant, role: Role): void {
    if (!this.read.has(role.key)) this.read.set(role.key, new Set());
    for (const leaf of leavesBehind(constant, this.read.get(role.key))) this.hold(leaf, role);
  }

  /** Records that a counted number is read as keeping its sign. */
  holdSign(leaf: Leaf, role: Role): void {
    const why = "it is not recognised, so a side condition holds only its sign fixed";
    this.noteCounted(leaf, role);
    this.reasonsOf(leaf).counted = why;
    this.draft.ledger.list(leaf.stored, "parameter", why);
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

  /** A glob over a layer is not meant to catch its operators' attributes, so only a pattern with `@` changes their fate. */
  private naming(name: Glob["option"], { stored, isAttribute }: Leaf): Naming {
    const globs = this.draft.globs.filter(
      (glob) => glob.option === name && (!isAttribute || glob.pattern.includes("@")),
    );
    const found = globs.length === 0 ? [] : matching(globs, [stored.name, ...(stored.aliases ?? [])]);
    return found.some(({ pattern }) => pattern === stored.name) ? "exactly" : found.length > 0 ? "glob" : "no";
  }

  private reasonsOf(leaf: Leaf): { counted?: string; held: Set<string> } {
    if (!this.reasons.has(leaf)) this.reasons.set(leaf, { held: new Set() });
    return this.reasons.get(leaf)!;
  }

  private charge(leaf: Leaf, role: Role, numbers: readonly number[]): void {
    if (!this.overBudget.has(role.key)) this.budget.charge(leaf, role, numbers);
  }

  private noteCounted(leaf: Leaf, role: Role): void {
    if (leaf.isArbitraryNumber && !this.overBudget.has(role.key)) this.budget.noteArbitrary(leaf, role);
  }

  private stepsOf(leaf: Leaf, role: Role): Masked {
    const fate = this.fateOf(leaf, role);
    if (fate.end === "declared") return { tensor: this.declared(leaf, role, fate.because) };
    if (fate.end !== "recognised") return this.parameter(leaf, role);
    this.recognise(leaf, role, fate.numbers);
    if (!this.held.has(leaf)) this.held.set(leaf, this.literal(leaf, role));
    return this.held.get(leaf)!;
  }

  private recognise(leaf: Leaf, role: Role, numbers: readonly number[]): void {
    const why = ARITHMETIC.includes(role.kind) ? "a mask, an infinity or text" : role.why;
    const { held } = this.reasonsOf(leaf);
    if (held.has(why)) return;
    this.charge(leaf, role, numbers);
    this.draft.ledger.list(leaf.stored, "fixed", [...held.add(why)].join("; "));
    // Marks any --frozen pattern that names it as used, since one that matches nothing is an error.
    this.naming("frozen", leaf);
  }

  private declared(leaf: Leaf, role: Role, because: string): Tensor {
    this.naming("frozen", leaf);
    return this.draft.declare(leaf.stored, `${role.why}; ${because}`);
  }

  private literal(leaf: Leaf, { why }: Role): Masked {
    const { stored, shape, size, source } = leaf;
    if (size > LITERAL_BUDGET && !leaf.hasMinusInfinity && !leaf.pattern)
      return { tensor: this.draft.frozen(stored, `${why}, too large to write out`) };
    return maskedConstant(this.draft.builder, source.data.values(), shape, stored.name);
  }

  private parameter(leaf: Leaf, role: Role): Masked {
    const isInSlot = role.kind === "weight" || role.kind === "layer-frequency";
    const isArithmetic =
      ARITHMETIC.includes(role.kind) || (role.kind === "offset" && leaf.stored.type.includes("float"));
    leaf.isWeight ||= isInSlot;
    const holder = isArithmetic ? role.insteadOf : role;
    if (holder && !ARITHMETIC.includes(holder.kind)) this.noteCounted(leaf, holder);
    if (!this.counted.has(leaf)) {
      const why = this.whyCounted(role, isArithmetic);
      this.reasonsOf(leaf).counted = why;
      const isMasked = !isInSlot && leaf.hasMinusInfinity;
      this.counted.set(leaf, isMasked ? this.maskedParameter(leaf, why) : { tensor: this.weight(leaf, why) });
    }
    return this.counted.get(leaf)!;
  }

  private whyCounted({ kind, key, why }: Role, isArithmetic: boolean): string {
    if (isArithmetic) return kind === "weight" ? why : "it reaches arithmetic";
    return `${why}; ${whyUnrecognised(this.overBudget.has(key))}`;
  }

  /** Its finite entries are parameters. The places of its −∞ are a mask, which is recognised or counted in its own right. */
  private maskedParameter({ stored, shape, source }: Leaf, why: string): Masked {
    const values = source.data.values();
    stored.data = dataOf(finitePart(values));
    const tensor = this.draft.weight(stored, `${why}; its entries of -inf are a mask`);
    const places = tensorOfValues(livePart(values), shape, "bool");
    const mask = new Leaf(places, `${stored.name}@finite`, [stored.name, ...(stored.aliases ?? [])], true);
    return { tensor, live: this.stepsOf(mask, MASK).tensor };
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
