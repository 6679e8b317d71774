/** The tray's items as the files of a check, and what the page can't tell about them. */
import { phrase } from "../base/phrase.js";
import { Rejection, usage } from "../base/rejection.js";
import type { GivenFiles } from "../files/discharge.js";
import type { NamedFiles } from "../files/listed.js";
import { option, type VerifyOptions } from "../options/table.js";
import { hashFiles, readBytes } from "./bytes.js";
import { fileOf, type Item, nameOf, ROLES, type Role } from "./items.js";
import { filesFor, type List, mainName } from "./lists.js";
import type { Tray } from "./tray.js";

export const LINKS =
  "A browser may leave symbolic links out of a folder, and a Hugging Face cache holds nothing else. " +
  "Give a copy with real files (cp -RL), or use the tamecert-check command.";

export interface Given {
  files: GivenFiles<File>;
  /** Filled as the check runs: the roles in which it asked what else a folder holds. */
  listed: ReadonlySet<Role>;
  /** Items of a kind that the certificate lists none of. */
  unused: readonly Item[];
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

/** Among loose files that are otherwise all listed, one may stand for the main file whatever its name. */
function mainOf(items: readonly Item[], list: List): NamedFiles<File>["main"] {
  if (items.some(({ isFolder }) => isFolder)) return undefined;
  const [main, another] = items.filter(({ name }) => name === mainName(list) || !list.has(name));
  return main && !another ? { name: main.name, file: fileOf(main) } : undefined;
}

export function givenFiles(tray: Tray, options: VerifyOptions): Given {
  const listed = new Set<Role>();
  const isUnused = (role: Role): boolean => tray.lists?.[role].size === 0;
  const [model, base, test, train, reference] = ROLES.map((role): NamedFiles<File> | undefined => {
    const [items, list] = [tray.inBox(role), tray.lists?.[role] ?? new Map()];
    if (items.length === 0 || isUnused(role)) return undefined;
    const files = merged(role, items, list);
    const listAll = (): string[] => {
      listed.add(role);
      return [...files.keys()].filter((name) => !name.split("/").includes(".git")).sort();
    };
    return {
      main: mainOf(items, list),
      folder: { find: (name) => files.get(name), list: listAll },
      hash: (some) => hashFiles(some, options),
    };
  });
  const files: GivenFiles<File> = {
    model: model && { ...model, base: base?.folder, ignore: options.ignore ?? [] },
    ...{ test, train, reference },
    read: async (file, position, into) => into.set(await readBytes(file, position, into.length)),
    signal: options.signal,
  };
  return { files, listed, unused: ROLES.filter(isUnused).flatMap((role) => tray.inBox(role)) };
}
