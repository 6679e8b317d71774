import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { evidenceOf, isProved } from "../../checker/format/index.js";
import type { GivenCertificate } from "../../checker/node/index.js";
import { type Change, changesBetween } from "../audit/changes.js";
import type { Compared } from "../audit/comparable.js";
import { programDigest } from "../audit/differences.js";
import { check } from "./check.js";
import { type Stage, stage } from "./stage.js";

export interface Difference {
  old: Compared["summary"];
  new: Compared["summary"];
  changes: Change[];
  /** It is set too where they are not comparable. */
  worse: boolean;
  comparable: boolean;
}

const compared = (certificate: GivenCertificate): Stage<Compared> =>
  TE.flatMap(check(certificate), ({ summary, statement }) =>
    stage({}, () => ({
      summary,
      evidence: evidenceOf(statement),
      format: statement.predicate.import.format,
      program: isProved(statement) ? programDigest(statement.predicate) : undefined,
    })),
  );

/** Both proofs are replayed. Who signed them, and their files, are for `verify` to ask about. */
export const diff = (old: GivenCertificate, now: GivenCertificate): Stage<Difference> =>
  pipe(
    TE.traverseSeqArray(compared)([old, now]),
    TE.map(([before, after]) => {
      const changes = changesBetween(before!, after!);
      const comparable = !changes.some(({ topic }) => topic === "not comparable");
      return {
        comparable,
        old: before!.summary,
        new: after!.summary,
        changes,
        worse: changes.some(({ worse }) => worse),
      };
    }),
  );
