/** "Is it about these files?", asked of files on a disk or in a browser alike. */

import { type Phrase, phrase } from "../base/phrase.js";
import { type Objection, Rejection } from "../base/rejection.js";
import { isUnopened } from "../format/statement.js";
import type { Subject } from "../format/types.js";
import { isFolderOfWeights } from "../format/v1/layout.js";
import type { Obligations } from "../kernel/obligations.js";
import { option } from "../options/table.js";
import { globMatcher } from "./glob.js";
import {
  externalDataNames,
  holdsWeights,
  isCompanion,
  isFolderConfig,
  isHidden,
  isLoadable,
  isModelConfig,
} from "./loadable.js";

/** Names are relative and POSIX. */
export interface Folder<File> {
  find(name: string): File | undefined;
  /** Every file, at any depth. */
  list(): string[];
}

export interface ModelFiles<File extends { size: number }> {
  /** Set if the user named one file, which then stands for the first subject whatever its name. */
  main?: { name: string; file: File };
  /** The folder that the user named, or the one that holds `main`. */
  folder: Folder<File>;
  base?: Folder<File>;
  /** Set in an audit, which has its own use for a base that the certificate doesn't list. */
  mayLeaveBase?: boolean;
  ignore: readonly string[];
  /** The SHA-256 of each, in hex. */
  hash(files: readonly File[]): Promise<string[]>;
}

export interface Comparison<File = never> {
  errors: Objection[];
  /** The subjects' files, in their order, once all have matched. */
  files?: readonly File[];
  /** Tokenizers and their like that are beside the model and not subjects, where that is allowed. */
  uncovered: string[];
  /** Files that would have rejected, but for an `ignore` glob. */
  ignored: string[];
}

type Subjects = Obligations["subjects"];

const BASE = "base/";
const inBase = (name: string): boolean => name.startsWith(BASE);
const mismatch = (at: Objection["at"], message: Phrase): Objection => ({ code: "digest", message, at });

/** Holds with or without the files: a configuration alone can't hold the trained values. */
export function demandWeightsListed({ files, record }: Subjects): void {
  if (!isFolderOfWeights(record) || files.some(({ name }) => holdsWeights(name))) return;
  const message = "The certificate says that its subjects hold the trained weights, but lists no file of weights.";
  throw new Rejection("digest", message, "statement.subject");
}

/** Everything that differs. Nothing is hashed unless all names and sizes agree. */
export async function compareFiles<File extends { size: number }>(
  subjects: Subjects,
  given: ModelFiles<File>,
): Promise<Comparison<File>> {
  const subject = subjects.files;
  const listsBase = subject.some(({ name }) => inBase(name));
  const model = {
    ...given,
    main: namesCheckpoint(subject, given.main?.name) ? undefined : given.main,
    base: listsBase || !given.mayLeaveBase ? given.base : undefined,
  };
  const folder = withBase(model);
  const files = subject.map(({ name }, index) => (index === 0 && model.main ? model.main.file : folder.find(name)));
  const { errors: strangers, ...passed } = unlisted(subjects, model, folder);
  const evident = [
    ...subject.flatMap((listed, index) =>
      compareSize(listed, files[index], index === 0 ? model.main?.name : undefined),
    ),
    ...strangers,
  ];
  if (model.base && !listsBase) {
    evident.push(
      mismatch(
        option("base"),
        "A base model was given, but the certificate lists no file of one. Only `tamecert audit` compares frozen tensors with a base.",
      ),
    );
  }
  if (evident.length > 0) return { errors: evident, ...passed };

  const digests = await model.hash(files as File[]);
  const errors = subject.flatMap(({ name, digest }, index) => {
    if (digests[index] === digest.sha256) return [];
    const file = called(name, index === 0 ? model.main?.name : undefined);
    return [mismatch(name, `${file}: its SHA-256 is ${digests[index]}, and the certificate says ${digest.sha256}.`)];
  });
  return { errors, files: files as File[], ...passed };
}

