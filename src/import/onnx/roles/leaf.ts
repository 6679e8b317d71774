/** One stored tensor, and whether a role holds it fixed. */

import type { Stored } from "../../../model/ledger.js";
import { type Shape, sizeOf } from "../../../program/shape.js";
import type { TensorData } from "../../../program/value.js";
import { type Pattern, patternOf } from "../patterns.js";
import type { StoredTensor } from "../proto/tensor.js";
import { type DataType, elementTypeOf, isFloat } from "../types.js";
import { isWrittenTable } from "../written.js";
import { isMaskValue, type Role } from "./role.js";

const HEAD = 64;
const HEAD_ROWS = 4;
const MOST_SCANNED_BLINDLY = 2 ** 16;
const MOST_SCANNED = 2 ** 24;

const INDEX_TYPES: readonly DataType[] = ["int32", "int64", "bool", "string"];

export class Leaf {
  readonly stored: Stored & { data: TensorData };
  /** Set once it has filled a layer's slot. */
  isWeight = false;
  private isPromising?: boolean;
  private isTrained?: boolean;
  private survey?: { pattern?: Pattern["kind"]; isMask: boolean; hasMinusInfinity: boolean };

  constructor(
    readonly source: StoredTensor,
    name: string,
    aliases: readonly string[],
  ) {
    this.stored = { name, aliases, type: elementTypeOf(source.dataType), shape: source.shape, data: source.data };
  }

  get shape(): Shape {
    return this.source.shape;
  }
  get size(): number {
    return sizeOf(this.shape);
  }
  /** At most one of its axes is longer than 1. */
  get isVector(): boolean {
    return this.shape.filter((length) => length > 1).length <= 1;
  }

  /** Whether it holds real numbers that nobody would write down. */
  get looksTrained(): boolean {
    const { dataType, data } = this.source;
    this.isTrained ??=
      isFloat(dataType) &&
      !(isWrittenTable(this.source.head(HEAD), dataType) && isWrittenTable(data.values(), dataType));
    return this.isTrained;
  }

  /** Whether it is part mask: an additive bias with −∞ in it. */
  get hasMinusInfinity(): boolean {
    return this.looksRegular && this.surveyed().hasMinusInfinity;
  }

  /** Whether it can be built from iota, or has to be read anyway for its −∞. */
  get isRegular(): boolean {
    return this.hasMinusInfinity || (this.looksRegular && this.surveyed().pattern !== undefined);
  }

  /** Why the role holds it fixed; undefined if it is a parameter. */
  heldIn({ kind, why }: Role): string | undefined {
    const type = this.source.dataType;
    if (kind === "weight") return undefined;
    if (kind === "all") return why;
    if (kind === "direct") return this.looksTrained ? undefined : why;
    if (type === "string") return "text, which is only compared or printed";
    if (kind === "structure" && (this.size === 1 || INDEX_TYPES.includes(type))) return why;
    if (kind === "offset" && this.size === 1 && !isFloat(type)) return why;
    // As a parameter it would pass for a real number. Held fixed, it stops the proof if it reaches an output.
    if (this.size === 1 && !(this.source.head(1)[0]! < Infinity)) return "not a real number";
    if (!this.looksRegular) return undefined;
    const { pattern, isMask, hasMinusInfinity } = this.surveyed();
    // In the making of a weight, a band is as likely an identity matrix that is yet to be trained.
    if (isMask && (hasMinusInfinity || (pattern === "banded" && kind !== "makes-weight"))) return "a mask";
    if (pattern === "progression" && kind === "structure") return "positions";
    if (pattern === "angles" && kind === "structure") return "positions times frequencies";
    return pattern && kind === "offset" && !isFloat(type) ? why : undefined;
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

  override get looksTrained(): boolean {
    return this.single.looksTrained;
  }
  override get hasMinusInfinity(): boolean {
    return false;
  }

  /** Whether each entry is counted, and not just the one number. */
  isCountedWhole({ kind }: Role): boolean {
    if (kind === "weight") return true;
    const [value] = this.single.source.head(1);
    const couldBeLearned = this.hasStoredShape && isFloat(this.source.dataType) && Number.isFinite(value);
    if (kind === "makes-weight") return couldBeLearned;
    return (kind === "ordinary" || kind === "offset") && couldBeLearned && (this.isVector || !isMaskValue(value!));
  }

  override heldIn(role: Role): string | undefined {
    if (this.isCountedWhole(role)) return undefined;
    const isBlank = isMaskValue(this.single.source.head(1)[0]!);
    return this.single.heldIn(role) ?? (isBlank ? "it fills a mask, or a tensor of zeros or ones" : undefined);
  }
}
