/** A base for a model that is no adapter: its frozen tensors must be the base's. */
import { type Objection, type Phrase, phrase } from "../../checker/base/index.js";
import { BaseTensors } from "../audit/frozen.js";
import { Refusal, unlessRefused } from "../base/errors.js";
import { grouped, quoted } from "../base/wording.js";
import { loadModel, NO_OPTIONS, type Opening } from "../import/index.js";
import type { LoadedModel } from "../model/importer.js";
import type { Request } from "../model/request.js";
import { option } from "../options/table.js";
import { sizeOf } from "../program/shape.js";
import { withTrials } from "./trials.js";

export interface OnBase extends LoadedModel {
  /** How many frozen tensors were found equal to a base's, and a sentence that says so. */
  confirmed?: { tensors: number; note: Phrase };
}

function confirm(loaded: LoadedModel, base: BaseTensors): OnBase {
  const frozen = loaded.draft.ledger.withLeaf("frozen");
  const problems = frozen.flatMap((tensor): Objection[] => {
    const found = base.compare(tensor);
    const message = phrase`Tensor ${quoted(tensor.name)} is held frozen, and ${found === "absent" ? "the base has none like it" : "differs from the base's"}, so it may have been trained. It must be counted: leave it out of ${option("frozen")}.`;
    return found === "equal" ? [] : [{ code: "import", message, at: tensor.name }];
  });
  if (problems.length > 0) throw new Refusal(problems);
  const values = frozen.reduce((total, { shape }) => total + sizeOf(shape), 0);
  const note =
    frozen.length === 0
      ? "No tensor is held frozen, so the base confirms nothing."
      : `The frozen condition is confirmed against the base: all ${grouped(frozen.length)} frozen tensors, with ${grouped(values)} values, equal the base's. That the base never saw the examples is still assumed.`;
  loaded.draft.notes.add(note);
  return { ...loaded, confirmed: { tensors: frozen.length, note } };
}

const asGlob = (name: string): string => name.replace(/[\\*?[\]{}]/g, "\\$&");

/** With `freezesEqual`, and no globs of the user's, just those tensors are held frozen that equal the base's. */
export function loadOnBase(
  model: string | Uint8Array,
  request: Request,
  freezesEqual: boolean,
  opening: Opening = {},
): OnBase {
  if (request.base === undefined) return loadModel(model, request, opening);
  // Only an adapter's importer reads a base itself.
  const adapter = unlessRefused("base", () => loadModel(model, request, opening));
  if (adapter) return adapter;
  const { options } = request;
  const base = new BaseTensors(withTrials({ options: NO_OPTIONS }, (trial) => loadModel(request.base!, trial)));
  const loaded = loadModel(model, { ...request, base: undefined }, opening);
  if (!freezesEqual || options.frozen.length > 0) return confirm(loaded, base);
  const equal = loaded.draft.ledger.withLeaf("parameter").filter((tensor) => base.compare(tensor) === "equal");
  const frozen = equal.map(({ name }) => asGlob(name));
  return confirm(loadModel(model, { ...request, base: undefined, options: { ...options, frozen } }, opening), base);
}
