/** Which layers drive the bounds: the tree again, with only its heaviest branches. */

import { plural } from "../../../checker/base/index.js";
import { clipped } from "../../../checker/text/index.js";
import { type Branch, inSpans, type Shares, sumOf, totalsOf } from "./branch.js";
import { detailOf, isPlain, timesOf, titleOf } from "./outline.js";

export interface Driver extends Shares {
  depth: number;
  title: string;
  detail: string;
}

const MOST_SIBLINGS = 6;
const DEEPEST = 4;
const LEAST_SHOWN = 0.005;
const LEAST_OPENED = 0.25;

const weightOf = ({ stored, real }: Shares): number => Math.max(stored, real);

/** Opening a layer must name two parts of it, or lead on to one that has parts. */
function isWorthOpening(branch: Branch): boolean {
  if (weightOf(branch) < LEAST_OPENED || branch.kind === "gate") return false;
  const heavy = branch.children.filter((child) => weightOf(child) >= LEAST_SHOWN);
  return heavy.length > 1 || heavy.some(isWorthOpening);
}

const firstRead = ({ reads, children }: Branch): string | undefined =>
  reads[0] ?? children.map(firstRead).find(Boolean);

const withTensor = (branch: Branch): Branch => ({ ...branch, reads: [firstRead(branch) ?? []].flat() });

/** A step or a block with no label is best known by the first tensor that it reads. */
function named(branch: Branch): Pick<Driver, "title" | "detail"> {
  const { label, kind } = branch;
  const tensor = label === "" && (kind === "step" || kind === "block") ? firstRead(branch) : undefined;
  const title = `${tensor === undefined ? titleOf(branch) : clipped(tensor)} ${timesOf(branch)}`.trim();
  return { title, detail: tensor === undefined ? detailOf(isPlain(branch) ? withTensor(branch) : branch) : "" };
}

const heaviestFirst = (siblings: readonly Branch[]): Branch[] =>
  siblings.filter((branch) => weightOf(branch) > 0).sort((a, b) => weightOf(b) - weightOf(a));

/** Where no few layers hold half of the weight, stretches of the network say more. */
function rank(siblings: readonly Branch[]): Branch[] {
  const ranked = heaviestFirst(siblings);
  const isSpread = 2 * sumOf(ranked.slice(0, MOST_SIBLINGS), weightOf) < sumOf(ranked, weightOf);
  return isSpread ? heaviestFirst(inSpans(siblings, MOST_SIBLINGS)) : ranked;
}

export function driversOf(siblings: readonly Branch[], depth = 0): Driver[] {
  const ranked = rank(siblings);
  const heavy = ranked
    .filter((branch, index) => index === 0 || weightOf(branch) >= LEAST_SHOWN)
    .slice(0, MOST_SIBLINGS);
  const shown = ranked.length === heavy.length + 1 ? ranked : heavy;
  const rows = shown.flatMap((branch): Driver[] => {
    const { stored, real } = branch;
    const row = { depth, ...named(branch), stored, real };
    return depth < DEEPEST && isWorthOpening(branch) ? [row, ...driversOf(branch.children, depth + 1)] : [row];
  });
  const rest = ranked.slice(shown.length);
  const { stored, real } = totalsOf(rest);
  return rest.length === 0 ? rows : [...rows, { depth, title: plural(rest.length, "other"), detail: "", stored, real }];
}

export function showShare(share: number): string {
  if (share === 0) return "0";
  return share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
}
