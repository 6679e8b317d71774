import nacl from "tweetnacl";
import { readPublicKey } from "../../checker/crypto/index.js";
import type { Certificate } from "../../checker/format/index.js";
import { signingBytes } from "../../checker/input/index.js";
import { refuse } from "../base/errors.js";
import type { Signer } from "../options/table.js";
import type { SigningKey } from "./keys.js";

/** A key that someone else holds. Whatever their signer gives is verified before it is used. */
export function remoteKey(signer: Signer, publicKey: string): SigningKey {
  const { raw } = readPublicKey(publicKey);
  const failed = (error: unknown): never =>
    refuse("signature", `The signer failed: ${error instanceof Error ? error.message : String(error)}`, "signer");
  const verified: Signer = async (message) => {
    const signature = await Promise.resolve(Uint8Array.from(message)).then(signer).catch(failed);
    const isWellFormed = signature instanceof Uint8Array && signature.length === nacl.sign.signatureLength;
    if (isWellFormed && nacl.sign.detached.verify(message, signature, raw)) return signature;
    return refuse(
      "signature",
      "The signer didn't give an Ed25519 signature of these bytes under its public key.",
      "signer",
    );
  };
  return { publicKey, signer: verified };
}

/** Adds a signature, in place of any earlier one under the same key. The certificate must have been checked. */
export async function addSignature(
  { statement, signatures }: Certificate,
  { publicKey, signer }: SigningKey,
): Promise<Certificate> {
  const { keyid } = readPublicKey(publicKey);
  const sig = Buffer.from(await signer(signingBytes(statement))).toString("base64");
  return { statement, signatures: [...signatures.filter((other) => other.keyid !== keyid), { keyid, sig }] };
}
