/** `tamecert/checker`: checks certificates, and trusts neither the engine nor the signer. */

import { worded } from "./base/failure.js";
import { asOption } from "./base/phrase.js";
import type { Certificate } from "./format/statement.js";
import { examine } from "./node/examine.js";
import type { VerifyOptions } from "./options/table.js";
import type { Verdict } from "./verdict/types.js";

export type { Failure } from "./base/failure.js";
export type { WayOut } from "./base/phrase.js";
export type { ErrorCode, Problem } from "./base/rejection.js";
export type { Progress } from "./base/watch.js";
export type { Certificate, Statement } from "./format/statement.js";
export type * from "./format/v1/types.js";
export type * from "./kernel/analysis.js";
export type { Policy, VerifyOptions } from "./options/table.js";
export type { Examined, Summary, Verdict } from "./verdict/types.js";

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
  return examined.ok ? examined.summary : worded(examined, asOption);
}
