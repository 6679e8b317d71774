/** Ed25519 (RFC 8032) by tweetnacl, with the two checks that it leaves out. */
import nacl from "tweetnacl";

const FIELD_PRIME = 2n ** 255n - 19n;
const GROUP_ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;

const littleEndian = (bytes: Uint8Array): bigint => bytes.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);

/**
 * Whether a public key is spelled with y ≥ p (section 5.1.3), or is one of the eight points of small order, under which
 * anyone can sign. Those have y = ±1 (orders 1 and 2), y = 0 (order 4), or x² = −y² (order 8), which on the curve
 * −x² + y² = 1 − (121665/121666)·x²y² is the quartic below.
 */
export function isWeakKey(key: Uint8Array): boolean {
  const y = BigInt.asUintN(255, littleEndian(key));
  const square = y * y;
  const orderEight = 121666n * (2n * square - 1n) - 121665n * square * square;
  return y >= FIELD_PRIME || (y * (square - 1n) * orderEight) % FIELD_PRIME === 0n;
}

/** Whether [S]B − [k]A is spelled as R. It is asked only of a key and an S that passed the checks here. */
export type Equation = (message: Uint8Array, signature: Uint8Array, key: Uint8Array) => boolean;

let screen: Equation = () => true;

/**
 * A platform's own Ed25519 hashes some ten times as fast, so it may turn away the many bad signatures of a hostile file.
 * It accepts none: that is always tweetnacl's to do.
 */
export function screenWith(native: Equation): void {
  screen = native;
}

/** Section 5.1.7 demands S < L; otherwise anyone could make a second signature from a first. */
export function verifyEd25519(message: Uint8Array, signature: Uint8Array, key: Uint8Array): boolean {
  if (signature.length !== nacl.sign.signatureLength || isWeakKey(key)) return false;
  if (littleEndian(signature.subarray(32)) >= GROUP_ORDER) return false;
  return screen(message, signature, key) && nacl.sign.detached.verify(message, signature, key);
}
