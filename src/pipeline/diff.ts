import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { evidenceOf } from "../../checker/format/index.js";
import type { GivenCertificate } from "../../checker/node/index.js";
import { type Change, type Compared, changesBetween } from "../audit/changes.js";
import { programDigest } from "../audit/differences.js";
import { check } from "./check.js";
import { type Stage, stage } from "./stage.js";

export interface Difference {
  old: Compared["summary"];
  new: Compared["summary"];
  changes: Change[];
  worse: boolean;
}

const compared = (certificate: GivenCertificate): Stage<Compared> =>
  TE.flatMap(check(certificate), (passed) =>
    stage({}, () => ({
      summary: passed.summary,
      evidence: evidenceOf(passed.certificate.statement),
      program: passed.analysis && programDigest(passed.certificate.statement.predicate),
    })),
  );

/** Both proofs are replayed. Who signed them, and their files, are for `verify` to ask about. */
export const diff = (old: GivenCertificate, now: GivenCertificate): Stage<Difference> =>
  pipe(
    TE.traverseSeqArray(compared)([old, now]),
    TE.map(([before, after]) => {
      const changes = changesBetween(before!, after!);
      return { old: before!.summary, new: after!.summary, changes, worse: changes.some(({ worse }) => worse) };
    }),
  );
