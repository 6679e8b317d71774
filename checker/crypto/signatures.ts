import { type Phrase, phrase } from "../base/phrase.js";
import { Rejection } from "../base/rejection.js";
import { decodeBase64 } from "../input/base64.js";
import type { Envelope } from "../input/envelope.js";
import { option } from "../options/table.js";
import { verifyEd25519 } from "./ed25519.js";
import type { PublicKey } from "./keys.js";

/** The id of the first of the keys that signed. Any one suffices; `keyid` only says which signature to try first. */
export function findSigner({ signatures, signed }: Envelope, keys: readonly PublicKey[]): string {
  if (signatures.length === 0)
    throw refusal(phrase`The certificate is not signed. To check its proof alone, use ${option("noSignature", true)}.`);
  const message = signed();
  for (const key of keys) {
    const hinted = signatures.toSorted((a, b) => Number(b.keyid === key.keyid) - Number(a.keyid === key.keyid));
    const isValid = (sig: string): boolean => verifyEd25519(message, decodeBase64(sig) ?? new Uint8Array(), key.raw);
    if (hinted.some(({ sig }) => isValid(sig))) return key.keyid;
  }
  const named = keys.find((key) => signatures.some(({ keyid }) => keyid === key.keyid));
  if (named) {
    throw refusal(`The signature of key ${short(named)} is not valid: it, or the certificate, changed after signing.`);
  }
  throw refusal(
    `The certificate is not signed by key ${keys.map(short).join(" or ")}. It names ${signatures.map(short).join(", ")}.`,
  );
}

const short = ({ keyid }: { keyid: string }): string => keyid.slice(0, 16) || "no key";
const refusal = (message: Phrase): Rejection => new Rejection("signature", message, "signatures");
