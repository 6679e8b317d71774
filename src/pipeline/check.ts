import * as E from "fp-ts/lib/Either.js";
import type { Certificate } from "../../checker/format/index.js";
import { examine } from "../../checker/node/index.js";
import type { VerifyOptions } from "../../checker/options/index.js";
import type { Examined } from "../../checker/verdict/index.js";
import type { Stage } from "./stage.js";

/** A path, a file's text or bytes, or a parsed certificate. */
export type GivenCertificate = string | Uint8Array | Certificate;

/** Who has signed it, and whether its conditions are acceptable, is for the verifier to ask. */
const PROOF_ALONE: VerifyOptions = { noSignature: true, allow: ["all"] };

/** Has the checker replay a certificate. */
export const check =
  (certificate: GivenCertificate, options: VerifyOptions = PROOF_ALONE): Stage<Examined> =>
  async () => {
    const examined = await examine(certificate, options);
    return examined.ok ? E.right(examined) : E.left(examined);
  };
