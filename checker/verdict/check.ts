/** The whole check, with no I/O of its own: the command, the library and the browser page all run this. */
import { findSigner } from "../crypto/signatures.js";
import { compareFiles, demandWeightsListed, type Model } from "../files/compare.js";
import { openEnvelope } from "../input/envelope.js";
import { decodeStatement } from "../format/v1/decode.js";
import type { Analysis } from "../kernel/analysis.js";
import { checkPredicate } from "../kernel/predicate.js";
import type { Statement } from "../format/v1/types.js";
import { Rejection } from "../base/rejection.js";
import { breaches, type Demands } from "./policy.js";
import { summarise } from "./summary.js";
import type { Examined, Failure } from "./types.js";

/**
 * A signature is dear to check on a large file, so a limit rejects at once. Any other rejection is held back, since a
 * bad signature says more about an altered certificate than the step that broke.
 */
function replay(undecoded: unknown): { statement: Statement; analysis: Analysis } | Rejection {
  try {
    const statement = decodeStatement(undecoded);
    return { statement, analysis: checkPredicate(statement.predicate) };
  } catch (error) {
    if (error instanceof Rejection && error.code !== "limit") return error;
    throw error;
  }
}

/** Throws a `Rejection` for an invalid certificate, and returns a `Failure` for a valid one that isn't what was asked for. */
export async function check<File extends { size: number }>(
  bytes: Uint8Array,
  demands: Demands,
  model: Model<File> | undefined,
): Promise<Examined | Failure> {
  const envelope = openEnvelope(bytes);
  const replayed = replay(envelope.statement);
  const keyid = demands.keys.length > 0 ? findSigner(envelope, demands.keys) : null;
  if (replayed instanceof Rejection) throw replayed;
  const { statement, analysis } = replayed;
  demandWeightsListed(statement);

  const errors = breaches(demands, statement.predicate, analysis);
  if (errors.length > 0) return { ok: false, errors };
  const mismatches = model ? await compareFiles(statement, model) : [];
  if (mismatches.length > 0) return { ok: false, errors: mismatches };

  const certificate = { statement, signatures: envelope.isCanonical() ? envelope.signatures : [] };
  return { ok: true, summary: summarise(statement, analysis, keyid, model !== undefined), certificate, analysis };
}
