import { bitLength } from "../exact.js";

const KEPT = 256n;
const TOO_LONG = 1n << (2n * KEPT);

/**
 * An upper bound on a ratio of long products, as over/under·2^exponent. Each keeps at least 256 bits, the one rounded up
 * and the other down, as some browsers have no integer long enough for the products themselves.
 */
export class Ratio {
  private over = 1n;
  private under = 1n;
  private exponent = 0n;

  /** By each integer from `first` to `last`. */
  multiply(first: bigint, last: bigint): void {
    for (let factor = first; factor <= last; factor++) {
      this.over *= factor;
      if (this.over < TOO_LONG) continue;
      this.over = -(-this.over >> KEPT);
      this.exponent += KEPT;
    }
  }

  divide(first: bigint, last: bigint): void {
    for (let factor = first; factor <= last; factor++) {
      this.under *= factor;
      if (this.under < TOO_LONG) continue;
      this.under >>= KEPT;
      this.exponent -= KEPT;
    }
  }

  ceilLg(): bigint {
    const [overBits, underBits] = [BigInt(bitLength(this.over)), BigInt(bitLength(this.under))];
    const isAbovePower = this.over << underBits > this.under << overBits;
    return this.exponent + overBits - underBits + (isAbovePower ? 1n : 0n);
  }
}
