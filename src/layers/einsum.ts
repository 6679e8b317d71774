import { indices, ShapeError, showShape, sizeOf } from "../program/shape.js";
import type { Tensor } from "../program/tensor.js";
import { moveAxis } from "./shaping.js";

/** A tensor with a label for each axis. An ellipsis's axes are labelled "0", "1", …, from its last. */
interface Term {
  tensor: Tensor;
  labels: readonly string[];
}

const TERM = /^[a-zA-Z]*(\.\.\.)?[a-zA-Z]*$/;

function labelsOf(term: string, ellipsisRank: number): string[] {
  if (!TERM.test(term)) throw new ShapeError(`"${term}" is not a term of an Einstein sum`);
  const [before, after] = term.split("...");
  return after === undefined ? [...term] : [...before!, ...indices(ellipsisRank).map(String).reverse(), ...after];
}

/** Takes the diagonal wherever a label repeats. */
function withDistinctLabels({ tensor, labels }: Term): Term {
  const second = labels.findIndex((label, axis) => labels.indexOf(label) < axis);
  if (second < 0) return { tensor, labels };
  const first = labels.indexOf(labels[second]!);
  const length = tensor.dim(first);
  if (tensor.dim(second) !== length)
    throw new ShapeError(`${showShape(tensor.shape)} has no diagonal ${labels[first]}`);
  const paired = moveAxis(moveAxis(tensor, second, -1), first, -1);
  return withDistinctLabels({
    tensor: paired.reshape([...paired.shape.slice(0, -2), -1]).slice(-1, 0, length, length + 1),
    labels: [...labels.filter((_, axis) => axis !== first && axis !== second), labels[first]!],
  });
}

/** Sums over the labels that `order` leaves out, and puts the rest in that order. */
function arranged({ tensor, labels }: Term, order: readonly string[]): Tensor {
  const kept = order.map((label) => labels.indexOf(label));
  const summed = indices(tensor.rank).filter((axis) => !kept.includes(axis));
  return tensor
    .sum(...summed)
    .transpose([...kept, ...summed])
    .reshape(kept.map((axis) => tensor.dim(axis)));
}

const lengthsOf = ({ tensor, labels }: Term, wanted: readonly string[]): number[] =>
  wanted.map((label) => tensor.dim(labels.indexOf(label)));

/** The product of two terms as one batched matrix product, keeping only the `needed` labels. */
function product(u: Term, v: Term, needed: ReadonlySet<string>): Term {
  const shared = u.labels.filter((label) => v.labels.includes(label));
  const batch = shared.filter((label) => needed.has(label));
  // A shared label of length 1 on one side only is broadcast, so each side sums over it alone.
  const inner = shared.filter(
    (label) => !needed.has(label) && [u, v].every((term) => lengthsOf(term, [label])[0]! > 1),
  );
  const ownOf = (term: Term): string[] => term.labels.filter((label) => needed.has(label) && !shared.includes(label));
  const matrices = (term: Term, rows: string[], columns: string[]): Tensor =>
    arranged(term, [...batch, ...rows, ...columns]).reshape([
      ...lengthsOf(term, batch),
      sizeOf(lengthsOf(term, rows)),
      sizeOf(lengthsOf(term, columns)),
    ]);
  const [rows, columns] = [ownOf(u), ownOf(v)];
  const result = matrices(u, rows, inner).contract(matrices(v, inner, columns));
  return {
    tensor: result.reshape([...result.shape.slice(0, -2), ...lengthsOf(u, rows), ...lengthsOf(v, columns)]),
    labels: [...batch, ...rows, ...columns],
  };
}

/** With no "->", the result has the ellipsis, and then each letter that stands once, in order of character code. */
function implicitResult(left: string): string {
  const letters = [...left.replace(/[.,]/g, "")];
  const single = letters.filter((letter) => letters.indexOf(letter) === letters.lastIndexOf(letter));
  return `...${single.sort().join("")}`;
}

/** NumPy's `einsum`. Operands are multiplied from left to right. */
export function einsum(equation: string, ...operands: Tensor[]): Tensor {
  const [left = "", right = implicitResult(left), ...more] = equation.replace(/\s/g, "").split("->");
  const spelled = left.split(",");
  const misfit = (): ShapeError =>
    new ShapeError(`"${equation}" doesn't fit ${operands.map((operand) => showShape(operand.shape)).join(", ")}`);
  if (more.length > 0 || spelled.length !== operands.length) throw misfit();
  const spare = spelled.map((term, index) => Math.max(0, operands[index]!.rank - term.replace("...", "").length));
  const terms = operands.map((tensor, index) => ({ tensor, labels: labelsOf(spelled[index]!, spare[index]!) }));
  const result = labelsOf(right, Math.max(...spare));
  const known = new Set(terms.flatMap((term) => term.labels));
  if (terms.some((term) => term.labels.length !== term.tensor.rank) || !result.every((label) => known.delete(label))) {
    throw misfit();
  }
  const whole = terms
    .map(withDistinctLabels)
    .reduce((u, v, index) => product(u, v, new Set([...result, ...terms.slice(index + 1).flatMap((t) => t.labels)])));
  return arranged(whole, result);
}
