/** One stored tensor, and the forms that its values have. */

import type { Stored } from "../../../model/ledger.js";
import { type Shape, sizeOf } from "../../../program/shape.js";
import type { TensorData } from "../../../program/value.js";
import { type Pattern, patternOf } from "../patterns.js";
import type { StoredTensor } from "../proto/tensor.js";
import { elementTypeOf, isFloat } from "../types.js";
import * as formulas from "./formulas.js";
import { isMaskValue, type Role } from "./role.js";
import { isShort } from "./short-numbers.js";

const HEAD = 64;
const HEAD_ROWS = 4;
const MOST_SCANNED_BLINDLY = 2 ** 16;
const MOST_SCANNED = 2 ** 24;
const MOST_RATIOS = 8;

type Numbers = readonly number[] | undefined;

/** Each gives the numbers from which the tensor can be made again, or undefined if it hasn't that form. */
const FORMS = {
  number: (leaf) => (leaf.size === 1 && !leaf.isArbitraryNumber ? [leaf.first] : undefined),
  // As a parameter it would pass for a real number. Held fixed, it stops the proof if it reaches an output.
  infinity: (leaf) => (leaf.size === 1 && !Number.isFinite(leaf.first) ? [] : undefined),
  "additive mask": (leaf) =>
    leaf.isMask && leaf.hasMinusInfinity ? (leaf.by(formulas.uniform) ?? leaf.by(formulas.band)) : undefined,
  "band mask": (leaf) => (leaf.isMask && leaf.pattern === "banded" ? leaf.by(formulas.band) : undefined),
  uniform: (leaf) => (leaf.size > 1 ? leaf.by(formulas.uniform) : undefined),
  list: (leaf) => leaf.by(formulas.list),
  range: (leaf) => (leaf.size > 1 ? leaf.by(formulas.range) : undefined),
  "real range": (leaf) => (leaf.size > 2 ? leaf.by(formulas.realRange) : undefined),
  band: (leaf) => leaf.by(formulas.band),
  buckets: (leaf) => leaf.by(formulas.buckets),
  ladder: (leaf) => leaf.by(formulas.ladder),
  angles: (leaf) => leaf.by(formulas.angles),
  names: (leaf) => formulas.names(leaf.table),
  sizes: (leaf) =>
    leaf.isVector && (leaf.size === 1 || leaf.source.dataType !== "bool") ? leaf.by(formulas.sizes) : undefined,
  // Only asked of the scales of a Resize that give whole lengths, which say no more than those lengths do.
  ratios: (leaf) => (leaf.size <= MOST_RATIOS ? [] : undefined),
} satisfies Record<string, (leaf: Leaf) => Numbers>;

export type Form = keyof typeof FORMS;

export class Leaf {
  readonly stored: Stored & { data: TensorData };
  /** Set once it has filled a layer's slot. */
  isWeight = false;
  private isPromising?: boolean;
  private survey?: { pattern?: Pattern["kind"]; isMask: boolean; hasMinusInfinity: boolean };
  private readonly forms = new Map<string, Numbers>();

  constructor(
    readonly source: StoredTensor,
    name: string,
    aliases: readonly string[],
    /** An operator's own coefficient or table, named `NODE@ATTRIBUTE`. */
    readonly isAttribute = false,
  ) {
    this.stored = { name, aliases, type: elementTypeOf(source.dataType), shape: source.shape, data: source.data };
  }

  get shape(): Shape {
    return this.source.shape;
  }
  get size(): number {
    return sizeOf(this.shape);
  }
  get first(): number {
    return this.source.head(1)[0]!;
  }
  get table(): formulas.Table {
    return { values: this.source.data.values(), shape: this.shape, type: this.source.dataType };
  }
  /** At most one of its axes is longer than 1. */
  get isVector(): boolean {
    return this.shape.filter((length) => length > 1).length <= 1;
  }
  /** One number, and not a short one. */
  get isArbitraryNumber(): boolean {
    return this.size === 1 && this.source.dataType !== "string" && !isShort(this.first, this.source.dataType);
  }
  /** Whether its first values differ, as trained weights do and a stand-in of zeros or ones doesn't. */
  get varies(): boolean {
    return this.source.head(HEAD).some((value, _, head) => value !== head[0]);
  }
  get isWhole(): boolean {
    return this.isWorthReading && this.table.values.every(Number.isInteger);
  }
  /** Whether it is positions times some row of frequencies. */
  get isOuterProduct(): boolean {
    return this.by(formulas.factorsOf) !== undefined;
  }

