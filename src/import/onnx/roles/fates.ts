/** The one decision on a stored value: recognised, counted, declared or refused (docs/reference/onnx.md, "What counts as a parameter"). */
import { isFloat } from "../types.js";
import type { Form, Leaf } from "./leaf.js";
import { EXPONENT, type Role, type RoleKind } from "./role.js";
import { isCommon } from "./short-numbers.js";

interface Row {
  /** The forms that the role recognises, by the value's type. */
  integers: readonly Form[];
  reals: readonly Form[];
  text?: readonly Form[];
  /** Any other value is counted, unless it is declared for one of the reasons in `OBSTACLES`. */
  unless?: keyof typeof OBSTACLES;
}

const INFINITIES: readonly Form[] = ["infinity", "additive mask"];
const MASKS: readonly Form[] = [...INFINITIES, "band mask"];
const INDICES: readonly Form[] = ["number", "uniform", "range", "band", "buckets"];
const POSITIONS: readonly Form[] = ["number", "range", "angles", ...MASKS];
const FREQUENCIES: readonly Form[] = ["number", "uniform", "range", "real range", "ladder"];

const NO_PROOF = "a sine or floor of it can't be proved without a range";

/** Each tells why counting a value would fail, or gives undefined if it wouldn't. */
const OBSTACLES = {
  "needed at import": () => "its value must be known at import",
  "whole exponents": (leaf, { key }) =>
    key === EXPONENT.key && leaf.isWhole ? "a negative base has no power with a trainable exponent" : undefined,
  unbounded: (_leaf, _role, { hasRange }) => (hasRange() ? undefined : NO_PROOF),
  // Any table but one of angles may be a layer's weights, which are never held fixed for a proof's sake.
  "an unbounded setting": (leaf, { kind }, { hasRange }) =>
    (leaf.size === 1 || (kind === "angle" && leaf.isOuterProduct)) && !hasRange() ? NO_PROOF : undefined,
} satisfies Record<string, (leaf: Leaf, role: Role, circumstances: Circumstances) => string | undefined>;

// biome-ignore format: one row a role
const TABLE: Readonly<Record<RoleKind, Row>> = {
  weight:            { integers: [],                 reals: [] },
  filled:            { integers: [],                 reals: [] },
  "makes-weight":    { integers: [],                 reals: INFINITIES },
  ordinary:          { integers: ["band mask"],      reals: MASKS,              text: ["number", "names"] },
  offset:            { integers: INDICES,            reals: MASKS,              text: ["number"] },
  direct:            { integers: INDICES,            reals: INDICES,            text: ["number"], unless: "whole exponents" },
  structure:         { integers: INDICES,            reals: POSITIONS,          text: ["number"] },
  rounded:           { integers: INDICES,            reals: POSITIONS,          unless: "an unbounded setting" },
  angle:             { integers: INDICES,            reals: POSITIONS,          unless: "an unbounded setting" },
  frequency:         { integers: FREQUENCIES,        reals: FREQUENCIES,        unless: "unbounded" },
  "layer-frequency": { integers: FREQUENCIES,        reals: FREQUENCIES },
  coefficient:       { integers: ["list"],           reals: ["list"] },
  names:             { integers: ["range", "names"], reals: ["range", "names"], text: ["names"] },
  size:              { integers: ["sizes", "band"],  reals: ["sizes", "list"],  unless: "needed at import" },
  scale:             { integers: ["sizes"],          reals: ["ratios"],         unless: "needed at import" },
  setting:           { integers: ["list", "range"],  reals: ["list"],           unless: "needed at import" },
  selection:         { integers: INDICES,            reals: INDICES,            unless: "needed at import" },
};

/** How the user's options name a value: not at all, by a glob, or by its very name. */
export type Naming = "no" | "glob" | "exactly";

export interface Circumstances {
  trainable(): Naming;
  frozen(): Naming;
  /** Whether the user gave it a range, which lets a sine of it be proved. */
  hasRange(): boolean;
  /** Set once the role has been found to hold more short numbers than the budget allows. */
  isOverBudget: boolean;
}

export type Fate =
  /** `numbers` make the value again, and are charged to the budget. */
  | { end: "recognised"; numbers: readonly number[] }
  | { end: "counted" | "refused" }
  /** `because` says why it isn't counted. */
  | { end: "declared"; because: string };

/** The numbers that make the value again, in the first form of the role that fits it. */
export function recognised(leaf: Leaf, { kind }: Role): readonly number[] | undefined {
  const [{ integers, reals, text = [] }, type] = [TABLE[kind], leaf.source.dataType];
  for (const form of type === "string" ? text : isFloat(type) ? reals : integers) {
    const numbers = leaf.numbersAs(form);
    if (numbers) return numbers;
  }
  return undefined;
}

/** Whether a number costs nothing from the budget. */
export function isFree(number: number, leaf: Leaf, role: Role): boolean {
  const type = leaf.source.dataType;
  // Stored switches have only two values, so each one that is off is charged on its own.
  if (type === "string" || (type === "bool" && leaf.size === 1)) return type === "bool" && number === 1;
  return isCommon(number, type) || (role.key === EXPONENT.key && [0.5, 2, 3].includes(Math.abs(number)));
}

/** A glob over a whole layer also catches its sizes and settings, and doesn't mean them. */
const isMeant = (naming: Naming, leaf: Leaf, { kind }: Role): boolean =>
  naming === "exactly" || (naming === "glob" && (leaf.isAttribute || (kind === "selection" && leaf.size > 1)));

/** Over the budget, a role keeps only its free numbers, and an operator's coefficient keeps none. */
const isAffordable = (numbers: readonly number[], leaf: Leaf, role: Role, { isOverBudget }: Circumstances): boolean =>
  !isOverBudget || (role.kind !== "coefficient" && numbers.every((number) => isFree(number, leaf, role)));

export function fateOf(leaf: Leaf, role: Role, circumstances: Circumstances): Fate {
  const [{ trainable, frozen, isOverBudget }, { unless }] = [circumstances, TABLE[role.kind]];
  const isAtImport = unless === "needed at import";
  const numbers = recognised(leaf, role);
  if (numbers && isAffordable(numbers, leaf, role, circumstances)) {
    if (!isAtImport && trainable() !== "no" && !leaf.hasMinusInfinity) return { end: "counted" };
    if (isAtImport && isMeant(trainable(), leaf, role)) return { end: "refused" };
    if (isAtImport && isMeant(frozen(), leaf, role)) return { end: "declared", because: "it is named as frozen" };
    return { end: "recognised", numbers };
  }
  const obstacle = unless && OBSTACLES[unless](leaf, role, circumstances);
  if (!obstacle) return { end: "counted" };
  if (trainable() !== "no") return { end: isAtImport ? "refused" : "counted" };
  return { end: "declared", because: `${whyUnrecognised(isOverBudget)}, and ${obstacle}` };
}

export const whyUnrecognised = (isOverBudget: boolean): string =>
  isOverBudget ? "the model has too many such numbers for them to be literals" : "it follows no known rule";
