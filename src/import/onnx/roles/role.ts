/** The roles in which a node reads a constant (docs/onnx.md, "What counts as a parameter"). */
export interface Role {
  /**
   * Which stored tensors behind the constant are held fixed:
   * - `weight`: none, and no side condition may hold them later.
   * - `ordinary`: only masks that are told by their values.
   * - `makes-weight`: only masks of −∞, in arithmetic whose result fills a weight slot.
   * - `offset`: also single integers and regular integer tables.
   * - `structure`: also any single number, and tables of indices.
   * - `direct`: any that gets here by being moved and doesn't look trained, and otherwise as `structure`.
   * - `all`: all.
   */
  readonly kind: "weight" | "makes-weight" | "ordinary" | "offset" | "structure" | "direct" | "all";
  /** For the ledger. */
  readonly why: string;
}

export const heldAs = (why: string): Role => ({ kind: "direct", why });

export const WEIGHT: Role = { kind: "weight", why: "it fills a layer's weight or bias slot" };
export const ORDINARY: Role = { kind: "ordinary", why: "it reaches arithmetic" };
export const MAKES_WEIGHT: Role = { ...ORDINARY, kind: "makes-weight" };
export const INDEX = heldAs("an index");
export const MASK = heldAs("a mask");

/** A number that is added to a score to rule it out. */
export const isMaskFill = (value: number): boolean => value <= -1e4 + 16;
export const isMaskValue = (value: number): boolean => value === 0 || value === 1 || isMaskFill(value);