  /** Whether it holds only 0, 1 and numbers that rule a score out. */
  get isMask(): boolean {
    return this.looksRegular && this.surveyed().isMask;
  }
  /** Whether it is part mask: an additive bias with −∞ in it. */
  get hasMinusInfinity(): boolean {
    return this.looksRegular && this.surveyed().hasMinusInfinity;
  }
  /** How it can be built from iota. */
  get pattern(): Pattern["kind"] | undefined {
    return this.looksRegular ? this.surveyed().pattern : undefined;
  }

  numbersAs(form: Form): Numbers {
    if (!this.forms.has(form)) this.forms.set(form, FORMS[form](this));
    return this.forms.get(form);
  }

  by(formula: formulas.Formula): Numbers {
    return this.isWorthReading ? formula(this.table) : undefined;
  }

  private get isWorthReading(): boolean {
    return this.size <= MOST_SCANNED_BLINDLY || this.looksRegular;
  }

  /** Whether all of it is worth reading for a pattern. Its first values rule out nearly every weight. */
  private get looksRegular(): boolean {
    this.isPromising ??= this.startsRegular();
    return this.isPromising;
  }

  private startsRegular(): boolean {
    const head = this.source.head(HEAD);
    if (head.includes(-Infinity)) return true;
    if (this.size > MOST_SCANNED || !(head[0] === 0 || head.every(Number.isInteger))) return false;
    const row = this.shape.findLast((length) => length > 1) ?? 1;
    if (this.size <= Math.max(MOST_SCANNED_BLINDLY, HEAD_ROWS * row)) return true;
    const rows = this.source.head(HEAD_ROWS * row);
    return rows.includes(-Infinity) || patternOf(rows, [HEAD_ROWS, row]) !== undefined;
  }

  private surveyed(): NonNullable<Leaf["survey"]> {
    if (!this.survey) {
      const values = this.source.data.values();
      const pattern = patternOf(values, this.shape)?.kind;
      this.survey = { pattern, isMask: values.every(isMaskValue), hasMinusInfinity: values.includes(-Infinity) };
    }
    return this.survey;
  }
}

/** What ConstantOfShape makes. A file without weights writes each of them so. */
export class Fill extends Leaf {
  constructor(
    whole: StoredTensor,
    /** The one number that is stored. */
    readonly single: Leaf,
    private readonly hasStoredShape: boolean,
  ) {
    super(whole, single.stored.name, single.stored.aliases ?? []);
  }

  override get first(): number {
    return this.single.first;
  }
  override get varies(): boolean {
    return false;
  }
  override get hasMinusInfinity(): boolean {
    return false;
  }

  /** Whether each entry is counted, and not just the one number. */
  isCountedWhole({ kind }: Role): boolean {
    if (kind === "weight" || kind === "filled") return true;
    const couldBeLearned = this.hasStoredShape && isFloat(this.source.dataType) && Number.isFinite(this.first);
    if (kind === "makes-weight") return couldBeLearned;
    return (kind === "ordinary" || kind === "offset") && couldBeLearned && (this.isVector || !isMaskValue(this.first));
  }
}

const BLANK: Role = {
  kind: "direct",
  key: "blank",
  why: "it fills a mask, or a tensor of zeros or ones",
};
const ARITHMETIC: readonly Role["kind"][] = ["makes-weight", "ordinary", "offset"];

/** The stored value that a role decides on, and that role. A fill is its one number, unless it stands for weights. */
export function asStored(leaf: Leaf, role: Role): [Leaf, Role] {
  if (!(leaf instanceof Fill)) return [leaf, role];
  if (leaf.isCountedWhole(role)) return [leaf, role.kind === "weight" ? role : { ...role, kind: "filled" }];
  return [leaf.single, ARITHMETIC.includes(role.kind) && isMaskValue(leaf.first) ? BLANK : role];
}
