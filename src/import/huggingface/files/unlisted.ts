import { readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { type Phrase, phrase } from "../../../../checker/base/index.js";
import { isLoadable } from "../../../../checker/files/index.js";
import { option as verifyOption } from "../../../../checker/options/index.js";
import type { Source } from "../../../base/source.js";
import { listed, quoted } from "../../../base/wording.js";
import type { Release } from "./release.js";

const MOST_NAMED = 6;
const MOST_FOLDERS = 200;

/** The note is only advice, so a folder that can't be read is passed over, and a large tree is cut short. */
function namesUnder(root: string): string[] {
  const [folders, names] = [[""], [] as string[]];
  for (const folder of folders) {
    try {
      for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
        if (!entry.isDirectory()) names.push(folder + entry.name);
        else if (entry.name !== ".git" && folders.length < MOST_FOLDERS) folders.push(`${folder}${entry.name}/`);
      }
    } catch {}
  }
  return names.sort();
}

/** Each file's name as a subject. */
function namesIn({ model, adapter }: Release): string[] {
  if (!model.folder || !model.weights) return [];
  const names = namesUnder(model.folder.path);
  if (!adapter || adapter.folder === model.folder) return names;
  const within = `${relative(adapter.folder.path, model.folder.path).replaceAll(sep, "/")}/`;
  const own = namesUnder(adapter.folder.path).filter((name) => !name.startsWith(within) && !name.startsWith("base/"));
  return [...own, ...names.map((name) => `base/${name}`)];
}

/** A glob that covers this file and its like: its folder, or its extension. */
function globOf(name: string): string {
  const folder = /^(base\/)?(?!base\/)[^/]+\//.exec(name)?.[0];
  return folder ?? (name.endsWith(".safetensors") || name.endsWith(".json") ? name : name.replace(/.*\./, "*."));
}

/** Verification rejects a folder with other weights or code in it, so the signer should hear of them now. */
export function noteOnUnlisted(release: Release, subjects: readonly Source[]): Phrase | undefined {
  const covered = new Set(subjects.map(({ name }) => name));
  const others = namesIn(release).filter((name) => isLoadable(name) && !covered.has(name));
  if (others.length === 0) return undefined;
  const globs = new Set(others.length > MOST_NAMED ? others.map(globOf) : others);
  return phrase`The certificate doesn't cover ${listed(others.map(quoted), MOST_NAMED)}, which a loader might use. Leave such files out of the release, or verify with ${verifyOption("ignore", [...globs])}.`;
}
