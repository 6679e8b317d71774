/** The guarantee as the search sees it: smooth, and still falling where it is too near 1 to tell apart. */
import { bitsOf, contentsOf } from "../claims/describe/contents.js";
import { encoded, widthOf } from "./tensors.js";
import type { Tensor, Values } from "./types.js";

/** What the two pieces around a pooled tensor cost, roughly. */
const PIECE_BITS = 25;

/** Whether few enough values differ that the rest will be copied. */
export const isMostlyKept = ({ values, counterpart }: Tensor): boolean =>
  counterpart !== undefined &&
  (values as Float32Array).reduce(
    (kept, value, index) => kept + Number(value === counterpart[index] && value !== 0),
    0,
  ) >
    values.length / 2;

/** Of tensors of one type that share a pool. What equals the reference is copied. */
export function pooledBits(all: readonly (readonly [Tensor, Values])[]): number {
  const paid = all.flatMap(([tensor, values]) => {
    if (values === tensor.counterpart) return [];
    return [
      encoded(
        tensor,
        isMostlyKept(tensor) ? values.filter((value, index) => value !== tensor.counterpart![index]) : values,
      ),
    ];
  });
  const length = paid.reduce((total, bytes) => total + bytes.length, 0);
  return length === 0 ? 0 : PIECE_BITS * paid.length + bitsOf(contentsOf(paid, length, widthOf(all[0]![0]) as 1));
}

export class Goal {
  /** `fixedBits` are those that no value changes, with the reading's and δ's. A loss above `mostLoss` is never taken. */
  constructor(
    readonly examples: number,
    private readonly fixedBits: number,
    readonly mostLoss: number,
  ) {}

  /** −ln(1 − U), where U is the relative-entropy bound. */
  strain(loss: number, bits: number): number {
    const p = Math.min(Math.max(loss, 1e-9), 1 - 1e-9);
    const allowed = ((bits + this.fixedBits) * Math.LN2) / this.examples;
    let [low, high] = [-Math.log1p(-p), (allowed + 1) / (1 - p) + 1];
    for (let round = 0; round < 80; round++) {
      const middle = (low + high) / 2;
      const divergence = p * Math.log(p / -Math.expm1(-middle)) + (1 - p) * (Math.log1p(-p) + middle);
      if (divergence < allowed) low = middle;
      else high = middle;
    }
    return high;
  }

  /** Lower is better. A model that has forgotten its task may have a short description, and is of no use. */
  rate(loss: number, bits: number): number {
    return loss <= this.mostLoss ? this.strain(loss, bits) : Infinity;
  }

  /** How much mean loss one bit is worth, near this point. */
  priceOfBit(loss: number, bits: number): number {
    const [here, step] = [this.strain(loss, bits), 1e-4];
    return ((this.strain(loss, bits + 1) - here) * step) / (this.strain(loss + step, bits) - here);
  }
}
