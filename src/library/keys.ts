/** The key that a caller's options name. */
import { existsSync } from "node:fs";
import { refuse } from "../base/errors.js";
import { peekText } from "../base/json.js";
import { readKeyFile, readPrivateKey, type SigningKey } from "../certificate/keys.js";
import { remoteKey } from "../certificate/signing.js";
import type { CertifyOptions, SignOptions } from "../options/calls.js";

export function signingKeyOf({ key, signer, publicKey }: SignOptions): SigningKey {
  if (signer && publicKey !== undefined && key === undefined) return remoteKey(signer, publicKey);
  if (key === undefined || signer || publicKey !== undefined) {
    refuse(
      "usage",
      "To sign, give either `key`, or `signer` with `publicKey`. `certify` also takes `unsigned: true`.",
      "key",
    );
  }
  if (typeof key !== "string") return readPrivateKey(peekText(key), "The key");
  // A string that names no file may be a secret, so no message repeats it.
  return existsSync(key) ? readKeyFile(key) : readPrivateKey(key, "The key, which names no file,");
}

export function certifyingKeyOf(options: CertifyOptions): SigningKey | undefined {
  if (!options.unsigned) return signingKeyOf(options);
  if (options.key !== undefined || options.signer)
    refuse("usage", "`unsigned` doesn't go with a key or a signer.", "unsigned");
  return undefined;
}
