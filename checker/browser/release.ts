/** A release folder holds more than the model: perhaps its data, its reference and its champion. */
import { externalDataNames, isFolderConfig } from "../files/loadable.js";
import type { Item, Role } from "./items.js";
import { type List, type Lists, mainName, mainSize, within } from "./lists.js";

const BESIDE_THE_MODEL = ["test", "train", "reference", "champion"] as const;

export interface Release {
  /** The folder without what belongs in other boxes. */
  model: Item;
  /** Each has its path for a name. */
  others: Item[];
}

/** The folder in which a list's main file lies: one where it has the right size, and then the nearest the top. */
function prefixOf(files: ReadonlyMap<string, File>, list: List): string | undefined {
  const main = mainName(list);
  if (main === undefined) return undefined;
  const isOtherSize = (path: string): number => Number(files.get(path)!.size !== mainSize(list));
  const [path] = [...files.keys()]
    .filter((name) => (name === main || name.endsWith(`/${main}`)) && !name.split("/").includes(".git"))
    .sort((a, b) => isOtherSize(a) - isOtherSize(b) || a.length - b.length);
  return path?.slice(0, -main.length);
}

/** `isWanted` is false for a box that the user filled. */
export function splitRelease(folder: Item, lists: Lists, isWanted: (role: Role) => boolean): Release {
  const modelAt = prefixOf(folder.files, lists.model);
  if (modelAt === undefined) return { model: folder, others: [] };
  const main = mainName(lists.model)!;
  const free = new Map(folder.files);
  for (const name of [...lists.model.keys(), ...externalDataNames(main)]) free.delete(modelAt + name);
  const rest = new Map(folder.files);
  const others: Item[] = [];
  for (const role of BESIDE_THE_MODEL) {
    const list = lists[role];
    const at: string | undefined = prefixOf(free, list);
    if (at === undefined) continue;
    // In a folder of its own, all that lies there counts: rows that the certificate leaves out could be the bad ones.
    const isWhole: boolean = list.size > 1 && !modelAt.startsWith(at);
    const files: Map<string, File> = new Map([...within(free, at)].filter(([name]) => isWhole || list.has(name)));
    const name = `${folder.name}/${list.size > 1 ? at : at + mainName(list)}`.replace(/\/$/, "");
    if (isWanted(role)) others.push({ ...folder, name, isFolder: list.size > 1, files, slot: role });
    for (const path of [...files.keys()].map((inner) => at + inner)) {
      free.delete(path);
      // A loader takes the whole of a checkpoint's folder, whatever else the certificate calls a file in it.
      if (!((isFolderConfig(main) || lists.model.size > 1) && path.startsWith(modelAt))) rest.delete(path);
    }
  }
  return { model: { ...folder, files: rest }, others };
}
