import { createHash } from "node:crypto";
import nacl from "tweetnacl";
import { expect, it } from "vitest";
import { screenWith, verifyEd25519 } from "../../../checker/crypto/ed25519.js";
import { nativeEquation } from "../../../checker/node/ed25519.js";

const [P, L] = [2n ** 255n - 19n, 2n ** 252n + 27742317777372353535851937790883648493n];
const numberOf = (bytes) => BigInt(`0x${Buffer.from(bytes).reverse().toString("hex")}`);
const bytesOf = (number) => Buffer.from(number.toString(16).padStart(64, "0"), "hex").reverse();
const sha512 = (...parts) => createHash("sha512").update(Buffer.concat(parts)).digest();

/** A point, and the scalar that gives it (RFC 8032, section 5.1.5). */
function pair(fill) {
  const seed = Buffer.alloc(32, fill);
  const scalar = (BigInt.asUintN(254, numberOf(sha512(seed))) & ~7n) | (1n << 254n);
  return { ...nacl.sign.keyPair.fromSeed(seed), scalar };
}

const answers = (...given) => [nativeEquation(...given), nacl.sign.detached.verify(...given)];

it("Node and tweetnacl accept a signature, and neither with a byte of anything changed", () => {
  const { publicKey, secretKey } = pair(1);
  const message = Buffer.from("a statement");
  const given = [message, nacl.sign.detached(message, secretKey), publicKey];
  expect(answers(...given)).toEqual([true, true]);
  for (const [which, part] of given.entries()) {
    for (let at = 0; at < part.length; at += 3) {
      expect(answers(...given.with(which, part.with(at, part[at] ^ 1)))).toEqual([false, false]);
    }
  }
});

it("both check without the cofactor, so they agree on a key of mixed order", () => {
  const [signer, nonce] = [pair(2), pair(3)];
  // Adding the point of order 2 negates both coordinates. The equation then holds just when k is even.
  const spelled = numberOf(signer.publicKey);
  const key = bytesOf((P - BigInt.asUintN(255, spelled)) | (~spelled & (1n << 255n)));
  const parities = Array.from({ length: 8 }, (_, index) => {
    const message = Buffer.from([index]);
    const k = numberOf(sha512(nonce.publicKey, key, message)) % L;
    const signature = Buffer.concat([nonce.publicKey, bytesOf((nonce.scalar + k * signer.scalar) % L)]);
    expect(answers(message, signature, key)).toEqual([k % 2n === 0n, k % 2n === 0n]);
    return k % 2n;
  });
  expect(new Set(parities).size).toBe(2);
});

it("a screen can turn a signature away, and can't let one in", () => {
  const { publicKey, secretKey } = pair(1);
  const message = Buffer.from("a statement");
  const signature = nacl.sign.detached(message, secretKey);
  screenWith(() => false);
  expect(verifyEd25519(message, signature, publicKey)).toBe(false);
  screenWith(() => true);
  expect(verifyEd25519(message, signature, publicKey)).toBe(true);
  expect(verifyEd25519(Buffer.from("another"), signature, publicKey)).toBe(false);
});
