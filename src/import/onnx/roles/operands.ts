/** The role of a node's constant operand, from what the node asked for, what the node is for, and its other operands. */
import { sizeOf } from "../../../program/shape.js";
import { type Constant, leavesBehind, type Site, type Term } from "../term.js";
import { isCast, isComparison, isProduct, isRounding, isSine, oneOf, onlyMoves } from "../traits.js";
import { dataTypeOf, isFloat, isInteger } from "../types.js";
import { recognised } from "./fates.js";
import { asStored } from "./leaf.js";
import { INDEX, isMaskFill, isMaskValue, MAKES_WEIGHT, MASK, ORDINARY, type Role, WEIGHT } from "./role.js";

const FREQUENCY: Role = {
  kind: "frequency",
  key: "frequency",
  why: "a frequency that multiplies only positions",
};
const LAYER_FREQUENCY: Role = { ...FREQUENCY, kind: "layer-frequency" };
const POSITIONS: Role = {
  kind: "angle",
  key: "angle",
  why: "a part of an angle that is computed from positions alone",
};
const OFFSET: Role = {
  kind: "offset",
  key: "offset",
  why: "a part of an index, a position or a mask",
};

const isLayer = oneOf("MatMul Conv ConvTranspose Gemm Einsum");

/** Made by a Range or a Shape, or stored as a progression, with at most single numbers beside. */
function isFixedPositions(constant: Constant): boolean {
  const leaves = leavesBehind(constant);
  const tables = leaves.filter((leaf) => leaf.size > 1);
  const isPositional = constant.origin.isPositional === true || tables.length > 0;
  return isPositional && tables.every((leaf) => recognised(...asStored(leaf, POSITIONS)) !== undefined);
}

function isFrequency(site: Site, own: Term, other: Term): boolean {
  const isOuter = site.node.op !== "MatMul" || site.inputs[0]!.shape.at(-1) === 1;
  if (!isOuter || !leavesBehind(own.constant!).every((leaf) => leaf.isVector)) return false;
  if (other.constant) {
    // One length from a Shape is a scale, not a position.
    const isMany = sizeOf(other.shape) > 1 || other.constant.origin.isRanged === true;
    return isMany && isFixedPositions(other.constant);
  }
  const facts = other.tensor?.facts;
  if (!facts?.finite || facts.readsParameter) return false;
  const values = own.constant!.values();
  return values.some((value) => value !== values[0]);
}

/** In a product that goes only into sines. */
function inAngle(site: Site, own: Term, other: Term | undefined): Role | undefined {
  if (!other || site.usages[0] !== "angle" || site.inputs.length !== 2) return undefined;
  if (!isProduct(site.node) && site.node.op !== "Div") return undefined;
  if (other.constant && isFrequency(site, other, own)) return POSITIONS;
  return isFrequency(site, own, other) ? FREQUENCY : undefined;
}

/** The 0 and −∞ of Where(mask, 0, −∞), and the 1 and −10000 of (1 − mask)·−10000. */
function isMaskNumber({ node }: Site, index: number, own: Term, other: Term | undefined): boolean {
  const value = sizeOf(own.shape) === 1 ? own.constant!.known?.[0] : undefined;
  if (value === undefined) return false;
  if (node.op === "Equal") return isMaskValue(value);
  if (node.op === "Where") return value === 0 || isMaskFill(value);
  const isOnMask = other?.tensor ? other.tensor.facts.finite : other?.constant && isFixedPositions(other.constant);
  if (isOnMask !== true) return false;
  return node.op === "Mul" ? isMaskFill(value) : node.op === "Sub" && index === 0 && value === 1;
}

/** What a trained value is compared with, or the cut of a rule on the data. A mask's own cuts are −1, 0 and 1. */
function isThreshold({ node }: Site, own: Term, other: Term | undefined): boolean {
  if (!isComparison(node) || !other?.tensor) return false;
  const { known, origin } = own.constant!;
  const isCut = !origin.isPositional && known?.every((value) => value === known[0] && Math.abs(value) > 1) === true;
  return isCut || other.tensor.facts.readsParameter;
}

