import * as E from "fp-ts/lib/Either.js";
import type { AnyStatement } from "../../checker/format/index.js";
import { examine, type GivenCertificate } from "../../checker/node/index.js";
import type { AuditOptions } from "../../checker/options/index.js";
import type { Extras, Passed } from "../../checker/verdict/index.js";
import type { Stage } from "./stage.js";

/** Who has signed it, and whether its conditions are acceptable, is for the verifier to ask. */
const PROOF_ALONE: AuditOptions = { noSignature: true, allow: ["all"] };

/** Has the checker replay a certificate. */
export const check =
  (certificate: GivenCertificate, options: AuditOptions = PROOF_ALONE, extras?: Extras): Stage<Passed> =>
  async () => {
    const passed = await examine(certificate, options, extras);
    return passed.ok ? E.right(passed) : E.left(passed);
  };

/** Its digests came from the files themselves, and any description's bits from the checker's own code. */
export const checkFresh = (statement: AnyStatement): Stage<Passed> =>
  check({ statement, signatures: [] }, PROOF_ALONE, { isFresh: true });
