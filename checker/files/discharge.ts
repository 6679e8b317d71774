/** Meets the kernel's obligations with the files that the verifier gave. */
import { phrase } from "../base/phrase.js";
import type { Objection } from "../base/rejection.js";
import type { Subject } from "../format/types.js";
import type { Obligations } from "../kernel/obligations.js";
import { option } from "../options/table.js";
import { compareFiles, demandWeightsListed, type ModelFiles } from "./compare.js";
import { checkDescription, type Described } from "./description.js";
import { matchListed, type NamedFiles, unlistedRows, unlistedWeights } from "./listed.js";
import type { Read } from "./source-text.js";

export type Obligation = keyof Obligations;
const LISTS = ["test", "train", "champion", "reference"] as const;

export interface GivenFiles<File extends { size: number }> {
  model?: ModelFiles<File>;
  test?: NamedFiles<File>;
  train?: NamedFiles<File>;
  champion?: NamedFiles<File>;
  reference?: NamedFiles<File>;
  read: Read<File>;
  areEqual?: Described<File>["areEqual"];
  signal?: AbortSignal;
}

/** What an obligation came to. `files` are those that matched, in the certificate's order. */
export interface Finding<File> {
  errors: readonly Objection[];
  files?: readonly File[];
  /** Files beside the model that a loader might use, and that the certificate doesn't bind. */
  uncovered?: readonly string[];
  ignored?: readonly string[];
}

/** An obligation that is absent here stays unchecked, as the files that it needs weren't given. */
export type Findings<File> = Partial<Record<Obligation, Finding<File>>>;

type Discharge<Name extends Obligation> = <File extends { size: number }>(
  obligation: Required<Obligations>[Name],
  given: GivenFiles<File>,
  earlier: Findings<File>,
) => Promise<Finding<File> | undefined>;

const data =
  (name: "test" | "train") =>
  async <File extends { size: number }>(
    listed: readonly Subject[],
    given: GivenFiles<File>,
  ): Promise<Finding<File> | undefined> => {
    const named = given[name];
    if (!named) return undefined;
    const errors = unlistedRows(listed, named);
    return errors.length > 0 ? { errors } : matchListed(listed, named, option(name));
  };

/** Keyed by the obligations' own type, so one that nothing here can discharge doesn't compile. */
const DISCHARGES: { [Name in Obligation]: Discharge<Name> } = {
  async subjects(subjects, { model }) {
    demandWeightsListed(subjects);
    return model && compareFiles(subjects, model);
  },
  test: data("test"),
  train: data("train"),
  async champion(listed, { champion }) {
    if (!champion) return undefined;
    const errors = unlistedWeights(listed, champion);
    return errors.length > 0 ? { errors } : matchListed(listed, champion, option("champion"));
  },
  reference: async (listed, { reference }) => reference && matchListed(listed, reference, option("reference")),
  async description(layout, { model, read, areEqual, signal }, { subjects, reference }) {
    // A file that the description doesn't pay for could hold anything.
    const isWhole = model?.ignore.length === 0 && !subjects?.uncovered?.length;
    const referenceFiles = layout.reference.length === 0 ? [] : reference?.files;
    if (!isWhole || !subjects?.files || !referenceFiles) return undefined;
    await checkDescription(layout, { reference: referenceFiles, model: subjects.files, read, areEqual, signal });
    return { errors: [] };
  },
};

/** Stops at the first obligation that fails. */
export async function discharge<File extends { size: number }>(
  obligations: Obligations,
  given: GivenFiles<File>,
): Promise<{ errors: readonly Objection[]; findings: Findings<File> }> {
  const findings: Findings<File> = {};
  const idle = LISTS.filter((name) => given[name] && !obligations[name]).map((name): Objection => {
    const message = phrase`${option(name)} was given, but the certificate lists no such files.`;
    return { code: "digest", message, at: option(name) };
  });
  if (idle.length > 0) return { errors: idle, findings };
  const attempt = <Name extends Obligation>(name: Name): Promise<Finding<File> | undefined> | undefined => {
    const obligation = (obligations as Required<Obligations>)[name];
    return obligation && DISCHARGES[name](obligation, given, findings);
  };
  for (const name of Object.keys(DISCHARGES) as Obligation[]) {
    const finding = await attempt(name);
    if (finding?.errors.length) return { errors: finding.errors, findings };
    findings[name] = finding;
  }
  return { errors: [], findings };
}
