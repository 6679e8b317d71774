/** Which box an item belongs in, and which earlier items it puts out. */
import { type Item, ROLES, type Role } from "./items.js";
import { filesFor, isPart, type List, type Lists, likeness } from "./lists.js";

const NO_LIST: List = new Map();

const overlap = (a: Item, b: Item, list: List): boolean => {
  const names = filesFor(a, list);
  return [...filesFor(b, list).keys()].some((name) => names.has(name));
};

/** Whether two items can't both be of the one model or set. */
export function clash(a: Item, b: Item, list: List = NO_LIST): boolean {
  const isWhole = (item: Item): boolean => item.isFolder && !isPart(item, list);
  if (isWhole(a) && isWhole(b)) return true;
  const hasMain = (item: Item): boolean => item.isFolder || list.has(item.name) || likeness(item, list) > 0;
  return overlap(a, b, list) || (list.size === 1 && hasMain(b));
}

/**
 * What matches nothing goes with the model, where it may reject. A model and its reference can be alike in every name
 * and size: the second to come is then taken for the reference, unless it has the first one's name.
 */
function roleOf(item: Item, earlier: readonly Item[], lists: Lists): Role {
  const scores = ROLES.map((role) => likeness(item, lists[role]));
  const best = Math.max(...scores);
  if (best === 0) return "model";
  const likeliest = ROLES.filter((_, index) => scores[index] === best);
  const isTaken = (role: Role): boolean =>
    earlier.some((other) => other.slot === role && other.name !== item.name && clash(other, item, lists[role]));
  // The model's list holds the base's too.
  const roles = item.name === "base" && likeliest.includes("base") ? ["base" as const] : likeliest;
  return roles.find((role) => !isTaken(role)) ?? roles[0]!;
}

export function sortIntoBoxes(items: readonly Item[], lists: Lists): void {
  const placed = items.filter(({ isSettled }) => isSettled);
  for (const item of items.filter(({ isSettled }) => !isSettled)) {
    item.slot = roleOf(item, placed, lists);
    placed.push(item);
  }
}

/** The later item that takes this one's place, if there is one. Until a certificate is there, guesses stand together. */
export function successorOf(item: Item, items: readonly Item[], lists: Lists | undefined): Item | undefined {
  return items.findLast((later) => {
    if (later.turn <= item.turn) return false;
    if (item.slot === "base" && later.slot === "model" && later.files.has("base/config.json")) return true;
    if (later.slot !== item.slot) return false;
    if (item.slot === "certificate") return true;
    if (item.slot === "keys") return later.name === item.name;
    if (!lists && !(item.isSettled && later.isSettled)) return later.name === item.name;
    return item.files.size === 0 || clash(item, later, lists?.[item.slot]);
  });
}