/** A gate's score, an angle, an exponent or a bound that is worked out from an arbitrary number: plain arithmetic. */
function isFromArbitraryNumber({ node, inputs, usages }: Site, own: Term, inherited: Role): boolean {
  if (sizeOf(own.shape) > 1 || !isFloat(own.type)) return false;
  const isAmongNumbers = inherited.kind === "direct" && inputs.every((input) => !input || sizeOf(input.shape) === 1);
  const isTelling = isAmongNumbers || isComparison(node) || isSine(node) || usages[0] === "angle";
  return isTelling && leavesBehind(own.constant!).some((leaf) => leaf.isArbitraryNumber);
}

/** Real positions that become an index or a mask by a floor or a cast to an integer. */
function isRoundedPosition({ node, attributes }: Site, own: Term, inherited: Role): boolean {
  const isToInteger = isCast(node) && isInteger(dataTypeOf(attributes.get("to")?.int ?? 0) ?? "float32");
  const isHeld = inherited.kind === "direct" || inherited.kind === "structure";
  return isHeld && (isRounding(node) || isToInteger) && isFloat(own.type) && own.constant!.origin.isPositional === true;
}

/** Integer arithmetic on the way to an index or a mask, or on positions, or a test for one token. */
function isOffset(site: Site, own: Term, other: Term | undefined): boolean {
  if (isFloat(own.type)) return false;
  if (site.node.op === "Equal" || other?.constant?.origin.isPositional) return true;
  return site.usages[0] !== "value" && !isThreshold(site, own, other);
}

function byContext(site: Site, index: number, own: Term, other: Term | undefined): Role | undefined {
  if (site.node.domain !== "") return undefined;
  if (isSine(site.node)) return POSITIONS;
  if (site.node.op === "Add" && other?.producer && isLayer(other.producer.node) && sizeOf(own.shape) === 1) {
    // Exporters write a layer's bias as a separate Add.
    if (other.producer.inputs.some((input) => input?.constant)) return WEIGHT;
  }
  if (isMaskNumber(site, index, own, other)) return MASK;
  return isOffset(site, own, other) ? OFFSET : undefined;
}

/** `inherited` is the role of the node's own result, if that is a constant. */
export function roleOfOperand(site: Site, index: number, asked: Role, inherited: Role): Role {
  const isInWeight = inherited.kind === "weight" || inherited.kind === "makes-weight";
  // A codebook's indices, or a pruning mask, are as learned as the weights that they pick.
  if (isInWeight && (asked === INDEX || asked === MASK)) return OFFSET;
  // A linear layer has its weight on the right of a MatMul. RoPE has its frequencies on the left.
  const isLinear = site.node.op === "MatMul" && index === 1;
  const inSlot = (role: Role): Role => (role === FREQUENCY && isLinear ? LAYER_FREQUENCY : role);
  if (inherited === FREQUENCY || inherited === LAYER_FREQUENCY) return inSlot(inherited);
  if (asked.kind !== "ordinary" && asked.kind !== "weight") return asked;
  const [own, other] = [site.inputs[index]!, site.inputs[index === 0 ? 1 : 0]];
  const angular = inAngle(site, own, other);
  if (angular || asked.kind === "weight") return inSlot(angular ?? asked);
  if (isRoundedPosition(site, own, inherited)) return { ...inherited, kind: "rounded" };
  if (inherited.kind !== "ordinary" && (onlyMoves(site.node) || isCast(site.node))) return inherited;
  if (isFromArbitraryNumber(site, own, inherited))
    return inherited.kind === "ordinary" ? inherited : { ...ORDINARY, insteadOf: inherited };
  if (inherited.kind === "direct") return { ...inherited, kind: "structure" };
  if (["structure", "rounded", "angle"].includes(inherited.kind)) return inherited;
  if (inherited.kind === "offset" && !isFloat(own.type)) return inherited;
  return byContext(site, index, own, other) ?? (isInWeight ? MAKES_WEIGHT : inherited.insteadOf ? inherited : ORDINARY);
}
