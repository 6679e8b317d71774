/** Chooses how much of a tree to show, and words its lines. */
import { clipped, plural, showCount } from "../../../checker/engine.js";
import { type Branch, gather, spanOf } from "./branch.js";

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

function inSpans(siblings: readonly Branch[], most: number): readonly Branch[] {
  if (siblings.length <= most) return siblings;
  const length = Math.max(Math.ceil(Math.sqrt(siblings.length)), Math.ceil(siblings.length / most));
  return Array.from({ length: Math.ceil(siblings.length / length) }, (_, index) => {
    const span = siblings.slice(index * length, (index + 1) * length);
    return span.length === 1 ? span[0]! : gather("group", spanOf(span), span);
  });
}

/** Opens branches from the top down while there is room: the model's own first, and then the standard gates. */
export function outline(roots: readonly Branch[], room: Room): Line[] {
  const linesOf = (siblings: readonly Branch[]): Line[] =>
    inSpans(siblings, room.siblings).map((branch) => ({ branch, children: [] }));
  const top = linesOf(roots);
  const shown = [...top];
  const open = (line: Line): void => {
    const children = linesOf(line.branch.children);
    if (shown.length + children.length > room.lines) return;
    line.children = children;
    shown.push(...children);
  };
  for (const line of shown) if (line.branch.kind !== "gate") open(line);
  const opened = new Set<string>();
  for (const line of shown) {
    const { kind, action } = line.branch;
    if (kind !== "gate" || (opened.has(action) && !room.repeatsGates)) continue;
    opened.add(action);
    open(line);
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
