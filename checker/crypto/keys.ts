/** Ed25519 public keys in PEM (RFC 7468 and RFC 8410), and a name for each thing that is often given in place of one. */

import { Rejection } from "../base/rejection.js";
import { decodeBase64 } from "../input/base64.js";
import { isUtf16 } from "../input/json.js";
import { isWeakKey } from "./ed25519.js";
import { Sha256 } from "./sha256.js";

export interface PublicKey {
  raw: Uint8Array;
  /** The hex SHA-256 of the SPKI bytes. */
  keyid: string;
}

/** No file of keys is larger. */
export const KEY_FILE_BYTES = 2 ** 16;

/** DER has one spelling of an Ed25519 SubjectPublicKeyInfo: this header, then the 32 bytes. */
const ED25519_SPKI = /^302a300506032b6570032100[0-9a-f]{64}$/;

const OTHER_ALGORITHMS: readonly [oid: string, name: string][] = [
  ["06092a864886f70d0101", "an RSA key"],
  ["06072a8648ce3d0201", "an ECDSA key"],
  ["06032b656e", "an X25519 key"],
  ["06032b6571", "an Ed448 key"],
];

const notAKey = (what: string): Rejection =>
  new Rejection("unreadable", `An Ed25519 public key in PEM ("BEGIN PUBLIC KEY") is needed, and this is ${what}.`);

function identify(text: string): string {
  if (text.trim() === "") return "empty";
  if (text.includes("BEGIN RSA PUBLIC KEY")) return "an RSA key";
  if (text.includes("BEGIN CERTIFICATE")) return "an X.509 certificate. Extract its key: openssl x509 -pubkey -noout";
  if (text.includes("BEGIN PUBLIC KEY")) return "a damaged or truncated one";
  return /^(ssh|ecdsa)-/.test(text) ? "an OpenSSH key" : "not a PEM key";
}

function fromSpki(base64: string): PublicKey {
  const der = decodeBase64(base64.replace(/\s/g, "")) ?? new Uint8Array();
  const hex = Array.from(der, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!ED25519_SPKI.test(hex)) {
    throw notAKey(OTHER_ALGORITHMS.find(([oid]) => hex.includes(oid))?.[1] ?? "a damaged one, or of another algorithm");
  }
  const raw = der.slice(-32);
  if (isWeakKey(raw)) {
    throw new Rejection(
      "signature",
      "This public key is of small order or not canonical, so no signature under it counts.",
    );
  }
  return { raw, keyid: new Sha256().update(der).hex() };
}

/** Every key in the text, of which there is at least one. Text around the blocks is passed over, as OpenSSL does. */
export function readPublicKeys(pem: string): PublicKey[] {
  if (pem.includes("PRIVATE KEY-----")) {
    throw notAKey("a private key. Keep it secret, and give its public half: NAME.pub, or openssl pkey -pubout");
  }
  const blocks = [...pem.matchAll(/-----BEGIN PUBLIC KEY-----([^-]*)-----END PUBLIC KEY-----/g)];
  if (blocks.length === 0) throw notAKey(identify(pem));
  return blocks.map(([, body]) => fromSpki(body!));
}

export function readPublicKey(pem: string): PublicKey {
  const keys = readPublicKeys(pem);
  if (keys.length > 1) throw notAKey("more than one");
  return keys[0]!;
}

/** A key file's text, once it is known to hold keys. Windows PowerShell redirects to UTF-16. */
export function readKeyFile(bytes: Uint8Array, name: string): string {
  const encoding = isUtf16(bytes) ? (bytes[0] === 0xff ? "utf-16le" : "utf-16be") : "utf-8";
  const pem = new TextDecoder(encoding).decode(bytes);
  try {
    readPublicKeys(pem);
    return pem;
  } catch (error) {
    throw error instanceof Rejection ? new Rejection(error.code, `${name}: ${error.message}`, name) : error;
  }
}
