/** The whole check, with no I/O of its own: the command, the library and the browser page all run this. */
import { findSigner } from "./crypto/signatures.js";
import { compareFiles, demandWeightsListed, type Model } from "./files/compare.js";
import { openEnvelope } from "./input/envelope.js";
import { decodeStatement } from "./input/statement.js";
import { checkPredicate } from "./kernel/claims.js";
import { breaches, type Demands } from "./policy.js";
import { summarise } from "./summary.js";
import type { Examined, Failure } from "./verdict.js";

/** Throws a `Rejection` for an invalid certificate, and returns a `Failure` for a valid one that isn't what was asked for. */
export async function check<File extends { size: number }>(
  bytes: Uint8Array,
  demands: Demands,
  model: Model<File> | undefined,
): Promise<Examined | Failure> {
  const envelope = openEnvelope(bytes);
  const keyid = demands.keys.length > 0 ? findSigner(envelope, demands.keys) : null;
  const statement = decodeStatement(envelope.statement);
  const analysis = checkPredicate(statement.predicate);
  demandWeightsListed(statement);

  const errors = breaches(demands, statement.predicate, analysis);
  if (errors.length > 0) return { ok: false, errors };
  const mismatches = model ? await compareFiles(statement, model) : [];
  if (mismatches.length > 0) return { ok: false, errors: mismatches };

  const certificate = { statement, signatures: envelope.isCanonical() ? envelope.signatures : [] };
  return { ok: true, summary: summarise(statement, analysis, keyid, model !== undefined), certificate, analysis };
}
