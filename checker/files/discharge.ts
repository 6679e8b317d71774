/** Meets the kernel's obligations with the files that the verifier gave. */
import type { Objection } from "../base/rejection.js";
import type { Obligations } from "../kernel/obligations.js";
import { compareFiles, demandWeightsListed, type ModelFiles } from "./compare.js";

export interface GivenFiles<File extends { size: number }> {
  model?: ModelFiles<File>;
}

type Name = keyof Obligations;

/** What is wrong; or `undefined` if the files that it needs weren't given, so that it stays unchecked. */
type Discharge<N extends Name> = <File extends { size: number }>(
  obligation: Required<Obligations>[N],
  given: GivenFiles<File>,
) => Promise<Objection[]> | undefined;

/** Keyed by the obligations' own type, so one that nothing here can discharge doesn't compile. */
const DISCHARGES: { [N in Name]: Discharge<N> } = {
  subjects(subjects, { model }) {
    demandWeightsListed(subjects);
    return model && compareFiles(subjects, model).then(({ errors }) => errors);
  },
};

/** Stops at the first obligation that fails. */
export async function discharge<File extends { size: number }>(
  obligations: Obligations,
  given: GivenFiles<File>,
): Promise<{ errors: Objection[]; met: ReadonlySet<Name> }> {
  const attempt = <N extends Name>(name: N): Promise<Objection[]> | undefined => {
    const obligation = (obligations as Required<Obligations>)[name];
    return obligation && DISCHARGES[name](obligation, given);
  };
  const met = new Set<Name>();
  for (const name of Object.keys(DISCHARGES) as Name[]) {
    const errors = await attempt(name);
    if (errors?.length) return { errors, met };
    if (errors) met.add(name);
  }
  return { errors: [], met };
}
