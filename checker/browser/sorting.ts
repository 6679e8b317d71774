/** Which box an item belongs in, and which earlier items it puts out. */
import { fileOf, type Item, isCredential, isPaperwork, ROLES, type Role } from "./items.js";
import { filesFor, isPart, type List, type Lists, likeness, mainName, mainSize } from "./lists.js";

const NO_LIST: List = new Map();

const overlap = (a: Item, b: Item, list: List): boolean => {
  const names = filesFor(a, list);
  return [...filesFor(b, list).keys()].some((name) => names.has(name));
};

/** Whether two items can't both be of the one model or set. */
export function clash(a: Item, b: Item, list: List = NO_LIST): boolean {
  if (a.name !== b.name && [a, b].some(({ name, isFolder }) => !isFolder && isPaperwork(name))) return false;
  const isWhole = (item: Item): boolean => item.isFolder && !isPart(item, list);
  if (isWhole(a) && isWhole(b)) return true;
  const hasMain = (item: Item): boolean => item.isFolder || list.has(item.name) || likeness(item, list) > 0;
  return overlap(a, b, list) || (list.size === 1 && hasMain(b));
}

type Hash = (file: File) => Promise<string>;

/** The item's files that have the size of one in the list, each with that one's digest. */
function candidatesFor(item: Item, list: List): [file: File, sha256: string][] {
  const asMain = mainSize(list) === fileOf(item)?.size && !item.isFolder && !list.has(item.name);
  const files = asMain ? new Map([[mainName(list)!, fileOf(item)]]) : filesFor(item, list);
  return [...files].flatMap(([name, file]) =>
    list.get(name)?.size === file.size ? [[file, list.get(name)!.sha256]] : [],
  );
}

/** A model, its reference and its champion can be alike in every name and size. Then only the bytes tell them apart. */
async function roleByDigest(item: Item, lists: Lists, hash: Hash): Promise<Role | undefined> {
  const fits = (role: Role): boolean => role !== "base" && [0.5, 1].includes(likeness(item, lists[role]));
  const roles = ROLES.filter(fits);
  if (roles.length < 2) return undefined;
  for (const role of roles) {
    const candidates = candidatesFor(item, lists[role]);
    let matches = candidates.length > 0;
    for (const [file, sha256] of candidates) matches &&= (await hash(file)) === sha256;
    if (matches) return role;
  }
  return undefined;
}

const endingOf = (name = ""): string | undefined => /\.\w+$/.exec(name)?.[0].toLowerCase();

/** What matches nothing goes with data of its own kind, or else with the model. There it rejects, or is named as unused. */
function roleOfStranger({ name, isFolder }: Item, lists: Lists): Role {
  const isLike = (role: Role): boolean =>
    !isFolder && !!endingOf(name) && endingOf(name) === endingOf(mainName(lists[role]));
  return (["model", "test", "train"] as const).find(isLike) ?? "model";
}

/** Where the bytes fit neither, the second of two that are alike is taken for the reference, unless it has the first one's name. */
function roleOf(item: Item, earlier: readonly Item[], lists: Lists): Role {
  const scores = ROLES.map((role) => likeness(item, lists[role]));
  const best = Math.max(...scores);
  if (best === 0) return roleOfStranger(item, lists);
  const likeliest = ROLES.filter((_, index) => scores[index] === best);
  // A release holds the data beside the model, and is the model's folder even if that file was changed.
  const holdsModel = item.isFolder && likeness(item, lists.model) > 0;
  if (holdsModel && likeliest.some((role) => role === "test" || role === "train")) return "model";
  const isTaken = (role: Role): boolean =>
    earlier.some((other) => other.slot === role && other.name !== item.name && clash(other, item, lists[role]));
  // The model's list holds the base's too.
  const roles = item.name === "base" && likeliest.includes("base") ? ["base" as const] : likeliest;
  return roles.find((role) => !isTaken(role)) ?? roles[0]!;
}

export async function sortIntoBoxes(items: readonly Item[], lists: Lists, hash: Hash): Promise<void> {
  const placed = items.filter(({ isSettled }) => isSettled);
  for (const item of items.filter(({ isSettled }) => !isSettled)) {
    item.slot = (await roleByDigest(item, lists, hash)) ?? roleOf(item, placed, lists);
    placed.push(item);
  }
}

/** The later item that takes this one's place, if there is one. Until a certificate is there, guesses stand together. */
export function successorOf(item: Item, items: readonly Item[], lists: Lists | undefined): Item | undefined {
  return items.findLast((later) => {
    if (later.turn <= item.turn) return false;
    if (item.slot === "base" && later.slot === "model" && later.files.has("base/config.json")) return true;
    if (later.slot !== item.slot) return false;
    if (isCredential(item.slot)) return item.slot !== "keys" || later.name === item.name;
    if (!lists && !(item.isSettled && later.isSettled)) return false;
    return item.files.size === 0 || clash(item, later, lists?.[item.slot]);
  });
}
