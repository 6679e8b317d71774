import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const MOST_FOLDERS = 200;

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/**
 * The files under a folder, outside `.git`. A subfolder that can't be read is passed over, and a large tree is cut
 * short. That is safe, since the checker makes its own list and rejects what this one missed.
 */
export function namesUnder(root: string): string[] {
  const [folders, names] = [[""], [] as string[]];
  for (const folder of folders) {
    try {
      for (const entry of readdirSync(join(root, folder)).sort()) {
        if (!isFolder(join(root, folder, entry))) names.push(folder + entry);
        else if (entry !== ".git" && folders.length < MOST_FOLDERS) folders.push(`${folder}${entry}/`);
      }
    } catch {}
  }
  return names.sort();
}
