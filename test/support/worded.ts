import { spell, worded } from "../../checker/base/index.js";
import { asFlag } from "../../checker/text/index.js";

/** A Refusal's problems, and a draft's notes, as the command line words them. */
export const problemsIn = (refusal) => worded({ ok: false, errors: refusal.problems }, asFlag).errors;
export const notesIn = (draft) => [...draft.notes].map((note) => spell(note, asFlag));
