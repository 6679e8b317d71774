/** Chooses how much of a tree to show, and words its lines. */

import { plural, showCount } from "../../../checker/base/index.js";
import { clipped } from "../../../checker/text/index.js";
import { type Branch, inSpans, sumOf } from "./branch.js";

export interface Line {
  branch: Branch;
  /** Empty where the branch is left shut. */
  children: Line[];
}

export interface Room {
  lines: number;
  /** A longer list of siblings is cut into spans. */
  siblings: number;
  /** Whether a standard gate is opened again after its first use. */
  repeatsGates: boolean;
}

/** One operator's own steps, which say the least of the model. */
export const isPlain = ({ kind, children }: Branch): boolean =>
  kind !== "gate" && children.every((child) => child.kind === "step" && child.label === "");

/** Opens branches from the top down while there is room: layers first, then all plain ones or none, then standard gates. */
export function outline(roots: readonly Branch[], room: Room): Line[] {
  const linesOf = (siblings: readonly Branch[]): Line[] => {
    const spans = Math.min(room.siblings, Math.ceil(Math.sqrt(siblings.length)));
    const branches = siblings.length > room.siblings ? inSpans(siblings, spans) : siblings;
    return branches.map((branch) => ({ branch, children: [] }));
  };
  const top = linesOf(roots);
  const shown = [...top];
  const open = (lines: readonly Line[]): void => {
    const inner = lines.map(({ branch }) => linesOf(branch.children));
    if (shown.length + sumOf(inner, ({ length }) => length) > room.lines) return;
    for (const [index, line] of lines.entries()) line.children = inner[index]!;
    shown.push(...inner.flat());
  };
  for (const line of shown) if (line.branch.kind !== "gate" && !isPlain(line.branch)) open([line]);
  open(shown.filter(({ branch }) => isPlain(branch)));
  const opened = new Set<string>();
  for (const line of shown) {
    const { kind, action } = line.branch;
    if (kind !== "gate" || (opened.has(action) && !room.repeatsGates)) continue;
    opened.add(action);
    open([line]);
  }
  return top;
}

/** The signer's label where there is one, and else what the branch does. */
export const titleOf = ({ label, action, kind }: Branch): string => clipped(label || action || kind);

export const timesOf = ({ times }: Branch): string => (times > 1 ? `×${showCount(times)}` : "");

/** What a branch does, where its title doesn't say, and what it reads. */
export function detailOf({ kind, label, action, reads, children }: Branch): string {
  const does = kind === "block" ? `(${plural(children.length, "part")} in turn)` : label && label !== action && action;
  const names = reads.slice(0, 2).map((name) => `"${clipped(name)}"`);
  return [does && clipped(does), names.join(", ") + (reads.length > 2 ? ", …" : "")].filter(Boolean).join(" ");
}
