import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { type Certificate, type Examined, examine, type Statement } from "../../checker/engine.js";
import type { SigningKey } from "../certificate/keys.js";
import { addSignature } from "../certificate/signing.js";
import { statementOf } from "../certificate/statement.js";
import { Hashing } from "../certificate/subjects.js";
import { certificateText } from "../certificate/text.js";
import { derivePredicate } from "../derive/index.js";
import { Refusal } from "../base/errors.js";
import type { LoadedModel } from "../import/index.js";
import type { Source } from "../base/source.js";
import { type Phase, phase } from "./boundary.js";
import { goalOf } from "./options.js";
import type { Certified, DeriveOptions, Watch } from "./types.js";

/** Replays the proof. Who has signed it, and whether its conditions are acceptable, is for the verifier to ask. */
export async function checked(certificate: string | Uint8Array | Certificate): Promise<Examined> {
  const examined = await examine(certificate, { noSignature: true, allow: ["all"] });
  if (!examined.ok) throw new Refusal(examined.errors);
  return examined;
}

/** Imports the model. It calls `onOpen` with the file that the user named, before reading it. */
export type Loader = (onOpen: (file: Source) => void) => LoadedModel;

async function draftStatement(
  loader: Loader,
  options: DeriveOptions,
): Promise<{ statement: Statement; notes: string[] }> {
  const hashing = new Hashing(options);
  try {
    const model = loader((file) => hashing.start([file]));
    hashing.start(model.files);
    const { predicate, notes } = derivePredicate(model, goalOf(options));
    return { statement: statementOf(await hashing.subjects(model.files), predicate), notes };
  } finally {
    await hashing.stop();
  }
}

export function finish(examined: Examined, key: SigningKey | undefined, watch: Watch): Phase<Certified> {
  return phase(watch, async () => {
    const certificate = key ? await addSignature(examined.certificate, key) : examined.certificate;
    const keyid = key ? certificate.signatures.at(-1)!.keyid : null;
    const summary = {
      ...examined.summary,
      keyid,
      checked: { ...examined.summary.checked, signature: key !== undefined },
    };
    return { ok: true, certificate, text: certificateText(certificate), summary, notes: [] };
  });
}

export function certifying(loader: Loader, key: SigningKey | undefined, options: DeriveOptions): Phase<Certified> {
  return pipe(
    TE.Do,
    TE.bind("draft", () => phase(options, () => draftStatement(loader, options))),
    TE.bind("examined", ({ draft }) => phase(options, () => checked({ statement: draft.statement, signatures: [] }))),
    TE.bind("done", ({ examined }) => finish(examined, key, options)),
    // The digests came from the files themselves.
    TE.map(({ done, draft: { notes } }) => ({
      ...done,
      notes,
      summary: { ...done.summary, checked: { ...done.summary.checked, files: true } },
    })),
  );
}
