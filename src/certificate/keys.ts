/** Ed25519 keys in PEM, as OpenSSL reads and writes them (RFC 8410). */

import { createPrivateKey, type KeyObject } from "node:crypto";
import nacl from "tweetnacl";
import { type Phrase, phrase } from "../../checker/base/index.js";
import { KEY_FILE_BYTES } from "../../checker/crypto/index.js";
import { readHead } from "../../checker/node/index.js";
import { refuse } from "../base/errors.js";
import { peekText } from "../base/json.js";
import { quoted } from "../base/wording.js";
import { option, type Signer } from "../options/table.js";

export interface SigningKey {
  /** SPKI PEM. */
  publicKey: string;
  signer: Signer;
}

const PKCS8_HEADER = "302e020100300506032b657004220420";
const SPKI_HEADER = "302a300506032b6570032100";

function pem(label: string, header: string, key: Uint8Array): string {
  const body = Buffer.concat([Buffer.from(header, "hex"), key]).toString("base64");
  return `-----BEGIN ${label}-----\n${body}\n-----END ${label}-----\n`;
}

export function generateKeys(): { privateKey: string; publicKey: string } {
  const seed = nacl.randomBytes(nacl.sign.seedLength);
  const { publicKey } = nacl.sign.keyPair.fromSeed(seed);
  return { privateKey: pem("PRIVATE KEY", PKCS8_HEADER, seed), publicKey: pem("PUBLIC KEY", SPKI_HEADER, publicKey) };
}

function whatItIs(text: string): Phrase {
  if (text.trim() === "") return "it is empty";
  if (text.includes("PUBLIC KEY-----")) return "it is a public key. Signing needs the private one, NAME.key";
  if (text.includes("ENCRYPTED"))
    return phrase`it is encrypted. Decrypt it with \`openssl pkey\`, and give the result as ${option("key")}`;
  if (text.includes("OPENSSH PRIVATE KEY")) return "it is an OpenSSH key";
  return text.includes("PRIVATE KEY-----") ? "it is damaged or cut short" : "it is not PEM";
}

/** Secret stores often turn a key's line breaks into spaces or `\n`, so only its base64 is read. */
function parse(text: string): KeyObject | undefined {
  const [, label, body] = /-----BEGIN ((?:RSA |EC )?PRIVATE KEY)-----([^-]*)-----END/.exec(text) ?? [];
  try {
    return createPrivateKey(`-----BEGIN ${label}-----\n${body?.replace(/\\[rn]|\s/g, "")}\n-----END ${label}-----\n`);
  } catch {
    return undefined;
  }
}

/** `source` says where the text came from. No message repeats any of the text. */
export function readPrivateKey(text: string, source: string): SigningKey {
  const key = parse(text);
  if (key?.asymmetricKeyType !== "ed25519") {
    const why = key ? `it is of type ${key.asymmetricKeyType}` : whatItIs(text);
    refuse(
      "unreadable",
      phrase`${source} is not an Ed25519 private key in PEM: ${why}. \`tamecert keygen NAME\` makes one.`,
      source,
    );
  }
  const { publicKey, secretKey } = nacl.sign.keyPair.fromSeed(
    Buffer.from(key.export({ format: "jwk" }).d!, "base64url"),
  );
  return {
    publicKey: pem("PUBLIC KEY", SPKI_HEADER, publicKey),
    signer: async (message) => nacl.sign.detached(message, secretKey),
  };
}

export const readKeyFile = (path: string): SigningKey =>
  readPrivateKey(peekText(readHead(path, KEY_FILE_BYTES)), quoted(path));
