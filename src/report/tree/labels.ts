/** Gathers top-level steps into layers, by the paths in their labels. */
import { type Branch, gather } from "./branch.js";

const DEEPEST_PATH = 16;

/** `/encoder/layer.0/MatMul` splits at its slashes, and `model.layers.0.mlp` at each dot that no number follows. */
function pathOf(label: string): string[] {
  const parts = label.split(label.includes("/") ? /(?<=[^/]\/)/ : /(?<=\.)(?=\D)/);
  const path =
    parts.length > DEEPEST_PATH ? [...parts.slice(0, DEEPEST_PATH), parts.slice(DEEPEST_PATH).join("")] : parts;
  return path.filter(Boolean);
}

interface Placed {
  path: readonly string[];
  branch: Branch;
}

const withoutSeparator = (part: string): string => part.replace(/(?<=.)[./]$/s, "");

function groupAt(placed: readonly Placed[], depth: number): Branch[] {
  const groups = new Map<string | Placed, Placed[]>();
  for (const item of placed) {
    const key = depth < item.path.length ? withoutSeparator(item.path[depth]!) : item;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return [...groups].map(([key, members]) => {
    if (typeof key !== "string") return { ...key.branch, label: "" };
    const children = groupAt(members, depth + 1);
    if (children.length > 1) return gather("group", key, children);
    return { ...children[0]!, label: members[0]!.path[depth]! + children[0]!.label };
  });
}

export const groupByLabel = (branches: readonly Branch[]): Branch[] =>
  groupAt(
    branches.map((branch) => ({ path: pathOf(branch.label), branch })),
    0,
  );
