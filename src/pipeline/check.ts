import * as E from "fp-ts/lib/Either.js";
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import type { StatementV3 } from "../../checker/format/index.js";
import { examine, type GivenCertificate } from "../../checker/node/index.js";
import type { AuditOptions } from "../../checker/options/index.js";
import type { Extras, Passed } from "../../checker/verdict/index.js";
import { localise } from "./hub.js";
import type { Stage } from "./stage.js";

/** Who has signed it, and whether its conditions and results are acceptable, is for the verifier to ask. */
const PROOF_ALONE: AuditOptions = { noSignature: true, allow: ["all", "unmet"] };

/** A verifier's options, with local paths for any hub names. */
export const localiseOptions = (given: AuditOptions): Stage<{ options: AuditOptions; notes: string[] }> =>
  pipe(
    localise(given.model, given),
    TE.map(({ model, options, notes }) => ({ options: { ...options, model }, notes })),
  );

/** Has the checker replay a certificate. `extrasFor` is given the options once their paths are local. */
export const check = (
  certificate: GivenCertificate,
  given: AuditOptions = PROOF_ALONE,
  extrasFor?: (options: AuditOptions) => Extras,
): Stage<Passed> =>
  TE.flatMap(localiseOptions(given), ({ options }) => async () => {
    const passed = await examine(certificate, options, extrasFor?.(options));
    return passed.ok ? E.right(passed) : E.left(passed);
  });

/** Its digests came from the files themselves, and any description's bits from the checker's own code. */
export const checkFresh = (statement: StatementV3): Stage<Passed> =>
  check({ statement, signatures: [] }, PROOF_ALONE, () => ({ isFresh: true }));
