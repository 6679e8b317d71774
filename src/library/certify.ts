import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { type Certificate, type Examined, examine, type Statement } from "../../checker/engine.js";
import type { SigningKey } from "../certificate/keys.js";
import { addSignature } from "../certificate/signing.js";
import { statementOf, subjectsOf } from "../certificate/statement.js";
import { certificateText } from "../certificate/text.js";
import { derivePredicate } from "../derive/index.js";
import { Refusal, refuse } from "../errors.js";
import type { LoadedModel } from "../import/index.js";
import { type Phase, phase } from "./boundary.js";
import { load } from "./model.js";
import { goalOf, signingKeyOf } from "./options.js";
import type { Certified, CertifyOptions, ModelSource, Watch } from "./types.js";

/** Replays the proof. Who has signed it, and whether its conditions are acceptable, is for the verifier to ask. */
export async function checked(certificate: string | Uint8Array | Certificate): Promise<Examined> {
  const examined = await examine(certificate, { noSignature: true, allow: ["all"] });
  if (!examined.ok) throw new Refusal(examined.errors);
  return examined;
}

/** Other threads hash the files while this one derives the proof. */
async function draftStatement(
  model: LoadedModel,
  options: CertifyOptions,
): Promise<{ statement: Statement; notes: string[] }> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  options.signal?.addEventListener("abort", abort);
  const subjects = subjectsOf(model.files, { onProgress: options.onProgress, signal: stop.signal });
  try {
    const { predicate, notes } = derivePredicate(model, goalOf(options));
    return { statement: statementOf(await subjects, predicate), notes };
  } finally {
    options.signal?.removeEventListener("abort", abort);
    abort();
    await subjects.catch(() => undefined);
  }
}

export function finish(
  examined: Examined,
  key: SigningKey | undefined,
  watch: Watch,
  notes: readonly string[] = [],
): Phase<Certified> {
  return phase(watch, async () => {
    const certificate = key ? await addSignature(examined.certificate, key) : examined.certificate;
    const keyid = key ? certificate.signatures.at(-1)!.keyid : null;
    const summary = {
      ...examined.summary,
      keyid,
      checked: { ...examined.summary.checked, signature: key !== undefined },
    };
    return { ok: true, certificate, text: certificateText(certificate), summary, notes };
  });
}

function keyFor(options: CertifyOptions): SigningKey | undefined {
  if (!options.unsigned) return signingKeyOf(options);
  if (options.key !== undefined || options.signer)
    refuse("usage", "`unsigned` doesn't go with a key or a signer.", "unsigned");
  return undefined;
}

export function certifying(source: ModelSource, options: CertifyOptions): Phase<Certified> {
  return pipe(
    TE.Do,
    TE.bind("key", () => phase(options, () => keyFor(options))),
    TE.bind("model", () => phase(options, () => load(source, options))),
    TE.bind("draft", ({ model }) => phase(options, () => draftStatement(model, options))),
    TE.bind("examined", ({ draft }) => phase(options, () => checked({ statement: draft.statement, signatures: [] }))),
    TE.flatMap(({ examined, key, draft }) => finish(examined, key, options, draft.notes)),
    // The digests came from the files themselves.
    TE.map((done) => ({
      ...done,
      summary: { ...done.summary, checked: { ...done.summary.checked, files: true } },
    })),
  );
}
