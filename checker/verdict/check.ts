/** The whole check, with no I/O of its own: the command, the library and the browser page all run this. */

import type { Rejected } from "../base/failure.js";
import { Rejection } from "../base/rejection.js";
import { findSigner } from "../crypto/signatures.js";
import { discharge, type GivenFiles } from "../files/discharge.js";
import type { Statement } from "../format/statement.js";
import { decodeStatement } from "../format/statement.js";
import { openEnvelope } from "../input/envelope.js";
import { checkStatement, type Replayed } from "../kernel/statement.js";
import { breaches, type Demands } from "./policy.js";
import { summarise } from "./summary.js";
import type { Examined } from "./types.js";

/**
 * A signature is dear to check on a large file, so a limit rejects at once. Any other rejection is held back, since a
 * bad signature says more about an altered certificate than the step that broke.
 */
function replay(undecoded: unknown): ({ statement: Statement } & Replayed) | Rejection {
  try {
    const statement = decodeStatement(undecoded);
    return { statement, ...checkStatement(statement) };
  } catch (error) {
    if (error instanceof Rejection && error.code !== "limit") return error;
    throw error;
  }
}

/** Throws a `Rejection` for an invalid certificate, and returns `Rejected` for a valid one that isn't what was asked for. */
export async function check<File extends { size: number }>(
  bytes: Uint8Array,
  demands: Demands,
  given: GivenFiles<File>,
): Promise<Examined | Rejected> {
  const envelope = openEnvelope(bytes);
  const replayed = replay(envelope.statement);
  const keyid = demands.keys.length > 0 ? findSigner(envelope, demands.keys) : null;
  if (replayed instanceof Rejection) throw replayed;
  const { statement, analysis, obligations } = replayed;

  const errors = breaches(demands, statement.predicate, analysis);
  if (errors.length > 0) return { ok: false, errors };
  const { errors: mismatches, met } = await discharge(obligations, given);
  if (mismatches.length > 0) return { ok: false, errors: mismatches };

  const certificate = { statement, signatures: envelope.isCanonical() ? envelope.signatures : [] };
  return { ok: true, summary: summarise(statement, analysis, keyid, met.has("subjects")), certificate, analysis };
}
