import { verify } from "node:crypto";
import type { Equation } from "../crypto/ed25519.js";

/** Node's own Ed25519, which is OpenSSL's. */
export const nativeEquation: Equation = (message, signature, key) => {
  const x = Buffer.from(key).toString("base64url");
  return verify(null, message, { format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } }, signature);
};
