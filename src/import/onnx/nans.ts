/** Carries the places where a runtime gives NaN through moves and arithmetic, for an IsNaN further on. */
import type { Tensor } from "../../program/tensor.js";
import type { Site, Term } from "./term.js";
import { oneOf, onlyMoves } from "./traits.js";

const spreadsNan = oneOf("Add Sub Mul Div Sum Mean Neg Abs Sqrt Reciprocal Exp Log Erf Sin Cos");

/** Keeps the recursion through a long chain shallow. */
const MOST_CARRIED = 64;
const distances = new WeakMap<() => Tensor, number>();

/** `move` applies the node to other inputs. */
function placesAfter(site: Site, result: Term, move: (inputs: Site["inputs"]) => Tensor): Tensor {
  const placesIn = (term: Term): Tensor => result.tensor!.builder.lift(term.nan?.() ?? 0).broadcast(term.shape);
  if (!onlyMoves(site.node)) return site.inputs.reduce((any, term) => any.max(placesIn(term!)), placesIn(result));
  const isData = (term: Term, index: number): boolean =>
    !term.shape.includes(0) && (index === 0 || site.node.op === "Concat");
  return move(
    site.inputs.map((term, index) =>
      term && isData(term, index) ? { type: term.type, shape: term.shape, tensor: placesIn(term) } : term,
    ),
  );
}

export function withNans(site: Site, result: Term, move: (inputs: Site["inputs"]) => Tensor): Term {
  // Before opset 7, operands broadcast by another rule.
  const carries = onlyMoves(site.node) || (spreadsNan(site.node) && site.version >= 7);
  const sources = carries && result.tensor ? site.inputs.flatMap((term) => term?.nan ?? []) : [];
  const distance = 1 + sources.reduce((most, source) => Math.max(most, distances.get(source) ?? 0), 0);
  if (sources.length === 0 || distance > MOST_CARRIED) return result;
  let places: Tensor | undefined;
  const nan = (): Tensor => {
    places ??= placesAfter(site, result, move);
    return places;
  };
  distances.set(nan, distance);
  return { ...result, nan };
}
