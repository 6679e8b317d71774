/** `tamecert/checker`: checks certificates, and trusts neither the engine nor the signer. */
import { type Failure, worded } from "./base/failure.js";
import { asOption } from "./base/phrase.js";
import { examine, type GivenCertificate } from "./node/examine.js";
import type { VerifyOptions } from "./options/table.js";
import type { Summary } from "./verdict/types.js";

export type { Failure } from "./base/failure.js";
export type { WayOut } from "./base/phrase.js";
export type { ErrorCode, Problem } from "./base/rejection.js";
export type { Progress } from "./base/watch.js";
export type { Certificate, SignedStatement } from "./format/statement.js";
export type * from "./format/types.js";
export type { Analysis, Condition, Fraction } from "./kernel/analysis.js";
export type { Policy, VerifyOptions } from "./options/table.js";
export type {
  ChampionSummary,
  Figures,
  GoalStatus,
  GroupSummary,
  PartSummary,
  ProvedSummary,
  ResultSummary,
  Summary,
  TestSummary,
  TrainSummary,
  Verdict,
} from "./verdict/types.js";

/**
 * Checks a certificate's signature, replays its proof, applies the policy in `options` and, given `options.model`,
 * compares the files. It prints nothing, and bad input gives `{ ok: false, errors }`, never an exception.
 *
 * @param certificate A path, a file's text or bytes, or a parsed certificate. The file may also be a DSSE envelope.
 * @example
 * const verdict = await verify("model.onnx.tamecert.json", { keys: [pem], model: "model.onnx" });
 * console.log(verdict.ok ? verdict.samples : verdict.errors);
 */
export async function verify(certificate: GivenCertificate, options: VerifyOptions): Promise<Summary | Failure> {
  const examined = await examine(certificate, options);
  return examined.ok ? examined.summary : worded(examined, asOption);
}
