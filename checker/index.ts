/** `tamecert/checker`: checks certificates, and trusts neither the engine nor the signer. */
import type { Certificate } from "./format/v1/types.js";
import { examine } from "./node/examine.js";
import type { Verdict, VerifyOptions } from "./verdict/types.js";

export type * from "./kernel/analysis.js";
export type * from "./format/v1/types.js";
export type { ErrorCode, Problem } from "./base/rejection.js";
export type * from "./verdict/types.js";

/**
 * Checks a certificate's signature, replays its proof, applies the policy in `options` and, given `options.model`,
 * compares the files. It prints nothing, and bad input gives `{ ok: false, errors }`, never an exception.
 *
 * @param certificate A path, a file's text or bytes, or a parsed certificate. The file may also be a DSSE envelope.
 * @example
 * const verdict = await verify("model.onnx.tamecert.json", { keys: [pem], model: "model.onnx" });
 * console.log(verdict.ok ? verdict.samples : verdict.errors);
 */
export async function verify(certificate: string | Uint8Array | Certificate, options: VerifyOptions): Promise<Verdict> {
  const examined = await examine(certificate, options);
  return examined.ok ? examined.summary : examined;
}
