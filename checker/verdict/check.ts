/** The whole check, with no I/O of its own: the command, the library and the browser page all run this. */

import type { Rejected } from "../base/failure.js";
import { Rejection, refuse } from "../base/rejection.js";
import { findSigner } from "../crypto/signatures.js";
import { discharge, type GivenFiles, type Obligation } from "../files/discharge.js";
import { decodeStatement, evidenceOf, type SignedStatement, upgrade } from "../format/statement.js";
import type { Statement } from "../format/types.js";
import { openEnvelope } from "../input/envelope.js";
import { checkStatement, type Replayed } from "../kernel/statement.js";
import { demandsMet, stillMet } from "./demanded.js";
import { closedGates } from "./gates.js";
import { leaksIn } from "./leaks.js";
import { breaches, type Demands, demandChampionGiven } from "./policy.js";
import { type Confirmed, filesOf, summarise } from "./summary.js";
import type { Audited, Passed, Refused } from "./types.js";

/** A certificate from before this rule must still open. Its verdict says what is wrong, and no gate takes it. */
function demandNoLeak(statement: Statement): void {
  const { test, train, countsAreCeilings } = evidenceOf(statement) ?? {};
  if (countsAreCeilings) return;
  const leaks = leaksIn({
    subjects: filesOf(statement.subject),
    test: test && { data: filesOf(test.data) },
    train: train && { data: filesOf(train.data), reference: filesOf(train.description?.reference ?? []) },
  });
  if (leaks.test) refuse(leaks.test, "evidence.test.data");
  if (leaks.train) refuse(leaks.train, "evidence.train.description.reference");
}

/**
 * A signature is expensive to check on a large file, so a limit rejects at once. Any other rejection is held back, since a
 * bad signature says more about an altered certificate than the step that broke.
 */
function replay(undecoded: unknown): ({ signed: SignedStatement; statement: Statement } & Replayed) | Rejection {
  try {
    const signed = decodeStatement(undecoded);
    const statement = upgrade(signed);
    demandNoLeak(statement);
    return { signed, statement, ...checkStatement(statement) };
  } catch (error) {
    if (error instanceof Rejection && error.code !== "limit") return error;
    throw error;
  }
}

/** What the engine adds to a check. The standalone checker and the page add nothing. */
export interface Extras {
  /** Imports and runs the model, once all else has passed. */
  audit?: (passed: Passed) => Promise<Audited | Rejected>;
  /** For a statement that was just made from the files themselves, so that they need not be read twice. */
  isFresh?: boolean;
}

/** Throws a `Rejection` for an invalid certificate, and returns `Rejected` for a valid one that isn't what was asked for. */
export async function check<File extends { size: number }>(
  bytes: Uint8Array,
  demands: Demands,
  given: GivenFiles<File>,
  { audit, isFresh }: Extras = {},
): Promise<Passed | Refused> {
  const envelope = openEnvelope(bytes);
  const replayed = replay(envelope.statement);
  const keyid = demands.keys.length > 0 ? findSigner(envelope, demands.keys) : null;
  if (replayed instanceof Rejection) throw replayed;
  const { signed, statement, analysis, conditions, obligations } = replayed;

  const unwanted = breaches(demands, statement, conditions);
  if (unwanted.length > 0) return { ok: false, errors: unwanted };
  demandChampionGiven(demands, given.champion !== undefined);
  const { errors: mismatches, findings } = await discharge(obligations, given);
  if (mismatches.length > 0) return { ok: false, errors: mismatches };

  const met = (Object.keys(obligations) as Obligation[]).filter((name) => (isFresh ? obligations : findings)[name]);
  const confirmed: Confirmed = {
    keyid,
    met,
    uncovered: findings.subjects?.uncovered,
    ignored: findings.subjects?.ignored,
  };
  const certificate = { statement: signed, signatures: envelope.isCanonical() ? envelope.signatures : [] };
  const passedWith = (audited?: Audited): Passed => {
    const summary = summarise(statement, replayed, { ...confirmed, audited });
    return { ok: true, summary, demanded: demandsMet(demands, summary), certificate, statement, analysis, audited };
  };

  const audited = await audit?.(passedWith());
  if (audited && "errors" in audited) return audited;
  const passed = passedWith(audited);
  const closed = closedGates(demands.gates, passed);
  if (closed.length === 0) return passed;
  const demanded = stillMet(passed.demanded, closed);
  return { ok: false, errors: closed, summary: passed.summary, demanded };
}
