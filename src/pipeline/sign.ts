import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import type { Phrase, Watch } from "../../checker/base/index.js";
import type { Certificate } from "../../checker/format/index.js";
import type { GivenCertificate } from "../../checker/node/index.js";
import type { Passed, Summary } from "../../checker/verdict/index.js";
import type { SigningKey } from "../certificate/keys.js";
import { addSignature } from "../certificate/signing.js";
import { certificateText } from "../certificate/text.js";
import { check } from "./check.js";
import { type Stage, stage } from "./stage.js";

export interface Signed {
  certificate: Certificate;
  text: string;
  summary: Summary;
  notes: readonly Phrase[];
}

/** It takes only what the checker has passed. With no key, the certificate stays unsigned. */
export function signChecked(
  { certificate: checked, summary }: Passed,
  key: SigningKey | undefined,
  watch: Watch,
): Stage<Signed> {
  return pipe(
    stage(watch, () => (key ? addSignature(checked, key) : checked)),
    TE.map((certificate) => ({
      certificate,
      text: certificateText(certificate),
      summary: {
        ...summary,
        keyid: key ? certificate.signatures.at(-1)!.keyid : null,
        checked: { ...summary.checked, signature: key !== undefined },
      },
      notes: [],
    })),
  );
}

export const sign = (certificate: GivenCertificate, key: SigningKey, watch: Watch = {}): Stage<Signed> =>
  TE.flatMap(check(certificate), (examined) => signChecked(examined, key, watch));