/** Naming a certified checkpoint's weights, in place of its configuration, names their folder. */
const namesCheckpoint = ([first, ...rest]: readonly Subject[], given: string | undefined): boolean =>
  isFolderConfig(first!.name) && rest.some(({ name }) => name === given);

const called = (name: string, given = name): string =>
  given === name ? `"${name}" is not the certified file` : `"${given}" is not the certified main file "${name}"`;

function compareSize({ name, annotations }: Subject, file: { size: number } | undefined, given?: string): Objection[] {
  if (!file) {
    const wayOut = inBase(name) ? phrase` Give the base model's folder with ${option("base")}.` : "";
    return [mismatch(name, phrase`The certified file "${name}" is missing.${wayOut}`)];
  }
  if (String(file.size) === annotations.size) return [];
  return [
    mismatch(name, `${called(name, given)}: it has ${file.size} bytes, and the certificate says ${annotations.size}.`),
  ];
}

/** The model's folder, with a base that was given apart in the place of its `base/`. */
function withBase<File extends { size: number }>({ folder, base }: ModelFiles<File>): Folder<File> {
  if (!base) return folder;
  return {
    find: (name) => (inBase(name) ? base.find(name.slice(BASE.length)) : folder.find(name)),
    list: () => [...folder.list().filter((name) => !inBase(name)), ...base.list().map((name) => BASE + name)],
  };
}

/** The format is only the signer's word, so a file's name counts too. */
function standsForFolder({ files, record }: Subjects, mainName: string): boolean {
  if (isUnopened(record) && files.length > 1) return true;
  return isFolderOfWeights(record) || (record.weights && [mainName, files[0]!.name].some(isFolderConfig));
}

/**
 * Version 1 of the folder importer listed no companions. A certificate that lists one wasn't made by it, whatever it
 * claims, and so must list them all.
 */
const predatesCompanions = ({ files, record }: Subjects): boolean =>
  record.version === "1" && !files.some(({ name }) => isCompanion(name) && !isModelConfig(name));

function unlisted<File extends { size: number }>(
  subjects: Subjects,
  model: ModelFiles<File>,
  folder: Folder<File>,
): Comparison {
  const { main } = model;
  const isWholeFolder = !main || standsForFolder(subjects, main.name);
  const present = isWholeFolder ? folder.list() : externalDataNames(main.name).filter((name) => folder.find(name));
  const globs = model.ignore.map((glob) => {
    const matches = globMatcher(glob);
    if (!isWholeFolder || present.some(matches)) return matches;
    throw new Rejection("usage", phrase`${option("ignore", [glob])} matches no file of the model.`, option("ignore"));
  });
  const compared = subjects.files.map(({ name }, index) => (index === 0 && main ? main.name : name));
  const listed = new Set(compared);
  // Nobody knows what loads a model that was never opened, so any of its files may matter.
  const isOpaque = isUnopened(subjects.record);
  const matters = (name: string): boolean => (isOpaque ? !isHidden(name) : isLoadable(name) || isCompanion(name));
  const others = present.filter((name) => !listed.has(name) && matters(name));
  const isFolderModel = standsForFolder(subjects, compared[0]!);
  const isStrict = isOpaque || (isFolderModel && !predatesCompanions(subjects));
  const rejects = (name: string): boolean => isStrict || isLoadable(name) || (isFolderModel && isModelConfig(name));
  const isIgnored = (name: string): boolean => globs.some((matches) => matches(name));
  const objection = (name: string): Objection =>
    mismatch(
      name,
      phrase`A loader might use "${name}", which the certificate doesn't list. Remove it, or name it with ${option("ignore")}.`,
    );
  return {
    errors: others.filter((name) => rejects(name) && !isIgnored(name)).map(objection),
    uncovered: others.filter((name) => !rejects(name)),
    ignored: others.filter((name) => rejects(name) && isIgnored(name)),
  };
}
