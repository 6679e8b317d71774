/** The tray's items as the files of a check, and what the page can't tell about them. */
import { phrase } from "../base/phrase.js";
import { Rejection, usage } from "../base/rejection.js";
import type { GivenFiles } from "../files/discharge.js";
import type { NamedFiles } from "../files/listed.js";
import { isCompanion, isLoadable } from "../files/loadable.js";
import { option, type VerifyOptions } from "../options/table.js";
import { readBytes } from "./bytes.js";
import { fileOf, type Item, isPaperwork, nameOf, ROLES, type Role } from "./items.js";
import { filesFor, type List, mainName, mainSize } from "./lists.js";
import type { Tray } from "./tray.js";

export const LINKS =
  "A browser may leave symbolic links out of a folder, and a Hugging Face cache holds nothing else. " +
  "Give a copy with real files (cp -RL), or use the tamecert-check command.";

export interface Given {
  files: GivenFiles<File>;
  /** Filled as the check runs: the roles in which it asked what else a folder holds. */
  listed: ReadonlySet<Role>;
  /** Filled as the check runs: the files whose digests it asked for. */
  compared: ReadonlySet<File>;
}

function merged(role: Role, items: readonly Item[], list: List): Map<string, File> {
  const files = new Map<string, File>();
  for (const item of items) {
    if (item.files.size === 0) {
      const message = phrase`${nameOf(item)} under ${option(role)} has no file that this page can see. ${LINKS}`;
      throw new Rejection("unreadable", message, "");
    }
    for (const [name, file] of filesFor(item, list)) {
      if (files.has(name))
        throw usage("", phrase`"${name}" is given twice under ${option(role)}. Remove one, or drop it on its own box.`);
      files.set(name, file);
    }
  }
  return files;
}

/**
 * Among loose files, one may stand for the main file whatever its name: that with its name, else one of its size, else
 * the only one. Those beside it are then named as unused, unless a loader might use them.
 */
function mainOf(items: readonly Item[], list: List): NamedFiles<File>["main"] {
  if (items.some(({ isFolder }) => isFolder)) return undefined;
  const candidates = items.filter(({ name }) => name === mainName(list) || !list.has(name));
  const main =
    candidates.find(({ name }) => name === mainName(list)) ??
    candidates.find((item) => fileOf(item).size === mainSize(list)) ??
    (candidates.length === 1 ? candidates[0] : undefined);
  const mayBeLoaded = candidates.some((item) => item !== main && (isLoadable(item.name) || isCompanion(item.name)));
  return main && !mayBeLoaded ? { name: main.name, file: fileOf(main) } : undefined;
}

export function givenFiles(tray: Tray, options: VerifyOptions): Given {
  const listed = new Set<Role>();
  const compared = new Set<File>();
  const hash = (files: readonly File[]): Promise<string[]> => {
    for (const file of files) compared.add(file);
    return tray.digests.of(files, options);
  };
  const [model, base, test, train, reference, champion] = ROLES.map((role): NamedFiles<File> | undefined => {
    const list: List = tray.lists?.[role] ?? new Map();
    const isStray = (item: Item): boolean => !item.isFolder && isPaperwork(item.name) && !list.has(fileOf(item).name);
    const items = tray.usedAs(role).filter((item) => !isStray(item));
    if (items.length === 0 || tray.lists?.[role].size === 0) return undefined;
    const files = merged(role, items, list);
    const listAll = (): string[] => {
      listed.add(role);
      return [...files.keys()].filter((name) => !name.split("/").includes(".git")).sort();
    };
    return {
      main: mainOf(items, list),
      folder: { find: (name) => files.get(name), list: listAll },
      hash,
    };
  });
  const files: GivenFiles<File> = {
    model: model && { ...model, base: base?.folder, ignore: options.ignore ?? [] },
    ...{ test, train, reference, champion },
    read: async (file, position, into) => into.set(await readBytes(file, position, into.length)),
    signal: options.signal,
  };
  return { files, listed, compared };
}
