/** Applies an operator's lowering to one node. */

import { phrase } from "../../../checker/base/index.js";
import { Refusal } from "../../base/errors.js";
import { option } from "../../options/table.js";
import { ShapeError, sizeOf } from "../../program/shape.js";
import { Tensor } from "../../program/tensor.js";
import { NodeRefusal } from "./attributes.js";
import { Call, type Mode, Unfoldable } from "./call.js";
import type { ImportContext } from "./context.js";
import { isCounted, keepsCounts } from "./counts.js";
import { withNans } from "./nans.js";
import { loweringOf } from "./operators/index.js";
import { MOST_RANK } from "./proto/tensor.js";
import type { Role } from "./roles/role.js";
import { isScatter, refuseSelection, selectionAfter } from "./selection.js";
import type { Result } from "./table.js";
import { type FoldedNode, isEmpty, type Masked, MOST_EAGER, type Part, type Site, type Term } from "./term.js";
import { oneOf, onlyMoves, readsValues } from "./traits.js";

type Outputs = (Term | undefined)[];

/** These are never folded: they pass their inputs on unchanged, or make constants themselves. */
const handlesTerms =
  oneOf(`Constant ConstantOfShape Shape Size If Loop Scan SequenceEmpty SequenceConstruct SequenceInsert
  SequenceErase SequenceAt SequenceLength SplitToSequence ConcatFromSequence`);

/** Adds the node's name to a failure that lacks one. */
function rethrow(node: Call, error: unknown): never {
  if (error instanceof ShapeError) {
    const hasNames = node.draft.dimensions.pinned.size > 0;
    node.invalid(
      phrase`${error.message.replace(/\.$/, "")}${hasNames ? phrase`. Check the lengths of the model's dimensions (${option("dims")})` : ""}`,
    );
  }
  if (error instanceof RangeError) node.invalid("a length or an axis is out of range");
  if (error instanceof Refusal && !(error instanceof NodeRefusal)) {
    const { code, message, at } = error.problems[0]!;
    if (code === "unsupported" && at === "") node.unsupported(message);
  }
  throw error;
}

function apply(context: ImportContext, site: Site, mode: Mode): Outputs {
  const node = new Call(context, site, mode);
  try {
    const lowering = loweringOf(site.node, site.version)!;
    const results = [node.builder.labelled(site.name, () => lowering(node))].flat() as (Result | undefined)[];
    node.demandAllRead();
    const terms = results.map((result) => (result instanceof Tensor ? node.typed(result, node.type(0)) : result));
    if (terms.some((term) => term && term.shape.length > MOST_RANK))
      node.unsupported(`its result has over ${MOST_RANK} axes`);
    return terms;
  } catch (error) {
    return rethrow(node, error);
  }
}

/** A node that only moves its data moves the places of −∞ in the same way. */
function applyToMasked(context: ImportContext, site: Site, role?: Role): Outputs {
  if (!onlyMoves(site.node)) return apply(context, site, { role });
  let isMasked = false;
  const finiteHalf = ({ tensor, live }: Masked): Tensor => {
    isMasked ||= live !== undefined;
    return tensor;
  };
  const terms = apply(context, site, { role, half: finiteHalf });
  if (!isMasked) return terms;
  const liveHalf = ({ tensor, live }: Masked): Tensor => tensor.builder.lift(live ?? 1).broadcast(tensor.shape);
  const lives = apply(context, site, { role, half: liveHalf });
  return terms.map((term, output) => term && { ...term, live: lives[output]!.tensor });
}

function isFoldable(site: Site): boolean {
  const { node, inputs } = site;
  const isKnown = (input: Term | undefined, index: number): boolean =>
    !input || input.constant !== undefined || isEmpty(input) || !readsValues(node, index);
  return node.domain !== "ai.onnx.ml" && !handlesTerms(node) && inputs.every(isKnown) && keepsCounts(site);
}

function folded(context: ImportContext, site: Site): Outputs | undefined {
  const parts: Part[] = [];
  try {
    const terms = apply(context, site, { parts });
    // A selection's count (counts.ts) can be traced only through small constants, whose values are computed at once.
    const isCounting = site.inputs.some((input) => input && isCounted(input));
    if (isCounting && terms.some((term) => term && sizeOf(term.shape) > MOST_EAGER)) return undefined;
    return terms.map((term, output) => (term?.tensor ? context.folding.fold(site, output, parts, term) : term));
  } catch (error) {
    if (error instanceof Unfoldable) return undefined;
    return rethrow(new Call(context, site), error);
  }
}

function withSelections(context: ImportContext, site: Site, terms: Outputs): Outputs {
  const { node, inputs } = site;
  const isSelected = inputs.some((input, index) => input?.selection && readsValues(node, index));
  if (!isSelected || isScatter(node)) return terms;
  const call = new Call(context, site);
  if (handlesTerms(node)) refuseSelection(call);
  return terms.map((term) => term && { ...term, selection: selectionAfter(call, term) });
}

function inProgram(context: ImportContext, site: Site): Outputs {
  return withSelections(context, site, applyToMasked(context, site)).map(
    (term, output) =>
      term && withNans(site, term, (inputs) => apply(context, { ...site, inputs }, {})[output]!.tensor!),
  );
}

export function lower(context: ImportContext, site: Site): Outputs {
  const terms = (isFoldable(site) && folded(context, site)) || inProgram(context, site);
  const isHandedOn = (term: Term): boolean => term.producer !== undefined || term.input !== undefined;
  return terms.map((term) => (!term || isHandedOn(term) ? term : { ...term, producer: site }));
}

/** The steps of a constant that was folded. */
export function lowerInRole(context: ImportContext, { site, output }: FoldedNode, role: Role): Masked {
  const { tensor, live } = applyToMasked(context, site, role)[output]!;
  return { tensor: tensor!, live };
}
