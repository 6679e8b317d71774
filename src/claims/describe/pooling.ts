/** Decides which kinds of element share a pool, and which pools are tallied. */
import { limits } from "../../../checker/kernel/index.js";
import { bitsOf, type Contents, joined, joinedBits, savingOf } from "./contents.js";
import { plainBits } from "./costs.js";

export interface Group {
  kinds: readonly object[];
  contents: Contents;
}

/** Past this many pools, a new kind joins whichever suits it best. */
const MOST_POOLS = 48;

const lossOf = (a: Group, b: Group): number =>
  a.contents.width === b.contents.width
    ? joinedBits(a.contents, b.contents) - bitsOf(a.contents) - bitsOf(b.contents)
    : Infinity;

const join = (a: Group, b: Group): Group => ({
  kinds: a.kinds.concat(b.kinds),
  contents: joined(a.contents, b.contents),
});

/** Takes the kinds one at a time, so that only so many tallies are ever held. */
export function gathered(all: Iterable<Group>): Group[] {
  const groups: Group[] = [];
  for (const group of all) {
    const losses = groups.length < MOST_POOLS ? [] : groups.map((other) => lossOf(other, group));
    const least = Math.min(...losses);
    const index = losses.indexOf(least);
    if (least === Infinity || (least > 0 && groups.length < 2 * MOST_POOLS)) groups.push(group);
    else groups[index] = join(groups[index]!, group);
  }
  return groups;
}

/** The groups as they are, and after each join of the two that lose least by it. Fewer pools make every piece cheaper. */
export function* sharings(first: readonly Group[]): Generator<readonly Group[]> {
  let groups = first;
  let pairs = groups.flatMap((a, index) => groups.slice(0, index).map((b) => ({ a, b, loss: lossOf(a, b) })));
  for (;;) {
    yield groups;
    const best = pairs.reduce((least, pair) => (pair.loss < least!.loss ? pair : least), pairs[0]);
    if (!best || best.loss === Infinity) return;
    const isLeft = (group: Group): boolean => group !== best.a && group !== best.b;
    const [both, others] = [join(best.a, best.b), groups.filter(isLeft)];
    pairs = [
      ...pairs.filter(({ a, b }) => isLeft(a) && isLeft(b)),
      ...others.map((b) => ({ a: both, b, loss: lossOf(both, b) })),
    ];
    groups = [...others, both];
  }
}

/** The checker takes only so many rare elements in all, so they go to the pools that save most by each. */
export function coded(groups: readonly Group[]): { tallied: Set<Group>; bits: number } {
  const rareIn = ({ contents }: Group): number => contents.elements - contents.tally!.commonest;
  const worth = (group: Group): number => savingOf(group.contents) / (rareIn(group) + 1);
  const tallied = new Set<Group>();
  let room: number = limits.rareElements;
  let bits = groups.reduce((total, { contents }) => total + plainBits(contents.elements, contents.v), 0);
  for (const group of groups.filter(({ contents }) => savingOf(contents) > 0).sort((a, b) => worth(b) - worth(a))) {
    if (rareIn(group) > room) continue;
    room -= rareIn(group);
    bits -= savingOf(group.contents);
    tallied.add(group);
  }
  return { tallied, bits };
}
