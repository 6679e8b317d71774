import nacl from "tweetnacl";
import { type Certificate, readPublicKey, signingBytes } from "../../checker/engine.js";
import { refuse } from "../errors.js";
import type { SigningKey } from "./keys.js";

/** Adds a signature, in place of any earlier one under the same key. The certificate must have been checked. */
export async function addSignature(
  { statement, signatures }: Certificate,
  { publicKey, signer }: SigningKey,
): Promise<Certificate> {
  const { raw, keyid } = readPublicKey(publicKey);
  const message = signingBytes(statement);
  const signature = await Promise.resolve(message.slice())
    .then(signer)
    .catch((error) =>
      refuse("signature", `The signer failed: ${error instanceof Error ? error.message : String(error)}`, "signer"),
    );
  const isValid =
    signature instanceof Uint8Array &&
    signature.length === nacl.sign.signatureLength &&
    nacl.sign.detached.verify(message, signature, raw);
  if (!isValid)
    refuse("signature", "The signer didn't give an Ed25519 signature of these bytes under its public key.", "signer");
  const others = signatures.filter((other) => other.keyid !== keyid);
  return { statement, signatures: [...others, { keyid, sig: Buffer.from(signature).toString("base64") }] };
}
