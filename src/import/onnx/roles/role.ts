/** The roles in which a node reads a constant. fates.ts says what each does with the stored values behind it. */
export type RoleKind =
  /** A layer's weight or bias slot. */
  | "weight"
  /** ConstantOfShape, where it stands for weights that the file leaves out. */
  | "filled"
  /** Arithmetic whose result fills such a slot. */
  | "makes-weight"
  /** Any other arithmetic. */
  | "ordinary"
  /** Integer arithmetic on the way to an index or a mask. */
  | "offset"
  /** An input that needs a constant: an index, a mask, an exponent, a clip bound. */
  | "direct"
  /** Arithmetic on the way to such an input. */
  | "structure"
  /** The same, where it is computed from positions and then rounded, as a bucket is. */
  | "rounded"
  /** The argument of a sine, where it is computed from positions alone. */
  | "angle"
  /** A factor of positions, in a product that goes only into sines. */
  | "frequency"
  /** The same, where it stands as a linear layer's weight does. */
  | "layer-frequency"
  /** An operator's attribute, where the lowering can take a parameter instead. */
  | "coefficient"
  /** The labels of classes, or categories that each have weights of their own. */
  | "names"
  /** These decide what steps are built, so their values must be known at import. */
  | "size"
  | "scale"
  | "setting"
  | "selection";

export interface Role {
  readonly kind: RoleKind;
  /** Roles with one key share an account in the budget of short numbers, so changing it can change a parameter count. */
  readonly key: string;
  /** For the ledger. Nothing depends on its words. */
  readonly why: string;
  /** For arithmetic on an arbitrary number: the role that would have held it fixed. */
  readonly insteadOf?: Role;
}

export const heldAs = (key: string, why: string): Role => ({ kind: "direct", key, why });
export const settingOf = (key: string, why: string): Role => ({ kind: "setting", key, why });

export const WEIGHT: Role = {
  kind: "weight",
  key: "weight",
  why: "it fills a layer's weight or bias slot",
};
export const ORDINARY: Role = { kind: "ordinary", key: "arithmetic", why: "it reaches arithmetic" };
export const MAKES_WEIGHT: Role = { ...ORDINARY, kind: "makes-weight" };
export const INDEX = heldAs("index", "an index");
export const MASK = heldAs("mask", "a mask");
export const EXPONENT = heldAs("exponent", "an exponent");
export const SIZE: Role = { kind: "size", key: "size", why: "a size or an axis" };
export const SELECTION: Role = { kind: "selection", key: "selection", why: "a mask that decides a shape" };

/** A number that is added to a score to rule it out. */
export const isMaskFill = (value: number): boolean => value <= -1e4 + 16;
export const isMaskValue = (value: number): boolean => value === 0 || value === 1 || isMaskFill(value);
