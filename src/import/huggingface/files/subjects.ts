/** Which of a release's files a certificate binds, and which it leaves out. */
import { realpathSync } from "node:fs";
import { relative, sep } from "node:path";
import { type Phrase, phrase } from "../../../../checker/base/index.js";
import { isCompanion, isLoadable } from "../../../../checker/files/index.js";
import { option as verifyOption } from "../../../../checker/options/index.js";
import type { Folder, Source } from "../../../base/source.js";
import { listed, quoted } from "../../../base/wording.js";
import { namesUnder } from "./listing.js";
import type { Release } from "./release.js";

const MOST_NAMED = 6;

/** A file by its name as a subject. */
interface Present {
  name: string;
  open(): Source;
}

function filesIn(folder: Folder, prefix: string, apart?: Folder): Present[] {
  const inner = apart && `${relative(realpathSync(folder.path), realpathSync(apart.path)).replaceAll(sep, "/")}/`;
  return namesUnder(folder.path)
    .filter((name) => !inner || !name.startsWith(inner))
    .map((name) => ({ name: prefix + name, open: () => folder.open(name) }));
}

function presentIn({ model, adapter }: Release): Present[] {
  if (!model.folder || !model.weights) return [];
  if (!adapter || adapter.folder === model.folder) return filesIn(model.folder, "");
  const own = filesIn(adapter.folder, "", model.folder).filter(({ name }) => !name.startsWith("base/"));
  return [...own, ...filesIn(model.folder, "base/", adapter.folder)];
}

const subfolderOf = (name: string): string | undefined => /^(base\/)?(?!base\/)[^/]+\//.exec(name)?.[0];

/** The configs and weights. An audit opens the second, so it is the file that stands for the whole release. */
function coreOf({ model, adapter, modules }: Release): Source[] {
  const [main, ...rest] = [adapter ?? [], model]
    .flat()
    .flatMap(({ config, weights }) => [config, ...(weights?.sources ?? [])]);
  if (!modules) return [main!, ...rest];
  const steps = modules.steps.flatMap(({ config, weights }) => [config ?? [], weights?.sources ?? []].flat());
  return [main!, modules.source, ...rest, ...new Map(steps.map((file) => [file.name, file])).values()];
}

/** The main file first. A subfolder with weights of its own, such as `onnx/` or `checkpoint-500/`, is another model. */
export function subjectsOf(release: Release): Source[] {
  const core = coreOf(release);
  const covered = new Set(core.map(({ name }) => name));
  const others = presentIn(release).filter(({ name }) => !covered.has(name));
  const foreign = new Set(others.flatMap(({ name }) => (isLoadable(name) && subfolderOf(name)) || []));
  for (const name of covered) foreign.delete(subfolderOf(name) ?? "");
  const companions = others.filter(({ name }) => isCompanion(name) && !foreign.has(subfolderOf(name) ?? ""));
  return [...core, ...companions.map((file) => file.open())];
}

/** A glob that covers this file and its like: its folder, or its extension. */
function globOf(name: string): string {
  return subfolderOf(name) ?? (/\.(safetensors|json)$/.test(name) ? name : name.replace(/.*\./, "*."));
}

/** Verification rejects a folder with other weights or code in it, so the signer should hear of them now. */
export function noteOnUnlisted(release: Release, subjects: readonly Source[]): Phrase | undefined {
  const covered = new Set(subjects.map(({ name }) => name));
  const others = presentIn(release)
    .map(({ name }) => name)
    .filter((name) => (isLoadable(name) || isCompanion(name)) && !covered.has(name));
  if (others.length === 0) return undefined;
  const globs = new Set(others.length > MOST_NAMED ? others.map(globOf) : others);
  return phrase`The certificate doesn't cover ${listed(others.map(quoted), MOST_NAMED)}, which a loader might use. Leave such files out of the release, or verify with ${verifyOption("ignore", [...globs])}.`;
}
