/** The files that a certificate lists, read before it is checked. They only sort what was given: no verdict rests on them. */
import { isLoadable } from "../files/loadable.js";
import { inputLimits } from "../format/limits.js";
import { decodeStatement, evidenceOf, upgrade } from "../format/statement.js";
import type { Subject } from "../format/types.js";
import { openEnvelope } from "../input/envelope.js";
import { readHead } from "./bytes.js";
import { fileOf, type Picked, ROLES, type Role } from "./items.js";

/** By name, with the main file first. */
export type List = ReadonlyMap<string, { size: number; sha256: string }>;
export type Lists = Readonly<Record<Role, List>>;
type Files = ReadonlyMap<string, File>;

const listOf = (files: readonly Subject[] = []): List =>
  new Map(
    files.map(({ name, annotations, digest }) => [name, { size: Number(annotations.size), sha256: digest.sha256 }]),
  );

export const within = <T>(files: ReadonlyMap<string, T>, prefix: string): Map<string, T> =>
  new Map([...files].flatMap(([name, file]) => (name.startsWith(prefix) ? [[name.slice(prefix.length), file]] : [])));

/** `undefined` if it can't be read. The check itself then says why. */
export async function readLists(certificate: File): Promise<Lists | undefined> {
  try {
    const statement = upgrade(
      decodeStatement(openEnvelope(await readHead(certificate, inputLimits.bytes + 1)).statement),
    );
    const { test, train } = evidenceOf(statement) ?? {};
    const model = listOf(statement.subject);
    const reference = listOf(train?.description?.reference);
    const data = { test: listOf(test?.data), train: listOf(train?.data) };
    return { model, base: within(model, "base/"), ...data, reference, champion: listOf(test?.champion?.files) };
  } catch {
    return undefined;
  }
}

export const mainName = (list: List): string | undefined => list.keys().next().value;

export const mainSize = (list: List): number | undefined => list.values().next().value?.size;

/** A release often holds the model in a folder, beside its certificate. Nothing loadable may lie outside that folder. */
export function innerFolder({ isFolder, files }: Picked, list: List): string {
  const main = mainName(list);
  if (!isFolder || main === undefined || files.has(main)) return "";
  const names = [...files.keys()];
  const [prefix = ""] = names
    .filter((name) => name.endsWith(`/${main}`))
    .map((name) => name.slice(0, -main.length))
    .sort((a, b) => a.length - b.length);
  return names.some((name) => !name.startsWith(prefix) && isLoadable(name)) ? "" : prefix;
}

/** Whether a folder is one that the list names, such as a model's 1_Pooling/, and so only a part of the whole. */
export function isPart({ name, isFolder, files }: Picked, list: List): boolean {
  const listedUnder = (prefix: string): number => [...files.keys()].filter((path) => list.has(prefix + path)).length;
  return isFolder && listedUnder(`${name}/`) >= Math.max(listedUnder(""), 1);
}

/** An item's files, under the names that they would have in this list. */
export function filesFor(item: Picked, list: List): Files {
  if (isPart(item, list)) return new Map([...item.files].map(([path, file]) => [`${item.name}/${path}`, file]));
  return within(item.files, innerFolder(item, list));
}

/** From 0 to 1: how like the listed files an item's are, by name and size. */
export function likeness(item: Picked, list: List): number {
  const listed = [...filesFor(item, list)].filter(([name]) => list.has(name));
  if (listed.length === 0) return !item.isFolder && mainSize(list) === fileOf(item).size ? 0.5 : 0;
  const sum = listed.reduce((total, [name, { size }]) => total + (list.get(name)?.size === size ? 1 : 0.25), 0);
  return sum / listed.length;
}

/** Whether the certificate seems to be about this item. */
export const accountsFor = (lists: Lists, item: Picked): boolean =>
  ROLES.some((role) => likeness(item, lists[role]) === 1 || (!item.isFolder && likeness(item, lists[role]) === 0.5));
